"""A support stretched over the real line.

Throughout this package, s is the place on that line. Near an end of the support, |s| is minus the
logarithm of the distance from it, so points far nearer than floats can resolve stay distinct.
"""

import math
from typing import NamedTuple

import numpy as np

from .logarithms import Floats


class Point(NamedTuple):
    """A value x as ln x, ln(high − x) and ln(dx/ds). Its *drop* is high − x."""

    log: np.ndarray
    log_drop: Floats
    log_slope: np.ndarray


def stretch(s: np.ndarray, low: Floats, log_width: Floats) -> Point:
    """x = low + width/(1 + e^−s), or low + e^s where the width is infinite."""
    if np.ndim(log_width) == 0 and log_width == math.inf:
        log_rise = log_slope = s
        log_drop = math.inf
    else:
        softening = np.log1p(np.exp(-np.abs(s)))  # ln(1 + e^s) − max(s, 0), without overflow
        log_rise = log_width + np.minimum(s, 0) - softening
        log_drop = log_width - np.maximum(s, 0) - softening
        log_slope = log_width - np.abs(s) - 2 * softening
    if not np.any(low):
        return Point(log_rise, log_drop, log_slope)
    with np.errstate(divide="ignore"):
        return Point(np.logaddexp(np.log(low), log_rise), log_drop, log_slope)
