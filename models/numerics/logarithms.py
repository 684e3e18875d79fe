"""Expressions evaluated in logarithms, so that no part of one underflows on the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ..text import vectorised


class Signed(NamedTuple):
    """A value as its sign and the logarithm of its size."""

    sign: np.ndarray | float
    log: np.ndarray | float

    @classmethod
    def of(cls, value: np.ndarray | float) -> "Signed":
        """From a plain value."""
        with np.errstate(divide="ignore"):
            return cls(np.sign(value), np.log(np.abs(value)))

    @property
    def value(self) -> np.ndarray | float:
        """The plain value, which may overflow."""
        with np.errstate(over="ignore"):
            return self.sign * np.exp(self.log)

    @property
    def real_log(self) -> np.ndarray | float:
        """ln of the value, which is NaN where that is negative."""
        return np.where(self.sign < 0, np.nan, self.log)[()]


def signed(expr: Expr, leaf: Callable[[Expr], Signed | None]) -> Signed:
    """Evaluate an expression. `leaf` gives any part that is not to be taken apart, or None."""
    if (known := leaf(expr)) is not None:
        return known
    if expr.is_number and not expr.has(sympy.Integral):
        size = expr.evalf(20)
        return Signed(float(sympy.sign(size)), float(sympy.log(abs(size))) if size else -np.inf)
    parts = [signed(argument, leaf) for argument in expr.args]
    with np.errstate(all="ignore"):
        if expr.is_Mul:
            signs, logs = _stacked(parts)
            return Signed(signs.prod(axis=0), logs.sum(axis=0))
        if expr.is_Add:
            signs, logs = _stacked(parts)
            largest = np.clip(logs.max(axis=0), -1e300, 1e300)
            total = Signed.of((signs * np.exp(logs - largest)).sum(axis=0))
            return Signed(total.sign, total.log + largest)
        if expr.is_Pow:
            base = parts[0]
            power = float(expr.exp) if expr.exp.is_Rational else parts[1].value
            return Signed(np.where(base.sign < 0, np.float_power(-1, power), 1), base.log * power)
        if isinstance(expr, sympy.exp):
            return Signed(1.0, parts[0].value)
        slots = sympy.symbols(f"_:{len(parts)}")
        return Signed.of(vectorised(expr.func(*slots), *slots)(*(part.value for part in parts)))


def _stacked(parts: list[Signed]) -> tuple[np.ndarray, np.ndarray]:
    columns = np.array(np.broadcast_arrays(*(number for part in parts for number in part)))
    return columns[0::2], columns[1::2]
