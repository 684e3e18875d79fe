"""Named parameters with bounds, and the coordinates in which the optimiser moves them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

Values = Mapping[str, float]  # a number for each parameter, by name
Interval = tuple[float, float]  # the low end and the high end

# In strides.
_NUDGE = 1e-6  # small beside any standard error, and large beside rounding
_AT_BOUND = 1e-3


class Scale(Protocol):
    """An increasing function of a parameter, in which ln L is nearer a quadratic."""

    def forward(self, value: float) -> float:
        """The function itself."""
        ...

    def inverse(self, scaled: float) -> float:
        """The value that `forward` takes to `scaled`."""
        ...

    def inverse_slope(self, value: float) -> float:
        """The derivative of the value in its scaled form."""
        ...


@dataclass(frozen=True)
class Linear:
    """The `Scale` that leaves a parameter as it is."""

    def forward(self, value: float) -> float:
        return value

    def inverse(self, scaled: float) -> float:
        return scaled

    def inverse_slope(self, value: float) -> float:
        return 1.0


@dataclass(frozen=True)
class Logit:
    """The `Scale` ln((x − low)/(high − x)). Its ends must lie outside the parameter's bounds."""

    low: float
    high: float

    def forward(self, value: float) -> float:
        return math.log((value - self.low) / (self.high - value))

    def inverse(self, scaled: float) -> float:
        return self.high - (self.high - self.low) / (1 + math.exp(scaled))

    def inverse_slope(self, value: float) -> float:
        return (value - self.low) * (self.high - value) / (self.high - self.low)


@dataclass(frozen=True)
class Log:
    """The `Scale` ln(x − floor). Its floor must lie below the parameter's bounds."""

    floor: float = 0.0

    def forward(self, value: float) -> float:
        return math.log(value - self.floor)

    def inverse(self, scaled: float) -> float:
        return self.floor + math.exp(scaled)

    def inverse_slope(self, value: float) -> float:
        return value - self.floor


@dataclass(frozen=True)
class Asinh:
    """The `Scale` that is linear within a `unit` of 0, and like a logarithm on either side."""

    unit: float = 1.0

    def forward(self, value: float) -> float:
        return math.asinh(value / self.unit)

    def inverse(self, scaled: float) -> float:
        return self.unit * math.sinh(scaled)

    def inverse_slope(self, value: float) -> float:
        return math.hypot(self.unit, value)


@dataclass(frozen=True)
class Parameter:
    """A number that a family of models leaves free.

    Attributes
    ----------
    name : str
    bounds : (float, float)
        Where it is sought. The likelihood must be finite at both ends.
    stride : float
        The longest step that the optimiser may take in it, on its scale.
    scale : Scale
    domain : (float, float), optional
        The values that mean something, if they go beyond the bounds. An interval is cut to these.
    """

    name: str
    bounds: Interval
    stride: float = 1.0
    scale: Scale = Linear()
    domain: Interval | None = None

    def coordinate(self, value: float) -> float:
        """The nearest value within the bounds, on the parameter's scale and in strides."""
        return self.scale.forward(self._clipped(value)) / self.stride

    def value(self, coordinate: float) -> float:
        """The value at a coordinate, or else the nearer bound."""
        return self._clipped(self.scale.inverse(coordinate * self.stride))

    def nudged(self, value: float) -> float:
        """A value just beside this one and within the bounds, for a difference quotient."""
        coordinate = self.coordinate(value)
        has_room = coordinate + _NUDGE <= self.coordinate(self.bounds[1])
        return self.value(coordinate + _NUDGE if has_room else coordinate - _NUDGE)

    def is_at_bound(self, value: float) -> bool:
        """Whether the search stopped at a bound here."""
        coordinate = self.coordinate(value)
        return any(abs(coordinate - self.coordinate(end)) < _AT_BOUND for end in self.bounds)

    def _clipped(self, value: float) -> float:
        low, high = self.bounds
        return float(min(max(value, low), high))


class Coordinates:
    """The map between named values and *points*, which are arrays of the parameters' coordinates.

    Attributes
    ----------
    lowest, highest : ndarray
        The points at which every parameter is at its lower bound, and at its upper.
    """

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._parameters = parameters
        self._lower_bounds = {parameter.name: parameter.bounds[0] for parameter in parameters}
        self.lowest = self.point(self._lower_bounds)
        self.highest = self.point({parameter.name: parameter.bounds[1] for parameter in parameters})

    def point(self, values: Values) -> np.ndarray:
        """The point nearest to some values. A parameter that they lack is at its lower bound."""
        values = {**self._lower_bounds, **values}
        return np.array([each.coordinate(values[each.name]) for each in self._parameters])

    def values(self, point: np.ndarray) -> dict[str, float]:
        """The values at a point."""
        pairs = zip(self._parameters, point, strict=True)
        return {parameter.name: parameter.value(coordinate) for parameter, coordinate in pairs}

    def slope(self, point: np.ndarray, gradient: Values) -> np.ndarray:
        """The gradient in the coordinates at a point, from that in the values."""
        slopes = []
        for parameter, coordinate in zip(self._parameters, point, strict=True):
            stretch = parameter.scale.inverse_slope(parameter.value(coordinate))
            slopes.append(gradient.get(parameter.name, 0.0) * parameter.stride * stretch)
        return np.array(slopes)
