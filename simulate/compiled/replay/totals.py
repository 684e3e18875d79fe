"""The total rate at each step."""

from typing import NamedTuple

import numpy as np

from ..bits import U, prefetch
from ..compiler import inlined, loop, vector_helper, vector_loop
from ..records import Fields, Record, record_type
from ..tree import Tree, put, true_total

# A difference that is below this share of its terms has lost too many digits, and is summed afresh.
_CANCELS_BELOW = 1e-5
_LINKS_AHEAD = 16  # at which a leaf is asked for, so that it is in the cache when it is needed


class Changes(NamedTuple):
    """How the rates change along a network, before any ageing."""

    starts: np.ndarray
    chosen: np.ndarray
    present: np.ndarray  # by step: the nodes that can be chosen
    joining: np.ndarray  # by node: its rate when it is first present
    before: np.ndarray  # by link: its node's rate
    after: np.ndarray  # and the same once it has that link


class State(Record):
    """The running total of the rates."""

    entered: int  # the nodes that it includes
    total: float
    peak: float  # the most that it has been, which sets its rounding error
    planted: int  # whether the tree has taken its place


TOTAL_STATE = record_type(State)


@inlined
def _change(tree: Tree, state: State, node: int, before: float, after: float) -> None:
    if state.planted:
        put(tree, node, after)
    else:
        state.total += after - before
        tree.sums[U(tree.first_leaf + node)] = after


@loop
def passed_over(
    changes_fields: Fields,
    tree_fields: Fields,
    states: np.ndarray,
    rest: np.ndarray,
    begin: int,
    stop: int,
) -> None:
    """Fill in `rest` for the steps from `begin` to `stop`: the rate of the nodes not chosen.

    A running total serves until that would cancel. From then on the tree does, whose sums are added
    afresh. So `rest` is accurate even where the chosen nodes hold all but 1e-100 of the total.

    The tree starts empty and has no ageing, and `states` is one `State`.
    """
    starts, chosen, present, joining, before, after = Changes(*changes_fields)
    tree = Tree(*tree_fields)
    state: State = states[0]
    for step in range(begin, stop):
        for node in range(state.entered, present[step]):
            _change(tree, state, node, 0.0, joining[U(node)])
        state.entered = present[step]

        remainder = true_total(tree, state.entered) if state.planted else state.total
        state.peak = remainder if state.planted else max(state.peak, remainder)
        for link in range(starts[step], starts[step + 1]):
            remainder -= before[U(link)]
        if state.entered == starts[step + 1] - starts[step]:  # it took every node
            remainder = 0.0
        elif remainder < _CANCELS_BELOW * state.peak:
            if not state.planted:
                for node in range(state.entered):
                    put(tree, node, tree.sums[tree.first_leaf + node])
                state.planted = 1
            for link in range(starts[step], starts[step + 1]):
                put(tree, chosen[U(link)], 0.0)
            remainder = true_total(tree, state.entered)
        rest[step] = remainder

        for link in range(starts[step], starts[step + 1]):
            leaf = tree.first_leaf + chosen[U(min(link + _LINKS_AHEAD, len(chosen) - 1))]
            prefetch(tree.sums, leaf)
            _change(tree, state, chosen[U(link)], before[U(link)], after[U(link)])


@vector_helper
def _aged_sum(rates: np.ndarray, fading: np.ndarray, low: int, high: int, present: int) -> float:
    """The total rate of the nodes from `low` to `high`."""
    shift = len(fading) - present
    total = 0.0
    for node in range(low, high):
        total += rates[U(node)] * fading[U(node + shift)]
    return total


@vector_loop
def aged_totals(
    changes_fields: Fields,
    fading: np.ndarray,
    young: int,
    interval: int,
    rates: np.ndarray,
    of_young: np.ndarray,
    of_old: np.ndarray,
    begin: int,
    stop: int,
) -> None:
    """The total rate under ageing, in two parts, for the steps from `begin` to `stop`.

    Parameters
    ----------
    changes_fields : Changes
    fading : ndarray
        The ageing function, from the greatest age down to 0.
    young, interval : int
        The nodes that are summed at every step: so many of the newest, as each interval begins.
    rates : ndarray
        By node, and kept up to date.
    of_young, of_old : ndarray
        By step: the total of those nodes, and of all the others. The second takes a pass over the
        network, and is filled in only where it is not NaN.
    begin, stop : int
    """
    starts, chosen, present, _, _, after = Changes(*changes_fields)
    for step in range(begin, stop):
        nodes = present[step]
        old = max(present[step - step % interval] - young, 0)
        of_young[step] = _aged_sum(rates, fading, old, nodes, nodes)
        if not np.isnan(of_old[step]):
            of_old[step] = _aged_sum(rates, fading, 0, old, nodes)
        for link in range(starts[step], starts[step + 1]):
            rates[U(chosen[U(link)])] = after[U(link)]
