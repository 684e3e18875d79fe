"""The ranking between two rebuilds, worked out only at the places that are asked for.

Three maps lead from a place to a node. Removed nodes are skipped. Promotion permutes the places.
Then a tie is broken by drawing one of its nodes that has no place yet, which gives the same law as
shuffling them all.
"""

from typing import Any, NamedTuple

import numpy as np

from . import rescaled
from .bits import U, next_below, record
from .compiler import helper, inlined

INDEGREE, TIED, RESCALED, GIVEN = range(4)  # how scores come about; Python writes GIVEN ones
STATE = record("epoch", "ranked", "first_new", "applied", "buried", "gaps", "promoted", "t", "died")


class Board(NamedTuple):
    """Except under RESCALED, `order` lists the nodes by falling integer `level`."""

    kind: int
    top: int
    k: np.ndarray  # indegree at the last rebuild
    level: np.ndarray
    at_least: np.ndarray  # the nodes at or above each level
    order: np.ndarray
    where: np.ndarray
    shown: np.ndarray  # by place: the epoch, and the node that was put there in it
    placed: np.ndarray  # by node: the epoch, and the place that it was given in it
    lucky: np.ndarray  # rows: the promoted nodes' old places, their new ones, and the first sorted
    gaps: np.ndarray  # the places of nodes removed since the rebuild, sorted
    state: np.ndarray


def new_board(kind: int, n: int, random: Any, count: int = 0, top: int = 0) -> Board:
    """An empty board for up to n nodes, of which `count` are promoted into the `top`."""
    k, level, at_least, order, where, gaps = np.zeros((6, n + 2), np.int32)
    shown, placed = np.zeros((2, n), np.int64)
    state = np.zeros(1, STATE)
    state[0]["random"] = random
    lucky = np.zeros((3, min(count, n)), np.int64)
    level = k if kind == INDEGREE else level
    return Board(kind, top, k, level, at_least, order, where, shown, placed, lucky, gaps, state)


@inlined
def _swap(board: Any, node: Any, place: Any) -> None:
    other, own = board.order[U(place)], board.where[U(node)]
    board.order[U(own)], board.where[U(other)] = other, own
    board.order[U(place)], board.where[U(node)] = node, place


@inlined
def _update_levels(board: Any, state: Any, t: int, targets: Any, removed: Any) -> None:
    at_least = board.at_least
    for node in range(state.first_new, t):
        board.order[at_least[0]], board.where[node] = node, at_least[0]
        at_least[0] += 1
    for node in targets[: len(targets) if board.kind == INDEGREE else 0]:
        level = board.k[U(node)] + 1
        board.k[U(node)] = level
        _swap(board, node, at_least[U(level)])
        at_least[U(level)] += 1
    for node in removed:
        for level in range(board.level[node], -1, -1):
            at_least[level] -= 1
            _swap(board, node, at_least[level])
    state.ranked = at_least[0]


@helper
def _update_scores(index: Any, k: Any, state: Any, t: int, targets: Any, removed: Any) -> None:
    ranked = state.ranked
    for node in range(state.first_new, t):
        index.members[ranked] = node
        ranked += 1
    for node in targets:
        k[U(node)] += 1
    for node in removed:
        rescaled.expel(index, ranked, node)
        ranked -= 1
    state.ranked = ranked
    newcomers = t - state.first_new
    changes = len(targets) + len(removed) + newcomers
    if ranked and changes * (index.window + 1) > 3 * ranked:
        rescaled.refresh(index, k, ranked, 0, ranked)
    for start in range(
        0, changes if changes * (index.window + 1) <= 3 * ranked else 0, rescaled.BATCH
    ):
        count = min(rescaled.BATCH, changes - start)
        for i in range(start, start + count):
            beyond = i - len(targets)
            node = targets[i] if beyond < 0 else t - 1 - (beyond - len(removed))
            node = removed[beyond] if 0 <= beyond < len(removed) else node
            index.spots[i - start] = rescaled.position(index, ranked, node)
        rescaled.refresh_around(index, k, ranked, count)
    rescaled.count_groups(index)


@inlined
def insert(values: Any, count: int, value: int) -> None:
    """Add to a sorted list of `count` values."""
    while count and values[count - 1] > value:
        values[count], count = values[count - 1], count - 1
    values[count] = value


@inlined
def _skip(values: Any, count: int, place: int) -> int:
    """The `place`-th of the numbers that are not in a sorted list."""
    for i in range(count):
        place += values[U(i)] <= place
    return place


@inlined
def _find(values: Any, count: int, place: int) -> tuple[int, int]:
    """The index of `place` in a list or −1, and how many entries are below it."""
    found, below = -1, 0
    for i in range(count):
        found, below = (i if values[U(i)] == place else found), below + (values[U(i)] < place)
    return found, below


@helper
def _promote(lucky: Any, top: int, state: Any) -> None:
    state.promoted = lucky.shape[1] if state.ranked > top else 0
    for row, size in ((1, top), (0, state.ranked)):
        for i in range(state.promoted):
            lucky[row, i] = _skip(lucky[2], i, next_below(state, size - i))
            insert(lucky[2], i, lucky[row, i])


@inlined
def rebuild(board: Any, index: Any, t: int, targets: Any, removed: Any) -> None:
    """Rank the `t` nodes so far, given all the links' `targets` and the `removed` nodes so far."""
    state = board.state[0]
    if board.kind == RESCALED:
        _update_scores(index, board.k, state, t, targets[state.applied :], removed[state.buried :])
    elif board.kind != GIVEN:
        _update_levels(board, state, t, targets[state.applied :], removed[state.buried :])
    state.first_new, state.applied, state.buried = t, len(targets), len(removed)
    state.epoch, state.gaps = state.epoch + 1, 0
    if board.top:
        _promote(board.lucky, board.top, state)


@inlined
def _level_ties(board: Any, node: Any) -> tuple[Any, Any]:
    level = board.level[U(node)]
    return np.int64(board.at_least[U(level + 1)]), np.int64(board.at_least[U(level)])


@inlined
def ties_with(board: Any, index: Any, node: Any) -> tuple[Any, Any]:
    """The places, before promotion, over which a ranked node was tied at the last rebuild."""
    if board.kind == RESCALED:
        return rescaled.ties_with(index, board.order, node)
    return _level_ties(board, node)


@inlined
def ties_at(board: Any, index: Any, place: int) -> tuple[Any, Any]:
    """The places, before promotion, that were tied with `place` at the last rebuild."""
    if board.kind == RESCALED:
        return rescaled.ties_at(index, board.order, place)
    return _level_ties(board, board.order[U(place)])


@inlined
def _fix(board: Any, epoch: int, node: Any, place: int) -> None:
    board.shown[U(place)], board.placed[U(node)] = epoch << 32 | node, epoch << 32 | place


@inlined
def node_at(board: Any, index: Any, state: Any, place: int) -> Any:
    """The node at a place among the active ones, counting from 0."""
    place = _skip(board.gaps, state.gaps, place)
    if place >= state.ranked:
        return state.first_new + place - state.ranked
    if state.promoted:
        seat, ahead = _find(board.lucky[1], state.promoted, place)
        kept = _skip(board.lucky[2], state.promoted, place - ahead)
        place = board.lucky[0, seat] if seat >= 0 else kept
    if board.shown[U(place)] >> 32 == state.epoch:
        return board.shown[U(place)] & (2**32 - 1)
    low, high = ties_at(board, index, place)
    while True:
        node = np.int64(board.order[U(low + next_below(state, high - low))])
        if board.placed[U(node)] >> 32 != state.epoch:
            _fix(board, state.epoch, node, place)
            return node


@inlined
def remove(board: Any, index: Any, state: Any, node: Any) -> None:
    """Leave a gap at a node's place until the next rebuild."""
    if node >= state.first_new:
        place = state.ranked + node - state.first_new
    else:
        if board.placed[U(node)] >> 32 != state.epoch:
            low, high = ties_with(board, index, node)
            place = low + next_below(state, high - low)
            while board.shown[U(place)] >> 32 == state.epoch:
                place = low + next_below(state, high - low)
            _fix(board, state.epoch, node, place)
        place = board.placed[U(node)] & (2**32 - 1)
        chosen, ahead = _find(board.lucky[0], state.promoted, place)
        place -= ahead
        rest = place
        for _ in range(state.promoted):  # the seats are not sorted, so count those passed again
            place = rest + _find(board.lucky[1], state.promoted, place + 1)[1]
        place = board.lucky[1, chosen] if chosen >= 0 else place
    insert(board.gaps, state.gaps, place)
    state.gaps += 1
