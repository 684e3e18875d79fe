"""A lognormal as the rival of a power law, on the same tail.

With t = ln(k/xmin) in units of its mean in the data, both laws are P(k) ∝ exp(−st − r²t²)/k. The
power law is the edge r = 0. As it is nested, Vuong's test does not apply. Twice the gain in ln L is
instead 0 half of the time, and otherwise χ² with one degree of freedom (Self and Liang, 1987).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ...simulate.power_laws import PowerLaw, Tally

_SUMMED = 4096  # values that are summed. The rest are integrated, with an error under 1e-7.
_NO_GAIN = 1e-3  # in ln L: below this the two laws are the same
_PRECISION = 1e-5  # in ln L, and in s and r
_FIRST_BEND = 0.3  # an r from which to search: the edge itself is always a stationary point
_MOST_EVALUATIONS = 20_000  # a narrow peak far above xmin lies at the end of a long valley


class LognormalFit(NamedTuple):
    """The likeliest lognormal on a tail, P(k) ∝ exp(−(ln k − μ)²/(2σ²))/k for whole k ≥ xmin.

    Attributes
    ----------
    gain : float
        Its ln L less the power law's. That is never negative, as a power law is its limit.
    p_value : float
        The chance of such a gain if the tail is a power law. A small one favours the lognormal.
    mu : float
        −∞ where the best lognormal is the power law itself.
    sigma : float
        ∞ in that case.
    """

    gain: float
    p_value: float
    mu: float
    sigma: float


def fit_lognormal(tail: Tally, law: PowerLaw) -> LognormalFit:
    """Fit the lognormal to the tail from which `law` was fitted."""
    logs = np.log1p((tail.values - law.xmin) / law.xmin)
    unit = float(np.average(logs, weights=tail.counts))
    mean_square = float(np.average((logs / unit) ** 2, weights=tail.counts))

    def loss(point: np.ndarray) -> float:
        """−ln L, but for a constant."""
        slope, bend = point
        per_value = slope + bend**2 * mean_square + _log_total(slope, abs(bend), law.xmin, unit)
        return tail.size * per_value

    power_slope = (law.exponent - 1) * unit
    best = optimize.minimize(
        loss,
        np.array([power_slope, _FIRST_BEND]),
        method="Nelder-Mead",
        options={"xatol": _PRECISION, "fatol": _PRECISION, "maxfev": _MOST_EVALUATIONS},
    )
    gain = float(loss(np.array([power_slope, 0])) - best.fun)
    if gain < _NO_GAIN:
        return LognormalFit(0.0, 1.0, -math.inf, math.inf)
    slope, bend = best.x.tolist()
    sigma = unit / (math.sqrt(2) * abs(bend))
    mu = math.log(law.xmin) - slope / unit * sigma**2
    return LognormalFit(gain, float(special.chdtrc(1, 2 * gain)) / 2, mu, sigma)


def _log_total(slope: float, bend: float, xmin: float, unit: float) -> float:
    """ln Σ exp(−st − r²t²)/k, where s is the slope and r the bend."""
    offsets = np.arange(_SUMMED)
    t = np.log1p(offsets / xmin) / unit
    log_terms = -slope * t - (bend * t) ** 2 - np.log(xmin + offsets)
    rest_from = math.log1p((_SUMMED - 0.5) / xmin) / unit
    log_rest = math.log(unit) + _log_integral(slope, bend, rest_from)
    return float(np.logaddexp(special.logsumexp(log_terms), log_rest))


def _log_integral(slope: float, bend: float, start: float) -> float:
    """ln ∫ exp(−st − r²t²) dt, from `start` up."""
    log_at_start = -slope * start - (bend * start) ** 2
    if bend == 0:
        return log_at_start - math.log(slope) if slope > 0 else math.inf
    z = bend * start + slope / (2 * bend)
    # ln(exp(z²)·erfc(z)), in the form that neither overflows nor cancels.
    log_scaled = math.log(special.erfcx(z)) if z > 0 else z**2 + math.log(special.erfc(z))
    return log_at_start + math.log(math.sqrt(math.pi) / (2 * bend)) + log_scaled
