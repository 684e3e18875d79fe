"""The ranking model's steps: each target comes from the ranking or from quality.

Targets are distinct by redrawing, with two exact shortcuts so that this cannot stall. The leading
places that are already taken are left out of the draw. After many repeats, the taken nodes are left
out of the quality draw too.
"""

from typing import Any, NamedTuple

import numpy as np

from . import board as places, tree as weights
from .bits import U, among, next_below, next_unit
from .board import GIVEN, Board
from .compiler import inlined, kernel
from .rescaled import Index
from .tree import Tree

_PATIENCE = 40


class Ladder(NamedTuple):
    """Cumulative weights, with a guide to where each equal share of their total lies."""

    edges: np.ndarray
    guide: np.ndarray
    scale: float


@kernel
def fill_guide(edges: Any, guide: Any, scale: float) -> None:
    """For each share, the first item that reaches it."""
    cell = 0
    for item in range(len(edges) - 1):
        while cell <= int((edges[item + 1] - edges[0]) * scale):
            guide[cell], cell = item, cell + 1
    guide[cell:] = len(edges) - 2


def new_ladder(edges: np.ndarray) -> Ladder:
    """A ladder on which item i spans edges[i] to edges[i + 1]."""
    guide = np.empty(len(edges) + 2, np.int32)
    scale = len(edges) / max(float(edges[-1] - edges[0]), 1e-280)
    fill_guide(edges, guide, scale)
    return Ladder(edges, guide, scale)


@inlined
def _climb(ladder: Any, least: int, count: int, share: float) -> int:
    """The item at `share` of the way through items `least` to `count`."""
    edges = ladder.edges
    point = edges[U(least)] + share * (edges[U(count)] - edges[U(least)])
    cell = int((point - edges[0]) * ladder.scale)
    low = max(min(ladder.guide[U(cell)], count - 1), least)
    size = min(ladder.guide[U(cell + 1)], count - 1) - low + 1
    while size > 2:
        half = size >> 1
        low += half * (edges[U(low + half)] <= point)
        size -= half
    return low + ((size > 1) & (edges[U(low + 1)] <= point))


@inlined
def due(t: int, schedule: Any, state: Any) -> bool:
    """Whether the ranking is rebuilt before the step at `t` nodes."""
    every_step_until, refresh = schedule
    return t <= every_step_until or not state["epoch"] or np.uint32(t) % np.uint32(refresh) == 0


@kernel
def run(parts: Any, beta: float, schedule: Any, history: Any, stop: int) -> None:
    """Add nodes up to `stop`. With GIVEN scores, return before each rebuild but the first.

    `history` is the links' targets, where each node's links start, the removed nodes in order,
    when each was removed, and a flag that the tree of qualities is in use.
    """
    board, index, tree = Board(*parts[0]), Index(*parts[1]), Tree(*parts[2])
    by_place, by_quality = Ladder(*parts[3]), Ladder(*parts[4])
    targets, starts, removed, removed_at, planted = history
    state, began = board.state[0], board.state[0].t
    for t in range(began, stop):
        fresh = due(t, schedule, state)
        if fresh and board.kind == GIVEN and t > began:
            return
        while removed_at[state.died] <= t:
            weights.put(tree, removed[state.died], 0.0)
            if not fresh:
                places.remove(board, index, state, removed[state.died])
            state.died += 1
        first, active = starts[t], t - state.died
        if fresh:
            places.rebuild(board, index, t, targets[:first], removed[: state.died])
        per_place = beta / (by_place.edges[active] - by_place.edges[0])
        link, least, repeats, seen = first, 0, 0, U(0)
        whole, quality = 0.0, 1 - beta  # `whole` is the total quality, once some is left out
        while link < starts[t + 1]:
            ranking = per_place * (by_place.edges[U(active)] - by_place.edges[U(least)])
            point, node = next_unit(state) * (ranking + quality), -1
            place = least if beta > 0 else -1  # where both weights have vanished
            if point < ranking:
                place = _climb(by_place, least, active, point / ranking)
            elif quality > 0:
                place = -1
                if planted[0]:
                    node = weights.pick(tree, state, t)
                elif by_quality.edges[U(t)] > 0:
                    node = _climb(by_quality, 0, t, next_unit(state))
            if node < 0:
                least += place == least
                place = place if place >= 0 else next_below(state, active)
                node = places.node_at(board, index, state, place)
            bit = U(1) << U(node & 63)
            if seen & bit and among(targets, first, link, node):
                repeats += 1
                if repeats != _PATIENCE + 2 * (starts[t + 1] - first) or beta == 1:
                    continue
                for older in range(0 if planted[0] else t):
                    weights.enter(tree, older, t)
                planted[0], whole, since = True, weights.true_total(tree, t), first
            else:
                targets[U(link)], seen, since = node, seen | bit, link
                link += 1
            if whole > 0:
                for earlier in range(since, link):
                    weights.put(tree, targets[earlier], 0.0)
                quality = (1 - beta) * (weights.true_total(tree, t) / whole)
        for earlier in range(first, link if whole > 0 else first):
            weights.enter(tree, targets[earlier], t)
        if planted[0]:
            weights.enter(tree, t, t + 1)
        state.t = t + 1


@kernel
def replay(
    parts: Any, schedule: Any, targets: Any, starts: Any, ties: Any, blurred: Any, stop: int
) -> None:
    """Rank an observed network as it grew, and note the places over which each target was tied.

    `blurred` marks the steps at which a tie runs from one of the top places to twice that place.
    """
    board, index = Board(*parts[0]), Index(*parts[1])
    state = board.state[0]
    for t in range(state.t, stop):
        if due(t, schedule, state):
            places.rebuild(board, index, t, targets[: starts[t]], starts[:0])
            for place in (0, 1, 3, 7):  # every such tie that starts in the top 8 has one of these
                low, high = places.ties_at(board, index, min(place, t - 1))
                blurred[t] |= high >= 2 * (low + 1)
        else:
            blurred[t] = blurred[t - 1]
        for link in range(starts[t], starts[t + 1]):
            node = targets[link]
            ties[0, link], ties[1, link] = node, node + 1
            if node < state.first_new:
                ties[0, link], ties[1, link] = places.ties_with(board, index, node)
    state.t = stop
