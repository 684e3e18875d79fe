"""The degree law of one fitness class, accurate for any sizes of its arguments.

Differences of `gammaln` lose seven digits by k = 1e7. Here Stirling's leading terms are cancelled
by hand, and only their small remainders are subtracted.
"""

import math

import numpy as np

from ..population import JointSample

_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)
_STIRLING_FROM = 12  # where those six terms reach the precision of a float
_CANCELLING_STEP = 1e3  # beyond this s, x·ln(1 + s/x) − s can lose digits that matter
_SMALL_RATIO = 1e-3  # below this s/x, four terms of that difference's series are enough
# Beyond these logarithms the law is at its limit already, and ratios would leave floats' range.
_LOG_LEAST_ETA = -600
_LOG_LARGEST_ETA = 230
_LOG_LEAST_ZETA = -230


def _remainder(x: float | np.ndarray) -> np.ndarray:
    """ln Γ(x) less (x − ½)·ln x − x + ½·ln 2π."""
    from scipy.special import gammaln

    x = np.asarray(x, float)
    inverse = 1 / np.maximum(x, _STIRLING_FROM)
    square = np.maximum(inverse, 1e-30) ** 2  # kept from underflowing, which is slow
    series = _STIRLING[-1]
    for coefficient in reversed(_STIRLING[:-1]):
        series = series * square + coefficient
    result = np.asarray(series * inverse)

    is_small = x < _STIRLING_FROM
    small = x[is_small]
    result[is_small] = (
        gammaln(small) - (small - 0.5) * np.log(small) + small - math.log(2 * math.pi) / 2
    )
    return result


def _excess(x: np.ndarray, s: float | np.ndarray) -> np.ndarray:
    """ln(Γ(x + s)/Γ(x)) less s·ln(x + s)."""
    ratio = s / x
    log = np.log1p(ratio)
    result = (x - 0.5) * log - s
    if np.max(s) > _CANCELLING_STEP:
        z = np.minimum(ratio, _SMALL_RATIO)
        series = -s * z * (1 / 2 - z * (1 / 3 - z * (1 / 4 - z / 5))) - log / 2
        result = np.where(ratio < _SMALL_RATIO, series, result)
    return result + _remainder(x + s) - _remainder(x)


def log_rising(x: np.ndarray, s: float | np.ndarray) -> np.ndarray:
    """ln(Γ(x + s)/Γ(x))."""
    return _excess(x, s) + s * np.log(x + s)


def scaled_eta(at: JointSample, mu: float) -> np.ndarray:
    """η/μ."""
    return np.exp(np.clip(at.log_eta - math.log(mu), _LOG_LEAST_ETA, _LOG_LARGEST_ETA))


def scaled_zeta(at: JointSample, mu: float) -> np.ndarray:
    """ζ/μ. It is kept above 0, where the law tends to the geometric one."""
    return np.exp(np.maximum(at.log_zeta - math.log(mu), _LOG_LEAST_ZETA))


def log_survival(eta: np.ndarray, zeta: np.ndarray, r: np.ndarray) -> np.ndarray:
    """ln P(R ≥ r) = ln[(η/ζ)_r / ((η + 1)/ζ)_r], with the fitnesses in units of μ."""
    a = eta / zeta
    b = 1 / zeta
    # The ratio is symmetric in r and b.
    short = np.minimum(r, b)
    long = np.maximum(r, b)
    return _excess(a, short) - _excess(a + long, short) - short * np.log1p(long / (a + short))
