"""Intervals for an estimate, from the shape of ln L around its peak."""

import math
from functools import cache
from typing import Generic

import numpy as np
from scipy import optimize

from .chain import Part
from .optimiser import Estimate, FamilyT, Surface
from .parameters import Coordinates, Interval, Parameter

REFIT_PRECISION = 0.2  # in ln L: small beside the fall at an interval's ends
_NORMAL_95 = 1.96  # the standard errors on each side of a 95% interval
_DIGITS_OF_WIDTH = 3  # an interval's ends are rounded outwards, to so many digits of its width
_SHARP = 0.4  # a standard error in strides, below which ln L is near enough to a quadratic
_OUTWARDS = 2.5  # the factor by which a profile's moves grow
_OUT_OF_RANGE = 8.0  # in strides. After so far a move, it is floats that fail, and not the model.
_PROFILE_TOLERANCE = 0.2  # in standard errors
_STEEPEST_FALL = 20.0  # in ln L. It stands for any greater one, so that a root is sought evenly.


class Uncertainty(Generic[FamilyT]):
    """What the shape of ln L around its peak says of an estimate.

    Parameters
    ----------
    near : Estimate
        One near the peak.

    Attributes
    ----------
    estimate : Estimate
        The one at the peak.
    likelihood : function
    errors : ndarray
        Each parameter's standard error, in strides.
    is_sharp : ndarray of bool
        Whether that describes its peak well.
    """

    def __init__(self, near: Estimate[FamilyT]) -> None:
        self.likelihood = near.family.likelihood()
        self.estimate = Surface(near.family, self.likelihood).summit(near)
        self._covariance = np.linalg.inv(self.estimate.curvature)
        self.errors = np.sqrt(self._covariance.diagonal())
        self.is_sharp = self.errors < _SHARP

    def interval(self, name: str) -> Interval:
        """A parameter's 95% interval. It is the whole domain if ln L is flat along it.

        Near a sharp peak ln L is a quadratic on the parameter's scale. Otherwise the interval runs
        to where ln L has fallen as far as that quadratic would, with the others fitted again.
        """
        parameters = self.estimate.family.parameters
        index = [parameter.name for parameter in parameters].index(name)
        parameter = parameters[index]
        centre = parameter.coordinate(self.estimate.values[name])
        error = self.errors[index]
        if self.is_sharp[index]:
            moves = -_NORMAL_95 * error, _NORMAL_95 * error
            low, high = (parameter.scale.inverse((centre + x) * parameter.stride) for x in moves)
        else:
            low, high = (self._profiled_end(index, side, min(error, 1)) for side in (-1, 1))
        return rounded_within((low, high), parameter)

    def _profiled_end(self, index: int, side: int, first_move: float) -> float:
        """Where the profile of ln L falls out of the interval on one side, or else infinity."""
        best = self.estimate
        parameter = best.family.parameters[index]
        centre = parameter.coordinate(best.values[parameter.name])
        room = abs(parameter.coordinate(parameter.bounds[side > 0]) - centre)
        others = np.delete(np.delete(best.curvature, index, axis=0), index, axis=1)
        coordinates = Coordinates(best.family.parameters)
        ridge = self._covariance[index] / self._covariance[index, index]  # how the others follow
        inside = best  # the last climb that ended within the interval

        @cache
        def excess(move: float) -> float:
            """How many standard errors beyond the end a move is, were ln L a quadratic."""
            nonlocal inside
            if move == 0:
                return -_NORMAL_95
            held = {parameter.name: parameter.value(centre + side * move)}
            surface = Surface(best.family, self.likelihood, held)
            last = coordinates.point(inside.values)
            start = coordinates.values(last + ridge * (centre + side * move - last[index]))
            found = surface.maximise(start, REFIT_PRECISION, inside.state, others)
            if found.log_likelihood == -math.inf:  # the ridge may have led out of the model
                found = surface.maximise(inside.values, REFIT_PRECISION, inside.state, others)
            if found.log_likelihood == -math.inf and move > _OUT_OF_RANGE:
                return -_NORMAL_95
            fall = np.clip(best.log_likelihood - found.log_likelihood, 0, _STEEPEST_FALL)
            if fall < _NORMAL_95**2 / 2:
                inside = found
            return math.sqrt(2 * fall) - _NORMAL_95

        near = 0.0
        far = min(_NORMAL_95 * first_move, room)
        while excess(far) < 0:
            if far >= room:
                return side * math.inf
            near, far = far, min(_OUTWARDS * far, room)
        move = optimize.brentq(excess, near, far, xtol=_PROFILE_TOLERANCE * first_move)
        return parameter.value(centre + side * move)

    def band(self, part: Part) -> np.ndarray:
        """Rows of an array that depends on the parameters, and of the ends of its 95% intervals."""
        parameters = self.estimate.family.parameters
        values = self.estimate.values
        linear = part.linearised(values, parameters)
        slopes = np.zeros((len(parameters), len(linear.array)))
        for row, parameter in enumerate(parameters):
            per_stride = parameter.stride * parameter.scale.inverse_slope(values[parameter.name])
            slopes[row] = linear.slopes.get(parameter.name, 0.0) * per_stride
        half_width = _NORMAL_95 * np.sqrt((slopes * (self._covariance @ slopes)).sum(axis=0))
        return linear.array + np.outer([0, -1, 1], half_width)


def rounded_within(interval: Interval, parameter: Parameter) -> Interval:
    """An interval cut to a parameter's domain, and rounded outwards."""
    domain = parameter.domain or parameter.bounds
    low, high = interval
    low = max(low, domain[0])
    high = min(high, domain[1])
    if not 0 < high - low < math.inf:
        return float(f"{low:.4g}"), float(f"{high:.4g}")
    # An interval of many orders of magnitude keeps the digits of its small end.
    scale = min(high - low, abs(low) or math.inf, abs(high) or math.inf)
    decimals = _DIGITS_OF_WIDTH - 1 - math.floor(math.log10(scale))
    low = round(math.floor(low * 10.0**decimals) / 10.0**decimals, decimals)
    high = round(math.ceil(high * 10.0**decimals) / 10.0**decimals, decimals)
    return max(low, domain[0]), min(high, domain[1])
