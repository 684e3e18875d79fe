"""Laying the urn out afresh. The choices made here affect only the speed of the draws."""

import numpy as np

from ..bits import U
from ..compiler import helper
from .slots import State, Urn, deposit, rate_of, spread, tokens, value_of

_TINY = float(np.finfo(float).tiny)

# A node is heavy if it has more than this share of the lighter nodes' weight, and more than this
# many times their mean.
_HEAVY_SHARE = 1 / 8
_HEAVY_MEANS = 4

# The unit is the widest ζ or η, so that each takes one slot, if that is at most this many times
# the mean weight. Beyond that too many tries would fail, and the unit is near the mean instead.
_WIDEST_IF_PACKABLE = 3
_WIDEST_OTHERWISE = 2.2
_UNIT_IN_MEANS = 1.25

# Early rates say little about later ones. So the layout is reviewed whenever the nodes have grown
# by this factor, for as long as they are few, or a small part of n.
_REVIEW_FACTOR = 4
_FEW = 64


@helper
def _choose_heavy(urn: Urn, state: State) -> int:
    """List those of the links − 1 heaviest nodes that would make redrawing slow, and count them."""
    heavy = urn.heavy
    listed = 0
    rest = 0.0  # the weight of the nodes that are not listed
    candidates = state.nodes if len(heavy) else 0
    for node in range(candidates):  # keep the heaviest, in falling order
        rate = rate_of(urn, node)
        if listed == len(heavy):
            rest += min(rate, heavy[listed - 1].rate)
            if rate <= heavy[listed - 1].rate:
                continue
            listed -= 1
        place = listed
        while place and heavy[place - 1].rate < rate:
            heavy[place].node = heavy[place - 1].node
            heavy[place].rate = heavy[place - 1].rate
            place -= 1
        heavy[place].node = node
        heavy[place].rate = rate
        listed += 1

    while listed:  # drop those that are light enough for the urn
        least_share = max(_HEAVY_SHARE, _HEAVY_MEANS / (state.nodes - listed + 1))
        if not heavy[listed - 1].rate <= rest * least_share:
            break
        listed -= 1
        rest += heavy[listed].rate

    for entry in heavy[:listed]:  # a step may be under way
        entry.taken = -1
        for link in range(state.step_start, state.link):
            if urn.chosen[link] == entry.node:
                entry.taken = state.step_start
    return listed


@helper
def lay_out(urn: Urn, state: State) -> None:
    """Choose the heavy nodes and the unit, and fill the slots from the links so far."""
    received = urn.received
    nodes = state.nodes
    for link in range(state.counted, state.link):
        received[U(urn.chosen[link])] += 1
    state.counted = state.link

    state.listed = _choose_heavy(urn, state)
    for entry in urn.heavy[: state.listed]:
        received[entry.node] = ~received[entry.node]  # negative marks it as outside the urn

    weight = 0.0
    for node in range(nodes):
        weight += rate_of(urn, node) if received[node] >= 0 else 0.0
    mean = weight / tokens(urn, nodes, state.link)
    widest_allowed = (_WIDEST_IF_PACKABLE if urn.packable else _WIDEST_OTHERWISE) * mean
    unit = urn.widest if urn.widest <= widest_allowed else _UNIT_IN_MEANS * mean
    state.unit = max(unit, _TINY)
    state.packed = urn.packable and urn.widest <= state.unit

    used = 0
    total = 0
    for node in range(nodes):
        if received[node] < 0:
            received[node] = ~received[node]
        elif state.packed:
            units = value_of(urn.zeta, node) / state.unit
            copies = received[node] + urn.head
            used, total = deposit(urn.slots, used, total, node, units, copies)
        else:
            units = rate_of(urn, node) / state.unit
            used, total = spread(urn.slots, used, total, node, units, len(urn.slots))
    state.used = used
    state.total = total
    state.waste = 0

    if _FEW * nodes < urn.n or nodes < _FEW:
        state.review = _REVIEW_FACTOR * nodes
    else:
        state.review = urn.n + 1  # never
