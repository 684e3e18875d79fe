"""Attachment by any kernel, with fitness and ageing, drawn from a tree of weights."""

from typing import Any

from . import tree as weights
from .bits import U, among, record
from .compiler import kernel
from .tree import Tree

STATE = record("t", "largest")
DONE, NEEDS_KERNEL, NO_TARGET = range(3)


@kernel
def run(
    parts: Any, nodes: Any, values: Any, targets: Any, starts: Any, states: Any, stop: int
) -> int:
    """Add nodes up to `stop`.

    `nodes` is each one's fitness and degree, and `values` the kernel by degree. The call ends
    early, before a step, if that step could raise a degree past the end of `values`.
    """
    tree, (fitness, degree), state = Tree(*parts), nodes, states[0]
    for t in range(state.t, stop):
        if state.largest >= len(values) - 1:
            return NEEDS_KERNEL
        link, first, repeated = starts[t], starts[t], False
        while link < starts[t + 1]:
            node = weights.pick(tree, state, t)
            if node < 0:
                return NO_TARGET
            if among(targets, first, link, node):
                weights.put(tree, node, 0.0)  # so that it cannot stall the rest of this step
                repeated = True
                continue
            targets[U(link)], link = node, link + 1
            degree[U(node)] += 1
            state.largest = max(state.largest, degree[U(node)])
            tree.weight[U(node)] = fitness[U(node)] * values[U(degree[U(node)])]
            weights.enter(tree, node, t)
        for earlier in range(first, link if repeated else first):
            weights.enter(tree, targets[earlier], t)
        tree.weight[t] = fitness[t] * values[U(degree[t])]
        weights.enter(tree, t, t + 1)
        state.t = t + 1
    return DONE
