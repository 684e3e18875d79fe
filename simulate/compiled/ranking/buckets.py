"""The index: the rescaled ranker's scores, kept in order without sorting.

Nodes of similar score share a *bucket*, and the buckets run from the highest scores to the lowest.
Only the bucket that holds a place that is asked for is put in order, and only as far as needed.
"""

import math
from typing import NamedTuple

import numpy as np

from ..bits import U, signed
from ..compiler import helper, inlined

BATCH = 128  # the changes whose windows are merged at a time
LOWEST = 8.0  # scores below minus this share a bucket

_GROUP = 32  # the buckets in a group, which a search passes in one step
_MANTISSA_BITS = 52

# Narrow buckets are quick to search, but nodes move between them more often. An octave of scores
# gets a bucket for this many nodes, up to a limit.
_NODES_PER_BUCKET = 240
_MOST_BITS_PER_OCTAVE = 12


class Index(NamedTuple):
    """Each bucket is a ring of nodes, linked through `after` and `before`.

    A ring has a *head*, which is no node: bucket b's is entry n + b. The last bucket holds the
    removed nodes. A score's bucket is read from the leading bits of the float |score| + `floor`.
    """

    window: int
    floor: float  # makes the buckets even near 0 and logarithmic beyond
    shift: int  # the trailing bits of that float, which do not count
    middle: int  # the bucket of a score of 0
    members: np.ndarray  # the ranked nodes in order of arrival. A *position* is an index here.
    score: np.ndarray  # by node, as z·|z|
    bucket: np.ndarray  # by node
    after: np.ndarray
    before: np.ndarray
    counts: np.ndarray  # by bucket: its nodes
    groups: np.ndarray  # by group of buckets: the nodes ahead of it
    sums: np.ndarray  # room for running sums of the indegree
    squares: np.ndarray  # and of its square
    fresh: np.ndarray  # room for scores that have just been worked out
    changed: np.ndarray  # room for a batch of changed positions, and then for the same in order


def new_index(n: int, window: int, demand: float = 1.0) -> Index:
    """An empty index for up to n nodes.

    `demand` is the share of links that ask for a place. With few, wider buckets are the quicker.
    """
    window = min(window, n)
    floor = 2.0 ** -math.ceil(math.log2(4 * window + 4))
    bits = round(math.log2(n * demand / _NODES_PER_BUCKET + 1))
    bits = min(max(bits, 0), _MOST_BITS_PER_OCTAVE)

    def buckets_up_to(size: float) -> int:
        octaves = math.ceil(math.log2(size / floor + 2))
        return octaves * 2**bits

    positive = buckets_up_to(window)  # z² cannot exceed the window
    negative = buckets_up_to(LOWEST)
    groups = math.ceil((positive + negative + 2) / _GROUP)
    buckets = groups * _GROUP
    rings = np.arange(n + buckets, dtype=np.int32)  # each entry alone in its own
    return Index(
        window=window,
        floor=floor,
        shift=_MANTISSA_BITS - bits,
        middle=positive,
        members=np.empty(n, np.int32),
        score=np.empty(n),
        bucket=np.full(n, buckets - 1, np.int32),
        after=rings,
        before=rings.copy(),
        counts=np.zeros(buckets, np.int32),
        groups=np.empty(groups, np.int32),
        sums=np.empty(n + 1),
        squares=np.empty(n + 1),
        fresh=np.empty(n + 1),
        changed=np.empty(2 * BATCH, np.int32),
    )


@inlined
def move(index: Index, node: int, bucket: int) -> None:
    """Move a node from its bucket to another."""
    after = index.after
    before = index.before
    head = len(index.bucket) + bucket
    index.counts[U(index.bucket[U(node)])] -= 1
    index.counts[U(bucket)] += 1
    index.bucket[U(node)] = bucket

    following = after[U(node)]  # close the old ring
    preceding = before[U(node)]
    after[U(preceding)] = following
    before[U(following)] = preceding

    following = after[U(head)]  # open the new one, just after its head
    after[U(node)] = following
    before[U(node)] = head
    after[U(head)] = node
    before[U(following)] = node


@inlined
def position(index: Index, ranked: int, node: int) -> int:
    """Where a node is, or would be, among the `ranked` members."""
    if node < ranked and index.members[U(node)] == node:  # no older node has been removed
        return node
    low = 0
    size = ranked
    while size > 1:  # a binary search without a branch
        half = size >> 1
        low += half * (index.members[U(low + half - 1)] < node)
        size -= half
    return low


@helper
def expel(index: Index, ranked: int, node: int) -> None:
    """Take a node out of the members and of its bucket."""
    move(index, node, len(index.counts) - 1)
    members = index.members[position(index, ranked, node) : ranked]
    for i in range(len(members) - 1):
        members[U(i)] = members[U(i + 1)]


@helper
def count_groups(index: Index) -> None:
    """Bring `groups` up to date."""
    ahead = 0
    for group in range(len(index.groups)):
        index.groups[group] = ahead
        inside = np.int32(0)  # kept to 32 bits, so that more are added at once
        for i in range(_GROUP):
            inside = np.int32(inside + index.counts[U(group * _GROUP + i)])
        ahead += inside


@inlined
def _list_bucket(index: Index, order: np.ndarray, bucket: int, place: int) -> int:
    """Write a bucket's nodes into `order` from `place` on, and give the place after them."""
    head = len(index.bucket) + bucket
    node = index.after[U(head)]
    while node != head:
        order[U(place)] = node
        place += 1
        node = index.after[U(node)]
    return place


@inlined
def _partition(
    score: np.ndarray, order: np.ndarray, low: int, high: int, pivot: float
) -> tuple[int, int]:
    """In order[low:high], put higher scores first and lower ones last. Give the pivot's range."""
    i = low
    while i < high:
        node = order[U(i)]
        if score[U(node)] > pivot:
            order[U(i)] = order[U(low)]
            order[U(low)] = node
            low += 1
            i += 1
        elif score[U(node)] < pivot:
            high -= 1
            order[U(i)] = order[U(high)]
            order[U(high)] = node
        else:
            i += 1
    return low, high


@inlined
def ties_at(index: Index, order: np.ndarray, place: int) -> tuple[int, int]:
    """The range of places that tie with `place`. Their nodes are left in `order`."""
    group = 0
    size = len(index.groups)
    while size > 1:  # a binary search without a branch
        half = size >> 1
        group += half * (index.groups[U(group + half)] <= place)
        size -= half

    bucket = group * _GROUP
    low = signed(index.groups[U(group)])
    while low + index.counts[U(bucket)] <= place:
        low += index.counts[U(bucket)]
        bucket += 1

    high = _list_bucket(index, order, bucket, low)
    while high - low > 1:  # quickselect
        pivot = index.score[U(order[U(place)])]
        start, stop = _partition(index.score, order, low, high, pivot)
        if start <= place < stop:
            return start, stop
        if place < start:
            high = start
        else:
            low = stop
    return low, high


@inlined
def ties_with(index: Index, order: np.ndarray, node: int) -> tuple[int, int]:
    """The range of places of the nodes that tie with `node`."""
    bucket = index.bucket[U(node)]
    group = bucket // _GROUP
    low = signed(index.groups[U(group)])
    for ahead in range(group * _GROUP, bucket):
        low += index.counts[U(ahead)]
    high = _list_bucket(index, order, bucket, low)
    return _partition(index.score, order, low, high, index.score[U(node)])
