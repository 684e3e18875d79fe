"""The likelihood's compiled passes over the steps of growth, at given mean qualities."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....simulate.compiled.compiler import kernel

RULE = 12  # the points of a step's Gauss–Laguerre rule
vector_kernel = partial(kernel, fastmath={"reassoc", "contract", "nsz", "arcp"})
vector_helper = partial(vector_kernel, forceinline=True, no_cpython_wrapper=True)


class Links(NamedTuple):
    """By link, in order of time. A link's chance is p = β·φ + unit·q."""

    target: np.ndarray
    place: np.ndarray  # φ
    place_slope: np.ndarray  # dφ/dα
    unit: np.ndarray
    share: np.ndarray  # quality's part in p at q = 1
    slope: np.ndarray  # d ln C/dp
    inverse: np.ndarray  # the posterior mean of p(1)/p(q)


@vector_kernel
def share_places(links: Links, times: Any, low: Any, high: Any, tails: Any) -> None:
    """φ and dφ/dα, from the `tails` of the sums of place^−α and of its derivative."""
    for link in range(len(times)):
        t, a, b = times[link], low[link], high[link]
        scale = 1 / (tails[0, 0] - tails[0, t])
        place = links.place[link] = (tails[0, a] - tails[0, b]) / (b - a) * scale
        own = (tails[1, a] - tails[1, b]) / (b - a)
        links.place_slope[link] = (own - place * (tails[1, 0] - tails[1, t])) * scale


@vector_helper
def _peak(odds: Any) -> float:
    """About where e^−s·Π(1 − e^−xs) is greatest: s = Σ h(xs), with h(y) = y/(e^y − 1)."""
    s = float(len(odds))
    for _ in range(8):
        excess, slope = -s, 1.0
        for x in odds:
            h = 1 / (1 + x * s * (1 / 2 + x * s * (1 / 6 + x * s / 24)))
            excess += h
            slope += x * (1 / 2 + x * s * (1 / 3 + x * s / 8)) * h * h
        s += excess / slope
        if abs(excess) < 1:
            break
    return s


@vector_helper
def _distinctness(odds: Any, rules: Any, hold: Any, work: Any) -> float:
    """ln(P/Πx), where P = ∫ e^−s·Π(1 − e^−xs) ds is the chance of one step's set of targets.

    A target's `odds` are x = p/(1 − Σp), and its `hold` becomes (1 − d ln P/d ln x)/x.
    """
    links, rule = len(odds), int(_peak(odds))  # the rule for s^k·e^−s that peaks just before it
    value, product = work[-1], work[-2]
    # For small y, ln((1 − e^−y)/y) = −y/2 + y²/24 − y⁴/2880, so those enter by their moments.
    small = 1.5 / rules[rule, 0, RULE - 1]
    first = second = fourth = 0.0
    for x in odds:
        x = x if x < small else 0.0
        first, second, fourth = first + x, second + x * x, fourth + x * x * x * x
    for i in range(RULE):
        s, product[i] = rules[rule, 0, i], 1.0
        value[i] = rules[rule, 2, i] + links * rules[rule, 1, i]
        value[i] += s * (s * (second / 24 - s * s * fourth / 2880) - first / 2)
    for link in range(links):
        for i in range(RULE if odds[link] >= small else 0):
            y = odds[link] * rules[rule, 0, i]
            missed = math.exp(-y)
            product[i] *= (1 - missed) / y
            work[link, i] = y * missed / (1 - missed)
            if product[i] < 1e-30:
                value[i], product[i] = value[i] + math.log(product[i]), 1.0
    top = value[0]
    for i in range(RULE):
        top = max(top, value[i])
    mass = s1 = s2 = s4 = 0.0
    for i in range(RULE):
        value[i], s = math.exp(value[i] - top) * product[i], rules[rule, 0, i]
        mass, s1, s2 = mass + value[i], s1 + value[i] * s, s2 + value[i] * s * s
        s4 += value[i] * s * s * s * s
    s1, s2, s4 = s1 / (2 * mass), s2 / (12 * mass), s4 / (720 * mass)
    for link in range(links):
        x, h = odds[link], 0.0
        if x < small:
            hold[link] = s1 - x * (s2 - x * x * s4)
        else:
            for i in range(RULE):
                h += value[i] * work[link, i]
            hold[link] = (1 - h / mass) / x
    return math.log(mass) + top


@vector_kernel
def expose(
    links: Links,
    starts: Any,
    beta: float,
    ageing: Any,
    quality: Any,
    totals: Any,
    rules: Any,
    sums: Any,
    odds: Any,
    work: Any,
) -> float:
    """Σ ln C + Σ ln p(1). It sets the links' `unit`, `share` and `slope`, and the rows of `sums`.

    Those are each step's τ, its mean number of draws; and over the steps that chose each node,
    τ·unit and (τ − slope)·unit.
    """
    height, product = 0.0, 1.0
    for t in range(1, len(quality)):
        low, high, scale, left = starts[t], starts[t + 1], (1 - beta) / totals[t], 1.0
        for link in range(low, high):
            node, by_place = links.target[link], beta * links.place[link]
            unit = links.unit[link] = scale * ageing[t - 1 - node]
            odds[link - low] = by_place + unit * quality[node]
            left -= odds[link - low]
            links.share[link], product = unit / (by_place + unit), product * (by_place + unit)
            if not 1e-200 < product < 1e200:
                height, product = height + math.log(product), 1.0
        own, hold, stretch = odds[: high - low], links.slope[low:high], 1 / max(left, 1e-12)
        for index in range(len(own)):
            own[index], hold[index] = own[index] * stretch, left
        if len(own) > 1:
            height += _distinctness(own, rules, hold, work) + len(own) * math.log(stretch)
        tau = 0.0
        for index in range(len(own)):
            tau += stretch * max(1 - hold[index] * own[index], 0.0)
        sums[0, t] = tau
        for link in range(low, high):
            node, surplus = links.target[link], links.slope[link] * stretch
            sums[1, node] += tau * links.unit[link]
            sums[2, node] += surplus * links.unit[link]
            links.slope[link] = tau - surplus
    return height + math.log(product)


@vector_kernel
def differentiate(
    links: Links, starts: Any, beta: float, quality: Any, owed: Any
) -> tuple[float, float]:
    """The derivatives of ln L in α, and in β through the ranking's weight alone.

    The rows of `owed` get the draws that are owed to quality, by step and by the target's age.
    """
    by_alpha = by_beta = 0.0
    for t in range(len(quality)):
        for link in range(starts[t], starts[t + 1]):
            node, unit, by_place = links.target[link], links.unit[link], beta * links.place[link]
            inverse = links.inverse[link] / (by_place + unit)
            by_alpha += (inverse + links.slope[link]) * beta * links.place_slope[link]
            by_beta += (inverse + links.slope[link]) * links.place[link]
            own = 1 - by_place * inverse + links.slope[link] * unit * quality[node]
            owed[0, t] += own
            owed[1, t - 1 - node] += own
    return by_alpha, by_beta
