"""The law of a function of another law's value, such as exp(−ε/T) for an energy ε."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, Atom, Formula, Given, Piece
from ..text import OF_LAW, Pairs, X, expression, substitute, to_text, vectorised
from .base import Law, Rule
from .conversion import law
from .counts import Count, Shifted
from .discrete import Fixed


class _Image(NamedTuple):
    """What a function makes of a range: the images of its ends, and whether their order is kept."""

    of_low: Expr
    of_high: Expr
    rises: bool


@dataclass(frozen=True, eq=False, repr=False)
class Transformed(Law):
    """The law of `function`, an expression in x, where x follows `law`.

    In text, write the law in the place of x. The function must be monotone over the law, and be
    built from one x by arithmetic, powers, `exp` and `log`. Free constants count as positive.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Transformed("power(2)", "exp(-x/T)") == models.law("exp(-power(2)/T)")
    True
    >>> models.law("1/uniform(1, 2)").lows
    [1/2]
    """

    law: Law
    function: Expr

    variable = "x"

    def __post_init__(self) -> None:
        self._set(law=law(self.law), function=expression(self.function))
        if self.law.unknown or isinstance(self.law, Count) or self.law.listed_values:
            raise ValueError(
                f"Only a constant can be added to {self.law}. For another function, give the "
                "values that it makes, as an array or between braces."
            )
        if X.name in self.law.names or self.function.count(X) != 1:
            raise ValueError(
                f"A function of a law must use x once, and the law not, but got {self}."
            )
        self.parts  # noqa: B018  (it refuses a function that is not monotone)

    def _spell(self) -> str:
        return to_text(self.function.xreplace({X: sympy.Symbol(self.law.text)}))

    def rules(self) -> Iterator[Rule]:
        for name in sorted(self.function.free_symbols - {X}, key=str):
            yield Rule(name, f"{name} must be positive")

    def _parts(self) -> Iterator[Atom | Piece]:
        for part in self.law.parts:
            if isinstance(part, Atom):
                yield Atom(part.weight, substitute(self.function, {X.name: part.value}))
                continue
            of_low, of_high, rises = self._image(self.function, part.low, part.high)
            inverse = _inverse(self.function, X)
            slope = inverse.diff(X) if rises else -inverse.diff(X)
            pdf = Formula(part.pdf.xreplace({X: inverse}) * slope)
            yield Piece(part.weight, pdf, *((of_low, of_high) if rises else (of_high, of_low)))

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        values = self.law.sample(rng, size, given)
        return np.array(vectorised(self.function, X, given.symbol)(values, given.values))

    def _image(self, expr: Expr, low: Expr, high: Expr) -> _Image:
        """Follow a range outwards through each operation, all of which must be monotone."""
        if expr == X:
            return _Image(low, high, True)
        inner = _argument_with_x(expr)
        of_low, of_high, rises = self._image(inner, low, high)
        least = _sign(of_low if rises else of_high)
        outer = expr.xreplace({inner: X}) if not (expr.is_Add or expr.is_Mul) else None
        if expr.is_Add:
            rest = expr - inner
            return _Image(of_low + rest, of_high + rest, rises)
        if expr.is_Mul and (sign := _sign(expr / inner)):
            factor = expr / inner
            return _Image(_times(of_low, factor), _times(of_high, factor), rises == (sign > 0))

        direction = None
        if isinstance(expr, sympy.exp) or (isinstance(expr, sympy.log) and least in (0, 1)):
            direction = 1
        elif expr.is_Pow and inner == expr.base and least in (0, 1):
            direction = _sign(expr.exp)
        elif expr.is_Pow and inner == expr.exp:
            direction = _sign(expr.base - 1)
        if not direction or outer is None:
            raise ValueError(
                f"{self} is not known to be monotone over its law. Write its density(...)."
            )
        of_low = _at_end(outer, of_low, direction)
        of_high = _at_end(outer, of_high, direction)
        return _Image(of_low, of_high, rises == (direction > 0))


def _argument_with_x(expr: Expr) -> Expr:
    return next(argument for argument in expr.args if argument.has(X))


def _inverse(expr: Expr, value: Expr) -> Expr:
    """The x at which `expr` is `value`, found by undoing its operations from the outside in."""
    if expr == X:
        return value
    inner = _argument_with_x(expr)
    if expr.is_Add:
        return _inverse(inner, value - (expr - inner))
    if expr.is_Mul:
        return _inverse(inner, value / (expr / inner))
    if isinstance(expr, sympy.exp):
        return _inverse(inner, sympy.log(value))
    if isinstance(expr, sympy.log):
        return _inverse(inner, sympy.exp(value))
    if inner == expr.base:
        return _inverse(inner, value ** (1 / expr.exp))
    return _inverse(inner, sympy.log(value) / sympy.log(expr.base))


def _sign(expr: Expr) -> int | None:
    """−1, 0 or 1, if that is certain for positive constants."""
    positive, _ = sympy.posify(expr)
    if positive.is_extended_positive:
        return 1
    if positive.is_extended_negative:
        return -1
    return 0 if positive.is_zero else None


def _times(end: Expr, factor: Expr) -> Expr:
    return end * _sign(factor) if end.is_infinite else end * factor


def _at_end(function: Expr, end: Expr, direction: int) -> Expr:
    """A power, exponential or logarithm of x, at a point where it may only have a limit."""
    is_power = function.is_Pow and function.base == X
    if isinstance(function, sympy.log) and end == 0:
        return -sympy.oo
    if end.is_infinite or (is_power and end == 0):
        is_upper_end = end == sympy.oo
        return sympy.oo if is_upper_end == (direction > 0) else sympy.S.Zero
    return substitute(function, {X.name: end})


def function_of(inner: object, function: Expr) -> Law:
    """The law of an expression in x, where x follows `inner`, in its simplest form."""
    if isinstance(inner, Pairs):
        inner = law(inner)
    if not isinstance(inner, Law):
        raise ValueError(f"Arithmetic needs numbers or one law, but got {inner}.")
    if not function.has(X):
        return Fixed(function)
    if isinstance(inner, Fixed):
        return Fixed(substitute(function, {X.name: inner.value}))
    if function == X:
        return inner
    if isinstance(inner, Count) and not (function - X).has(X):
        return Shifted(inner, function - X)
    return Transformed(inner, function)


OF_LAW.append(function_of)
