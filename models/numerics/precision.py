"""Expressions evaluated by mpmath, where floats would cancel, underflow or overflow."""

import threading
from collections.abc import Callable
from functools import lru_cache

import mpmath
import sympy
from sympy import Expr

from ..text import X

PRECISION_LOCK = threading.RLock()  # mpmath's precision is global
_BITS_PER_S = 1.5  # a point is e^−|s| from an end, and log₂ e is 1.44
_SPARE_BITS = 30
_HIGHEST_CANCELLING = 30  # allowing for higher powers than this would take too many digits
_LARGEST_EXPONENT = 1e150  # mpmath would work out exp(exp(1e100)) in full


def precisely(expr: Expr, low: Expr, high: Expr, s: float | mpmath.mpf) -> mpmath.mpf:
    """`expr` at the point s of (low, high), or NaN where it has no real value."""
    extra_bits = int(_BITS_PER_S * abs(s) * _cancelling_power(expr)) + _SPARE_BITS
    with PRECISION_LOCK, mpmath.extraprec(extra_bits):
        try:
            value = _function_of_s(expr, low, high)(s)
        except ZeroDivisionError:
            return mpmath.nan
        return mpmath.mpf(value) if mpmath.im(value) == 0 else mpmath.nan


@lru_cache(maxsize=256)
def _cancelling_power(expr: Expr) -> int | Expr:
    """The power of the distance from an end to which the terms of a sum may cancel."""
    in_sums = [power for total in expr.atoms(sympy.Add) for power in total.atoms(sympy.Pow)]
    exponents = [abs(power.exp) for power in in_sums if power.exp.is_Integer]
    return max([2, *(size for size in exponents if size <= _HIGHEST_CANCELLING)])


@lru_cache(maxsize=256)
def _function_of_s(expr: Expr, low: Expr, high: Expr) -> Callable[[mpmath.mpf], mpmath.mpf]:
    # A varying power is written with exp, so that it is bounded too.
    with_exp = expr.replace(
        lambda part: part.is_Pow and not part.exp.is_number,
        lambda power: sympy.exp(power.exp * sympy.log(power.base), evaluate=False),
    )
    exp_s = sympy.Dummy()
    x = low + exp_s if high == sympy.oo else low + (high - low) * exp_s / (1 + exp_s)
    modules = [{"exp": _bounded_exp}, "mpmath"]
    x_at = sympy.lambdify(exp_s, x, modules)
    value_at = sympy.lambdify(X, with_exp, modules)
    return lambda s: value_at(x_at(mpmath.exp(s)))


def _bounded_exp(value: mpmath.mpf) -> mpmath.mpf:
    if abs(value) < _LARGEST_EXPONENT:
        return mpmath.exp(value)
    return mpmath.inf if value > 0 else mpmath.mpf(0)
