"""The joint law of a node's two fitnesses, in symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
import sympy
from sympy import Expr

from ...models import AccuracyError, Law, probes
from ...models.laws import Fixed
from ...models.numerics import NOTHING, Atom, Given, Piece, landmarks
from ...models.text import X, names_in
from ..errors import NoLimit

_UNNAMED = sympy.Dummy()  # occurs in no formula
_ROUNDING = 1e-12


class Term(NamedTuple):
    """A part of the first law, in that fitness's symbol, with ζ and the mean of η over it."""

    part: Atom | Piece
    zeta: Expr
    eta: Expr


@dataclass(frozen=True)
class JointLaw:
    """The law of two fitnesses, which give a node with r links the rate ζr + η.

    Attributes
    ----------
    first, second : Law
        ζ and η, of which the second may depend on the first.
    first_name, second_name : str
        What the model calls the two. A constant ζ that nothing refers to needs no name.
    tied : bool
        If true, the first is some other fitness, and ζ and η both equal the second.
    """

    first: Law
    second: Law
    first_name: str | None = None
    second_name: str = "eta"
    tied: bool = False

    @property
    def symbol(self) -> Expr:
        """The first fitness, as the second law writes it."""
        return sympy.Symbol(self.first_name) if self.first_name else _UNNAMED

    @property
    def dependent(self) -> bool:
        """Whether the second law depends on the first fitness."""
        return self.first_name in self.second.names

    @property
    def unknown(self) -> bool:
        """Whether a law is left open."""
        return self.first.unknown or self.second.unknown

    def given(self, values: np.ndarray) -> Given:
        """Values of the first fitness, at which to evaluate the second law's formulas."""
        return Given(self.first_name, values) if self.first_name else NOTHING

    def second_at(self, value: Expr) -> Law:
        """The second law where the first fitness has this value."""
        return self.second.bind({self.first_name: value}) if self.first_name else self.second

    def marginal(self) -> Self:
        """The same law with the second fitness made constant, for a mean over the first alone."""
        return replace(self, second=Fixed(1))

    def at(self, expr: Expr, value: Expr, direction: Literal["+", "-"] = "-") -> Expr:
        """`expr` where the first fitness has `value`, or tends to it from above or below."""
        result = expr.xreplace({self.symbol: value})
        unclear = result.has(sympy.nan, sympy.zoo)
        return sympy.limit(expr, self.symbol, value, direction) if unclear else result

    @cached_property
    def pieces(self) -> list[Piece]:
        """The first law's pieces, split wherever the second's parameters turn or have a kink."""
        watched = self._watched()
        pieces = []
        for piece in self.first.pieces:
            cuts = landmarks(watched, piece.low, piece.high) if watched != 1 else []
            if not cuts:
                pieces.append(piece)
                continue
            if self.first.unnamed is not None:
                raise AccuracyError(
                    f"{self.second_name} turns inside the support of a SciPy law, which cannot be "
                    "cut there. Write that law as a density(...)."
                )
            for low, high in pairwise([piece.low, *cuts, piece.high]):
                pieces.append(replace(piece, low=low, high=high, log_mass=None))
        return pieces

    def _watched(self) -> Expr:
        """One formula in x that holds all those whose landmarks matter, or 1 if there are none."""
        watched = sympy.S.One
        if not self.dependent:
            return watched
        for formula in self.second.highs if self.tied else [self.second.mean]:
            if formula.has(sympy.Integral) or (formula / self.symbol).is_number:
                continue
            slope = sympy.S.One
            if self.tied:  # ζ may be largest where this turns
                slope = sympy.factor_terms(sympy.together(formula.diff(self.symbol)))
            for factor in (formula, *sympy.Mul.make_args(slope)):
                # Wrapped like this, the factors cannot cancel or merge.
                watched *= sympy.exp(factor.xreplace({self.symbol: X}), evaluate=False) + 1
        return watched

    @cached_property
    def top(self) -> Expr:
        """ζ*, the top of ζ's support."""
        if not self.tied:
            return _largest(self.first.highs)
        candidates = []
        for high in self.second.highs:
            candidates += [self.at(high, atom.value) for atom in self.first.atoms]
            for piece in self.pieces:
                candidates += [self.at(high, piece.low, "+"), self.at(high, piece.high, "-")]
        top = _largest(candidates)
        if not self.first.names and top.is_number:
            self._require_none_above(float(top))
        return top

    def _require_none_above(self, top: float) -> None:
        """Probe the second law for a maximum inside a piece, which `pieces` has missed."""
        given = self.given(probes(self.first))
        for high in self.second.highs:
            if not names_in(high) <= {self.first_name}:
                continue
            if np.any(given.value(high) > top * (1 + _ROUNDING)):
                raise AccuracyError(
                    f"The largest {self.second_name} cannot be found exactly from {high}. Split "
                    f"{self.first_name}'s law at that maximum, as a mixture of two parts."
                )

    def require_bounded(self) -> None:
        """Refuse a multiplicative fitness with no upper limit."""
        if self.top != sympy.oo:
            return
        name = self.second_name if self.tied else self.first_name
        law = self.second if self.tied else self.first
        raise NoLimit(
            f"{name}={law} is unbounded, so ever fitter nodes take over and there is no "
            "stationary law. Bound it, as in truncate(law, 0, 10); grow still works."
        )

    def infinite_mean(self) -> NoLimit:
        """The error for an η without a mean."""
        return NoLimit(
            f"{self.second_name}={self.second} has an infinite mean, so there is no stationary "
            "law. Use a lighter tail or truncate it; grow still works."
        )

    def terms(self) -> Iterator[Term]:
        """E[η/(μ − ζ)] as a sum of single integrals. A tied law with two densities has none."""
        for part in [*self.first.atoms, *self.pieces]:
            if isinstance(part, Atom):
                first = part.value
                second = self.second_at(first)
            else:
                first = self.symbol
                second = self.second
            if self.tied:
                yield from self._tied_terms(part, second)
            else:
                yield Term(part, first, second.mean)

    def _tied_terms(self, outer: Atom | Piece, second: Law) -> Iterator[Term]:
        for inner in second.parts:
            if isinstance(inner, Atom):
                yield Term(outer, inner.value, inner.weight * inner.value)
            elif isinstance(outer, Atom):
                weighted = replace(inner, weight=inner.weight * outer.weight)
                yield Term(weighted, self.symbol, self.symbol)
            else:
                raise AccuracyError(
                    f"{self.second_name} has a density that depends on a continuous "
                    f"{self.first_name}. That double integral is done only in floating point: "
                    "use solve without digits."
                )


def _largest(values: list[Expr]) -> Expr:
    if all(value.is_number for value in values):
        return max(values, key=float)
    return sympy.Max(*values)
