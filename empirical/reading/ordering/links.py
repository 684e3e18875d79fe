"""The order in which links were made, where they do not all come with their newer node."""

import math

import numpy as np

from .nodes import NEARLY_ALL, backward_share, first_seen, ranks_by

# Nodes that come at a steady rate stray from it by about 1/√n of all nodes, and seldom by thrice
# that. The cap keeps out small files whose ids were merely handed out as the rows were read.
_STRAYS = 3
_MOST_STRAY = 0.1
_LEAST_NODES = 30  # with fewer, rows in any order can look steady
_LEAST_LATE = 0.01  # of the links. Fewer may be rows that were mislaid in a sorted table.


def in_order_of(keys: np.ndarray) -> np.ndarray | slice:
    """An index that sorts the links by a whole number from 0, and keeps equal ones as they are."""
    if not (keys[1:] < keys[:-1]).any():
        return slice(None)
    # Sorting these pairs is quicker than a stable argsort.
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & (2**32 - 1)


def come_with(nodes: np.ndarray, times: np.ndarray, share: float = 1) -> bool:
    """Whether that share of links have the earliest time of their node, as a paper's references do.

    `nodes` is one end of each link, and `times` are numbers that are equal for equal times.
    """
    earliest = first_seen(nodes, times, nodes.max(initial=0) + 1)
    return bool(np.count_nonzero(earliest[nodes] == times) >= share * len(times))


def ranks_by_first_link(ends: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Each node's number, by its `time` and then by the first of the ordered links to have it."""
    rows = np.arange(ends.shape[1])
    first_made, first_received = (first_seen(nodes, rows, len(time)) for nodes in ends)
    # If both ends are new, the target goes first, so that the link points back.
    return ranks_by(time, np.minimum(first_made, first_received - 0.5))


def links_before_nodes(ends: np.ndarray, n: int) -> np.ndarray:
    """The links before each node, if it came only when a link needed it or a later node."""
    newest_so_far = np.maximum.accumulate(ends.max(axis=0))
    return np.searchsorted(newest_so_far, np.arange(n, dtype=newest_so_far.dtype))


def are_in_step(ends: np.ndarray, links_before: np.ndarray) -> bool:
    """Whether the links are still in their own order, so that none comes before its ends."""
    newer = ends.max(axis=0)
    early = np.arange(len(newer)) < links_before[newer]
    return links_before[-1] <= len(newer) and not early[1:].any()  # the first may close a ring


def are_rows_as_made(ends: np.ndarray, ids: np.ndarray) -> bool:
    """Whether rows without times are evidently in the order in which their links were made.

    The greatest id so far must rise steadily down the rows, though they are sorted by neither end.
    That is also true of citations that are nearly sorted, or swapped. So, unlike citations, the
    links must run both ways, or keep on joining old nodes.
    """
    n = len(ids)
    if n < _LEAST_NODES or ends.shape[1] < _LEAST_NODES or any(map(_is_grouped, ends)):
        return False
    span = float(ids.max()) - float(ids.min())
    if not span:
        return False
    position = (ids - float(ids.min())) / span
    newer = np.maximum(position[ends[0]], position[ends[1]])
    newest_so_far = np.maximum.accumulate(newer)
    stray = min(_STRAYS / math.sqrt(n), _MOST_STRAY)
    if np.abs(newest_so_far - np.linspace(0, 1, len(newer))).max() > stray:
        return False
    is_late = newer < newest_so_far - stray
    if all(half.mean() >= _LEAST_LATE for half in np.array_split(is_late, 2)):
        return True
    return 1 - NEARLY_ALL < backward_share(ids, *ends) < NEARLY_ALL


def _is_grouped(nodes: np.ndarray) -> bool:
    """Whether each node's rows are all together."""
    runs = 1 + np.count_nonzero(nodes[1:] != nodes[:-1])
    is_present = np.zeros(nodes.max() + 1, bool)
    is_present[nodes] = True
    return bool(runs == np.count_nonzero(is_present))
