"""Tallies of the links, by the degree, age and values of the nodes that they chose.

Expected counts are sums of exact chances where those can be had in constant time. Under ageing
they cannot, and under a ranking they depend on hidden tie-breaks. There the rule draws a *shadow*
for each link, from the same history, and the shadows are counted instead.
"""

from typing import NamedTuple

import numpy as np

from ..parallel import slices
from .choices import Choices
from .clocks import Clock
from .tallies import Shadows, Tally, by_chances, classes_of

# The least value in each class.
OCTAVES = np.append(0, 2 ** np.arange(32))
HALF_OCTAVES = np.union1d(OCTAVES, 3 * OCTAVES // 2)
_AGES = np.append([0, 1, 2], 4 ** np.arange(1, 17))  # fewer, as each cuts every node's life
_WAITS = np.array([1, 4, 32, 256, 2048])  # the last also has nodes with no link so far

_WAIT_KEY = "steps since the last link"
_NODES_PER_CALL = 200_000  # few enough for Ctrl-C to be prompt


class Key(NamedTuple):
    """Something to class nodes by: its name, the least value in each class, and the values."""

    name: str
    edges: np.ndarray
    values: np.ndarray


class Side(NamedTuple):
    """What to call some links and the degree that they raise, and the keys that never change."""

    events: str
    degree_name: str
    least_degree: int
    node_keys: list[Key]

    @property
    def degree_edges(self) -> np.ndarray:
        """The least degree in each class."""
        return self.least_degree + HALF_OCTAVES


def tally_links(clock: Clock, side: Side, random: np.uint64) -> list[Tally]:
    """The tallies of choices that were made by rates. `random` seeds any shadows."""
    if clock.rates.ageing is None:
        return _by_chances(clock, side)
    choices = clock.choices
    shadows = _shadows(clock, clock.rates.ageing, random)
    each_step = np.arange(choices.steps + 1)
    return by_shadows(choices, shadows, each_step, clock.rates.degree, side)


def _by_chances(clock: Clock, side: Side) -> list[Tally]:
    from ..compiled.replay import LEAST_TICK, Lives, Sums, add_expected, sort_by_node

    choices = clock.choices
    degree = clock.rates.degree
    slots = np.append(0, choices.received.cumsum())
    links = np.empty((len(choices.chosen), 3))
    slot = slots[choices.chosen] + choices.received_before
    sort_by_node(slot, choices.step, clock.link_rates, clock.shares, links)
    ticks = clock.ticks
    lives = Lives(
        slots=slots,
        links=links,
        joins=choices.joins,
        degree=degree,
        last_rate=clock.rates.at(choices.received),
        ticks=ticks,
        to_come=clock.to_come,
        cancels=bool((ticks < LEAST_TICK * clock.to_come[:-1]).any(where=ticks > 0)),
        ages=_AGES,
        waits=_WAITS,
    )
    degrees = np.arange((degree + choices.received).max() + 1)
    sizes = choices.n, len(degrees), len(_AGES), len(_WAITS)
    sums = Sums(*(np.zeros((2, size)) for size in sizes))
    begin = 0
    for stop in slices(0, choices.n, _NODES_PER_CALL):
        add_expected(tuple(lives), tuple(sums), begin, stop)
        begin = stop

    def grouped(key: Key, counts: np.ndarray) -> Tally:
        classes = classes_of(key.values, key.edges)
        observed, expected = (np.bincount(classes, row, len(key.edges)) for row in counts)
        return by_chances(side.events, key.name, key.edges, observed, expected)

    return [
        grouped(Key(side.degree_name, side.degree_edges, degrees), sums.by_degree),
        by_chances(side.events, "age", _AGES, *sums.by_age),
        *(grouped(key, sums.by_node) for key in side.node_keys),
        by_chances(side.events, _WAIT_KEY, _WAITS, *sums.by_wait),
    ]


def _shadows(clock: Clock, ageing: np.ndarray, random: np.uint64) -> np.ndarray:
    from ..compiled.replay import SHADOW_STATE, draw_shadows
    from ..compiled.tree import new_tree

    tree = new_tree(clock.changes.joining.copy(), ageing)
    states = np.zeros(1, SHADOW_STATE)
    states[0]["random"] = random
    shadows = np.empty_like(clock.choices.chosen)
    for begin, stop in clock.choices.stretches():
        draw_shadows(tuple(clock.changes), tuple(tree), states, shadows, begin, stop)
    return shadows


def by_shadows(
    choices: Choices,
    shadows: np.ndarray,
    spells: np.ndarray,
    degree: np.ndarray,
    side: Side,
    link_key: Key | None = None,
) -> list[Tally]:
    """Tally the links against their shadows.

    Parameters
    ----------
    choices : Choices
    shadows : ndarray
        By link.
    spells : ndarray
        The step with which each *spell* begins, and then the number of steps. Draws may depend on
        each other within a spell, but not on its links. Nodes are classed as it began.
    degree : ndarray
        By node, before any of the choices.
    side : Side
    link_key : Key, optional
        One more, with a row of values for the links and one for the shadows.
    """
    from ..compiled.replay import add_differences, recall

    nodes = np.array([choices.chosen, shadows])
    long_ago = np.full(choices.n, -_WAITS[-1])
    recalled = np.empty((2, *nodes.shape), np.int32)
    by_node = np.column_stack([degree, long_ago]).astype(np.int32)
    recall(choices.chosen, choices.starts, spells, nodes, by_node, recalled)
    degrees = recalled[0, :]
    last_steps = recalled[1, :]

    keys = [
        Key(side.degree_name, side.degree_edges, degrees),
        Key("age", OCTAVES, choices.ages(nodes)),
        *side.node_keys,
        Key(_WAIT_KEY, _WAITS, choices.step - last_steps),
        *([link_key] if link_key else []),
    ]
    bounds = choices.starts[spells]
    sizes = np.diff(bounds).astype(float)
    occasions = sizes.sum() ** 2 / max(sizes @ sizes, 1)  # the number of spells, if they are alike
    tallies: list[Tally] = []
    for name, edges, values in keys:
        classes = classes_of(values, edges)
        if classes.ndim == 1:  # they are by node
            classes = classes[nodes]
        counts, squares = np.zeros((2, 2, len(edges)))
        add_differences(classes, bounds, np.zeros(len(edges)), counts, squares)
        observed, expected = counts
        tallies.append(Shadows(side.events, name, edges, observed, expected, squares, occasions))
    return tallies
