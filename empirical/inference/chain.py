"""The chain rule, from the arrays that a likelihood reads back to the parameters that made them.

A likelihood knows its derivatives in a table of the kernel, say, whatever formula filled it. The
table is cheap, so its own derivatives are difference quotients. Any formula can thus be fitted.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .parameters import Parameter, Values


class Invalid(Exception):
    """Some values make no model: a rate is negative, say, or a law has no width."""


class Linearised(NamedTuple):
    """An array, and its derivative in each parameter that it depends on."""

    array: np.ndarray
    slopes: dict[str, np.ndarray]

    def chain(self, by_array: np.ndarray | float) -> dict[str, float]:
        """A function's gradient in the parameters, from that in the array."""
        return {name: float((slope * by_array).sum()) for name, slope in self.slopes.items()}


class Part(NamedTuple):
    """An array that depends on the parameters with some `names`. `at` may raise `Invalid`."""

    names: Collection[str]
    at: Callable[[Values], np.ndarray]

    def linearised(self, values: Values, parameters: Sequence[Parameter]) -> Linearised:
        """The array at some values, with its derivatives in those of the parameters that it has."""
        array = self.at(values)
        slopes = {}
        for parameter in parameters:
            name = parameter.name
            if name in self.names and name in values:
                nudged = parameter.nudged(values[name])
                slopes[name] = (self.at({**values, name: nudged}) - array) / (nudged - values[name])
        return Linearised(array, slopes)


def summed(gradients: Iterable[Values]) -> dict[str, float]:
    """The gradient of a sum, from those of its terms."""
    total: dict[str, float] = {}
    for gradient in gradients:
        for name, slope in gradient.items():
            total[name] = total.get(name, 0.0) + slope
    return total
