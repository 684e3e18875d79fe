"""Laws that are normalised for the user: a density in x, and a truncated law."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import sympy
from sympy import Expr

from ..numerics import (
    Atom,
    Formula,
    Piece,
    landmarks,
    positive_range,
    small_polynomial,
    vanishes_throughout,
)
from ..text import X, expression
from .base import Law, law, scaled


def definite(function: Expr, low: Expr, high: Expr) -> Expr:
    """∫ function dx: exact for a polynomial on a finite range, and otherwise left unevaluated."""
    polynomial = small_polynomial(function) if high != sympy.oo else None
    if polynomial is None:
        return sympy.Integral(function, (X, low, high))
    primitive = polynomial.integrate().as_expr()
    return sympy.expand(primitive.xreplace({X: high}) - primitive.xreplace({X: low}))


def _attempt(function: Expr, *limits: Expr) -> Expr:
    return definite(function, *limits[0][1:])


def split(weight: Expr, pdf: Expr, low: Expr, high: Expr) -> Iterator[Piece]:
    """A density as pieces that are smooth inside."""
    for start, end in pairwise([low, *landmarks(pdf, low, high), high]):
        empty = vanishes_throughout(pdf, start, end)
        yield Piece(sympy.S.Zero if empty else weight, Formula(pdf), start, end)


@dataclass(frozen=True, eq=False, repr=False)
class _Normalised(Law, ABC):
    """A law whose parts are scaled to a total mass of 1."""

    @abstractmethod
    def _raw_parts(self) -> list[Atom | Piece]: ...

    @property
    def mass(self) -> Expr:
        """The total before scaling."""
        return sympy.Add(
            *(
                p.weight if isinstance(p, Atom) else p.weight * definite(p.pdf, p.low, p.high)
                for p in self._raw_parts()
            )
        )

    @property
    def mean(self) -> Expr:
        return super().mean.replace(sympy.Integral, _attempt)

    def _parts(self) -> Iterator[Atom | Piece]:
        mass = self.mass
        return (scaled(part, 1 / mass) for part in self._raw_parts())


@dataclass(frozen=True, eq=False, repr=False)
class Density(_Normalised, word="density"):
    """Density proportional to an expression in x, on (low, high)."""

    variable = "x"
    function: Expr
    low: Expr
    high: Expr

    def __post_init__(self) -> None:
        self._set(**{name: expression(value) for name, value in self.fields.items()})
        if self.low.has(X) or self.high.has(X):
            raise ValueError(f"The ends of {self} cannot depend on x. Give numbers.")
        if self.function.has(sympy.Sum, sympy.Product):
            raise ValueError(
                "A density cannot hold a sum or a product over an index. Use the same law from "
                "scipy.stats."
            )
        low, high = positive_range(self.function, self.low, self.high)
        self._set(low=low, high=high)

    def rules(self) -> Iterator[tuple[Expr, str]]:
        yield (
            sympy.S.One if self.high == sympy.oo else self.high - self.low,
            "high must be above low",
        )

    def _raw_parts(self) -> list[Atom | Piece]:
        return list(split(sympy.S.One, self.function, self.low, self.high))


@dataclass(frozen=True, eq=False, repr=False)
class Truncated(_Normalised, word="truncate"):
    """A law restricted to low ≤ x ≤ high."""

    law: Law
    low: Expr
    high: Expr

    def __post_init__(self) -> None:
        self._set(law=law(self.law), low=expression(self.low), high=expression(self.high))
        if any(part.unnamed is not None for part in self.law.walk()):
            raise TypeError("truncate needs a law in the text form. Use scipy.stats.truncate.")
        if self.law.tail_decay and self.high == sympy.oo:
            raise ValueError("A discrete law with no top can be truncated only at a finite high.")

    def rules(self) -> Iterator[tuple[Expr, str]]:
        widths = [p.high - p.low for p in self._raw_parts() if isinstance(p, Piece)]
        for width in widths if self._raw_parts() else [sympy.S.Zero]:
            if width != sympy.oo:
                yield width, "the range must overlap the law"

    def _raw_parts(self) -> list[Atom | Piece]:
        kept: list[Atom | Piece] = []
        for part in self.law.parts:
            if isinstance(part, Piece):
                low, high = _larger(part.low, self.low), -_larger(-part.high, -self.high)
                if not (high - low).is_nonpositive:
                    kept += split(part.weight, part.pdf, low, high)
            elif sympy.Tuple(part.value, self.low, self.high).free_symbols:
                raise ValueError(f"{self} cuts through single values, so it needs numbers.")
            elif self.low <= part.value <= self.high:
                kept.append(part)
        return kept


def _larger(a: Expr, b: Expr) -> Expr:
    """The larger, where a free constant or a fitness is taken to be positive."""
    difference = sympy.posify(a - b)[0] if a != b else sympy.S.Zero
    if difference.is_extended_nonnegative or difference.is_extended_negative:
        return a if difference.is_extended_nonnegative else b
    return (a + b + abs(a - b)) / 2
