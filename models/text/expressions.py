"""Exact expressions: making them safely, printing them as text, and evaluating them."""

import math
import numbers
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from sympy import Expr
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from ..checks import MAX_MAGNITUDE, MAX_POWER

X: Expr = sympy.Symbol("x")
FUNCTIONS: dict[str, Any] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "sin": sympy.sin,
    "cos": sympy.cos,
}
_MAX_BITS = 8_000  # of an exact fraction's numerator or denominator


class Number(float):
    """A float that remembers its exact value, so that 0.1 is 1/10 to SymPy."""

    exact: Expr

    def __new__(cls, exact: Expr) -> "Number":
        number = super().__new__(cls, to_float(exact))
        number.exact = exact
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return Number, (self.exact,)


def decimal(digits: str) -> Expr:
    """The exact value of a decimal numeral."""
    value = Decimal(digits)
    if value.is_nan():
        raise ValueError("A model cannot contain NaN. Give a number.")
    if value.is_infinite():
        return sympy.oo if value > 0 else -sympy.oo
    if value and abs(value.adjusted()) > MAX_MAGNITUDE:
        raise _out_of_range(f"{value:.3g}")
    return sympy.Rational(*value.as_integer_ratio())


def exact(value: Any) -> Expr:
    """A number or SymPy expression with each float replaced by the decimal that it prints as."""
    if isinstance(value, Number):
        return value.exact
    if value.__class__ in (int, np.int64) and abs(value) < 2**63:
        return sympy.Integer(int(value))
    if isinstance(value, Expr):
        if value.is_Rational or value.is_Symbol:
            return value
        return value.xreplace({f: exact(float(f)) for f in value.atoms(sympy.Float)})
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"Expected a number or an expression, but got {value!r}.")
    if isinstance(value, numbers.Rational):
        return checked(sympy.Rational(int(value.numerator), int(value.denominator)))
    return decimal(str(value))


def to_float(expr: Expr) -> float:
    """`float(expr)`, without SymPy's slow general route for fractions."""
    return expr.p / expr.q if expr.is_Rational else float(expr)


def _out_of_range(shown: str) -> ValueError:
    return ValueError(
        f"Numbers are limited to between 1e-{MAX_MAGNITUDE} and 1e{MAX_MAGNITUDE} in size, and to "
        f"2,400 digits, but {shown} is not. Rescale the model."
    )


def checked(expr: Expr) -> Expr:
    """Refuse a result that is not real, or too large to go on computing with."""
    if expr.is_Rational and max(abs(expr.p), expr.q) < 10**MAX_MAGNITUDE:
        return expr
    if expr.has(sympy.nan, sympy.zoo, sympy.I, sympy.AccumBounds):
        raise ValueError(
            "An expression has no real value. Look for a division by zero, or the root or "
            "logarithm of a negative number."
        )
    for fraction in expr.atoms(sympy.Rational) - {0}:
        small, large = sorted((abs(fraction.p), fraction.q))
        if large.bit_length() > _MAX_BITS or large > small * 10**MAX_MAGNITUDE:
            raise _out_of_range("a number in the model")
    if expr.is_number and expr not in (0, sympy.oo, -sympy.oo):
        value = expr.evalf(5)
        if not value.is_real:
            raise ValueError(f"{text(expr)} is not a real number. Check its signs.")
        if not 9e-301 < abs(float(value)) < 1.1e300:
            raise _out_of_range("a number in the model")
    return expr


def apply(function: Any, *args: Expr) -> Expr:
    """Call a SymPy function, unless that would raise a number to a huge power."""
    powers = []
    if function is sympy.Pow:
        base, power = args
        inner = [abs(p.exp) for p in base.atoms(sympy.Pow) if p.exp.is_number]
        constant = power.as_coeff_Add()[0]
        powers.append(constant * max([1, *inner]))
        fractions = base.atoms(sympy.Rational) if base.is_Mul or base.is_number else ()
        bits = max((math.log2(max(abs(r.p), r.q)) for r in fractions), default=0)
        if abs(constant) <= MAX_POWER and bits * abs(constant) > _MAX_BITS:
            raise _out_of_range(f"({text(base)})**{text(power)}")
    if function in (sympy.exp, sympy.Pow):  # SymPy turns exp(a*log(b)) into b**a
        terms = sympy.Add.make_args(args[-1])
        powers += [term.as_coeff_Mul()[0] for term in terms if term.has(sympy.log)]
    for power in powers:
        if abs(power) > MAX_POWER:
            raise ValueError(
                f"Exponents are limited to {MAX_POWER:,}, but got {float(power):.3g}. "
                "Use a smaller power."
            )
    return checked(function(*args))


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Give values to symbols by name, within the same limits as typed text."""
    if expr.is_Symbol:
        return values.get(expr.name, expr)
    if not names_in(expr) & values.keys():
        return expr
    return apply(expr.func, *(substitute(arg, values) for arg in expr.args))


def diverges(expr: Expr) -> bool:
    """Whether an expression holds an infinite value, other than as the limit of an Integral."""
    bare = expr.replace(sympy.Integral, lambda function, *_: function * sympy.Dummy())
    return bare.has(sympy.oo, sympy.zoo, sympy.nan)


def names_in(expr: Expr) -> set[str]:
    """The names of the free symbols."""
    return {symbol.name for symbol in expr.free_symbols}


class _Printer(StrPrinter):
    def _print_Rational(self, expr: Expr) -> str:
        value = repr(expr.p / expr.q) if abs(expr.p.bit_length() - expr.q.bit_length()) < 990 else 0
        return value if value and decimal(value) == expr else f"{expr.p}/{expr.q}"

    def _print_Integer(self, expr: Expr) -> str:
        return self._print_Rational(expr) if abs(expr.p) >= 10**16 else str(expr.p)

    def _print_Mul(self, expr: Expr) -> str:
        factor, rest = expr.as_coeff_Mul()
        shown = self._print(factor)
        if factor.is_Rational and abs(factor.p) > 1 and factor.q > 1 and "/" not in shown:
            return f"{shown}*{self.parenthesize(rest, PRECEDENCE['Mul'], strict=True)}"
        return super()._print_Mul(expr)

    def _print_Abs(self, expr: Expr) -> str:
        return f"abs({self._print(expr.args[0])})"

    def _print_Exp1(self, expr: Expr) -> str:
        return "exp(1)"

    def _print_Infinity(self, expr: Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, expr: Expr) -> str:
        return "-inf"


def text(expr: Expr) -> str:
    """The canonical text of an expression."""
    return _Printer().doprint(expr)


@lru_cache(maxsize=1024)
def vectorised(expr: Expr, *symbols: Expr) -> Callable[..., np.ndarray]:
    """`expr` as a NumPy function of `symbols`. Values out of range come back as inf or NaN."""
    if symbols == (expr,):
        return np.asarray
    # NumPy takes an integer of more than 64 bits for an object.
    large = {r: sympy.Float(r, 20) for r in expr.atoms(sympy.Integer) if abs(r) > 2**53}
    modules: list[Any] = [np]
    if {call.func for call in expr.atoms(sympy.Function)} - set(FUNCTIONS.values()):
        modules.append("scipy")  # which is slow to import
    function = sympy.lambdify(symbols, expr.xreplace(large), modules[::-1], dummify=True)

    def evaluate(*values: Any) -> np.ndarray:
        arrays = [np.asarray(value, float) for value in values]
        with np.errstate(all="ignore"):
            return np.broadcast_arrays(np.asarray(function(*arrays), float), *arrays)[0]

    return evaluate
