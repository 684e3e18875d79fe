"""The ranking model's steps: each target comes from the ranking or from quality."""

from typing import NamedTuple

import numpy as np

from ..bits import U, among, next_below, next_unit
from ..compiler import loop
from ..records import Fields
from ..tree import NO_NODE, Tree, enter, pick, put, true_total
from .board import GIVEN, Board, State
from .buckets import Index
from .ladder import Ladder, climb
from .places import node_at, remove
from .rebuilds import rebuild

_NO_PLACE = -1

# The repeats in a step, beyond two a link, after which it pays to take its targets out of the tree.
_PATIENCE = 40


class Growth(NamedTuple):
    """The model's numbers, what is settled before any draw, and the result."""

    beta: float
    present_at: np.ndarray  # by node: the nodes of earlier dates
    is_due: np.ndarray  # by node: whether the ranking is rebuilt before its step
    starts: np.ndarray  # node t makes links starts[t] to starts[t + 1]
    removed: np.ndarray  # the nodes that will be removed, in order
    removed_at: np.ndarray  # the nodes that have arrived by each removal, then a time never reached
    planted: np.ndarray  # one flag: quality is drawn from the tree, not from its ladder
    targets: np.ndarray  # by link, and filled in
    counted: np.ndarray  # the targets that the ranking counts: those, or a given network's


@loop
def add_nodes(
    growth_fields: Fields,
    board_fields: Fields,
    index_fields: Fields,
    tree_fields: Fields,
    by_place_fields: Fields,
    by_quality_fields: Fields,
    stop: int,
) -> None:
    """Add nodes, drawing each target by its place with weight β and by its quality with 1 − β.

    Targets are distinct by redrawing, with two shortcuts so that this cannot stall. The leading
    places that are already taken are left out of the draw. After many repeats, the taken nodes are
    left out of the quality draw too. Both are exact, as they take from a term's weight just what
    would have been rejected.

    Parameters
    ----------
    growth_fields : Growth
    board_fields : Board
        If its scores are `GIVEN`, the call returns before each rebuild but the first, for Python
        to write them.
    index_fields : Index
        Used only by a `RESCALED` board.
    tree_fields : Tree
        The qualities, for when they age or some must be left out.
    by_place_fields : Ladder
        The weights place^−α.
    by_quality_fields : Ladder
        The qualities, for as long as the tree is not needed.
    stop : int
        The number of nodes to reach.
    """
    beta, present_at, is_due, starts, removed, removed_at, planted, targets, counted = Growth(
        *growth_fields
    )
    board = Board(*board_fields)
    index = Index(*index_fields)
    tree = Tree(*tree_fields)
    by_place = Ladder(*by_place_fields)
    by_quality = Ladder(*by_quality_fields)
    state: State = board.state[0]
    began = state.t

    for t in range(began, stop):
        # Remove the nodes whose time has come, and rank the rest if that is due.
        rebuilding = is_due[U(t)]
        if rebuilding and board.kind == GIVEN and t > began:
            return
        while removed_at[state.removed] <= t:
            put(tree, removed[state.removed], 0.0)
            if not rebuilding:
                remove(board, index, state, removed[state.removed])
            state.removed += 1
        first = starts[t]
        present = present_at[U(t)]
        active = present - state.removed
        if rebuilding:
            rebuild(board, index, present, counted[: starts[U(present)]], removed[: state.removed])

        place_scale = beta / (by_place.rungs[active] - by_place.rungs[0])
        quality_weight = 1 - beta
        all_quality = 0.0  # the total quality, once some of it is left out
        top_free = 0  # every place above this one is taken
        repeats = 0
        seen = U(0)  # a bit for each node of this step, modulo 64, to skip most searches
        link = first
        while link < starts[t + 1]:
            # Draw a place, or else a node by its quality.
            place_weight = place_scale * (by_place.rungs[U(active)] - by_place.rungs[U(top_free)])
            point = next_unit(state) * (place_weight + quality_weight)
            node = NO_NODE
            place = top_free if beta > 0 else _NO_PLACE  # for where both weights have vanished
            if point < place_weight:
                place = climb(by_place, top_free, active, point / place_weight)
            elif quality_weight > 0:
                place = _NO_PLACE
                if planted[0]:
                    node = pick(tree, state, present)
                elif by_quality.rungs[U(present)] > 0:
                    node = climb(by_quality, 0, present, next_unit(state))
            if node < 0:
                top_free += place == top_free  # without a branch
                if place < 0:  # no node has any quality, so all are alike
                    place = next_below(state, active)
                node = node_at(board, index, state, place)

            # Take the node, unless it is a repeat.
            bit = U(1) << U(node & 63)
            if seen & bit and among(targets, first, link, node):
                repeats += 1
                if repeats != _PATIENCE + 2 * (starts[t + 1] - first) or beta == 1:
                    continue
                if not planted[0]:
                    for older in range(present):
                        enter(tree, older, present)
                all_quality = true_total(tree, present)
                planted[0] = True
                leave_out_from = first
            else:
                targets[U(link)] = node
                seen |= bit
                leave_out_from = link
                link += 1
            if all_quality > 0:
                for earlier in range(leave_out_from, link):
                    put(tree, targets[earlier], 0.0)
                quality_weight = (1 - beta) * (true_total(tree, present) / all_quality)

        # Put back what was left out, and let a date's nodes in once it is over.
        if all_quality > 0:
            for earlier in range(first, link):
                enter(tree, targets[earlier], present)
        if planted[0] and t + 1 < len(present_at):
            for newcomer in range(present, present_at[t + 1]):
                enter(tree, newcomer, t + 1)
        state.t = t + 1
