"""Every linear model as one or two sides, on each of which a node's rate is ζ·r + η."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, singledispatch
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ...models import (
    AccuracyError,
    Additive,
    Bollobas,
    Directed,
    Law,
    Model,
    Multiplicative,
    probes,
)
from ...models.laws import Fixed, law
from ...models.numerics import Atom, Given, Piece, landmarks
from ...models.text import X, exact, names_in

OFFSET: Expr = sympy.Symbol("_offset")
_NO_OFFSET = Fixed(0)
_MOST_OFFSETS = 500


class NoStationaryLaw(ValueError):
    """The model's degree distribution tends to no limit, or to none that we have a theory for."""


class Pair(NamedTuple):
    """A result for each side of a directed model."""

    incoming: Any
    outgoing: Any


def each_side(sides: Sequence[Any], value: Callable[[Any], Any]) -> Any:
    """`value` of the only side, or a `Pair` of them."""
    return value(sides[0]) if len(sides) == 1 else Pair(*map(value, sides))


class Term(NamedTuple):
    """A part of the first law, in that fitness's symbol, with ζ and the mean of η over it."""

    part: Atom | Piece
    zeta: Expr
    eta: Expr


@dataclass(frozen=True)
class Side:
    """A joint law of (η, ζ), with the nodes and the links that each step brings.

    Attributes
    ----------
    first, second : Law
        ζ and η, of which the second may depend on the first. With `tied`, the first is some other
        fitness, and ζ and η both equal the second.
    names : tuple of str
        What the model calls the two.
    flux, arrivals : Expr
        The links and the nodes that a step adds. The reduced moment is flux × μ.
    offsets : Law
        The degree with which a node arrives.
    own_eta : Expr or None
        η in terms of that degree, `OFFSET`, where it depends on it. `second` is then its mean.
    scale : Expr
        A factor on every rate, which changes only the reduced moment.
    """

    first: Law
    second: Law
    names: tuple[str, str]
    flux: Expr
    arrivals: Expr = sympy.S.One
    offsets: Law = _NO_OFFSET
    tied: bool = False
    own_eta: Expr | None = None
    scale: Expr = sympy.S.One

    def classes(self) -> Iterator[tuple[Expr, Expr, "Side"]]:
        """For each degree of arrival: its probability, itself, and the side of such nodes."""
        if len(self.offsets.atoms) > _MOST_OFFSETS:
            raise AccuracyError(
                f"A degree law is limited to {_MOST_OFFSETS} values of links. Truncate their law."
            )
        for weight, offset in self.offsets.atoms:
            eta = (
                self.second
                if self.own_eta is None
                else Fixed(self.own_eta.xreplace({OFFSET: offset}))
            )
            yield weight, offset, replace(self, second=eta, offsets=Fixed(offset), own_eta=None)

    @property
    def links(self) -> Expr:
        """ℓ, the links per node."""
        return self.flux / self.arrivals

    @property
    def symbol(self) -> Expr:
        """The first fitness, as the second law writes it."""
        return sympy.Symbol(self.names[0])

    @property
    def dependent(self) -> bool:
        """Whether the second law depends on the first fitness."""
        return self.names[0] in self.second.names

    @property
    def unknown(self) -> bool:
        """Whether a law is left open."""
        return self.first.unknown or self.second.unknown or self.offsets.unknown

    @cached_property
    def pieces(self) -> list[Piece]:
        """The first law's pieces, split wherever the second's parameters turn or have a kink."""
        watched = self.second.highs if self.tied else [self.second.mean]
        marks = sympy.S.One
        for expr in watched if self.dependent else ():
            if not expr.has(sympy.Integral) and not (expr / self.symbol).is_number:
                slope = (
                    sympy.factor_terms(sympy.together(expr.diff(self.symbol))) if self.tied else 1
                )
                for factor in (expr, *sympy.Mul.make_args(slope)):
                    marks *= sympy.exp(factor.xreplace({self.symbol: X}), evaluate=False) + 1
        pieces = []
        for piece in self.first.pieces:
            cuts = landmarks(marks, piece.low, piece.high) if marks != 1 else []
            if cuts and self.first.unnamed is not None:
                raise AccuracyError(
                    f"{self.names[1]} turns inside the support of a SciPy law, which cannot be cut "
                    "there. Write that law as a density(...)."
                )
            ends = pairwise([piece.low, *cuts, piece.high])
            cut = [replace(piece, low=low, high=high, log_mass=None) for low, high in ends]
            pieces += cut if cuts else [piece]
        return pieces

    def at(self, expr: Expr, value: Expr, side: str = "-") -> Expr:
        """`expr` where the first fitness has, or tends to, `value`."""
        result = expr.xreplace({self.symbol: value})
        unclear = result.has(sympy.nan, sympy.zoo)
        return sympy.limit(expr, self.symbol, value, side) if unclear else result

    @cached_property
    def top(self) -> Expr:
        """ζ*, the top of ζ's support."""
        if not self.tied:
            return _largest(self.first.highs)
        ends = [(atom.value, "-") for atom in self.first.atoms]
        ends += [end for piece in self.pieces for end in ((piece.low, "+"), (piece.high, "-"))]
        top = _largest([self.at(high, *end) for high in self.second.highs for end in ends])
        if not self.first.names and top.is_number:
            given = Given(self.names[0], probes(self.first))
            for high in self.second.highs:
                if names_in(high) <= {self.names[0]} and np.any(
                    given.value(high) > float(top) * (1 + 1e-12)
                ):
                    raise AccuracyError(
                        f"The largest {self.names[1]} cannot be found exactly from {high}. Split "
                        f"{self.names[0]}'s law at that maximum, as a mixture of two parts."
                    )
        return top

    def require_bounded(self) -> None:
        """Refuse a multiplicative fitness with no upper limit."""
        if self.top == sympy.oo:
            name, own = self.names[self.tied], self.second if self.tied else self.first
            raise NoStationaryLaw(
                f"{name}={own} is unbounded, so ever fitter nodes take over and there is no "
                "stationary law. Bound it, as in truncate(law, 0, 10); grow still works."
            )

    def infinite_mean(self) -> NoStationaryLaw:
        """The error for an η without a mean."""
        return NoStationaryLaw(
            f"{self.names[1]}={self.second} has an infinite mean, so there is no stationary law. "
            "Use a lighter tail or truncate it; grow still works."
        )

    def terms(self) -> Iterator[Term]:
        """E[η/(μ − ζ)] as a sum of single integrals. A tied side with two densities has none."""
        for part in [*self.first.atoms, *self.pieces]:
            here = {self.names[0]: part.value} if isinstance(part, Atom) else {}
            second = self.second.bind(here)
            if not self.tied:
                yield Term(part, part.value if here else self.symbol, second.mean)
                continue
            for inner in second.parts:
                if isinstance(inner, Atom):
                    yield Term(part, inner.value, inner.weight * inner.value)
                elif here:
                    weighted = replace(inner, weight=inner.weight * part.weight)
                    yield Term(weighted, self.symbol, self.symbol)
                else:
                    raise AccuracyError(
                        f"{self.names[1]} has a density that depends on a continuous "
                        f"{self.names[0]}. That double integral is done only in floating point: "
                        "use solve without digits."
                    )


def _largest(values: list[Expr]) -> Expr:
    return max(values, key=float) if all(v.is_number for v in values) else sympy.Max(*values)


def linked_side(
    first: Law, eta: Law | Expr, names: tuple[str, str], links: Any, scale: Expr = sympy.S.One
) -> Side:
    """The side of a model whose nodes arrive with their links. η may be linear in `OFFSET`."""
    offsets = law(links)
    mean = sympy.Symbol("lbar") if offsets.unknown else offsets.mean
    if isinstance(eta, Law):
        return Side(first, eta, names, mean, offsets=offsets, scale=scale)
    second = Fixed(eta.xreplace({OFFSET: mean}))
    return Side(first, second, names, mean, offsets=offsets, own_eta=eta, scale=scale)


@singledispatch
def sides(model: Model) -> list[Side]:
    """The sides of a linear model."""
    raise TypeError(f"{model.word} is not a linear model.")


@sides.register
def _(model: Additive) -> list[Side]:
    return [linked_side(Fixed(1), model.eta, ("_one", "eta"), model.links)]


@sides.register
def _(model: Multiplicative) -> list[Side]:
    eta = model.eta or OFFSET * sympy.Symbol("zeta")
    return [linked_side(model.zeta, eta, ("zeta", "eta"), model.links)]


@sides.register
def _(model: Directed) -> list[Side]:
    p = exact(model.p)

    def alone(name: str) -> Side:
        return Side(getattr(model, name), Fixed(sympy.Symbol(name)), (name, name), 1 - p, p)

    if "alpha" not in model.beta.names:
        return [alone("alpha"), alone("beta")]
    return [alone("alpha"), Side(model.alpha, model.beta, ("alpha", "beta"), 1 - p, p, tied=True)]


@sides.register
def _(model: Bollobas) -> list[Side]:
    a, b, c = exact(model.a), exact(model.b), model.c
    arrivals = sympy.expand(a + c)

    def side(name: str, born_linked: Expr, flux: Expr) -> Side:
        """Some newcomers arrive with a link on this side. The other steps draw an old node."""
        share, eta = born_linked / arrivals, exact(getattr(model, name)) + OFFSET
        if flux == 0 or eta.xreplace({OFFSET: share}) == 0:
            raise NoStationaryLaw(
                f"On the side of {name}, nearly every node keeps the degree that it arrived "
                f"with, so there is no exponent. Make b and {name} positive; grow still works."
            )
        second, offsets = Fixed(eta.xreplace({OFFSET: share})), law({0: 1 - share, 1: share})
        return Side(
            Fixed(1), second, ("_one", "eta"), sympy.expand(flux), arrivals, offsets, own_eta=eta
        )

    return [side("delta_in", c, a + b), side("delta_out", a, b + c)]
