"""How fast a function falls towards an end of the stretched line."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..checks import AccuracyError
from .logarithms import LOG_NEGLIGIBLE

_FARTHEST = 512.0  # the s at which the rate is measured; e^s is still a float there
_STEP_BACK = 1.25
_NEAREST = 2.0  # a function that has underflowed by this s falls faster than any power of interest
_FLAT = 1e-9  # a smaller rate is rounding noise
_STEEPENING = 0.2  # a rate that gains this share of itself as s doubles has no limit
_SAME_RATE = 1e-11


class Decay(NamedTuple):
    """Mass ≈ exp(log_constant − rate·|s|) near an end. `pure` says that this is exact there."""

    rate: np.ndarray
    log_constant: np.ndarray
    pure: np.ndarray


def decay(log_at: Callable[[np.ndarray], np.ndarray], reach: float) -> Decay:
    """How a function falls towards the end of the line that has the sign of `reach`.

    On an unbounded support the rate of the mass is the a of a tail P(X > x) ~ x^−a. It is infinite
    for a tail that falls faster than any power.
    """

    def at(s: float) -> np.ndarray:
        return np.ravel(log_at(np.array([math.copysign(s, reach)])))

    far = min(abs(reach), _FARTHEST)
    with np.errstate(all="ignore"):
        # A steep power underflows too, so step back until it is well within the range of floats.
        if (at(far) == -np.inf).all():
            while far > _NEAREST and (at(far * _STEP_BACK) == -np.inf).all():
                far /= _STEP_BACK
        near, middle, last = at(far / 4), at(far / 2), at(far)
        earlier_rate = (near - middle) / (far / 4)
        rate = (middle - last) / (far / 2)
        gain = rate - earlier_rate

        steepens = (last < LOG_NEGLIGIBLE) | ((rate > _FLAT) & (gain > _STEEPENING * rate))
        steady = np.abs(gain) < _SAME_RATE * (1 + np.abs(rate))
        result = Decay(np.where(steepens, np.inf, rate), last + rate * far, steepens | steady)
    if np.isnan(result.rate).any():
        raise AccuracyError("A law is negative or undefined near an end. Check its expression.")
    return result
