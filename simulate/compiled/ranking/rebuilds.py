"""Bringing the board up to date with the nodes, links and removals since the last rebuild."""

import numpy as np

from ..bits import U
from ..compiler import helper, inlined
from . import buckets, z_scores
from .board import GIVEN, INDEGREE, RESCALED, Board, State
from .buckets import Index
from .places import promote

# Where the changes' windows would cover the nodes this many times over, all are scored afresh.
_MOST_COVERAGE = 3


@inlined
def _swap(board: Board, node: int, place: int) -> None:
    """Exchange a node with the one at `place` in `order`."""
    other = board.order[U(place)]
    old_place = board.where[U(node)]
    board.order[U(old_place)] = other
    board.where[U(other)] = old_place
    board.order[U(place)] = node
    board.where[U(node)] = place


@inlined
def _update_levels(
    board: Board, state: State, t: int, targets: np.ndarray, removed: np.ndarray
) -> None:
    """Keep `order` sorted. A node changes level by a swap to the edge of its tie."""
    at_least = board.at_least
    for node in range(state.first_new, t):
        board.order[at_least[0]] = node
        board.where[node] = at_least[0]
        at_least[0] += 1
    if board.kind == INDEGREE:
        for node in targets:
            level = board.indegree[U(node)] + 1
            board.indegree[U(node)] = level
            _swap(board, node, at_least[U(level)])
            at_least[U(level)] += 1
    for node in removed:  # it sinks through every level, and off the end
        for level in range(board.level[node], -1, -1):
            at_least[level] -= 1
            _swap(board, node, at_least[level])
    state.ranked = at_least[0]


@helper
def _update_scores(
    index: Index,
    indegree: np.ndarray,
    state: State,
    t: int,
    targets: np.ndarray,
    removed: np.ndarray,
) -> None:
    """Score again every node whose window holds a target, a removed node or a newcomer."""
    ranked = state.ranked
    for node in range(state.first_new, t):
        index.members[ranked] = node
        ranked += 1
    for node in targets:
        indegree[U(node)] += 1
    for node in removed:
        buckets.expel(index, ranked, node)
        ranked -= 1
    state.ranked = ranked

    newcomers = t - state.first_new
    changes = len(targets) + len(removed) + newcomers
    if changes * (index.window + 1) > _MOST_COVERAGE * ranked:
        if ranked:
            z_scores.refresh(index, indegree, ranked, 0, ranked)
    else:
        for start in range(0, changes, buckets.BATCH):
            count = min(buckets.BATCH, changes - start)
            for change in range(start, start + count):  # the targets, the removed, the newcomers
                past_targets = change - len(targets)
                if past_targets < 0:
                    changed = targets[change]
                elif past_targets < len(removed):
                    changed = removed[past_targets]
                else:
                    changed = t - 1 - (past_targets - len(removed))
                index.changed[change - start] = buckets.position(index, ranked, changed)
            z_scores.refresh_around(index, indegree, ranked, count)
    buckets.count_groups(index)


@inlined
def rebuild(board: Board, index: Index, t: int, targets: np.ndarray, removed: np.ndarray) -> None:
    """Rank the `t` nodes so far, given all the links' `targets` and the `removed` nodes so far."""
    state: State = board.state[0]
    new_targets = targets[state.links_seen :]
    newly_removed = removed[state.removals_seen :]
    if board.kind == RESCALED:
        _update_scores(index, board.indegree, state, t, new_targets, newly_removed)
    elif board.kind != GIVEN:
        _update_levels(board, state, t, new_targets, newly_removed)
    state.first_new = t
    state.links_seen = len(targets)
    state.removals_seen = len(removed)
    state.epoch += 1
    state.gaps = 0
    if board.top:
        promote(board.promotions, board.top, state)
