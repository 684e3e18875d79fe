"""The likelihood's compiled passes over the steps of growth, at given mean qualities."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..simulate.kernels.compiler import kernel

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


class Steps(NamedTuple):
    """By step, which is by the node that arrives in it."""

    start: np.ndarray  # of its links
    total: np.ndarray  # Q, the aged quality of the nodes before it
    tau: np.ndarray  # the mean number of draws that it takes to find distinct targets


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
    steps: Steps,
    beta: float,
    ageing: Any,
    quality: Any,
    reliance: Any,
    rules: Any,
    exposure: Any,
    work: Any,
    sums: Any,
) -> float:
    """Σ ln C + Σ ln p(1), with each node's `exposure` and what `links` and `steps` need for it.

    A step owes (1 − β)·τ·`reliance` of its draws to quality, so `reliance` is 1 on average.
    """
    height, product, total, ratio = 0.0, 1.0, 0.0, ageing[1]
    chosen, odds = sums[0], sums[1]
    for t in range(len(quality)):
        steps.total[t], total = total, total * ratio + quality[t]
        low, high, scale = steps.start[t], steps.start[t + 1], (1 - beta) / steps.total[t]
        exposure[t] = chosen[t] = tau = 0.0
        left = 1.0
        for link in range(low, high):
            node, by_place = links.target[link], beta * links.place[link]
            unit = links.unit[link] = scale * ageing[t - 1 - node]
            odds[link - low] = by_place + unit * quality[node]
            left -= odds[link - low]
            links.share[link], product = unit / (by_place + unit), product * (by_place + unit)
            if not 1e-200 < product < 1e200:
                height, product = height + math.log(product), 1.0
        if high > low:
            own, hold, stretch = odds[: high - low], links.slope[low:high], 1 / max(left, 1e-12)
            for index in range(len(own)):
                own[index] *= stretch
            if len(own) > 1:
                height += _distinctness(own, rules, hold, work) + len(own) * math.log(stretch)
            else:
                hold[0] = 1 / stretch
            for index in range(len(own)):
                tau += stretch * max(1 - hold[index] * own[index], 0.0)
            for link in range(low, high):
                node, surplus = links.target[link], links.slope[link] * stretch
                exposure[node] += surplus * links.unit[link]
                chosen[node] += tau * links.unit[link]
                links.slope[link] = tau - surplus
        steps.tau[t] = tau
    expected = unexpected = 0.0
    for t in range(len(quality) - 1, -1, -1):
        passed_over = max(expected - chosen[t], 0.0)
        # A node that is nearly always chosen has little to hold its q down, and noise in `reliance`
        # would drive it far past where the linearisation holds.
        exposure[t] += passed_over + max(unexpected, -passed_over / 2)
        scale = (1 - beta) / steps.total[t] if t else 0.0
        expected = expected * ratio + scale * steps.tau[t]
        unexpected = unexpected * ratio + scale * steps.tau[t] * (reliance[t] - 1)
    return height + math.log(product)


@vector_kernel
def differentiate(
    links: Links, steps: Steps, beta: float, ratio: float, quality: Any, mean: Any, reliance: Any
) -> tuple[float, float, float, float]:
    """The derivatives of ln L in α, β and the rate of ageing. It also updates `reliance`.

    Last comes what the lower bound on ln L gains as `quality` moves to the new `mean`.
    """
    by_alpha = by_beta = by_rate = gain = ages = moved = 0.0
    for t in range(len(quality)):
        owed, expected = 0.0, (1 - beta) * steps.tau[t]
        for link in range(steps.start[t], steps.start[t + 1]):
            node, unit, by_place = links.target[link], links.unit[link], beta * links.place[link]
            inverse = links.inverse[link] / (by_place + unit)
            by_alpha += (inverse + links.slope[link]) * beta * links.place_slope[link]
            by_beta += (inverse + links.slope[link]) * links.place[link]
            own = 1 - by_place * inverse + links.slope[link] * unit * quality[node]
            owed, by_rate = owed + own, by_rate + own * (ages / steps.total[t] - (t - 1 - node))
        if expected > 0:
            rise = moved / steps.total[t]
            gain += expected * reliance[t] * (rise - 1) - owed * math.log(rise)
            reliance[t] = max(owed / expected, 1e-6)
        by_beta -= owed / (1 - beta)
        ages, moved = (ages + steps.total[t]) * ratio, moved * ratio + mean[t]
    return by_alpha, by_beta, by_rate, gain
