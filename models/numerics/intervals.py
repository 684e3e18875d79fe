"""A support stretched over the real line, and functions evaluated right up to its ends."""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import mpmath
import numpy as np
import sympy
from sympy import Expr

from ..text import X, to_float, vectorised
from .quadrature import WHOLE_LINE

_FLOATS_REACH = 7.0  # nearer an end than exp(-7) of the width, floats start to cancel
_EXACT_REACH = 240.0
PRECISION_LOCK = threading.RLock()  # mpmath's precision is global


class Point(NamedTuple):
    """ln x, ln(high − x) and ln(dx/ds)."""

    log: Any
    log_drop: Any
    log_slope: Any


def stretch(s: np.ndarray, low: Any, log_width: Any) -> Point:
    """x = low + width/(1 + e^−s), or low + e^s where the width is infinite."""
    if np.ndim(log_width) == 0 and log_width == math.inf:
        rise, drop, slope = s, math.inf, s
    else:
        soft = np.log1p(np.exp(-np.abs(s)))
        rise, drop = log_width + np.minimum(s, 0) - soft, log_width - np.maximum(s, 0) - soft
        slope = log_width - np.abs(s) - 2 * soft
    if np.any(low):
        with np.errstate(divide="ignore"):
            rise = np.logaddexp(np.log(low), rise)
    return Point(rise, drop, slope)


def _bounded_exp(value: Any) -> Any:
    # mpmath would work out exp(exp(1e100)) in full.
    return mpmath.exp(value) if abs(value) < 1e150 else (mpmath.inf if value > 0 else mpmath.mpf(0))


@lru_cache(maxsize=256)
def _precise_function(expr: Expr, low: Expr, high: Expr) -> Callable[..., Any]:
    towers = expr.replace(
        lambda e: e.is_Pow and not e.exp.is_number,
        lambda e: sympy.exp(e.exp * sympy.log(e.base), evaluate=False),
    )
    e = sympy.Dummy()
    place = low + e if high == sympy.oo else low + (high - low) * e / (1 + e)
    modules = [{"exp": _bounded_exp}, "mpmath"]
    at, value = sympy.lambdify(e, place, modules), sympy.lambdify(X, towers, modules)
    return lambda s: value(at(mpmath.exp(s)))


def precisely(expr: Expr, low: Expr, high: Expr, s: Any) -> Any:
    """`expr` at the point s, by mpmath, with digits to spare for cancellation near an end."""
    powers = [abs(p.exp) for p in _powers(expr)]
    with PRECISION_LOCK, mpmath.extraprec(int(1.5 * abs(s) * max([2, *powers])) + 30):
        try:
            value = _precise_function(expr, low, high)(s)
        except ZeroDivisionError:
            return mpmath.nan
        return mpmath.mpf(value) if mpmath.im(value) == 0 else mpmath.nan


@lru_cache(maxsize=256)
def _powers(expr: Expr) -> list[Expr]:
    sums = expr.atoms(sympy.Add)
    return [p for a in sums for p in a.atoms(sympy.Pow) if p.exp.is_Integer and abs(p.exp) <= 30]


def extend(log_at: Callable[[Any], Any], edge: Any, step: Any) -> tuple[Any, Any, Any]:
    """The value and slope of ln f at s = edge, and how far ln f is from a straight line there."""
    near, middle, far = (log_at(edge - i * step) for i in (2, 1, 0))
    if far == -math.inf:
        return far, 0, 0
    slope = (far - middle) / step
    if abs(slope) < 1e6 and abs(slope - round(slope)) < 1e-11:  # rounding must not tilt a constant
        slope = round(slope)
    return far, slope, abs(far - 2 * middle + near)


class Profile:
    """ln f as a function of s, continued as a power law past the last point that can be computed.

    Attributes
    ----------
    reach : tuple of float
        The range of s in which the result can be trusted. It is the whole line where f really is a
        power at the end.
    """

    def __init__(
        self, log_at: Callable[[np.ndarray], np.ndarray], edges: tuple[float, float], step: float
    ) -> None:
        self._log_at, self._edges = log_at, edges
        self._ends = [
            extend(lambda s: float(log_at(np.array([s]))[0]), edge, math.copysign(step, edge))
            for edge in edges
        ]
        low, high = (WHOLE_LINE[i] if self._ends[i][2] < 1e-11 else edges[i] for i in (0, 1))
        self.reach = (low, high)

    def __call__(self, s: np.ndarray) -> np.ndarray:
        inside = (s >= self._edges[0]) & (s <= self._edges[1])
        below, above = (
            value + slope * (s - edge)
            for (value, slope, _), edge in zip(self._ends, self._edges, strict=True)
        )
        logs = np.where(s < 0, below, above)
        logs[inside] = self._log_at(s[inside])
        return logs


@lru_cache(maxsize=256)
def profile(expr: Expr, low: Expr, high: Expr) -> Profile:
    """The profile of an expression in x. It is NaN where the expression is negative."""
    in_floats = vectorised(expr, X)
    start, log_width = to_float(low), math.log(to_float(high - low))
    narrow = start > 100 * math.exp(log_width)

    @lru_cache(maxsize=50_000)
    def precise_log(s: float) -> float:
        value = precisely(expr, low, high, s)
        with PRECISION_LOCK:
            return max(float(mpmath.log(value)), -1e290) if value > 0 else _log_of_sign(value)

    def log_at(s: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            logs = np.log(in_floats(np.exp(stretch(s, start, log_width).log)))
        doubtful = narrow | (np.abs(s) > _FLOATS_REACH) | ~(np.abs(logs) < 600)
        logs[doubtful] = [precise_log(value) for value in s[doubtful].tolist()]
        return logs

    return Profile(log_at, (-_EXACT_REACH, _EXACT_REACH), 40.0)


def _log_of_sign(value: Any) -> float:
    return -math.inf if value == 0 else math.nan


def small_polynomial(expr: Expr, most: int = 60) -> Any:
    """`expr` as a polynomial in x, or None if it is not one or its degree could pass `most`."""
    return sympy.Poly(expr, X) if _degree(expr) <= most else None


def _degree(expr: Expr) -> float:
    if not expr.has(X):
        return 0
    if expr.is_Add or expr.is_Mul:
        return (max if expr.is_Add else sum)(_degree(arg) for arg in expr.args)
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return int(expr.exp) * _degree(expr.base)
    return 1 if expr == X else math.inf


def landmarks(expr: Expr, low: Expr, high: Expr) -> list[Expr]:
    """The points inside an interval at which `expr` may have a kink, a pole or a narrow peak.

    These are the roots and turning points of the polynomials inside its functions and powers.
    Stretching each part between them over a line of its own resolves such a feature at any scale.
    """
    if expr.free_symbols - {X} or not (low.is_number and high.is_number):
        return []
    arguments = [f.args[0] for f in expr.atoms(sympy.exp, sympy.log, sympy.Abs)]
    arguments += [p.base for p in expr.atoms(sympy.Pow) if not (p.exp.is_Integer and p.exp > 0)]
    found: set[Expr] = set()
    for argument in arguments:
        polynomial = small_polynomial(argument, 3)
        for factor in (polynomial, polynomial.diff(X)) if polynomial else ():
            if factor.degree() > 0:
                found |= {root for root in sympy.roots(factor, cubics=False) if root.is_real}
    return sorted((root for root in found if low < root < high), key=float)
