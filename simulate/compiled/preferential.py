"""Attachment by any kernel, with fitness, recency and ageing, drawn from a tree of weights."""

from typing import NamedTuple

import numpy as np

from .bits import U, among
from .compiler import inlined, loop
from .records import Fields, RandomRecord, record_type
from .tree import Tree, enter, has_overflowed, pick, put

# Why `add_nodes` returned.
DONE = 0
NEEDS_KERNEL = 1
NEEDS_RECENCY = 2
NO_TARGET = 3
OVERFLOW = 4


class Terms(NamedTuple):
    """Before ageing, a node's rate is fitness × kernel[degree] × recency[recent] + η."""

    fitness: np.ndarray  # by node
    eta: np.ndarray  # by node, or empty
    degree: np.ndarray  # by node, and updated: the kernel's argument
    recent: np.ndarray  # by node, and updated: the links that it received within the window
    kernel: np.ndarray  # as far as it has been worked out
    recency: np.ndarray  # likewise, or empty


class Growth(NamedTuple):
    """What is settled before any draw, and the result."""

    starts: np.ndarray  # node t makes links starts[t] to starts[t + 1]
    present: np.ndarray  # by node: the nodes of earlier dates
    first_recent: np.ndarray  # by node: the first link within its window. Empty without a recency.
    targets: np.ndarray  # by link, and filled in
    counted: np.ndarray  # the targets that the rates count: those, or a given network's
    is_replay: bool  # whether they are a given network's
    counts_at_once: bool  # whether a link is counted as it is drawn, and not at the next date


class State(RandomRecord):
    """Where growth stands."""

    t: int  # the nodes so far
    entered: int  # the nodes that are in the tree
    links_counted: int  # the links that the degrees include
    first_recent: int  # the first of those that has not left the window
    largest: int  # the largest degree


STATE = record_type(State)


@inlined
def _weigh(tree: Tree, terms: Terms, node: int, present: int) -> None:
    """Bring a node's weight up to date with its counts."""
    weight = terms.fitness[U(node)] * terms.kernel[U(terms.degree[U(node)])]
    if len(terms.recency):
        weight *= terms.recency[U(terms.recent[U(node)])]
    if len(terms.eta):
        weight += terms.eta[U(node)]
    tree.weight[U(node)] = weight
    enter(tree, node, present)


@inlined
def _count_link(tree: Tree, terms: Terms, state: State, node: int, present: int) -> None:
    """Add the next link to the degree of its target, `node`."""
    terms.degree[U(node)] += 1
    state.largest = max(state.largest, terms.degree[U(node)])
    state.links_counted += 1
    _weigh(tree, terms, node, present)


@inlined
def _is_kernel_short(terms: Terms, state: State) -> bool:
    """Whether one more link could raise a degree past the end of the kernel."""
    return state.largest >= len(terms.kernel) - 1


@inlined
def _open_date(tree: Tree, terms: Terms, growth: Growth, state: State, t: int) -> int:
    """Bring the tree up to the date of node t. If a table is too short, a later call carries on."""
    present = growth.present[t]
    has_recency = len(terms.recency) > 0

    # Old links leave the window before new ones come, so that no count overshoots.
    if has_recency:
        for link in range(state.first_recent, min(growth.first_recent[t], state.links_counted)):
            node = growth.counted[U(link)]
            terms.recent[U(node)] -= 1
            _weigh(tree, terms, node, present)
        state.first_recent = growth.first_recent[t]

    for link in range(state.links_counted, growth.starts[U(present)]):
        node = growth.counted[U(link)]
        if _is_kernel_short(terms, state):
            return NEEDS_KERNEL
        if has_recency and link >= state.first_recent:
            if terms.recent[U(node)] >= len(terms.recency) - 1:
                return NEEDS_RECENCY
            terms.recent[U(node)] += 1
        _count_link(tree, terms, state, node, present)

    for node in range(state.entered, present):
        _weigh(tree, terms, node, present)
    state.entered = present
    return OVERFLOW if has_overflowed(tree) else DONE


@loop
def add_nodes(
    tree_fields: Fields, terms_fields: Fields, growth_fields: Fields, states: np.ndarray, stop: int
) -> int:
    """Add nodes whose distinct targets are drawn by their rates, among those of earlier dates.

    A target that the step has already taken is drawn again. That is exact, as it leaves the other
    nodes' chances in proportion, whatever weight the taken one has meanwhile.

    Parameters
    ----------
    tree_fields : Tree
        It starts empty.
    terms_fields : Terms
    growth_fields : Growth
    states : ndarray
        One `State`.
    stop : int
        The number of nodes to reach.

    Returns
    -------
    int
        `DONE`; `NEEDS_KERNEL` or `NEEDS_RECENCY`, if that table needs another entry; `NO_TARGET`,
        if every node that is left has a rate of 0; or `OVERFLOW`, if the rates have no finite sum.
    """
    tree = Tree(*tree_fields)
    terms = Terms(*terms_fields)
    growth = Growth(*growth_fields)
    starts = growth.starts
    targets = growth.targets
    state: State = states[0]
    for t in range(state.t, stop):
        present = growth.present[t]
        if present > state.entered:
            status = _open_date(tree, terms, growth, state, t)
            if status != DONE:
                return status
        if _is_kernel_short(terms, state):
            return NEEDS_KERNEL

        first = starts[t]
        link = first
        repeated = False
        while link < starts[t + 1]:
            node = pick(tree, state, present)
            if node < 0:
                if not growth.is_replay:
                    return NO_TARGET
                node = growth.counted[U(link)]  # so that this link counts for neither side
            elif among(targets, first, link, node):
                put(tree, node, 0.0)  # so that it cannot stall the rest of this step
                repeated = True
                continue
            targets[U(link)] = node
            link += 1
            if growth.counts_at_once:
                _count_link(tree, terms, state, node, present)
        if repeated:
            for earlier in range(first, link):
                enter(tree, targets[earlier], present)
        state.t = t + 1
    return DONE
