"""Exact expressions: making them safely, and evaluating them."""

import math
import numbers
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy
from sympy import Expr

from ..checks import MAX_MAGNITUDE, MAX_POWER
from .printing import to_text

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

X: Expr = sympy.Symbol("x")
FUNCTIONS: dict[str, Callable[[Expr], Expr]] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "sin": sympy.sin,
    "cos": sympy.cos,
}
_MAX_BITS = 8_000  # of an exact fraction's numerator or denominator
# The limits of MAX_MAGNITUDE, with room for a value that is estimated to a few digits.
_LEAST_SIZE = 9e-301
_GREATEST_SIZE = 1.1e300


class Number(float):
    """A float that remembers its exact value, so that 0.1 is 1/10 to SymPy."""

    exact: Expr

    def __new__(cls, exact: Expr) -> "Number":
        number = super().__new__(cls, to_float(exact))
        number.exact = exact
        return number

    def __reduce__(self) -> tuple[object, ...]:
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
    if value.__class__ in (int, np.int64) and abs(value) < 2**63:  # the usual case, quickly
        return sympy.Integer(int(value))
    if isinstance(value, Expr):
        if value.is_Rational or value.is_Symbol:
            return value
        floats = value.atoms(sympy.Float)
        return value.xreplace({number: exact(float(number)) for number in floats})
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
            raise ValueError(f"{to_text(expr)} is not a real number. Check its signs.")
        if not _LEAST_SIZE < abs(float(value)) < _GREATEST_SIZE:
            raise _out_of_range("a number in the model")
    return expr


def apply(function: Callable[..., Expr], *args: Expr) -> Expr:
    """Call a SymPy function, unless that would raise a number to a huge power."""
    if function is sympy.Pow:
        _check_power(*args)
    if function in (sympy.exp, sympy.Pow):
        for term in sympy.Add.make_args(args[-1]):
            if term.has(sympy.log):  # SymPy turns exp(a*log(b)) into b**a
                coefficient, _ = term.as_coeff_Mul()
                _check_exponent(coefficient)
    return checked(function(*args))


def _check_power(base: Expr, exponent: Expr) -> None:
    constant, _ = exponent.as_coeff_Add()  # the part that SymPy may work out at once
    fractions = base.atoms(sympy.Rational) if base.is_Mul or base.is_number else ()
    bits = max((math.log2(max(abs(part.p), part.q)) for part in fractions), default=0)
    if abs(constant) <= MAX_POWER and bits * abs(constant) > _MAX_BITS:
        raise _out_of_range(f"({to_text(base)})**{to_text(exponent)}")
    inner = [abs(power.exp) for power in base.atoms(sympy.Pow) if power.exp.is_number]
    _check_exponent(constant * max([1, *inner]))  # the exponents of nested powers multiply


def _check_exponent(exponent: Expr) -> None:
    if abs(exponent) > MAX_POWER:
        raise ValueError(
            f"Exponents are limited to {MAX_POWER:,}, but got {float(exponent):.3g}. "
            "Use a smaller power."
        )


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


@lru_cache(maxsize=1024)
def vectorised(expr: Expr, *symbols: Expr) -> Callable[..., np.ndarray]:
    """`expr` as a NumPy function of `symbols`. Values out of range come back as inf or NaN."""
    if symbols == (expr,):
        return np.asarray
    # NumPy takes an integer of more than 64 bits for an object.
    large = [integer for integer in expr.atoms(sympy.Integer) if abs(integer) > 2**53]
    in_floats = expr.xreplace({integer: sympy.Float(integer, 20) for integer in large})
    calls = {call.func for call in expr.atoms(sympy.Function)}
    needs_scipy = not calls <= set(FUNCTIONS.values())  # which is slow to import
    modules = ["scipy", np] if needs_scipy else [np]
    function = sympy.lambdify(symbols, in_floats, modules, dummify=True)

    def evaluate(*values: "ArrayLike") -> np.ndarray:
        arrays = [np.asarray(value, float) for value in values]
        with np.errstate(all="ignore"):
            result = np.asarray(function(*arrays), float)
        return np.broadcast_arrays(result, *arrays)[0]  # a constant takes the arguments' shape

    return evaluate
