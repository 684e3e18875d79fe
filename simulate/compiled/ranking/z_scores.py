"""The rescaled ranker's scores: each indegree as a z-score among the nodes of similar age.

A node's *window* is the `window` + 1 members nearest to it in age. So a link changes the scores of
only a window of nodes. The score is kept as z·|z|: that needs no root, and equal z give equal
floats.
"""

import numpy as np

from ..bits import U
from ..compiler import helper, inlined, loop
from ..records import Fields
from .buckets import BATCH, LOWEST, Index, move


@inlined
def _signed_square(k: float, total: float, squares: float, size: float) -> float:
    """z·|z| for indegree k, among `size` indegrees with this total and sum of squares."""
    excess = size * k - total
    return excess * abs(excess) / max(size * squares - total * total, 1.0)


@helper
def _score(index: Index, indegree: np.ndarray, ranked: int, start: int, stop: int) -> None:
    """Score positions `start` to `stop` into `fresh`. Windows are shifted, not cut, at the ends."""
    size = min(index.window + 1, ranked)
    half = index.window // 2
    first = min(max(start - half, 0), ranked - size)  # where the first window begins
    last = min(max(stop - 1 - half, 0), ranked - size)  # and the last
    members = index.members[first : last + size]
    sums = index.sums
    squares = index.squares
    fresh = index.fresh

    # 2⁵² + x has x for its last bits, so integer sums can be read as floats with no conversion.
    sum_bits = np.float64(2.0**52).view(np.int64)
    square_bits = sum_bits
    sums_as_bits = sums.view(np.int64)
    squares_as_bits = squares.view(np.int64)
    sums_as_bits[0] = sum_bits
    squares_as_bits[0] = square_bits
    for i in range(len(members)):
        count = np.int64(indegree[U(members[U(i)])])
        sum_bits = sum_bits + count
        square_bits = square_bits + count * count
        sums_as_bits[U(i + 1)] = sum_bits
        squares_as_bits[U(i + 1)] = square_bits

    # The positions from `inner` to `outer` have centred windows. Those before them share the first
    # window, and those after them the last.
    inner = min(max(start, first + half), stop)
    outer = max(min(stop, last + half + 1), inner)
    for low, high, begin in ((start, inner, 0), (outer, stop, last - first)):
        total = sums[begin + size] - sums[begin]
        total_squares = squares[begin + size] - squares[begin]
        for i in range(low - first, high - first):
            k = sums[U(i + 1)] - sums[U(i)]
            fresh[U(i + first - start)] = _signed_square(k, total, total_squares, size)

    begin = inner - half - first
    centre = inner - first
    centred = fresh[inner - start :]
    for i in range(outer - inner):
        k = sums[U(centre + i + 1)] - sums[U(centre + i)]
        total = sums[U(begin + i + size)] - sums[U(begin + i)]
        total_squares = squares[U(begin + i + size)] - squares[U(begin + i)]
        centred[U(i)] = _signed_square(k, total, total_squares, size)


@loop
def score_all(index_fields: Fields, indegree: np.ndarray) -> None:
    """Write each member's z·|z| into the index's `fresh`.

    A window's sums are differences of running sums of whole numbers, which are exact below 2⁵².

    Parameters
    ----------
    index_fields : Index
        Its `members` must list the nodes.
    indegree : ndarray of int32
        One for each member.
    """
    ranked = len(indegree)
    _score(Index(*index_fields), indegree, ranked, 0, ranked)


@helper
def refresh(index: Index, indegree: np.ndarray, ranked: int, start: int, stop: int) -> None:
    """Score positions `start` to `stop` again, and move the nodes that have changed bucket."""
    _score(index, indegree, ranked, start, stop)
    members = index.members[start:stop]
    fresh = index.fresh
    floor = index.floor
    floor_bits = np.float64(floor).view(np.uint64)
    new_buckets = index.sums.view(np.int32)  # the sums are done with, so their room is reused
    moving = index.squares.view(np.int32)
    count = 0
    for i in range(len(members)):
        size_bits = np.float64(abs(max(fresh[U(i)], -LOWEST)) + floor).view(np.uint64)
        from_middle = np.int32((size_bits - floor_bits) >> U(index.shift))
        new_buckets[U(i)] = index.middle + (from_middle if fresh[U(i)] < 0 else -from_middle)
    for i in range(len(members)):
        node = U(members[U(i)])
        index.score[node] = fresh[U(i)]
        moving[U(count)] = i
        count += new_buckets[U(i)] != index.bucket[node]  # or it is overwritten, without a branch
    for i in moving[:count]:
        move(index, members[U(i)], new_buckets[U(i)])


@helper
def refresh_around(index: Index, indegree: np.ndarray, ranked: int, count: int) -> None:
    """Refresh every member whose window holds one of the first `count` positions in `changed`."""
    changed = index.changed[:count]
    ordered = index.changed[BATCH:]
    window = index.window

    # Sort by counting the smaller ones, without a branch. A repeated position leaves a −1.
    ordered[:count] = -1
    for position in changed:
        smaller = np.int32(0)
        for i in range(count):
            smaller = np.int32(smaller + np.int32(changed[U(i)] < position))
        ordered[U(smaller)] = position

    # Merge the stretches that they affect. Near an end, the shifted windows are affected too.
    start = 0
    stop = 0
    for position in ordered[:count]:
        if position >= 0:
            low = 0 if position <= window + 1 else position - (window - window // 2) - 1
            if low > stop + window // 2:  # a short gap costs less than a second set of sums
                if stop:
                    refresh(index, indegree, ranked, start, stop)
                start = low
            stop = ranked if position >= ranked - window - 2 else position + window // 2 + 1
    if stop:
        refresh(index, indegree, ranked, start, stop)
