"""Laws that are normalised for the user, such as a density in x."""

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
from .base import Law, Rule


def definite(function: Expr, low: Expr, high: Expr) -> Expr:
    """∫ function dx: exact for a polynomial on a finite range, and otherwise left unevaluated."""
    polynomial = small_polynomial(function) if high != sympy.oo else None
    if polynomial is None:
        return sympy.Integral(function, (X, low, high))
    primitive = polynomial.integrate().as_expr()
    return sympy.expand(primitive.xreplace({X: high}) - primitive.xreplace({X: low}))


def _exact_if_polynomial(function: Expr, limits: sympy.Tuple) -> Expr:
    """`definite`, from the arguments of an Integral."""
    _, low, high = limits
    return definite(function, low, high)


def smooth_pieces(weight: Expr, pdf: Expr, low: Expr, high: Expr) -> Iterator[Piece]:
    """A density as pieces that are smooth inside."""
    for start, end in pairwise([low, *landmarks(pdf, low, high), high]):
        empty = vanishes_throughout(pdf, start, end)
        yield Piece(sympy.S.Zero if empty else weight, Formula(pdf), start, end)


@dataclass(frozen=True, eq=False, repr=False)
class Normalised(Law, ABC):
    """A law whose parts are scaled to a total mass of 1."""

    @abstractmethod
    def _raw_parts(self) -> list[Atom | Piece]:
        """The parts before scaling."""

    @property
    def mass(self) -> Expr:
        """The total before scaling."""
        return sympy.Add(*map(_mass_of, self._raw_parts()))

    @property
    def mean(self) -> Expr:
        return super().mean.replace(sympy.Integral, _exact_if_polynomial)

    def _parts(self) -> Iterator[Atom | Piece]:
        mass = self.mass
        return (part.scaled(1 / mass) for part in self._raw_parts())


def _mass_of(part: Atom | Piece) -> Expr:
    if isinstance(part, Atom):
        return part.weight
    return part.weight * definite(part.pdf, part.low, part.high)


@dataclass(frozen=True, eq=False, repr=False)
class Density(Normalised, word="density"):
    """Density proportional to an expression in x, on (low, high).

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Density("1 - x", 0, 1).mean
    1/3
    """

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

    def rules(self) -> Iterator[Rule]:
        if self.high != sympy.oo:
            yield Rule(self.high - self.low, "high must be above low")

    def _raw_parts(self) -> list[Atom | Piece]:
        return list(smooth_pieces(sympy.S.One, self.function, self.low, self.high))
