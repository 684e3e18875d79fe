"""Age-rescaled indegree, kept in order without sorting.

A link changes the scores of only a window of nodes. Those are scored again and moved between
buckets of similar score, and only the bucket that holds a place that is asked for is put in order.
The score is kept as z·|z|: that needs no root, and equal z give equal floats.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from .bits import U
from .compiler import helper, inlined, kernel

BATCH = 128
_GROUP = 32
_SPREAD = 240
_LOWEST = 8.0  # scores below minus this share the last bucket


class Index(NamedTuple):
    """Buckets as rings of nodes, whose heads follow the nodes in `after` and `before`."""

    window: int
    floor: float  # added to a score, so that buckets are even near 0 and logarithmic beyond
    shift: int
    middle: int
    members: np.ndarray  # the ranked nodes in order of arrival
    score: np.ndarray
    bucket: np.ndarray
    after: np.ndarray
    before: np.ndarray
    counts: np.ndarray
    groups: np.ndarray  # the nodes ahead of each group of buckets
    sums: np.ndarray
    squares: np.ndarray
    fresh: np.ndarray
    spots: np.ndarray


def new_index(n: int, window: int, demand: float = 1.0) -> Index:
    """An empty index for up to n nodes. With few places in `demand`, wide buckets move less."""
    window = min(window, n)
    floor = 2.0 ** -math.ceil(math.log2(4 * window + 4))
    per_octave = 2 ** min(max(round(math.log2(n * demand / _SPREAD + 1)), 0), 12)
    above, below = (math.ceil(math.log2(top / floor + 2)) * per_octave for top in (window, _LOWEST))
    buckets = -(-(above + below + 2) // _GROUP) * _GROUP  # the last holds the unranked
    ring = np.arange(n + buckets, dtype=np.int32)
    return Index(
        window,
        floor,
        52 - int(math.log2(per_octave)),
        above,
        np.empty(n, np.int32),
        np.empty(n),
        np.full(n, buckets - 1, np.int32),
        ring,
        ring.copy(),
        np.zeros(buckets, np.int32),
        np.empty(buckets // _GROUP, np.int32),
        np.empty(n + 1),
        np.empty(n + 1),
        np.empty(n + 1),
        np.empty(2 * BATCH, np.int32),
    )


@inlined
def _signed_square(k: float, total: float, squares: float, size: float) -> float:
    excess = size * k - total
    return excess * abs(excess) / max(size * squares - total * total, 1.0)


@helper
def _score(index: Any, k: Any, ranked: int, start: int, stop: int) -> None:
    """Score members `start` to `stop` into `fresh`. Windows are shifted, not cut, at the ends."""
    size, half = min(index.window + 1, ranked), index.window // 2
    first, last = (
        min(max(start - half, 0), ranked - size),
        min(max(stop - 1 - half, 0), ranked - size),
    )
    members, sums, squares, fresh = (
        index.members[first : last + size],
        index.sums,
        index.squares,
        index.fresh,
    )
    # 2⁵² + x has x for its last bits, so integer sums can be read as floats with no conversion.
    total = square = np.float64(2.0**52).view(np.int64)
    running, running_squares = sums.view(np.int64), squares.view(np.int64)
    running[0], running_squares[0] = total, square
    for i in range(len(members)):
        count = np.int64(k[U(members[U(i)])])
        total, square = total + count, square + count * count
        running[U(i + 1)], running_squares[U(i + 1)] = total, square
    inner = min(max(start, first + half), stop)
    outer = max(min(stop, last + half + 1), inner)
    for low, high, at in ((start, inner, 0), (outer, stop, last - first)):
        total_, square_ = sums[at + size] - sums[at], squares[at + size] - squares[at]
        for i in range(low - first, high - first):
            own = sums[U(i + 1)] - sums[U(i)]
            fresh[U(i + first - start)] = _signed_square(own, total_, square_, size)
    at, here, out = inner - half - first, inner - first, fresh[inner - start :]
    for i in range(outer - inner):
        own = sums[U(here + i + 1)] - sums[U(here + i)]
        total_ = sums[U(at + i + size)] - sums[U(at + i)]
        out[U(i)] = _signed_square(
            own, total_, squares[U(at + i + size)] - squares[U(at + i)], size
        )


@kernel
def score_all(parts: Any, k: Any) -> None:
    """Score the first len(k) members."""
    _score(Index(*parts), k, len(k), 0, len(k))


@inlined
def _move(index: Any, node: Any, bucket: Any) -> None:
    after, before, head = index.after, index.before, len(index.bucket) + bucket
    index.counts[U(index.bucket[U(node)])] -= 1
    index.counts[U(bucket)] += 1
    index.bucket[U(node)] = bucket
    ahead, behind = after[U(node)], before[U(node)]
    after[U(behind)], before[U(ahead)] = ahead, behind
    ahead = after[U(head)]
    after[U(node)], before[U(node)] = ahead, head
    after[U(head)] = before[U(ahead)] = node


@helper
def refresh(index: Any, k: Any, ranked: int, start: int, stop: int) -> None:
    """Score some members again, and move those that have changed bucket."""
    _score(index, k, ranked, start, stop)
    members, fresh, floor = index.members[start:stop], index.fresh, index.floor
    origin, keys = np.float64(floor).view(np.uint64), index.sums.view(np.int32)
    moving, count = index.squares.view(np.int32), 0
    for i in range(len(members)):
        size = np.float64(abs(max(fresh[U(i)], -_LOWEST)) + floor).view(np.uint64)
        steps = np.int32((size - origin) >> U(index.shift))
        keys[U(i)] = index.middle + (steps if fresh[U(i)] < 0 else -steps)
    for i in range(len(members)):
        node = U(members[U(i)])
        index.score[node], moving[U(count)] = fresh[U(i)], i
        count += keys[U(i)] != index.bucket[node]
    for i in moving[:count]:
        _move(index, members[U(i)], keys[U(i)])


@inlined
def position(index: Any, ranked: int, node: Any) -> int:
    """Where a node is, or would be, among the members."""
    if node < ranked and index.members[U(node)] == node:
        return node
    low, size = 0, ranked
    while size > 1:
        half = size >> 1
        low += half * (index.members[U(low + half - 1)] < node)
        size -= half
    return low


@helper
def expel(index: Any, ranked: int, node: Any) -> None:
    """Take a node out of the members and of its bucket."""
    _move(index, node, len(index.counts) - 1)
    members = index.members[position(index, ranked, node) : ranked]
    for i in range(len(members) - 1):
        members[U(i)] = members[U(i + 1)]


@helper
def refresh_around(index: Any, k: Any, ranked: int, count: int) -> None:
    """Refresh every member whose window holds one of the first `count` of `spots`."""
    spots, ordered, window = index.spots[:count], index.spots[BATCH:], index.window
    ordered[:count] = -1
    for spot in spots:
        rank = np.int32(0)
        for i in range(count):
            rank = np.int32(rank + np.int32(spots[U(i)] < spot))
        ordered[U(rank)] = spot
    start = stop = 0
    for spot in ordered[:count]:
        if spot >= 0:
            low = 0 if spot <= window + 1 else spot - (window - window // 2) - 1
            if low > stop + window // 2:  # a short gap costs less than a second set of sums
                if stop:
                    refresh(index, k, ranked, start, stop)
                start = low
            stop = ranked if spot >= ranked - window - 2 else spot + window // 2 + 1
    if stop:
        refresh(index, k, ranked, start, stop)


@helper
def count_groups(index: Any) -> None:
    """Bring `groups` up to date."""
    ahead = 0
    for group in range(len(index.groups)):
        index.groups[group] = ahead
        inside = np.int32(0)
        for i in range(_GROUP):
            inside = np.int32(inside + index.counts[U(group * _GROUP + i)])
        ahead += inside


@inlined
def _list_bucket(index: Any, order: Any, bucket: Any, start: int) -> int:
    head = len(index.bucket) + bucket
    node = index.after[U(head)]
    while node != head:
        order[U(start)], start, node = node, start + 1, index.after[U(node)]
    return start


@inlined
def _partition(score: Any, order: Any, low: int, high: int, pivot: float) -> tuple[int, int]:
    """Put higher scores first and lower ones last, and give the range that equals the pivot."""
    i = low
    while i < high:
        node = order[U(i)]
        if score[U(node)] > pivot:
            order[U(i)], order[U(low)] = order[U(low)], node
            low, i = low + 1, i + 1
        elif score[U(node)] < pivot:
            high -= 1
            order[U(i)], order[U(high)] = order[U(high)], node
        else:
            i += 1
    return low, high


@inlined
def ties_at(index: Any, order: Any, place: int) -> tuple[Any, Any]:
    """The places that tie with `place`. Their nodes are left in `order`."""
    group, size = 0, len(index.groups)
    while size > 1:
        half = size >> 1
        group += half * (index.groups[U(group + half)] <= place)
        size -= half
    bucket, low = group * _GROUP, np.int64(index.groups[U(group)])
    while low + index.counts[U(bucket)] <= place:
        low, bucket = low + index.counts[U(bucket)], bucket + 1
    high = _list_bucket(index, order, bucket, low)
    while high - low > 1:
        start, stop = _partition(index.score, order, low, high, index.score[U(order[U(place)])])
        if start <= place < stop:
            return start, stop
        low, high = (low, start) if place < start else (stop, high)
    return low, high


@inlined
def ties_with(index: Any, order: Any, node: Any) -> tuple[int, int]:
    """The places of the nodes that tie with `node`."""
    bucket = index.bucket[U(node)]
    low = np.int64(index.groups[U(bucket // _GROUP)])
    for ahead in range(bucket // _GROUP * _GROUP, bucket):
        low += index.counts[U(ahead)]
    high = _list_bucket(index, order, bucket, low)
    return _partition(index.score, order, low, high, index.score[U(node)])
