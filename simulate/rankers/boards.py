"""Putting a ranker on a *board*, the arrays in which the compiled loops keep a ranking."""

from typing import TYPE_CHECKING

import numpy as np

from .contract import Scoring

if TYPE_CHECKING:
    from ..compiled.ranking import Board, Index

# The model rebuilds its ranking at every step up to this many nodes, whatever its `refresh`.
EVERY_STEP_UNTIL = 100


def rebuilds_due(present: np.ndarray, first: int, refresh: int) -> np.ndarray:
    """By node: whether the ranking is rebuilt before its step, where growth starts at node `first`.

    That is at the first newcomer of a date, if few nodes are `present` or their number has reached
    another multiple of `refresh`. The first newcomer that sees any node always gets a ranking.
    """
    n = len(present)
    early_sizes = np.arange(2, EVERY_STEP_UNTIL + 1)
    sizes = np.concatenate([[1], early_sizes, np.arange(refresh, n, refresh)])
    first_to_see = first + np.searchsorted(present[first:], sizes)
    is_due = np.zeros(n, bool)
    is_due[first_to_see[first_to_see < n]] = True
    return is_due


def new_board(
    scoring: Scoring, random: np.uint64, demand: float = 1, start_links: int = 0
) -> "tuple[Board, Index]":
    """An empty board for a ranker, and the index that goes with it.

    `random` seeds the board's draws. `demand` is the share of links for which the order matters.
    The `start_links` may repeat, so an indegree can exceed the number of nodes by that many.
    """
    from ..compiled import ranking as loops

    fast_path = scoring.fast_path()
    if fast_path is None:
        kind = loops.GIVEN
    elif demand:
        kind = fast_path.board_kind
    else:
        kind = loops.TIED  # any order will do, and this one costs least

    if fast_path is not None and kind == loops.RESCALED:
        index = loops.new_index(scoring.n, fast_path.window, demand)
    else:
        index = loops.new_index(1, 1)  # never read, but the loops take one
    promotion = scoring.promotion
    board = loops.new_board(kind, scoring.n, random, promotion.nodes, promotion.places)
    return board._replace(at_least=np.zeros(scoring.n + start_links + 2, np.int32)), index


def write_order(board: "Board", nodes: np.ndarray, scores: np.ndarray) -> None:
    """Rank some nodes by their scores, on the board of a ranker that has no fast path."""
    rising = np.argsort(scores)
    rising_nodes = nodes[rising]
    rising_scores = scores[rising]
    opens_level = np.ones(len(nodes), bool)
    opens_level[1:] = rising_scores[1:] != rising_scores[:-1]
    levels = np.cumsum(opens_level) - 1
    nodes_below = np.flatnonzero(opens_level)  # by level
    level_count = len(nodes_below)

    # Ties go in order of arrival, since the order that argsort leaves depends on the processor.
    # Each key has its node in the low 32 bits, which are all that `order` keeps.
    keys = (level_count - levels) << 32 | rising_nodes
    board.order[: len(nodes)] = np.sort(keys)
    board.level[rising_nodes] = levels
    board.at_least[:level_count] = len(nodes) - nodes_below
    board.at_least[level_count] = 0
    board.state[0]["ranked"] = len(nodes)
