"""The polynomials inside an expression, and the points that they single out."""

import math

import sympy
from sympy import Expr

from ..text import X

_QUICK_DEGREE = 60  # SymPy is slow to expand a polynomial of higher degree
_SOLVED_DEGREE = 3  # the highest whose turning points are the roots of a quadratic


def small_polynomial(expr: Expr, most: int = _QUICK_DEGREE) -> sympy.Poly | None:
    """`expr` as a polynomial in x, or None if it is not one or its degree could pass `most`."""
    return sympy.Poly(expr, X) if _degree(expr) <= most else None


def _degree(expr: Expr) -> float:
    """A bound on the degree, found without expanding. It is infinite for any other function."""
    if not expr.has(X):
        return 0
    if expr.is_Add:
        return max(map(_degree, expr.args))
    if expr.is_Mul:
        return sum(map(_degree, expr.args))
    if _is_whole_power(expr):
        return int(expr.exp) * _degree(expr.base)
    return 1 if expr == X else math.inf


def _is_whole_power(expr: Expr) -> bool:
    return expr.is_Pow and expr.exp.is_Integer and expr.exp > 0


def is_numeric(expr: Expr, low: Expr, high: Expr) -> bool:
    """Whether a function of x and its range are free of any other symbol."""
    return expr.free_symbols <= {X} and low.is_number and high.is_number


def landmarks(expr: Expr, low: Expr, high: Expr) -> list[Expr]:
    """The points inside an interval at which `expr` may have a kink, a pole or a narrow peak.

    These are the roots and turning points of the polynomials inside its functions and powers.
    Stretching each part between them over a line of its own resolves such a feature at any scale.
    """
    if not is_numeric(expr, low, high):
        return []
    arguments = [call.args[0] for call in expr.atoms(sympy.exp, sympy.log, sympy.Abs)]
    arguments += [power.base for power in expr.atoms(sympy.Pow) if not _is_whole_power(power)]
    found: set[Expr] = set()
    for argument in arguments:
        if polynomial := small_polynomial(argument, _SOLVED_DEGREE):
            found |= _real_roots(polynomial)
            found |= _real_roots(polynomial.diff(X))
    return sorted((root for root in found if low < root < high), key=float)


def _real_roots(polynomial: sympy.Poly) -> set[Expr]:
    if polynomial.degree() <= 0:
        return set()
    return {root for root in sympy.roots(polynomial, cubics=False) if root.is_real}
