"""From a place to its node, and back, within one epoch.

Three maps lead from a place to a node. Removed nodes are skipped. Promotion permutes the places.
Then a tie is broken by drawing one of its nodes that has no place yet, which gives the same law as
shuffling them all.
"""

import numpy as np

from ..bits import LOW_HALF, U, next_below, signed
from ..compiler import helper, inlined
from .board import NEW_PLACES, OLD_PLACES, SORTED_OLD_PLACES, Board, State, ties_at, ties_with
from .buckets import Index


@inlined
def _insert(values: np.ndarray, count: int, value: int) -> None:
    """Add to a sorted list of `count` values."""
    while count and values[count - 1] > value:
        values[count] = values[count - 1]
        count -= 1
    values[count] = value


@inlined
def _skip(values: np.ndarray, count: int, place: int) -> int:
    """The `place`-th of the numbers that are not in a sorted list of `count` values."""
    for i in range(count):
        place += values[U(i)] <= place  # without a branch
    return place


@inlined
def _find(values: np.ndarray, count: int, place: int) -> tuple[int, int]:
    """The index of `place` among `count` values or −1, and how many of them are below it."""
    found = -1
    below = 0
    for i in range(count):
        found = i if values[U(i)] == place else found
        below += values[U(i)] < place  # without a branch
    return found, below


@helper
def promote(promotions: np.ndarray, top: int, state: State) -> None:
    """Draw distinct new places in the `top`, and distinct old places whose nodes move to them."""
    state.promoted = promotions.shape[1] if state.ranked > top else 0
    # The old places come last, so it is they that are left sorted.
    for row, choices in ((NEW_PLACES, top), (OLD_PLACES, state.ranked)):
        for i in range(state.promoted):
            among_free = next_below(state, choices - i)
            promotions[row, i] = _skip(promotions[SORTED_OLD_PLACES], i, among_free)
            _insert(promotions[SORTED_OLD_PLACES], i, promotions[row, i])


@inlined
def _settle(board: Board, epoch: int, node: int, place: int) -> None:
    """Give a tied node a place for the rest of the epoch. Older entries need no clearing."""
    board.shown[U(place)] = epoch << 32 | node
    board.placed[U(node)] = epoch << 32 | place


@inlined
def node_at(board: Board, index: Index, state: State, place: int) -> int:
    """The node at a place among the active ones."""
    place = _skip(board.gaps, state.gaps, place)
    if place >= state.ranked:  # newcomers wait at the bottom, in order of arrival
        return state.first_new + place - state.ranked

    if state.promoted:  # go back to the place before promotion
        column, promoted_ahead = _find(board.promotions[NEW_PLACES], state.promoted, place)
        sorted_old = board.promotions[SORTED_OLD_PLACES]
        unpromoted = _skip(sorted_old, state.promoted, place - promoted_ahead)
        place = board.promotions[OLD_PLACES, column] if column >= 0 else unpromoted

    if board.shown[U(place)] >> 32 == state.epoch:
        return board.shown[U(place)] & LOW_HALF
    low, high = ties_at(board, index, place)
    while True:
        node = signed(board.order[U(low + next_below(state, high - low))])
        if board.placed[U(node)] >> 32 != state.epoch:
            _settle(board, state.epoch, node, place)
            return node


@inlined
def remove(board: Board, index: Index, state: State, node: int) -> None:
    """Leave a gap at a node's place until the next rebuild. This runs `node_at` backwards."""
    if node >= state.first_new:
        place = state.ranked + node - state.first_new
    else:
        if board.placed[U(node)] >> 32 != state.epoch:  # draw a free place in its tie
            low, high = ties_with(board, index, node)
            place = low + next_below(state, high - low)
            while board.shown[U(place)] >> 32 == state.epoch:
                place = low + next_below(state, high - low)
            _settle(board, state.epoch, node, place)
        place = board.placed[U(node)] & LOW_HALF

        # Go on to the place after promotion.
        column, left_from_ahead = _find(board.promotions[OLD_PLACES], state.promoted, place)
        place -= left_from_ahead
        among_unpromoted = place
        for _ in range(state.promoted):  # the new places are not sorted, so count them again
            promoted_ahead = _find(board.promotions[NEW_PLACES], state.promoted, place + 1)[1]
            place = among_unpromoted + promoted_ahead
        place = board.promotions[NEW_PLACES, column] if column >= 0 else place
    _insert(board.gaps, state.gaps, place)
    state.gaps += 1
