"""Users' own functions inside a model: curves of age or of degree."""

import math
from dataclasses import dataclass
from typing import Any

import mpmath
import numpy as np
import sympy
from sympy import Expr

from .numerics import precisely
from .text import Value, X, expression, to_text, vectorised

MAX_RATE = 1e150  # the product of two such rates is still a float


def display_name(function: object) -> str:
    """What to call a function or class in a table."""
    if given := getattr(function, "netgrowth_name", None):
        return given
    return getattr(function, "__name__", type(function).__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Value):
    """A function of one variable that is at least 0: an expression, or a Python function."""

    argument: str
    function: Any

    def __post_init__(self) -> None:
        function = self.function.function if isinstance(self.function, Curve) else self.function
        if isinstance(function, Expr) or not callable(function):
            function = expression(function)
            # The user's own symbol for the argument may carry assumptions.
            theirs = [symbol for symbol in function.free_symbols if symbol.name == self.argument]
            function = function.xreplace(dict.fromkeys(theirs, sympy.Symbol(self.argument)))
        self._set(function=function, variable=self.argument)

    @property
    def unnamed(self) -> object:
        return None if isinstance(self.function, Expr) else self.function

    def _spell(self) -> str:
        if self.unnamed is None:
            return to_text(self.function)
        return f"<{display_name(self.function)}>"

    def raw(self, points: np.ndarray) -> np.ndarray:
        """The values at some points, whatever they are."""
        points = np.asarray(points, float)
        if self.unnamed is None:
            return np.array(vectorised(self.function, sympy.Symbol(self.argument))(points))
        with np.errstate(all="ignore"):
            try:
                values = np.asarray(self.function(points), float)
                return np.array(np.broadcast_to(values, points.shape))
            except (TypeError, ValueError, LookupError):  # it takes one number at a time
                return np.array([self._at_one(point) for point in points.tolist()])

    def at(self, points: np.ndarray, name: str) -> np.ndarray:
        """The values, checked. `name` is the model's field, for the error message."""
        values = self.raw(points)
        self.check(points, values, name)
        return values

    def precise(self, points: np.ndarray) -> list[mpmath.mpf]:
        """An expression's values at some positive points, without rounding or overflow."""
        in_x = self.function.xreplace({sympy.Symbol(self.argument): X})
        return [precisely(in_x, sympy.S.Zero, sympy.oo, math.log(point)) for point in points]

    def check(self, points: np.ndarray, values: np.ndarray, name: str) -> None:
        """Refuse values that cannot be rates."""
        valid = (values >= 0) & (values < MAX_RATE)
        if not valid.all():
            first = np.flatnonzero(~valid)[0]
            raise ValueError(
                f"{name} must be at least 0 and finite, but {self} is {values[first]:g} at "
                f"{self.argument} = {points[first]:.12g}. Change it there, as in (1 + "
                f"{self.argument})**-1."
            )

    def _at_one(self, point: float) -> float:
        """A Python function's value. A whole point is passed as an int, as it may be an index."""
        try:
            return float(self.function(int(point) if point.is_integer() else point))
        except OverflowError:
            return np.inf
        except (ArithmeticError, ValueError, TypeError, LookupError):
            return np.nan
