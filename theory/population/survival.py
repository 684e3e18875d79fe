"""The degree law of one fitness class, accurate for any sizes of its arguments.

Differences of `gammaln` lose seven digits by k = 1e7. Here Stirling's leading terms are cancelled
by hand, and only their small remainders are subtracted.
"""

import math
from typing import Any

import numpy as np

from .means import Sample

_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def _remainder(x: np.ndarray) -> np.ndarray:
    """ln Γ(x) less (x − ½)·ln x − x + ½·ln 2π."""
    from scipy.special import gammaln

    x = np.asarray(x, float)
    inverse = 1 / np.maximum(x, 12)
    square = np.maximum(inverse, 1e-30) ** 2
    result: Any = _STIRLING[-1]
    for coefficient in _STIRLING[-2::-1]:
        result = result * square + coefficient
    result = np.asarray(result * inverse)
    small = x[x < 12]
    result[x < 12] = (
        gammaln(small) - (small - 0.5) * np.log(small) + small - math.log(2 * math.pi) / 2
    )
    return result


def _excess(x: Any, s: Any) -> np.ndarray:
    """ln(Γ(x + s)/Γ(x)) less s·ln(x + s)."""
    y = s / x
    log = np.log1p(y)
    result = (x - 0.5) * log - s
    if np.max(s) > 1e3:  # x·ln(1 + y) − s has cancelled where y is small
        z = np.minimum(y, 1e-3)
        series = -s * z * (1 / 2 - z * (1 / 3 - z * (1 / 4 - z / 5))) - log / 2
        result = np.where(y < 1e-3, series, result)
    return result + _remainder(x + s) - _remainder(x)


def log_rising(x: Any, s: Any) -> np.ndarray:
    """ln(Γ(x + s)/Γ(x))."""
    return _excess(x, s) + s * np.log(x + s)


def scaled_fitness(at: Sample, mu: float) -> tuple[np.ndarray, np.ndarray]:
    """η/μ and ζ/μ, held where the law is already at its limit: ζ → 0 is the geometric law."""
    log_mu = math.log(mu)
    return np.exp(np.clip(at.eta - log_mu, -600, 230)), np.exp(np.maximum(at.zeta - log_mu, -230))


def log_survival(eta: np.ndarray, zeta: np.ndarray, r: np.ndarray) -> np.ndarray:
    """ln P(R ≥ r) = ln[(η/ζ)_r / ((η + 1)/ζ)_r], with the fitnesses in units of μ."""
    a, b = eta / zeta, 1 / zeta
    short, long = np.minimum(r, b), np.maximum(r, b)  # the ratio is symmetric in r and b
    return _excess(a, short) - _excess(a + long, short) - short * np.log1p(long / (a + short))
