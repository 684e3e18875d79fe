"""Profiles: the logarithm of a function along the whole stretched line, right up to its ends."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import mpmath
import numpy as np
from sympy import Expr

from ..text import X, to_float, vectorised
from .precision import PRECISION_LOCK, precisely
from .quadrature import WHOLE_LINE
from .stretching import stretch

Real = float | mpmath.mpf

_FLOATS_EDGE = 7.0  # nearer an end than exp(-7) of the width, floats start to cancel
_PRECISE_EDGE = 240.0  # mpmath is used as far as this, as its digits grow with |s|
_EDGE_STEP = 40.0  # between the three points that measure the power at an end
_NARROW = 100  # a support this many widths from 0 has lost digits everywhere in floats
_SAFE_LOG = 600  # a float whose logarithm is larger may have underflowed on the way
_LEAST_LOG = -1e290  # leaves room to add logarithms
_NOISE = 1e-11  # in a logarithm or its slope
_STEEPEST_ROUNDED = 1e6  # above this, a float cannot tell a slope from a whole number to _NOISE


class Extension(NamedTuple):
    """The straight line that continues ln f past an edge, and how far ln f is from straight."""

    value: Real
    slope: Real
    bend: Real


def extend(log_at: Callable[[Real], Real], edge: Real, step: Real) -> Extension:
    """Measure ln f at s = `edge`, and one and two steps before it."""
    near = log_at(edge - 2 * step)
    middle = log_at(edge - step)
    far = log_at(edge)
    if far == -math.inf:
        return Extension(far, 0, 0)
    slope = (far - middle) / step
    if abs(slope) < _STEEPEST_ROUNDED and abs(slope - round(slope)) < _NOISE:
        slope = round(slope)  # rounding must not tilt a constant
    return Extension(far, slope, abs(far - 2 * middle + near))


class Profile:
    """ln f as a function of s, continued as a power law past the last point that can be computed.

    Parameters
    ----------
    log_at : callable
        ln f at an array of s.
    edges : tuple of float
        The least and the greatest s at which `log_at` can be used.
    step : float
        The spacing of the points that measure the power at each edge.

    Attributes
    ----------
    reach : tuple of float
        The range of s in which the result can be trusted. It is the whole line where f really is a
        power at the end.
    """

    def __init__(
        self, log_at: Callable[[np.ndarray], np.ndarray], edges: tuple[float, float], step: float
    ) -> None:
        def log_at_one(s: float) -> float:
            return float(log_at(np.array([s]))[0])

        low, high = edges
        self._log_at = log_at
        self._edges = edges
        self._below = extend(log_at_one, low, math.copysign(step, low))
        self._above = extend(log_at_one, high, math.copysign(step, high))
        self.reach = (
            WHOLE_LINE[0] if self._below.bend < _NOISE else low,
            WHOLE_LINE[1] if self._above.bend < _NOISE else high,
        )

    def __call__(self, s: np.ndarray) -> np.ndarray:
        low, high = self._edges
        below = self._below.value + self._below.slope * (s - low)
        above = self._above.value + self._above.slope * (s - high)
        logs = np.where(s < 0, below, above)
        inside = (s >= low) & (s <= high)
        logs[inside] = self._log_at(s[inside])
        return logs


@lru_cache(maxsize=256)
def profile(expr: Expr, low: Expr, high: Expr) -> Profile:
    """The profile of an expression in x. It is NaN where the expression is negative."""
    in_floats = vectorised(expr, X)
    start = to_float(low)
    log_width = math.log(to_float(high - low))
    narrow = start > _NARROW * math.exp(log_width)

    @lru_cache(maxsize=50_000)
    def precise_log(s: float) -> float:
        value = precisely(expr, low, high, s)
        with PRECISION_LOCK:
            if value > 0:
                return max(float(mpmath.log(value)), _LEAST_LOG)
            return -math.inf if value == 0 else math.nan

    def log_at(s: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            x = np.exp(stretch(s, start, log_width).log)
            logs = np.log(in_floats(x))
        doubtful = narrow | (np.abs(s) > _FLOATS_EDGE) | ~(np.abs(logs) < _SAFE_LOG)
        logs[doubtful] = [precise_log(place) for place in s[doubtful].tolist()]
        return logs

    return Profile(log_at, (-_PRECISE_EDGE, _PRECISE_EDGE), _EDGE_STEP)
