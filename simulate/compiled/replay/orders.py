"""What a step's draws say of the clock, whatever order they came in.

Drawing distinct nodes in turn is a race. Each node has a timer that rings at its rate, and the
first few to ring are chosen. Given only which those were, with rates w, the time T at which the
first of the rest would have rung has the density

    exp(−RT) · Π (1 − exp(−wT)),

where R is the rest's total rate. A chosen node's rate times its own mean time is then the mean of
1 − x/(eˣ − 1), for x = wT. That is its *share*: the links that it was expected to get in the step.
The shares leave the remainder of the step's links to the rest, which fixes the step's clock.

A series gives these where no node is heavy, which is nearly always. Otherwise a small step is
summed over its subsets, and a large one is integrated.
"""

import math

import numpy as np

from ..bits import U
from ..compiler import helper, inlined, loop

_UNSCORED = -1.0  # in place of a share, where the rule gives a step no choice or no chance

_LEAST_RATE = 1e-280  # a smaller total has underflowed, and its ticks would overflow their sum
_LIGHT = 0.05  # Σx² up to which the series errs by under 1e-5 of a link
_SPACING = 0.8  # of the points in ln T, in standard deviations. The error is then under 1e-5 too.
_NEGLIGIBLE = 1e-7  # a point's weight, beside the sum so far
_CERTAIN = 30.0  # the x beyond which a timer has surely rung
_MODE_PASSES = 3
_MOST_FOR_SUBSETS = 7  # links in a step, beyond which its subsets take longer than a quadrature
_LEAST_WEIGHT = 1e-250  # with less, the weights of some orders may have underflowed


def new_room(most_links: int) -> np.ndarray:
    """Working room for steps of up to so many links."""
    return np.zeros((3, max(most_links, 2**_MOST_FOR_SUBSETS)))


@inlined
def _left_to_rest(x: float) -> float:
    """x/(eˣ − 1)."""
    if x > _CERTAIN:
        return 0.0
    return x / math.expm1(x) if x > 0 else 1.0


@inlined
def _by_series(rates: np.ndarray, shares: np.ndarray, first: int, stop: int, rest: float) -> float:
    """Fill in the shares and give the links left, or give −1 if some node is too heavy for this.

    With small x the density is Tᶜ·exp(−ρT)·(1 + Σx²/24), for c nodes and ρ = R + Σw/2.
    """
    decay = rest
    for link in range(first, stop):
        decay += rates[U(link)] / 2
    scale = 1 / decay
    squares = 0.0
    for link in range(first, stop):
        squares += (rates[U(link)] * scale) ** 2
    shape = stop - first + 1.0
    if squares * shape * (shape + 1) > _LIGHT:
        return -1.0

    mean = shape * (1 + squares * (shape + 1) / 12)  # of ρT
    mean_square = shape * (shape + 1) * (1 + squares * (2 * shape + 3) / 12)
    left = float(stop - first)
    for link in range(first, stop):
        rate = rates[U(link)] * scale
        shares[U(link)] = rate * (mean / 2 - rate * mean_square / 12)
        left -= shares[U(link)]
    return left


@helper
def _by_subsets(
    rates: np.ndarray, shares: np.ndarray, first: int, stop: int, rest: float, room: np.ndarray
) -> float:
    """Fill in the shares and give the links left, or give −1 if the sum is out of range.

    This is exact. Between draws, some subset of the nodes is still waiting, and stays so for a mean
    time of 1/M. Every order has the same product of rates, so its weight is the product of its
    times. Subsets are numbered by their bits, and rates are in units of the rest's.
    """
    count = stop - first
    everyone = (1 << count) - 1
    time = room[0]
    onwards = room[1]  # the weight of all the ways to finish from a subset
    hither = room[2]  # and of all the ways to come to it
    time[0] = 1.0
    for i in range(count):
        rate = rates[U(first + i)] / rest
        for subset in range(1 << i):
            time[U(subset | 1 << i)] = time[U(subset)] + rate
        shares[U(first + i)] = 0.0

    onwards[0] = 1.0
    for subset in range(1, everyone + 1):
        time[U(subset)] = 1 / time[U(subset)]
        ways = 0.0
        for i in range(count):
            if subset >> i & 1:
                ways += onwards[U(subset ^ 1 << i)]
        onwards[U(subset)] = ways * time[U(subset)]
        hither[U(subset)] = 0.0
    if not onwards[everyone] > _LEAST_WEIGHT:
        return -1.0

    left = 0.0
    hither[everyone] = 1 / onwards[everyone]
    for subset in range(everyone, 0, -1):
        leaving = hither[U(subset)] * time[U(subset)]
        mean_time = leaving * onwards[U(subset)]
        left += mean_time
        for i in range(count):
            if subset >> i & 1:
                hither[U(subset ^ 1 << i)] += leaving
                shares[U(first + i)] += mean_time
    for link in range(first, stop):
        shares[U(link)] *= rates[U(link)] / rest
    return left


@helper
def _by_quadrature(
    rates: np.ndarray, shares: np.ndarray, first: int, stop: int, rest: float, room: np.ndarray
) -> float:
    """Fill in the shares and give the links left, by the trapezium rule in y = ln(RT)."""
    count = stop - first
    mode = count + 1.0  # RT, which at the density's top is 1 + Σ x/(eˣ − 1)
    for _ in range(_MODE_PASSES):
        left = 1.0
        for link in range(first, stop):
            left += _left_to_rest(rates[U(link)] / rest * mode)
        mode = math.sqrt(mode * left)

    at_mode = room[0]  # each factor of the density there, so that their product cannot underflow
    at_point = room[1]
    for i in range(count):
        at_mode[i] = -math.expm1(-rates[U(first + i)] / rest * mode)
        shares[U(first + i)] = 0.0

    factor = math.exp(_SPACING / math.sqrt(count + 1.0))
    total = 0.0
    for time, ratio in ((mode, factor), (mode / factor, 1 / factor)):
        weight = 1.0
        while weight > _NEGLIGIBLE * total:
            weight = time / mode * math.exp(mode - time)
            for i in range(count):
                x = min(rates[U(first + i)] / rest * time, _CERTAIN)
                has_rung = -math.expm1(-x) if x < _CERTAIN else 1.0
                weight *= has_rung / at_mode[i]
                at_point[i] = x * (1 - has_rung) / has_rung
            for i in range(count):
                shares[U(first + i)] += weight * at_point[i]
            total += weight
            time *= ratio

    left = 0.0
    for link in range(first, stop):
        left += shares[U(link)] / total
        shares[U(link)] = max(1 - shares[U(link)] / total, 0.0)
    return left


@loop
def sum_over_orders(
    starts: np.ndarray,
    rates: np.ndarray,
    rest: np.ndarray,
    shares: np.ndarray,
    ticks: np.ndarray,
    room: np.ndarray,
    begin: int,
    stop: int,
) -> None:
    """Work out the steps from `begin` to `stop`.

    Parameters
    ----------
    starts : ndarray
    rates : ndarray
        By link: its node's rate.
    rest : ndarray
        By step: the total rate of the nodes that it passed over.
    shares : ndarray
        By link, and filled in: its node's share, or −1 if it is not to be scored.
    ticks : ndarray
        By step, and filled in: how far the clock advanced. A node that was passed over was
        expected to get its rate times that.
    room : ndarray
        From `new_room`.
    begin, stop : int
    """
    for step in range(begin, stop):
        first = starts[step]
        last = starts[step + 1]
        ticks[step] = 0.0
        is_single = last == first + 1 and rates[U(first)] > 0
        if is_single and rest[step] + rates[U(first)] > _LEAST_RATE:
            ticks[step] = 1 / (rest[step] + rates[U(first)])
            shares[U(first)] = rates[U(first)] * ticks[step]
            continue

        is_scored = rest[step] > _LEAST_RATE
        for link in range(first, last):
            is_scored &= rates[U(link)] / rest[step] > 0
        if not is_scored:
            for link in range(first, last):
                shares[U(link)] = _UNSCORED
            continue
        left = _by_series(rates, shares, first, last, rest[step])
        if left < 0 and last - first <= _MOST_FOR_SUBSETS:
            left = _by_subsets(rates, shares, first, last, rest[step], room)
        if left < 0:
            left = _by_quadrature(rates, shares, first, last, rest[step], room)
        ticks[step] = left / rest[step]
