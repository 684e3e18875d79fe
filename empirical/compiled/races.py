"""The chance that a step draws its set of distinct targets, whatever their order."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from ...simulate.compiled.compiler import vector_helper

RULE = 12  # the points of a step's Gauss–Laguerre rule
_POINT, _LOG_POINT, _LOG_WEIGHT = range(3)  # the rows of each of the `rules`
_SPARE_ROWS = 2  # of `work`, after one for each link of a step

_MOST_NEWTON_STEPS = 8  # a peak is wanted only to the nearest whole number
_SERIES_LIMIT = 1.5  # up to this y, three terms give ln((1 − e^−y)/y) to 1e-4
_LIGHT = 0.1  # of Σx²·s², below which one term of that series gives ln C to 1e-5
_LEAST_LEFT = 1e-12  # rounding can leave no chance at all for the nodes that were not chosen
_LEAST_INTEGRAND = 1e-30  # factors are multiplied, to save logarithms, until they come to this


class Track(NamedTuple):
    """What `race` works with. Each thread needs its own."""

    rules: np.ndarray
    log_factorials: np.ndarray
    odds: np.ndarray  # by target. The caller puts the step's chances here.
    work: np.ndarray

    @classmethod
    def for_steps_of(cls, most_links: int) -> "Track":
        """One with room for steps of up to so many links."""
        work = np.empty((most_links + _SPARE_ROWS, RULE))
        log_factorials = special.gammaln(np.arange(most_links + 1) + 1)
        return cls(_laguerre_rules(most_links), log_factorials, np.empty(most_links), work)


def _laguerre_rules(most: int) -> np.ndarray:
    """Gauss's rule for the weight s^k·e^−s, for each k up to `most`: rows of s, ln s and ln(w/s^k).

    They come from the Jacobi matrices, as Golub and Welsch showed. SciPy's own weights overflow.
    """
    k = np.arange(most + 1.0)[:, None]
    i = np.arange(RULE)
    diagonal = 2 * i + k + 1
    below_diagonal = np.sqrt((i + 1) * (i + 1 + k))
    jacobi = diagonal[:, None] * np.eye(len(i)) + below_diagonal[:, None] * np.eye(len(i), k=-1)
    points, vectors = np.linalg.eigh(jacobi)
    log_points = np.log(points)
    log_weights = np.log(vectors[:, 0] ** 2) + special.gammaln(k + 1) - k * log_points
    return np.stack([points, log_points, log_weights], axis=1)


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
        Scratch: a row as long as a rule for each target, and `_SPARE_ROWS` more.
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


@vector_helper
def _light_distinctness(odds: np.ndarray, sum_x: float, sum_x2: float, hold: np.ndarray) -> float:
    """The same as `_distinctness`, less ln m!, where no target is heavy.

    The integrand is then s^m·exp(−s − sΣx/2)·(1 + s²Σx²/24), whose moments are a gamma law's.
    """
    shape = len(odds) + 1
    rate = 1 + sum_x / 2
    mean = shape / rate
    mean_square = mean * (shape + 1) / rate
    tilted_mean = mean + sum_x2 / 12 * mean_square / rate
    for target in range(len(odds)):
        hold[target] = tilted_mean / 2 - odds[target] * mean_square / 12
    return sum_x2 / 24 * mean_square - shape * math.log(rate)


@vector_helper
def race(track: Track, held: np.ndarray) -> tuple[float, float]:
    """ln C and τ for a step whose targets have the chances p at the start of ``track.odds``.

    The set of targets has chance P = C·Πp. With x = p/(1 − Σp), C is `_distinctness`'s P/Πx over
    (1 − Σp) for each target. τ = Σ (d ln P/d ln x)/(1 − Σp) is the mean number of draws, repeats
    included. Every other node is exposed to all τ of them, and a target only to those that it is
    *held* for, which by the chain rule are τ − d ln C/dp. One target has P = p, with no integral.

    Parameters
    ----------
    track : Track
    held : ndarray
        By target, and filled in.
    """
    odds = track.odds[: len(held)]
    left = 1.0  # the chance of the nodes that were not chosen
    for target in range(len(held)):
        left -= odds[target]
    left = max(left, _LEAST_LEFT)
    stretch = 1 / left
    sum_x = sum_x2 = 0.0
    for target in range(len(held)):
        odds[target] *= stretch
        sum_x += odds[target]
        sum_x2 += odds[target] ** 2
        held[target] = left

    log_correction = 0.0
    if len(held) > 1:
        log_correction = len(held) * math.log(stretch)
        if sum_x2 * (len(held) + 2) ** 2 < _LIGHT:
            log_correction += track.log_factorials[len(held)]
            log_correction += _light_distinctness(odds, sum_x, sum_x2, held)
        else:
            log_correction += _distinctness(odds, track.rules, held, track.work)
    tau = 0.0
    for target in range(len(held)):
        tau += stretch * max(1 - held[target] * odds[target], 0.0)
        held[target] *= stretch
    return log_correction, tau
