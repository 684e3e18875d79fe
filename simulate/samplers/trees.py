"""Setting up the tree, which serves rates that fall or wait for a date. See `compiled.tree`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...models import Curve
from ..dates import Calendar
from ..parallel import slices
from .openings import SOURCES, TARGETS, Opening
from .schedules import lay_links_by_node

if TYPE_CHECKING:
    from ..compiled.tree import Tree

# A function of a count, as an array that reaches at least the count that is asked for.
Table = Callable[[int], np.ndarray]

DATED_BYTES_PER_NODE = 200  # its values, its entries in the calendar and the tree, and four ages

_WORK_PER_CALL = 500_000  # nodes and links, few enough for Ctrl-C to be prompt
_DEGREES_SHOWN = 8  # in a message


class Recency(NamedTuple):
    """A factor on a node's rate, by the links that it received within the last `window`."""

    table: Table
    window: float


class TreeRates(NamedTuple):
    """A node is drawn in proportion to (fitness × kernel[degree] × recency + η) × ageing.

    Attributes
    ----------
    fitness : ndarray
        By node, or one entry for all.
    degree : ndarray
        By node: the kernel's argument, with only the links that the first newcomer sees received.
    kernel : function
    eta : ndarray
        By node, or empty.
    recency : Recency or None
    ageing : Curve or None
    """

    fitness: np.ndarray
    degree: np.ndarray
    kernel: Table
    eta: np.ndarray = np.zeros(0)
    recency: Recency | None = None
    ageing: Curve | None = None


class History(NamedTuple):
    """The links that the rates count, and when their nodes came."""

    first: int  # the first newcomer
    received_by: np.ndarray  # by link, in order of their newer ends: the older end
    starts: np.ndarray  # node t makes links starts[t] to starts[t + 1]
    calendar: Calendar


def ageing_tree(weight: np.ndarray, ageing: Curve | None, calendar: Calendar) -> "Tree":
    """An empty tree, whose weights fade with the ages that a calendar gives."""
    from ..compiled.tree import new_tree

    if not ageing:
        return new_tree(weight, np.zeros(0))
    if not calendar.is_dated:
        return new_tree(weight, ageing.at(np.arange(len(weight)), "ageing"))
    return new_tree(weight, ageing.at(calendar.ages, "ageing"), calendar.ticks)


def attach_by_tree(
    opening: Opening, calendar: Calendar, counts: np.ndarray, rates: TreeRates, random: np.uint64
) -> np.ndarray:
    """The ends of all the links, where each newcomer makes `counts` to nodes of earlier dates."""
    received = opening.from_newer_to_older()
    ends, starts = lay_links_by_node(received, len(calendar.present), counts)
    draw_by_tree(History(opening.nodes, ends[TARGETS], starts, calendar), rates, random)
    new = slice(received.links, None)
    return opening.followed_by(ends[SOURCES, new], ends[TARGETS, new])


def draw_by_tree(
    history: History, rates: TreeRates, random: np.uint64, shadows: np.ndarray | None = None
) -> None:
    """Draw the newcomers' targets into the history.

    In a replay they go into `shadows` instead, and the rates follow the history as it is given.
    """
    from ..compiled import preferential as loops

    first, received_by, starts, calendar = history
    n = len(starts) - 1
    if first == n:
        return
    recency = rates.recency
    is_replay = shadows is not None
    growth = loops.Growth(
        starts=starts,
        present=calendar.present,
        first_recent=starts[calendar.first_within(recency.window)] if recency else starts[:0],
        targets=shadows if is_replay else received_by,
        counted=received_by,
        is_replay=is_replay,
        counts_at_once=not (calendar.is_dated or recency or is_replay),
    )

    states = np.zeros(1, loops.STATE)
    state = states[0]
    state["random"] = random
    state["t"] = first
    state["links_counted"] = starts[calendar.present[first]]
    state["largest"] = rates.degree.max()
    recent = np.zeros(0, np.int32)
    if recency:
        state["first_recent"] = growth.first_recent[first]
        in_window = received_by[state["first_recent"] : state["links_counted"]]
        recent = np.bincount(in_window, minlength=n).astype(np.int32)
    terms = loops.Terms(
        fitness=np.broadcast_to(rates.fitness, n).copy(),
        eta=rates.eta,
        degree=rates.degree.astype(np.int32),
        recent=recent,
        kernel=rates.kernel(int(state["largest"]) + 1),
        recency=recency.table(int(recent.max())) if recency else np.zeros(0),
    )

    tree = tuple(ageing_tree(np.zeros(n), rates.ageing, calendar))
    nodes_per_call = 1 + _WORK_PER_CALL * n // (n + len(received_by))
    for stop in slices(first, n, nodes_per_call):
        while state["t"] < stop:
            status = loops.add_nodes(tree, tuple(terms), tuple(growth), states, stop)
            if status == loops.NEEDS_KERNEL:
                terms = terms._replace(kernel=rates.kernel(len(terms.kernel)))
            elif status == loops.NEEDS_RECENCY and recency:
                terms = terms._replace(recency=recency.table(len(terms.recency)))
            elif status == loops.NO_TARGET:
                raise _too_few_targets(terms.degree[: state["entered"]])
            elif status == loops.OVERFLOW:
                raise ValueError(
                    f"At {state['entered']} nodes, the rates are too large to add up. Let the "
                    "kernel, recency or ageing grow more slowly."
                )


def _too_few_targets(degree: np.ndarray) -> ValueError:
    """The error for a step that cannot be finished, given the degrees of the nodes so far."""
    shown = np.unique(degree)[:_DEGREES_SHOWN].tolist()
    return ValueError(
        f"At {len(degree)} nodes, too few can be linked to: the rate is 0 for the others, where "
        f"the kernel is taken at {shown}. Keep the kernel and ageing positive, and any recency."
    )
