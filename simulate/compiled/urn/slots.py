"""What the urn holds, and how a weight is put into its slots.

A slot is 64 bits. The upper half is its weight, with `FULL` for one unit, and the lower its node.
"""

from typing import NamedTuple

import numpy as np

from ..bits import U, signed
from ..compiler import inlined
from ..records import RandomRecord, Record, record_type

FULL = 2.0**31
STALE = -1  # in place of the count of used slots, this asks for a fresh layout

# A fresh layout takes at most about two slots for each of `tokens`, which leaves room to grow.
SLOTS_PER_TOKEN = 3
SPARE_SLOTS = 2_048


class Urn(NamedTuple):
    """The rates, the schedule and the working arrays."""

    eta: np.ndarray  # by node, or one entry where all nodes are alike
    zeta: np.ndarray  # likewise
    head: int  # the head start, in links
    kernel: np.ndarray  # by degree, or empty
    degree: np.ndarray  # kept up only for a kernel
    widest: float  # the largest η or ζ
    packable: bool  # η is 0, so all of a node's slots can be alike and can stand in for its ζ
    n: int
    joins: np.ndarray  # the link before which each node enters, or empty if they come evenly
    links: int  # the links between nodes if they come evenly, and the most that must be distinct
    chosen: np.ndarray  # the result: a node for each link
    received: np.ndarray  # r by node, as of the last layout
    slots: np.ndarray
    pool: np.ndarray
    heavy: np.ndarray  # of `Heavy`
    state: np.ndarray  # one `State`


class State(RandomRecord):
    """Where the draws stand. A *step* is the links between one node's entry and the next's."""

    unit: float  # the rate that fills a slot
    nodes: int  # those that have entered
    link: int  # the next to draw
    step_start: int  # the first link of this step
    next_join: int  # the link before which the next node enters
    counted: int  # the links that `received` includes
    used: int  # the slots in use, or STALE
    total: int  # the sum of their weights
    listed: int  # the number of heavy nodes
    packed: int  # whether each node has r + head equal slots, of weight ζ
    waste: int  # the cost of the rejections since the layout, in tries of a slot
    review: int  # the number of nodes at which the urn is laid out again in any case


class Heavy(Record):
    """A node that is kept outside the urn."""

    node: int
    rate: float
    taken: int  # the first link of the last step that chose it


STATE = record_type(State)
HEAVY = record_type(Heavy)


@inlined
def value_of(values: np.ndarray, node: int) -> float:
    """A node's ζ or η."""
    return values[U(node) if len(values) > 1 else U(0)]


@inlined
def rate_of(urn: Urn, node: int) -> float:
    """A node's rate, while `received` is up to date."""
    if len(urn.kernel):
        return value_of(urn.zeta, node) * urn.kernel[U(urn.degree[U(node)])]
    return value_of(urn.zeta, node) * (urn.received[U(node)] + urn.head) + value_of(urn.eta, node)


@inlined
def gain(urn: Urn, node: int) -> float:
    """Count a link to a node, and give what it adds to the rate."""
    if not len(urn.kernel):
        return value_of(urn.zeta, node)
    degree = urn.degree[U(node)]
    urn.degree[U(node)] = degree + 1
    return value_of(urn.zeta, node) * (urn.kernel[U(degree + 1)] - urn.kernel[U(degree)])


@inlined
def tokens(urn: Urn, nodes: int, links: int) -> int:
    """The slots that the urn would use if each link and each head start took exactly one."""
    return nodes * max(urn.head, 1) + links


@inlined
def deposit(
    slots: np.ndarray, used: int, total: int, node: int, units: float, copies: int
) -> tuple[int, int]:
    """Add equal slots of at most one unit each. Give the new `used` and `total`."""
    weight = signed(units * FULL + 0.5)
    for i in range(copies):
        slots[U(used + i)] = (U(weight) << U(32)) | U(node)
    return used + copies, total + copies * weight


@inlined
def spread(
    slots: np.ndarray, used: int, total: int, node: int, units: float, room: int
) -> tuple[int, int]:
    """Add any weight, as full slots and a remainder. `used` is `STALE` if it would pass `room`."""
    if not used + units < room:
        return STALE, total
    weight = signed(units * FULL + 0.5)
    whole_units = weight >> 31
    full_slot = (U(1) << U(63)) | U(node)
    # Writing three, needed or not, spares a branch. The surplus lies beyond `used`.
    slots[U(used)] = full_slot
    slots[U(used + 1)] = full_slot
    slots[U(used + 2)] = full_slot
    for i in range(3, whole_units):
        slots[U(used + i)] = full_slot
    remainder = weight & (2**31 - 1)
    slots[U(used + whole_units)] = (U(remainder) << U(32)) | U(node)
    return used + whole_units + (remainder > 0), total + weight
