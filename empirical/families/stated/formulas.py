"""A model's curves and numbers, as functions of its free constants."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import sympy
from sympy import Expr

from ....models import MAX_RATE, Curve, Interval
from ....models.text import exact, vectorised
from ...inference import Invalid, Part, Values


class Formula(NamedTuple):
    """A curve that depends on the constants with some `names`: ``raw(values, points)``."""

    names: frozenset[str]
    raw: Callable[[Values, np.ndarray], np.ndarray]

    @classmethod
    def of(cls, curve: Curve) -> Self:
        """That of a model's kernel, recency or ageing."""
        if not curve.names:
            return cls(frozenset(), lambda _, points: curve.raw(points))
        variable = sympy.Symbol(curve.argument)
        constants = sorted(curve.function.free_symbols - {variable}, key=str)
        function = vectorised(curve.function, variable, *constants)

        def raw(values: Values, points: np.ndarray) -> np.ndarray:
            return function(points, *(values[constant.name] for constant in constants))

        return cls(curve.names, raw)

    def at(self, values: Values, points: np.ndarray) -> np.ndarray:
        """Its values at some points, which must be rates."""
        rates = self.raw(values, points)
        if not (rates.min() >= 0 and 0 < rates.max() < MAX_RATE):
            raise Invalid
        return rates


def number(field: Expr | float, domain: Interval | None = None) -> Part:
    """A model's number, which must stay in its `domain`."""
    expr = exact(field)
    constants = sorted(expr.free_symbols, key=str)
    function = vectorised(expr, *constants) if constants else lambda: float(expr)

    def at(values: Values) -> np.ndarray:
        value = np.asarray(function(*(values[constant.name] for constant in constants)))
        if not np.isfinite(value) or (domain and float(value) not in domain):
            raise Invalid
        return value

    return Part({constant.name for constant in constants}, at)
