"""Drawing links from the urn."""

import numpy as np

from ..bits import (
    LOW_HALF,
    U,
    among,
    high_product,
    prefetch,
    random_below,
    random_bits,
    random_unit,
    signed,
)
from ..compiler import helper, inlined, loop
from ..records import Fields, Unsigned
from .layout import lay_out
from .slots import (
    FULL,
    SLOTS_PER_TOKEN,
    SPARE_SLOTS,
    STALE,
    State,
    Urn,
    deposit,
    gain,
    spread,
    tokens,
    value_of,
)

POOL_SIZE = 512

# A small urn tries few slots at once, since its pool is soon out of date.
_SLOTS_PER_TRY = 32
_LEAST_TRIES = 4

# Costs, in tries of a slot.
_FAIR_TRIES = 5  # for one draw. Only more than this is waste.
_REPEAT_COST = 12
_LAYOUT_COST_PER_NODE = 8
_LAYOUT_COST = 256


@inlined
def _worth_of_layout(nodes: int) -> int:
    """The waste beyond which a fresh layout pays."""
    return _LAYOUT_COST_PER_NODE * nodes + _LAYOUT_COST


@inlined
def _room(urn: Urn, nodes: int, link: int) -> int:
    """The slots that may be used by now."""
    return SLOTS_PER_TOKEN * tokens(urn, nodes, link) + SPARE_SLOTS


@inlined
def _fill_pool(
    urn: Urn, random: Unsigned, used: int, needs_zeta: bool
) -> tuple[Unsigned, int, int]:
    """Try a batch of slots, and pool those that pass. Give `random`, the passes and the tries.

    One product of random bits and `used` gives both a slot's index and a *coin* of 31 bits. The
    slot passes if the coin is below its weight.
    """
    pool = urn.pool
    slots = urn.slots
    tries = min(POOL_SIZE, used // _SLOTS_PER_TRY + _LEAST_TRIES)
    for i in range(tries):
        random, bits = random_bits(random)
        index = high_product(bits, U(used))
        prefetch(slots, index)
        coin = (bits * U(used)) >> U(33)
        pool[U(i)] = (coin << U(33)) | index  # parked here until the slot has loaded
    kept = 0
    for i in range(tries):
        slot = slots[pool[U(i)] & U(2**33 - 1)]
        passed = (pool[U(i)] >> U(33)) < (slot >> U(32))
        pool[U(kept)] = slot
        kept += passed  # without a branch: a slot that failed is overwritten by the next
    if needs_zeta:
        for i in range(kept):
            prefetch(urn.zeta, pool[U(i)] & U(LOW_HALF))
    if len(urn.kernel):
        for i in range(kept):
            prefetch(urn.degree, pool[U(i)] & U(LOW_HALF))
    return random, kept, tries


@inlined
def _from_heavy(
    urn: Urn, heavy: np.ndarray, random: Unsigned, step_start: int, urn_rate: float
) -> tuple[Unsigned, int]:
    """`random`, and a heavy node that this step has not taken, or −1 if the urn is to give one."""
    free_rate = 0.0
    for entry in heavy:
        free_rate += entry.rate if entry.taken != step_start else 0.0
    random, share = random_unit(random)
    point = share * (free_rate + urn_rate)
    if point < free_rate:
        for entry in heavy:
            point -= entry.rate if entry.taken != step_start else 0.0
            if point < 0:
                entry.rate += gain(urn, entry.node)
                entry.taken = step_start
                return random, entry.node
    return random, -1


@helper
def _serve(urn: Urn, state: State, stop: int) -> None:
    """Draw links up to `stop`, or until the layout is stale.

    This is the innermost loop of most models. It is one long function so that its state, copied
    into local names, stays in registers.
    """
    random = state.random
    nodes = state.nodes
    link = state.link
    step_start = state.step_start
    used = state.used
    total = state.total
    next_join = state.next_join
    waste = state.waste

    slots = urn.slots
    chosen = urn.chosen
    heavy = urn.heavy[: state.listed]
    review = state.review
    packed = state.packed != 0
    per_unit = 1 / state.unit
    distinct = urn.links > 1
    newcomers_fit_one_slot = urn.widest <= state.unit and not urn.head

    pooled = 0
    used_then = 0  # when the pool was filled
    total_then = 0
    room = _room(urn, nodes, link)
    seen = U(2**64 - 1)  # a bit for each node of this step, modulo 64, to skip most searches

    while link < stop and used >= 0:
        # Let the next node in, if it is due.
        if next_join <= link:
            zeta = value_of(urn.zeta, nodes)
            if packed:
                used, total = deposit(slots, used, total, nodes, zeta * per_unit, urn.head)
            else:
                first_rate = urn.kernel[U(urn.degree[U(nodes)])] if len(urn.kernel) else urn.head
                units = (zeta * first_rate + value_of(urn.eta, nodes)) * per_unit
                if newcomers_fit_one_slot:
                    used, total = deposit(slots, used, total, nodes, units, 1)
                else:
                    used, total = spread(slots, used, total, nodes, units, room)
            nodes += 1
            step_start = link
            seen = U(0)
            next_join = urn.joins[U(nodes)] if len(urn.joins) else next_join + urn.links
            if nodes >= review:
                used = STALE
            if next_join <= link or used < 0:
                continue

        # Fill the pool, if it is empty.
        if not pooled:
            while total and not pooled and waste <= _worth_of_layout(nodes):
                needs_zeta = not packed and len(urn.zeta) > 1
                random, pooled, tries = _fill_pool(urn, random, used, needs_zeta)
                waste = max(waste + tries - _FAIR_TRIES * pooled, 0)
            if not pooled and (total or not len(heavy)):
                used = STALE
                break
            used_then = used
            total_then = total
            room = _room(urn, nodes, link)

        # Choose between the heavy nodes and the urn.
        if len(heavy):
            random, node = _from_heavy(urn, heavy, random, step_start, total / FULL * state.unit)
            if node >= 0:
                chosen[U(link)] = node
                link += 1
                continue
            if not total:
                used = STALE
                break

        # Take a slot from the pool, or from those added since it was filled.
        random, point = random_below(random, total)
        if point < total_then:
            pooled -= 1
            slot = urn.pool[U(pooled)]
        else:
            while True:
                random, bits = random_bits(random)
                slot = slots[U(used_then) + high_product(bits, U(used - used_then))]
                coin = (bits * U(used - used_then)) >> U(33)
                if coin < slot >> U(32):
                    break
        node = signed(slot & U(LOW_HALF))

        # Draw again if this step has taken its node.
        if distinct:
            bit = U(1) << (slot & U(63))
            if seen & bit and among(chosen, step_start, link, node):
                waste += _REPEAT_COST
                used = used if waste <= _worth_of_layout(nodes) else STALE
                continue
            seen |= bit
        chosen[U(link)] = node
        link += 1

        # The node may gain its weight at once, since this step would reject it anyway.
        if packed:
            slots[U(used)] = slot
            used += 1
            total += signed(slot >> U(32))
            continue
        units = gain(urn, node) * per_unit
        if units <= 1:
            used, total = deposit(slots, used, total, node, units, 1)
        else:
            used, total = spread(slots, used, total, node, units, room)

    state.random = random
    state.nodes = nodes
    state.link = link
    state.step_start = step_start
    state.used = used
    state.total = total
    state.next_join = next_join
    state.waste = waste


@loop
def draw(urn_fields: Fields, stop: int) -> None:
    """Draw a node for each link in proportion to its rate, letting nodes in as they are due.

    A node's slots sum to its rate, to 31 bits of a unit each, so a slot that passes is an exact
    draw. The pool's draws are independent and slots are only ever added, so they stay exact for
    the slots that they were drawn from. A fresh layout changes no rate.

    Parameters
    ----------
    urn_fields : Urn
        Its `chosen` is filled in, from the link at which the last call stopped.
    stop : int
        The number of links to reach.
    """
    urn = Urn(*urn_fields)
    state: State = urn.state[0]
    while state.link < stop:
        if state.used < 0:
            lay_out(urn, state)
        _serve(urn, state, stop)


@loop
def number_sources(sources: np.ndarray, node: int, links: int) -> None:
    """Write the sources of links that come evenly. NumPy's `repeat` costs as much as the draws.

    Parameters
    ----------
    sources : ndarray
        By link, and filled in.
    node : int
        The source of the first.
    links : int
        The links that each node makes.
    """
    left = links
    for link in range(len(sources)):
        sources[link] = node
        if left == 1:
            node += 1
            left = links
        else:
            left -= 1
