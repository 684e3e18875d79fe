"""How a formula behaves at an end of a piece, by rules that always end."""

from typing import NamedTuple

import sympy
from sympy import Expr

from ...models import AccuracyError
from ...models.numerics import Piece, small_polynomial
from ...models.text import X

LOW_END, HIGH_END = 0, 1

_MOST_OPERATIONS = 25  # in a formula that is left to SymPy, whose series can take minutes


class Leading(NamedTuple):
    """constant·d^power, as d → 0 from above. The power is ∞ for a faster fall than any."""

    constant: Expr
    power: Expr


_FASTER_THAN_ANY = Leading(sympy.S.One, sympy.oo)


def near_end(expr: Expr, symbol: Expr, piece: Piece, end: int) -> Leading | None:
    """The leading term in the distance from an end of a piece, or in 1/x at an infinite end."""
    d = sympy.Dummy(positive=True)
    if end == LOW_END:
        place = piece.low + d
    elif piece.high == sympy.oo:
        place = 1 / d
    else:
        place = piece.high - d
    return _leading(expr.xreplace({symbol: place}), d)


def known_near_end(expr: Expr, symbol: Expr, piece: Piece, end: int) -> Leading:
    """`near_end`, for a tail that cannot be written down without it."""
    leading = near_end(expr, symbol, piece, end)
    if leading is None:
        raise unreadable(str(expr))
    return leading


def unreadable(what: str) -> AccuracyError:
    """The error for a tail that needs a leading term which no rule gives."""
    return AccuracyError(
        f"The tail has no closed form here, as {what} is not a known power at the end of its "
        "support. solve(model).tail gives it in numbers."
    )


def _leading(expr: Expr, d: Expr) -> Leading | None:
    if not expr.has(d):
        return Leading(expr, sympy.S.Zero)
    if expr == d:
        return Leading(sympy.S.One, sympy.S.One)
    if expr.is_Mul:
        return _of_product([_leading(factor, d) for factor in expr.args])
    if expr.is_Pow and not expr.exp.has(d):
        base = _leading(expr.base, d)
        return base and Leading(base.constant**expr.exp, base.power * expr.exp)
    if isinstance(expr, sympy.Abs):
        inside = _leading(expr.args[0], d)
        return inside and Leading(abs(inside.constant), inside.power)

    value = expr.xreplace({d: 0})
    if value != 0 and not value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.AccumBounds):
        return Leading(value, sympy.S.Zero)
    if isinstance(expr, sympy.exp):
        return _FASTER_THAN_ANY
    polynomial = small_polynomial(expr.xreplace({d: X}))
    if polynomial is not None:
        (power,), constant = polynomial.terms()[-1]
        return Leading(constant, sympy.Integer(power))
    return _by_sympy(expr, d)


def _of_product(factors: list[Leading | None]) -> Leading | None:
    known = [factor for factor in factors if factor is not None]
    if any(factor.power == sympy.oo for factor in known):
        return _FASTER_THAN_ANY
    if len(known) < len(factors):
        return None
    constant = sympy.Mul(*(factor.constant for factor in known))
    power = sympy.Add(*(factor.power for factor in known))
    return Leading(constant, power)


def _by_sympy(expr: Expr, d: Expr) -> Leading | None:
    if expr.free_symbols != {d} or expr.count_ops() > _MOST_OPERATIONS:
        return None
    try:
        constant, power = expr.leadterm(d, cdir=1)
    except (ValueError, NotImplementedError, sympy.PoleError):
        return None
    return None if constant.has(d) else Leading(constant, power)
