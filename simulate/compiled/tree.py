"""Exact draws in proportion to weights that change, and that may fade with age.

The weights are the leaves of a tree of sums with eight children to a node, one cache line a level.
Sums are added afresh, never adjusted, so taking out a huge weight leaves no rounding behind.

With ageing a leaf holds an upper bound: the weight times the most that the ageing function will
still reach. A draw is kept with the ratio of the true value to that bound, which it then tightens.
"""

from typing import Any, NamedTuple

import numpy as np

from .bits import U, next_unit
from .compiler import helper, inlined, kernel


class Tree(NamedTuple):
    """The children of entry i are entries 8(i + 1) to 8(i + 1) + 7, and the root's come first."""

    sums: np.ndarray
    leaves: int  # the index of the first
    weight: np.ndarray  # before ageing
    ageing: np.ndarray  # by age, or empty
    envelope: np.ndarray  # the most that `ageing` reaches from each age on


def new_tree(weight: np.ndarray, ageing: np.ndarray) -> Tree:
    """An empty tree with room for every node."""
    leaves, width = 0, 8
    while width < len(weight):
        leaves, width = leaves + width, 8 * width
    spare = np.zeros(leaves + len(weight) + 24)
    aligned = spare[-spare.ctypes.data % 64 // 8 :]
    return Tree(aligned, leaves, weight, ageing, np.maximum.accumulate(ageing[::-1])[::-1].copy())


@inlined
def _family(s: Any, i: Any) -> float:
    low = (s[U(i)] + s[U(i + 1)]) + (s[U(i + 2)] + s[U(i + 3)])
    return low + ((s[U(i + 4)] + s[U(i + 5)]) + (s[U(i + 6)] + s[U(i + 7)]))


@inlined
def total(tree: Any) -> float:
    """The sum of the leaves."""
    return _family(tree.sums, 0)


@inlined
def put(tree: Any, node: Any, value: float) -> None:
    """Set a leaf."""
    sums, index = tree.sums, tree.leaves + node
    sums[U(index)] = value
    while index >= 8:
        value = _family(sums, index & ~7)
        index = (index >> 3) - 1
        sums[U(index)] = value


@inlined
def enter(tree: Any, node: Any, t: int) -> None:
    """Give a node its weight, as it stands among `t` nodes."""
    factor = tree.envelope[U(t - 1 - node)] if len(tree.ageing) else 1.0
    put(tree, node, tree.weight[U(node)] * factor)


@inlined
def _descend(tree: Any, left: float) -> int:
    """The leaf at `left` along the sum, or −1 if rounding has run past the end."""
    sums, index = tree.sums, -1
    while index < tree.leaves:
        first, child, running, passed = 8 * (index + 1), 0, 0.0, 0.0
        for i in range(7):
            running += sums[U(first + i)]
            beyond = running <= left
            child += beyond
            passed = max(passed, running * beyond)
        index, left = first + child, left - passed
        if sums[U(index)] == 0:
            return -1
    return index - tree.leaves


@helper
def scan(tree: Any, t: int, until: float) -> tuple[float, int]:
    """Sum the true weights from the newest node back, stopping at the node that passes `until`."""
    running, last = 0.0, -1
    for age in range(t):
        node = t - 1 - age
        if tree.envelope[age] == 0:
            break
        if tree.sums[tree.leaves + node] > 0 and tree.ageing[age] > 0:
            running, last = running + tree.weight[node] * tree.ageing[age], node
            if running > until:
                break
    return running, last


@inlined
def true_total(tree: Any, t: int) -> float:
    """The sum of the true weights. With ageing this takes a pass over the nodes."""
    return scan(tree, t, np.inf)[0] if len(tree.ageing) else total(tree)


@inlined
def pick(tree: Any, state: Any, t: int) -> int:
    """A node in proportion to its true weight, or −1 if none has any."""
    misses = 0
    while total(tree) > 0:
        node = _descend(tree, next_unit(state) * total(tree))
        if node < 0:
            continue
        if not len(tree.ageing):
            return node
        bound, age = tree.sums[U(tree.leaves + node)], U(t - 1 - node)
        if next_unit(state) * bound < tree.weight[U(node)] * tree.ageing[age]:
            return node
        misses += tree.weight[U(node)] * tree.envelope[age] > bound / 2  # tightening will not help
        enter(tree, node, t)
        if misses > 16 + t // 32:
            return scan(tree, t, next_unit(state) * true_total(tree, t))[1]
    return -1


@kernel
def plant(parts: Any, count: int) -> None:
    """Put the first nodes in the tree."""
    tree = Tree(*parts)
    for node in range(count):
        enter(tree, node, count)
