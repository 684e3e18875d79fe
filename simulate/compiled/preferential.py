"""Attachment by any kernel, with fitness and ageing, drawn from a tree of weights."""

import numpy as np

from .bits import U, among
from .compiler import loop
from .records import Fields, RandomRecord, record_type
from .tree import Tree, enter, pick, put

# Why `add_nodes` returned.
DONE = 0
NEEDS_KERNEL = 1
NO_TARGET = 2


class State(RandomRecord):
    """Where growth stands."""

    t: int  # the nodes so far
    largest: int  # the largest degree


STATE = record_type(State)


@loop
def add_nodes(
    tree_fields: Fields,
    fitness: np.ndarray,
    degree: np.ndarray,
    kernel: np.ndarray,
    targets: np.ndarray,
    starts: np.ndarray,
    states: np.ndarray,
    stop: int,
) -> int:
    """Add nodes whose distinct targets are drawn by fitness × kernel[degree] × ageing.

    A target that the step has already taken is drawn again. That is exact, as it leaves the other
    nodes' chances in proportion, whatever weight the taken one has meanwhile.

    Parameters
    ----------
    tree_fields : Tree
        The rates of the nodes so far.
    fitness : ndarray
        By node.
    degree : ndarray
        By node, and updated. A node that is still to come has its own links for it.
    kernel : ndarray
        The attachment kernel by degree, as far as it has been worked out.
    targets : ndarray
        By link, and filled in.
    starts : ndarray
        Node t makes links ``starts[t]`` to ``starts[t + 1]``.
    states : ndarray
        One `State`.
    stop : int
        The number of nodes to reach.

    Returns
    -------
    int
        `DONE`; `NEEDS_KERNEL`, before a step that could raise a degree past the end of `kernel`;
        or `NO_TARGET`, if every node that is left has a rate of 0.
    """
    tree = Tree(*tree_fields)
    state: State = states[0]
    for t in range(state.t, stop):
        if state.largest >= len(kernel) - 1:
            return NEEDS_KERNEL
        first = starts[t]
        link = first
        repeated = False
        while link < starts[t + 1]:
            node = pick(tree, state, t)
            if node < 0:
                return NO_TARGET
            if among(targets, first, link, node):
                put(tree, node, 0.0)  # so that it cannot stall the rest of this step
                repeated = True
                continue
            targets[U(link)] = node
            link += 1
            degree[U(node)] += 1
            state.largest = max(state.largest, degree[U(node)])
            tree.weight[U(node)] = fitness[U(node)] * kernel[U(degree[U(node)])]
            enter(tree, node, t)
        if repeated:
            for earlier in range(first, link):
                enter(tree, targets[earlier], t)
        tree.weight[t] = fitness[t] * kernel[U(degree[t])]
        enter(tree, t, t + 1)
        state.t = t + 1
    return DONE
