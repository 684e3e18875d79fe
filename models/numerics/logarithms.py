"""Expressions evaluated in logarithms, so that no part of one underflows on the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ..text import vectorised

Floats = np.ndarray | float  # one number, or one for each node or point

LOG_ZERO = -1e300  # stands for ln 0 in a subtraction, where −inf would give NaN
LOG_NEGLIGIBLE = -1e200  # a logarithm below this is ln 0 with something added


class Signed(NamedTuple):
    """A value as its sign and the logarithm of its size."""

    sign: Floats
    log: Floats

    @classmethod
    def of(cls, value: Floats) -> "Signed":
        """From a plain value."""
        with np.errstate(divide="ignore"):
            return cls(np.sign(value), np.log(np.abs(value)))

    @property
    def value(self) -> Floats:
        """The plain value, which may overflow."""
        with np.errstate(over="ignore"):
            return self.sign * np.exp(self.log)

    @property
    def real_log(self) -> Floats:
        """ln of the value, which is NaN where that is negative."""
        return np.where(self.sign < 0, np.nan, self.log)[()]


def signed(expr: Expr, leaf: Callable[[Expr], Signed | None]) -> Signed:
    """Evaluate an expression. `leaf` gives any part that is not to be taken apart, or None."""
    if (known := leaf(expr)) is not None:
        return known
    if expr.is_number and not expr.has(sympy.Integral):
        return _constant(expr)
    parts = [signed(argument, leaf) for argument in expr.args]
    with np.errstate(all="ignore"):
        if expr.is_Mul:
            signs, logs = _stacked(parts)
            return Signed(signs.prod(axis=0), logs.sum(axis=0))
        if expr.is_Add:
            return _sum(parts)
        if expr.is_Pow:
            base, exponent = parts
            power = float(expr.exp) if expr.exp.is_Rational else exponent.value
            sign = np.where(base.sign < 0, np.float_power(-1, power), 1)
            return Signed(sign, base.log * power)
        if isinstance(expr, sympy.exp):
            return Signed(1.0, parts[0].value)
        # Any other function takes its arguments as plain values.
        slots = sympy.symbols(f"_:{len(parts)}")
        function = vectorised(expr.func(*slots), *slots)
        return Signed.of(function(*(part.value for part in parts)))


def _constant(expr: Expr) -> Signed:
    value = expr.evalf(20)  # a few more digits than a float has
    log = float(sympy.log(abs(value))) if value else -np.inf
    return Signed(float(sympy.sign(value)), log)


def _sum(terms: list[Signed]) -> Signed:
    signs, logs = _stacked(terms)
    largest = np.clip(logs.max(axis=0), LOG_ZERO, -LOG_ZERO)
    total = Signed.of((signs * np.exp(logs - largest)).sum(axis=0))
    return Signed(total.sign, total.log + largest)


def _stacked(parts: list[Signed]) -> tuple[np.ndarray, np.ndarray]:
    """The signs and the logarithms in one shape, with a row for each part."""
    signs = [part.sign for part in parts]
    logs = [part.log for part in parts]
    rows = np.array(np.broadcast_arrays(*signs, *logs))
    return rows[: len(parts)], rows[len(parts) :]
