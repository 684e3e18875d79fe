"""The board: the ranking of one epoch, worked out only at the places that are asked for.

It knows which nodes are tied over which places. Who stands where within a tie is left to `places`.
"""

from typing import NamedTuple

import numpy as np

from ..bits import U, signed
from ..compiler import inlined
from ..records import RandomRecord, record_type
from . import buckets
from .buckets import Index

# The kinds of board, by how the scores come about.
INDEGREE = 0
TIED = 1  # all are equal
RESCALED = 2  # kept in an `Index`
GIVEN = 3  # Python writes the order before each rebuild


class Board(NamedTuple):
    """Except under RESCALED, each node has a whole-number *level*, and equal levels are tied."""

    kind: int
    top: int  # the places into which nodes are promoted, or 0
    indegree: np.ndarray  # by node, at the last rebuild
    level: np.ndarray  # by node
    at_least: np.ndarray  # by level: the nodes at or above it
    order: np.ndarray  # the nodes by falling level
    where: np.ndarray  # by node: its index in `order`
    shown: np.ndarray  # by place: an epoch, and in the low half the node that was put there in it
    placed: np.ndarray  # by node: an epoch, and in the low half the place that it was given in it
    promotions: np.ndarray  # a column for each promoted node, with the rows below
    gaps: np.ndarray  # the places of nodes removed since the rebuild, sorted
    state: np.ndarray  # one `State`


# The rows of `promotions`.
OLD_PLACES = 0
NEW_PLACES = 1
SORTED_OLD_PLACES = 2


class State(RandomRecord):
    """Where growth stands, and how much of it the last rebuild took in."""

    t: int  # the nodes so far
    removed: int  # how many of them have been removed
    epoch: int  # the rebuilds so far
    ranked: int  # the nodes that the last rebuild ranked
    first_new: int  # the first node to arrive after it
    links_seen: int  # the links that it took in
    removals_seen: int  # the removals that it took in
    promoted: int  # the nodes that it promoted
    gaps: int  # the nodes removed since


STATE = record_type(State)


def new_board(kind: int, n: int, random: np.uint64, count: int = 0, top: int = 0) -> Board:
    """An empty board for up to n nodes, of which `count` are promoted into the `top`."""
    indegree, level, at_least, order, where, gaps = np.zeros((6, n + 2), np.int32)
    if kind == INDEGREE:
        level = indegree
    shown, placed = np.zeros((2, n), np.int64)
    promotions = np.zeros((3, min(count, n)), np.int64)
    state = np.zeros(1, STATE)
    state[0]["random"] = random
    return Board(
        kind, top, indegree, level, at_least, order, where, shown, placed, promotions, gaps, state
    )


@inlined
def _level_ties(board: Board, node: int) -> tuple[int, int]:
    level = board.level[U(node)]
    return signed(board.at_least[U(level + 1)]), signed(board.at_least[U(level)])


@inlined
def ties_with(board: Board, index: Index, node: int) -> tuple[int, int]:
    """The range of places, before promotion, over which a node was tied at the last rebuild."""
    if board.kind == RESCALED:
        return buckets.ties_with(index, board.order, node)
    return _level_ties(board, node)


@inlined
def ties_at(board: Board, index: Index, place: int) -> tuple[int, int]:
    """The range of places, before promotion, that were tied with `place` at the last rebuild.

    Their nodes are in that range of `order`.
    """
    if board.kind == RESCALED:
        return buckets.ties_at(index, board.order, place)
    return _level_ties(board, board.order[U(place)])
