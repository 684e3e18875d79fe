"""The urn: exact draws in proportion to ζ·(r + head) + η, as links and nodes arrive.

It serves any rate that never falls, so a rising kernel of the degree can stand in for r + head.

The urn is one array of slots. A slot holds a node and a weight of at most one `unit`, to 31 bits,
so a draw is a uniform slot kept with the chance of its weight. A larger weight takes several slots.

Draws are made in bulk, into a pool, so that their cache misses overlap. A link is served from the
pool with probability (weight then)/(weight now), and otherwise from the slots added since.

Targets are distinct by redrawing. So that this cannot stall, the few nodes that outweigh the rest
are kept outside the urn, in a list from which a chosen one is simply left out. When rejections
have cost as much as laying the urn out afresh, it is laid out afresh, with a new unit and list.
"""

from typing import Any, NamedTuple

import numpy as np

from .bits import U, among, high_product, prefetch, random_below, random_bits, random_unit
from .compiler import helper, inlined, kernel

POOL = 512
SPARE_SLOTS = 2_048
_FULL = 2.0**31
_TINY = float(np.finfo(float).tiny)

STATE = np.dtype(
    [("random", "u8"), ("unit", "f8")]
    + [
        (name, "i8")
        for name in (
            *("nodes", "link", "first", "joins", "counted", "slots", "total", "heavy"),
            *("packed", "waste", "review"),
        )
    ],
    align=True,
)
HEAVY = np.dtype([("node", "i8"), ("rate", "f8"), ("taken", "i8")], align=True)


class Urn(NamedTuple):
    """What the kernel works on. `eta` and `zeta` have one entry where all nodes are alike."""

    eta: np.ndarray
    zeta: np.ndarray
    head: int
    kernel: np.ndarray  # by degree, or empty
    degree: np.ndarray  # kept up only for a kernel
    widest: float  # the largest η or ζ
    packable: bool  # η is 0, so all of a node's slots can be alike and can stand in for its ζ
    n: int
    joins: np.ndarray  # the link before which each node enters, or empty if they come evenly
    links: int  # the links between nodes if they come evenly, and the most that must be distinct
    chosen: np.ndarray
    received: np.ndarray
    slots: np.ndarray
    pool: np.ndarray
    heavy: np.ndarray
    state: np.ndarray


@inlined
def _own(values: Any, node: Any) -> float:
    return values[U(node) if len(values) > 1 else U(0)]


@inlined
def _rate(urn: Any, node: Any) -> float:
    if len(urn.kernel):
        return _own(urn.zeta, node) * urn.kernel[U(urn.degree[U(node)])]
    return _own(urn.zeta, node) * (urn.received[U(node)] + urn.head) + _own(urn.eta, node)


@inlined
def _gain(urn: Any, node: Any) -> float:
    """Count a link to a node, and give what it adds to the rate."""
    if not len(urn.kernel):
        return _own(urn.zeta, node)
    degree = urn.degree[U(node)]
    urn.degree[U(node)] = degree + 1
    return _own(urn.zeta, node) * (urn.kernel[U(degree + 1)] - urn.kernel[U(degree)])


@inlined
def _deposit(slots: Any, used: int, total: int, node: Any, units: float, copies: int) -> Any:
    weight = np.int64(units * _FULL + 0.5)
    for i in range(copies):
        slots[U(used + i)] = (U(weight) << U(32)) | U(node)
    return used + copies, total + copies * weight


@inlined
def _spread(slots: Any, used: int, total: int, node: Any, units: float, room: int) -> Any:
    """Deposit any weight. `used` comes back negative if it would pass `room`."""
    if not used + units < room:
        return -1, total
    weight = np.int64(units * _FULL + 0.5)
    whole, full = weight >> 31, (U(1) << U(63)) | U(node)
    slots[U(used)] = slots[U(used + 1)] = slots[U(used + 2)] = full  # spares a branch on `whole`
    for i in range(3, whole):
        slots[U(used + i)] = full
    rest = weight & (2**31 - 1)
    slots[U(used + whole)] = (U(rest) << U(32)) | U(node)
    return used + whole + (rest > 0), total + weight


@inlined
def _tokens(urn: Any, nodes: int, links: int) -> int:
    return nodes * max(urn.head, 1) + links


@helper
def _choose_heavy(urn: Any, state: Any) -> int:
    """List those of the links − 1 heaviest nodes that would make redrawing slow."""
    heavy, listed, rest = urn.heavy, 0, 0.0
    for node in range(state.nodes if len(heavy) else 0):
        rate = _rate(urn, node)
        if listed == len(heavy):
            rest += min(rate, heavy[listed - 1].rate)
            if rate <= heavy[listed - 1].rate:
                continue
            listed -= 1
        place = listed
        while place and heavy[place - 1].rate < rate:
            heavy[place].node, heavy[place].rate = heavy[place - 1].node, heavy[place - 1].rate
            place -= 1
        heavy[place].node, heavy[place].rate = node, rate
        listed += 1
    while listed and heavy[listed - 1].rate <= rest * max(1 / 8, 4 / (state.nodes - listed + 1)):
        listed -= 1
        rest += heavy[listed].rate
    for entry in heavy[:listed]:
        entry.taken = -1
        for link in range(state.first, state.link):
            if urn.chosen[link] == entry.node:
                entry.taken = state.first
    return listed


@helper
def _lay_out(urn: Any, state: Any) -> None:
    """Fill the urn afresh from the links so far."""
    received, nodes = urn.received, state.nodes
    for link in range(state.counted, state.link):
        received[U(urn.chosen[link])] += 1
    state.counted = state.link
    state.heavy = _choose_heavy(urn, state)
    for entry in urn.heavy[: state.heavy]:
        received[entry.node] = ~received[entry.node]  # marks it as outside the urn
    weight = 0.0
    for node in range(nodes):
        weight += _rate(urn, node) if received[node] >= 0 else 0.0
    mean = weight / _tokens(urn, nodes, state.link)
    one_slot_each = urn.widest <= (3 if urn.packable else 2.2) * mean
    state.unit = max(urn.widest if one_slot_each else 1.25 * mean, _TINY)
    state.packed = urn.packable and urn.widest <= state.unit
    used = total = 0
    for node in range(nodes):
        if received[node] < 0:
            received[node] = ~received[node]
        elif state.packed:
            units, copies = _own(urn.zeta, node) / state.unit, received[node] + urn.head
            used, total = _deposit(urn.slots, used, total, node, units, copies)
        else:
            units = _rate(urn, node) / state.unit
            used, total = _spread(urn.slots, used, total, node, units, len(urn.slots))
    state.slots, state.total, state.waste = used, total, 0
    state.review = 4 * nodes if 64 * nodes < urn.n or nodes < 64 else urn.n + 1


@inlined
def _fill(urn: Any, random: Any, used: int, gather: bool) -> Any:
    """Try a batch of slots, without a branch, and keep those that pass in the pool."""
    pool, slots = urn.pool, urn.slots
    tries = min(POOL, used // 32 + 4)
    for i in range(tries):
        random, bits = random_bits(random)
        index = high_product(bits, U(used))
        prefetch(slots, index)
        pool[U(i)] = (((bits * U(used)) >> U(33)) << U(33)) | index  # the low half is the coin
    kept = 0
    for i in range(tries):
        slot = slots[pool[U(i)] & U(2**33 - 1)]
        passed = (pool[U(i)] >> U(33)) < (slot >> U(32))
        pool[U(kept)] = slot
        kept += passed
    for i in range(kept if gather else 0):
        prefetch(urn.zeta, pool[U(i)] & U(2**32 - 1))
    for i in range(kept if len(urn.kernel) else 0):
        prefetch(urn.degree, pool[U(i)] & U(2**32 - 1))
    return random, kept, tries


@inlined
def _from_heavy(urn: Any, heavy: Any, random: Any, first: int, others: float) -> Any:
    """A listed node that this step has not taken, or −1 with the chance of the `others`."""
    free = 0.0
    for entry in heavy:
        free += entry.rate if entry.taken != first else 0.0
    random, share = random_unit(random)
    left = share * (free + others)
    if left < free:
        for entry in heavy:
            left -= entry.rate if entry.taken != first else 0.0
            if left < 0:
                entry.rate, entry.taken = entry.rate + _gain(urn, entry.node), first
                return random, entry.node
    return random, -1


@helper
def _serve(urn: Any, state: Any, stop: int) -> None:
    """Draw links up to `stop`, or until a negative count of slots asks for a fresh layout."""
    random, nodes, link, first = state.random, state.nodes, state.link, state.first
    used, total, joins, waste = state.slots, state.total, state.joins, state.waste
    slots, chosen, heavy, review = urn.slots, urn.chosen, urn.heavy[: state.heavy], state.review
    packed, per_unit, distinct = state.packed != 0, 1 / state.unit, urn.links > 1
    narrow = urn.widest <= state.unit and not urn.head  # each newcomer fits one slot
    pooled = used_then = total_then = 0
    room = 3 * _tokens(urn, nodes, link) + SPARE_SLOTS
    seen = U(2**64 - 1)  # a bit for each node of this step, modulo 64, to skip most searches
    while link < stop and used >= 0:
        if joins <= link:
            zeta = _own(urn.zeta, nodes)
            if packed:
                used, total = _deposit(slots, used, total, nodes, zeta * per_unit, urn.head)
            else:
                first_rate = urn.kernel[U(urn.degree[U(nodes)])] if len(urn.kernel) else urn.head
                units = (zeta * first_rate + _own(urn.eta, nodes)) * per_unit
                if narrow:
                    used, total = _deposit(slots, used, total, nodes, units, 1)
                else:
                    used, total = _spread(slots, used, total, nodes, units, room)
            nodes, first, seen = nodes + 1, link, U(0)
            joins = urn.joins[U(nodes)] if len(urn.joins) else joins + urn.links
            if nodes >= review:
                used = -1
            if joins <= link or used < 0:
                continue
        if not pooled:
            while total and not pooled and waste <= 8 * nodes + 256:
                random, pooled, tries = _fill(urn, random, used, not packed and len(urn.zeta) > 1)
                waste = max(waste + tries - 5 * pooled, 0)
            if not pooled and (total or not len(heavy)):
                used = -1
                break
            used_then, total_then = used, total
            room = 3 * _tokens(urn, nodes, link) + SPARE_SLOTS
        if len(heavy):
            random, node = _from_heavy(urn, heavy, random, first, total / _FULL * state.unit)
            if node >= 0:
                chosen[U(link)] = node
                link += 1
                continue
            if not total:
                used = -1
                break
        random, point = random_below(random, total)
        if point < total_then:
            pooled -= 1
            slot = urn.pool[U(pooled)]
        else:
            while True:
                random, bits = random_bits(random)
                slot = slots[U(used_then) + high_product(bits, U(used - used_then))]
                if (bits * U(used - used_then)) >> U(33) < slot >> U(32):
                    break
        node = np.int64(slot & U(2**32 - 1))
        if distinct:
            bit = U(1) << (slot & U(63))
            if seen & bit and among(chosen, first, link, node):
                waste += 12
                used = used if waste <= 8 * nodes + 256 else -1
                continue
            seen |= bit
        chosen[U(link)] = node
        link += 1
        # A chosen node may gain its weight at once, since this step would reject it anyway.
        if packed:
            slots[U(used)] = slot
            used, total = used + 1, total + np.int64(slot >> U(32))
            continue
        units = _gain(urn, node) * per_unit
        if units <= 1:
            used, total = _deposit(slots, used, total, node, units, 1)
        else:
            used, total = _spread(slots, used, total, node, units, room)
    state.random, state.nodes, state.link, state.first = random, nodes, link, first
    state.slots, state.total, state.joins, state.waste = used, total, joins, waste


@kernel
def draw(parts: Any, stop: int) -> None:
    """Fill `chosen` up to `stop`. An `Urn` comes as a plain tuple, which is quicker to pass."""
    urn = Urn(*parts)
    state = urn.state[0]
    while state.link < stop:
        if state.slots < 0:
            _lay_out(urn, state)
        _serve(urn, state, stop)


@kernel
def number_sources(sources: Any, node: int, links: int) -> None:
    """Write each node from `node` on `links` times. NumPy's `repeat` costs as much as the draws."""
    left = links
    for link in range(len(sources)):
        sources[link] = node
        node, left = (node + 1, links) if left == 1 else (node, left - 1)
