"""The ranking, rebuilt along a given network as it grew."""

import numpy as np

from ..compiler import loop
from ..records import Fields
from .board import Board, State, ties_at, ties_with
from .buckets import Index
from .rebuilds import rebuild

# Every tie that starts in the top 8 and spans a factor of two includes one of these places.
_PROBES = (0, 1, 3, 7)


@loop
def note_ties(
    board_fields: Fields,
    index_fields: Fields,
    present: np.ndarray,
    is_due: np.ndarray,
    targets: np.ndarray,
    starts: np.ndarray,
    removed: np.ndarray,
    removed_at: np.ndarray,
    asked: np.ndarray,
    ties: np.ndarray,
    blurred: np.ndarray,
    stop: int,
) -> None:
    """Note the range of places over which some nodes were tied, at each link.

    The board is rebuilt by the sampler's own code at the sampler's own steps, so these are the
    ties that growth would have met. Nothing is drawn.

    Parameters
    ----------
    board_fields : Board
    index_fields : Index
    present, is_due : ndarray
        By node: the nodes of earlier dates, and whether they are ranked afresh before its step.
    targets : ndarray
        By link.
    starts : ndarray
        Node t made links ``starts[t]`` to ``starts[t + 1]``.
    removed, removed_at : ndarray
        As in `Growth`.
    asked : ndarray
        Rows of active nodes, with a column for each link.
    ties : ndarray
        For each of those rows two more, filled in: the tie's first place, and the one after its
        last. Places are as they were at the last rebuild.
    blurred : ndarray of bool
        Filled in by step: whether a tie runs from one of the top places to twice that place.
    stop : int
        The number of nodes to reach.
    """
    board = Board(*board_fields)
    index = Index(*index_fields)
    state: State = board.state[0]
    for t in range(state.t, stop):
        while removed_at[state.removed] <= t:
            state.removed += 1
        if is_due[t]:
            rebuild(
                board, index, present[t], targets[: starts[present[t]]], removed[: state.removed]
            )
            for place in _PROBES:
                if place < state.ranked:
                    low, high = ties_at(board, index, place)
                    blurred[t] |= high >= 2 * (low + 1)
        else:
            blurred[t] = blurred[t - 1]
        for row in range(len(asked)):
            for link in range(starts[t], starts[t + 1]):
                node = asked[row, link]
                if node < state.first_new:
                    ties[row, 0, link], ties[row, 1, link] = ties_with(board, index, node)
                else:  # a newcomer waits alone at the bottom
                    ties[row, 0, link] = state.ranked + node - state.first_new
                    ties[row, 1, link] = ties[row, 0, link] + 1
    state.t = stop
