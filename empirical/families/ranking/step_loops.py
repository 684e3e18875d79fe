"""The likelihood's compiled loops over the steps of growth, at given mean qualities.

The notation is that of `likelihood`. The loops allocate nothing: `Steps` owns their arrays.
"""

import math
from typing import NamedTuple

import numpy as np

from ....simulate.compiled.compiler import vector_helper, vector_loop

RULE = 12  # the points of a step's Gauss–Laguerre rule

# The rows of the loops' arrays.
_WEIGHT, _WEIGHT_SLOPE = range(2)  # of `tails`
_POINT, _LOG_POINT, _LOG_WEIGHT = range(3)  # of each of the `rules`
DRAWS, CHOSEN, HELD = range(3)  # of `sums`
BY_STEP, BY_AGE = range(2)  # of `owed`
SPARE_ROWS = 2  # of `work`, after one for each link of a step

_MOST_NEWTON_STEPS = 8  # a peak is wanted only to the nearest whole number
_SERIES_LIMIT = 1.5  # up to this y, three terms give ln((1 − e^−y)/y) to 1e-4
_LEAST_LEFT = 1e-12  # rounding can leave no chance at all for the nodes that were not chosen
# Factors are multiplied, to save logarithms, until their product nears the end of a float's range.
_LEAST_PRODUCT = 1e-200
_GREATEST_PRODUCT = 1e200
_LEAST_INTEGRAND = 1e-30


class Links(NamedTuple):
    """Arrays by link, in order of time. A link's chance is p = β·φ + unit·q."""

    target: np.ndarray
    place: np.ndarray  # φ
    place_slope: np.ndarray  # dφ/dα
    unit: np.ndarray  # (1 − β)·a/Q: the chance that each unit of the target's quality adds
    share: np.ndarray  # quality's part in p at q = 1
    slope: np.ndarray  # d ln C/dp
    inverse: np.ndarray  # the posterior mean of p(1)/p(q)

    @classmethod
    def empty(cls, targets: np.ndarray) -> "Links":
        """Links to these targets, with the other arrays yet to be filled."""
        return cls(targets, *np.empty((len(cls._fields) - 1, len(targets))))


@vector_loop
def share_places(
    links: Links,
    sources: np.ndarray,
    tie_starts: np.ndarray,
    tie_ends: np.ndarray,
    tails: np.ndarray,
) -> None:
    """Set each link's φ and dφ/dα.

    Ties are broken at random, so a target's weight is the mean of place^−α over its tie. φ is that
    over the weight of all t places. Both are differences of tail sums, and the quotient rule gives
    the derivative.

    Parameters
    ----------
    links : Links
        Its `place` and `place_slope` are written.
    sources : ndarray
        By link, its step t, which is also the number of places.
    tie_starts, tie_ends : ndarray
        By link, the first place of its target's tie, counting from 0, and the one after its last.
    tails : ndarray
        Two rows: the sums from each place onwards of place^−α, and of its derivative in α.
    """
    for link in range(len(sources)):
        t = sources[link]
        start = tie_starts[link]
        end = tie_ends[link]
        per_total = 1 / (tails[_WEIGHT, 0] - tails[_WEIGHT, t])
        place = (tails[_WEIGHT, start] - tails[_WEIGHT, end]) / (end - start) * per_total
        links.place[link] = place
        tie_slope = (tails[_WEIGHT_SLOPE, start] - tails[_WEIGHT_SLOPE, end]) / (end - start)
        total_slope = tails[_WEIGHT_SLOPE, 0] - tails[_WEIGHT_SLOPE, t]
        links.place_slope[link] = (tie_slope - place * total_slope) * per_total


@vector_helper
def _peak(odds: np.ndarray) -> float:
    """About where e^−s·Π(1 − e^−xs) is greatest, for the targets' `odds` x.

    The derivative of its logarithm is 0 where s = Σ h(xs), with h(y) = y/(e^y − 1). Newton's method
    solves that, with e^y cut to five terms. The answer only chooses a rule, so it can be rough.
    """
    s = float(len(odds))
    for _ in range(_MOST_NEWTON_STEPS):
        excess = -s
        slope = 1.0
        for x in odds:
            h = 1 / (1 + x * s * (1 / 2 + x * s * (1 / 6 + x * s / 24)))
            excess += h
            slope += x * (1 / 2 + x * s * (1 / 3 + x * s / 8)) * h * h
        s += excess / slope
        if abs(excess) < 1:
            break
    return s


@vector_helper
def _distinctness(odds: np.ndarray, rules: np.ndarray, hold: np.ndarray, work: np.ndarray) -> float:
    """ln(P/Πx), where P = ∫ e^−s·Π(1 − e^−xs) ds is the chance of one step's set of targets.

    Drawing without repeats is a race of exponential clocks whose rates are the chances. The set is
    drawn if all its clocks ring before the first of the others, whose time s is exponential. The
    integrand is near s^k·e^−s for some k, so Gauss's rule for that weight needs few points.

    Parameters
    ----------
    odds : ndarray
        By target, x = p/(1 − Σp).
    rules : ndarray
        For each k, rows of the rule's points s, of ln s, and of ln(weight/s^k).
    hold : ndarray
        By target, it gets minus the result's derivative in x, which is (1 − d ln P/d ln x)/x.
    work : ndarray
        Scratch: a row as long as a rule for each target, and `SPARE_ROWS` more.
    """
    targets = len(odds)
    rule = int(_peak(odds))  # s^k·e^−s peaks at k
    term = work[-1]  # by point: the logarithm of a part of its term, and later the whole term
    product = work[-2]  # by point: the rest of its term

    # For small y, ln((1 − e^−y)/y) = −y/2 + y²/24 − y⁴/2880, so small odds enter by their powers.
    small = _SERIES_LIMIT / rules[rule, _POINT, RULE - 1]
    sum_x = sum_x2 = sum_x4 = 0.0
    for x in odds:
        x = x if x < small else 0.0
        sum_x += x
        sum_x2 += x * x
        sum_x4 += x * x * x * x
    for i in range(RULE):
        s = rules[rule, _POINT, i]
        product[i] = 1.0
        term[i] = rules[rule, _LOG_WEIGHT, i] + targets * rules[rule, _LOG_POINT, i]
        term[i] += s * (s * (sum_x2 / 24 - s * s * sum_x4 / 2880) - sum_x / 2)

    # Large odds enter one by one.
    for target in range(targets):
        if odds[target] >= small:
            for i in range(RULE):
                y = odds[target] * rules[rule, _POINT, i]
                missed = math.exp(-y)
                product[i] *= (1 - missed) / y
                work[target, i] = y * missed / (1 - missed)  # d ln(1 − e^−y)/d ln y
                if product[i] < _LEAST_INTEGRAND:
                    term[i] += math.log(product[i])
                    product[i] = 1.0

    # The integral, and the moments of s that the series' derivative needs.
    top = term[0]
    for i in range(RULE):
        top = max(top, term[i])
    mass = s1 = s2 = s4 = 0.0
    for i in range(RULE):
        term[i] = math.exp(term[i] - top) * product[i]
        s = rules[rule, _POINT, i]
        mass += term[i]
        s1 += term[i] * s
        s2 += term[i] * s * s
        s4 += term[i] * s * s * s * s
    s1 /= 2 * mass
    s2 /= 12 * mass
    s4 /= 720 * mass

    for target in range(targets):
        x = odds[target]
        if x < small:
            hold[target] = s1 - x * (s2 - x * x * s4)
        else:
            log_slope = 0.0
            for i in range(RULE):
                log_slope += term[i] * work[target, i]
            hold[target] = (1 - log_slope / mass) / x
    return math.log(mass) + top


@vector_loop
def expose(
    links: Links,
    starts: np.ndarray,
    beta: float,
    ageing: np.ndarray,
    quality: np.ndarray,
    totals: np.ndarray,
    rules: np.ndarray,
    sums: np.ndarray,
    odds: np.ndarray,
    work: np.ndarray,
) -> float:
    """Σ ln C over the steps plus Σ ln p(q = 1) over the links, and the parts of the exposures.

    A step's set of targets has chance P = C·Πp. With x = p/(1 − Σp), C is `_distinctness`'s P/Πx
    over (1 − Σp) for each target. The chain rule gives d ln C/dp = τ − hold/(1 − Σp), where
    τ = Σ (d ln P/d ln x)/(1 − Σp) is the mean number of draws, repeats included. For one target,
    P = p and hold = 1 − p, with no integral.

    Parameters
    ----------
    links : Links
        Its `target` and `place` are read, and its `unit`, `share` and `slope` written.
    starts : ndarray
        Where each step's links start, and lastly where they all end.
    beta : float
    ageing, quality, totals : ndarray
        a by age, q̄ by node, and Q̄ by step.
    rules, work : ndarray
        For `_distinctness`.
    sums : ndarray
        Zeros, whose rows `DRAWS`, `CHOSEN` and `HELD` become those of `StepSums`.
    odds : ndarray
        Scratch, as long as the largest step.
    """
    log_likelihood = 0.0
    product = 1.0  # of the chances that are not yet in `log_likelihood`
    for t in range(1, len(quality)):
        first = starts[t]
        end = starts[t + 1]
        unaged_unit = (1 - beta) / totals[t]
        left = 1.0  # the chance of the nodes that were not chosen
        for link in range(first, end):
            node = links.target[link]
            by_place = beta * links.place[link]
            unit = unaged_unit * ageing[t - 1 - node]
            links.unit[link] = unit
            odds[link - first] = by_place + unit * quality[node]  # p, until it is stretched below
            left -= odds[link - first]
            links.share[link] = unit / (by_place + unit)
            product *= by_place + unit
            if not _LEAST_PRODUCT < product < _GREATEST_PRODUCT:
                log_likelihood += math.log(product)
                product = 1.0

        step_odds = odds[: end - first]
        hold = links.slope[first:end]  # borrowed until the slopes are known
        stretch = 1 / max(left, _LEAST_LEFT)
        for target in range(len(step_odds)):
            step_odds[target] *= stretch
            hold[target] = left
        if len(step_odds) > 1:
            distinctness = _distinctness(step_odds, rules, hold, work)
            log_likelihood += distinctness + len(step_odds) * math.log(stretch)

        tau = 0.0
        for target in range(len(step_odds)):
            tau += stretch * max(1 - hold[target] * step_odds[target], 0.0)
        sums[DRAWS, t] = tau
        for link in range(first, end):
            node = links.target[link]
            held = links.slope[link] * stretch
            sums[CHOSEN, node] += tau * links.unit[link]
            sums[HELD, node] += held * links.unit[link]
            links.slope[link] = tau - held
    return log_likelihood + math.log(product)


@vector_loop
def differentiate(
    links: Links, starts: np.ndarray, beta: float, quality: np.ndarray, owed: np.ndarray
) -> tuple[float, float]:
    """The derivatives of ln L in α, and in β through the ranking's weight alone.

    A link's βφ enters ln L through ln p and ln C, so the derivative in it is E[1/p] + d ln C/dp.
    Likewise that in ln(unit) is E[unit·q/p] + unit·q̄·d ln C/dp, and unit·q/p = 1 − βφ/p.

    Parameters
    ----------
    links : Links
        With every array filled.
    starts, beta, quality
        As `expose` had them.
    owed : ndarray
        Zeros, whose rows `BY_STEP` and `BY_AGE` get the sums of the derivatives in ln(unit).
    """
    by_alpha = by_beta = 0.0
    for t in range(len(quality)):
        for link in range(starts[t], starts[t + 1]):
            node = links.target[link]
            unit = links.unit[link]
            by_place = beta * links.place[link]
            inverse = links.inverse[link] / (by_place + unit)  # E[1/p]
            by_alpha += (inverse + links.slope[link]) * beta * links.place_slope[link]
            by_beta += (inverse + links.slope[link]) * links.place[link]
            to_quality = 1 - by_place * inverse + links.slope[link] * unit * quality[node]
            owed[BY_STEP, t] += to_quality
            owed[BY_AGE, t - 1 - node] += to_quality
    return by_alpha, by_beta
