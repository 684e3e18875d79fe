"""The compiled search for xmin.

The law from q up is P(k) = exp(−γL)/Z, where L = ln(k/q). So Z is Hurwitz's ζ(γ, q) times q^γ,
which cannot underflow. SciPy has ζ, but neither scaled nor with its derivatives in γ.
"""

import math

import numpy as np

from ..compiled.compiler import helper, loop

# B₂ⱼ/(2j)!, of the Euler–Maclaurin series. From k = 2γ + 12 up, these six leave under 1e-13.
_SERIES = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000)
_SERIES_MARGIN = 12
_NEGLIGIBLE = 1e-30  # a term of Z, whose first term is 1
_PRECISION = 1e-7  # of Newton's last step, relative to γ − 1. The error left is about its square.
_MOST_STEPS = 100  # a step can cut E[L] by as little as e, and it may have to fall by 1e-20


@loop
def best_start(
    values: np.ndarray, at_least: np.ndarray, mean_logs: np.ndarray
) -> tuple[int, float, float]:
    """The start whose power law is nearest to the data: its index, exponent and distance.

    Every start is tried. A distance is abandoned only once it has passed the best so far, so the
    result is that of the full search. Of equal distances the lowest start wins.

    Parameters
    ----------
    values : ndarray
        The distinct values, rising.
    at_least : ndarray
        For each value, how many of the data are as large.
    mean_logs : ndarray
        For each of the first values, which are the starts to try: the data's mean L from there up.
    """
    best_index = 0
    best_exponent = math.nan
    best_distance = math.inf
    widest = 0
    # A coarse pass first finds a small distance, so that the full one abandons most starts at once.
    for stride in (int(math.sqrt(len(mean_logs))), 1):
        for index in range(0, len(mean_logs), stride):
            exponent = _likeliest_exponent(values[index], mean_logs[index])
            distance, widest = _distance(values, at_least, index, exponent, best_distance, widest)
            if (distance, index) < (best_distance, best_index):
                best_index = index
                best_exponent = exponent
                best_distance = distance
    return best_index, best_exponent, best_distance


@loop
def fill_ccdf(values: np.ndarray, start: float, exponent: float, ccdf: np.ndarray) -> None:
    """Write P(K ≥ value) into `ccdf`, under the power law that begins at `start`."""
    total = _sums(start, exponent)[0]
    for index in range(len(values)):
        ccdf[index] = _sum_from(values[index], start, exponent) / total


@helper
def _distance(
    values: np.ndarray, at_least: np.ndarray, first: int, exponent: float, enough: float, hint: int
) -> tuple[float, int]:
    """The widest gap between the two ccdfs at the data's values, and its index.

    The first gap over `enough` ends the search. The one at `hint` is looked at before the others.
    """
    start = values[first]
    total = _sums(start, exponent)[0]
    widest = max(hint, first)
    fitted = _sum_from(values[widest], start, exponent) / total
    distance = abs(fitted - at_least[widest] / at_least[first])
    for index in range(first + 1, len(values)):
        if distance > enough:
            break
        fitted = _sum_from(values[index], start, exponent) / total
        observed = at_least[index] / at_least[first]
        if abs(fitted - observed) > distance:
            distance = abs(fitted - observed)
            widest = index
        if max(fitted, observed) <= distance:  # both only fall from here
            break
    return distance, widest


@helper
def _likeliest_exponent(start: float, mean_log: float) -> float:
    """The γ at which the law's E[L] is the data's. That is the one maximum of the likelihood."""
    exponent = 1 + 1 / (mean_log - math.log1p(-0.5 / start))  # as if the law were continuous
    for _ in range(_MOST_STEPS):
        total, first, second = _sums(start, exponent)
        mean = first / total
        variance = second / total - mean**2
        step = (mean - mean_log) / variance
        exponent += step
        if abs(step) < _PRECISION * (exponent - 1):
            break
    return exponent


@helper
def _sum_from(value: float, start: float, exponent: float) -> float:
    """The terms of the start's Z from `value` up."""
    return math.exp(-exponent * math.log1p((value - start) / start)) * _sums(value, exponent)[0]


@helper
def _sums(start: float, exponent: float) -> tuple[float, float, float]:
    """Z, and the same sum with each term times L and times L²."""
    total = first = second = 0.0
    offset = 0.0
    log = 0.0
    term = 1.0
    while start + offset < 2 * exponent + _SERIES_MARGIN:
        total += term
        first += term * log
        second += term * log**2
        offset += 1
        log = math.log1p(offset / start)
        term = math.exp(-exponent * log)
        if term < _NEGLIGIBLE:
            return total, first, second

    # The rest is a law of its own, whose L is this one's less `log`.
    rest, rest_first, rest_second = _series(start + offset, exponent)
    total += term * rest
    first += term * (rest_first + log * rest)
    second += term * (rest_second + 2 * log * rest_first + log**2 * rest)
    return total, first, second


@helper
def _series(start: float, exponent: float) -> tuple[float, float, float]:
    """`_sums` for a large start. A factor of L is minus a derivative in γ."""
    excess = exponent - 1
    total = start / excess + 0.5
    first = start / excess**2
    second = 2 * start / excess**3

    # γ(γ + 1)…/start^(its factors), with its first and second derivatives.
    rising = 1.0
    slope = 0.0
    bend = 0.0
    for count in range(2 * len(_SERIES) - 1):
        factor = (exponent + count) / start
        bend = bend * factor + 2 * slope / start
        slope = slope * factor + rising / start
        rising *= factor
        if count % 2 == 0:
            coefficient = _SERIES[count // 2]
            total += coefficient * rising
            first -= coefficient * slope
            second += coefficient * bend
    return total, first, second
