"""The tree: exact draws in proportion to weights that change, and that may fade with age.

The weights are the leaves of a tree of sums with eight children to an entry, one cache line a
level. Sums are added afresh, never adjusted, so taking out a huge weight leaves no rounding behind.

With ageing a leaf holds an upper bound: the weight times the most that the ageing function will
still reach. A draw is kept with the ratio of the true value to that bound, which it then tightens.

The functions take `t`, the number of nodes that can be drawn. With dates, node t is then the first
of the present date, so its tick is the present one.
"""

from typing import NamedTuple

import numpy as np

from .bits import U, next_unit
from .compiler import helper, inlined, loop
from .records import Fields, RandomRecord

NO_NODE = -1
_UNDATED = np.zeros(0, np.int64)
_LINE_BYTES = 64  # a cache line, which holds eight sums
_PADDING = 24  # entries, to align the sums and to fill the last leaf's family

# A pass over t nodes costs about as much as this many rejected draws, plus one per so many nodes.
_LEAST_MISSES = 16
_NODES_PER_MISS = 32


class Tree(NamedTuple):
    """The children of entry i are entries 8(i + 1) to 8(i + 1) + 7, and the root's come first."""

    sums: np.ndarray
    first_leaf: int  # the entry of node 0
    weight: np.ndarray  # by node, before ageing
    ageing: np.ndarray  # by age, or empty
    envelope: np.ndarray  # the most that `ageing` reaches from each age on
    ticks: np.ndarray  # by node, or empty without dates


def new_tree(weight: np.ndarray, ageing: np.ndarray, ticks: np.ndarray = _UNDATED) -> Tree:
    """An empty tree with room for every node. With a calendar's `ticks`, ages are its gaps."""
    first_leaf = 0
    width = 8
    while width < len(weight):
        first_leaf += width
        width *= 8
    padded = np.zeros(first_leaf + len(weight) + _PADDING)
    bytes_to_line = -padded.ctypes.data % _LINE_BYTES
    sums = padded[bytes_to_line // padded.itemsize :]
    envelope = np.maximum.accumulate(ageing[::-1])[::-1].copy()
    return Tree(sums, first_leaf, weight, ageing, envelope, ticks)


@inlined
def _age(tree: Tree, node: int, t: int) -> int:
    """A node's index in `ageing`, among `t` nodes."""
    if len(tree.ticks):
        return U(tree.ticks[U(t)] - tree.ticks[U(node)])
    return U(t - 1 - node)


@inlined
def _family_sum(sums: np.ndarray, i: int) -> float:
    """The sum of the eight entries from i, in pairs so that the additions overlap."""
    low = (sums[U(i)] + sums[U(i + 1)]) + (sums[U(i + 2)] + sums[U(i + 3)])
    high = (sums[U(i + 4)] + sums[U(i + 5)]) + (sums[U(i + 6)] + sums[U(i + 7)])
    return low + high


@inlined
def _total(tree: Tree) -> float:
    """The sum of the leaves."""
    return _family_sum(tree.sums, 0)


@inlined
def has_overflowed(tree: Tree) -> bool:
    """Whether the sum of the leaves is no longer a finite number."""
    return not _total(tree) < np.inf


@inlined
def put(tree: Tree, node: int, value: float) -> None:
    """Set a leaf, and the sums above it."""
    sums = tree.sums
    entry = tree.first_leaf + node
    sums[U(entry)] = value
    while entry >= 8:
        value = _family_sum(sums, entry & ~7)  # from its eldest sibling
        entry = (entry >> 3) - 1  # its parent
        sums[U(entry)] = value


@inlined
def enter(tree: Tree, node: int, t: int) -> None:
    """Give a node its weight, as it stands among `t` nodes."""
    factor = tree.envelope[_age(tree, node, t)] if len(tree.ageing) else 1.0
    put(tree, node, tree.weight[U(node)] * factor)


@inlined
def _descend(tree: Tree, point: float) -> int:
    """The node at `point` along the sum of the leaves, or none if rounding has run past the end."""
    sums = tree.sums
    entry = -1  # the root
    while entry < tree.first_leaf:
        eldest = 8 * (entry + 1)
        child = 0
        running = 0.0
        passed = 0.0
        for i in range(7):  # count the children that end before the point, without a branch
            running += sums[U(eldest + i)]
            is_passed = running <= point
            child += is_passed
            passed = max(passed, running * is_passed)
        entry = eldest + child
        point = point - passed
        if sums[U(entry)] == 0:
            return NO_NODE
    return entry - tree.first_leaf


@helper
def _scan(tree: Tree, t: int, until: float) -> tuple[float, int]:
    """Sum the true weights from the newest node back. Give the sum and the node passing `until`."""
    running = 0.0
    last = NO_NODE
    for node in range(t - 1, -1, -1):
        age = _age(tree, node, t)
        if tree.envelope[age] == 0:
            break
        if tree.sums[tree.first_leaf + node] > 0 and tree.ageing[age] > 0:
            running += tree.weight[node] * tree.ageing[age]
            last = node
            if running > until:
                break
    return running, last


@inlined
def true_total(tree: Tree, t: int) -> float:
    """The sum of the true weights among `t` nodes. With ageing this takes a pass over them."""
    if len(tree.ageing):
        total, _ = _scan(tree, t, np.inf)
        return total
    return _total(tree)


@inlined
def pick(tree: Tree, state: RandomRecord, t: int) -> int:
    """One of `t` nodes in proportion to its true weight, or `NO_NODE` if none has any.

    Each try is a rejection draw against bounds that hold at that moment. So it is exact to tighten
    them between tries, and to give up for a plain pass over the nodes.
    """
    misses = 0
    while _total(tree) > 0:
        node = _descend(tree, next_unit(state) * _total(tree))
        if node < 0:
            continue
        if not len(tree.ageing):
            return node
        bound = tree.sums[U(tree.first_leaf + node)]
        age = _age(tree, node, t)
        if next_unit(state) * bound < tree.weight[U(node)] * tree.ageing[age]:
            return node
        was_tight = tree.weight[U(node)] * tree.envelope[age] > bound / 2
        misses += was_tight  # only these count, since tightening cures the others
        enter(tree, node, t)
        if misses > _LEAST_MISSES + t // _NODES_PER_MISS:
            _, scanned = _scan(tree, t, next_unit(state) * true_total(tree, t))
            return scanned
    return NO_NODE


@loop
def plant(tree_fields: Fields, count: int) -> None:
    """Put the first nodes in an empty tree, each with its weight at its present age.

    Parameters
    ----------
    tree_fields : Tree
    count : int
        The nodes that are present.
    """
    tree = Tree(*tree_fields)
    for node in range(count):
        enter(tree, node, count)
