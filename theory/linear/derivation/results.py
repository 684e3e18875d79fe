"""The derivations of the models whose rates are linear in the degree."""

from typing import Any, Generic, TypeVar

import sympy
from sympy import Expr

from ....models import Model
from ....models.text import expression
from ...derivation import Derivation, Step
from ...symbolic import equals, fresh
from ...values import Pair, Tail, one_or_pair
from ..rates import sides
from .narrative import narrate
from .network_tail import NetworkTail
from .symbolic_side import SymbolicSide

# What a result is, for one side or for two.
Formulas = TypeVar("Formulas", bound=Expr | Pair[Expr])
Tails = TypeVar("Tails")
Constants = TypeVar("Constants")


class LinearDerivation(Derivation, Generic[Formulas, Tails, Constants]):
    """The derivation of a model whose rates are linear in the degree.

    A result is one value in a `FitnessDerivation`, and a `Pair` in a `TwoSidedDerivation`.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        model_sides = sides(model)
        names = [("k", "m")] if len(model_sides) == 1 else [("i", "m1"), ("j", "m2")]
        self._sides = [
            SymbolicSide(model, side, degree, moment)
            for side, (degree, moment) in zip(model_sides, names, strict=True)
        ]
        self._tails = [NetworkTail(side) for side in self._sides]

    @property
    def rate_equation(self) -> Formulas:
        """dN/dt for one fitness class."""
        return one_or_pair([side.chain.rate_equation for side in self._sides])

    @property
    def recurrence(self) -> Formulas:
        """The steady state of the rate equation."""
        return one_or_pair([side.chain.recurrence for side in self._sides])

    @property
    def distribution(self) -> Formulas:
        """The share of a class's nodes at each degree."""
        return one_or_pair([side.distribution for side in self._sides])

    @property
    def moment_equation(self) -> Formulas:
        """The implicit equation for m."""
        return one_or_pair([side.moment_equation for side in self._sides])

    @property
    def polynomial(self) -> Formulas:
        """For a discrete law, the polynomial with largest root m. Otherwise None."""
        return one_or_pair([side.polynomial for side in self._sides])

    @property
    def reduced_moment(self) -> Formulas:
        """m in closed form, or the symbol m."""
        return one_or_pair([side.reduced_moment for side in self._sides])

    @property
    def exponent(self) -> Formulas:
        """γ for the whole network."""
        return one_or_pair([tail.exponent for tail in self._tails])

    @property
    def tail(self) -> Tails:
        """The large-k form of the whole network."""
        return one_or_pair([tail.form for tail in self._tails])

    @property
    def class_tail(self) -> Tails:
        """The large-k form of one fitness class."""
        return one_or_pair([side.solved_tail(side.chain.tail) for side in self._sides])

    @property
    def threshold(self) -> Formulas:
        """E[η/(ζ* − ζ)]/ℓ where finite. Below 1, links condense."""
        return one_or_pair([side.threshold for side in self._sides])

    @property
    def condensate(self) -> Formulas:
        """The share of links that condense on the fittest nodes."""
        return one_or_pair([side.condensate for side in self._sides])

    @property
    def critical(self) -> Constants:
        """The value of each free constant at which links condense, by its symbol."""
        return one_or_pair([side.critical for side in self._sides])

    def limit(self, name: str, point: Any) -> Expr | Pair[Expr]:
        """m as a parameter of a beta or power law tends to 0 or infinity.

        It is given for each side whose ζ has that parameter.
        """
        affected = [
            symbolic
            for symbolic in self._sides
            if name in symbolic.side.first.names and not symbolic.side.tied
        ]
        # Where there is none, the first side says why.
        return one_or_pair(
            [side.limit(name, expression(point)) for side in affected or self._sides]
        )

    @property
    def steps(self) -> list[Step]:
        by_side = [narrate(side, tail) for side, tail in zip(self._sides, self._tails, strict=True)]
        if len(by_side) == 1:
            return list(by_side[0])
        return [
            step._replace(title=f"{step.title}, {side_name}")
            for steps, side_name in zip(by_side, Pair._fields, strict=True)
            for step in steps
        ]


class FitnessDerivation(LinearDerivation[Expr, Tail[Expr], dict[Expr, Expr]]):
    """The derivation of `Additive`, `Multiplicative`, and any other linear model with one side.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("multiplicative(zeta=beta(1, b))").critical
    {b: 2}
    """


class TwoSidedDerivation(LinearDerivation[Pair[Expr], Pair[Tail[Expr]], Pair[dict[Expr, Expr]]]):
    """The derivation of `Bollobas`, and any other linear model with an incoming and outgoing side.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("bollobas(0.25, 0.5, 1, 1)").exponent
    Pair(incoming=3, outgoing=3)
    """


class DirectedDerivation(TwoSidedDerivation):
    """The derivation of `Directed`, which adds the joint law of the two degrees.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("directed(p, 1, 1)").steps[-1].title
    'Joint law'
    """

    @property
    def joint_distribution(self) -> Expr:
        """The share of a class's nodes with indegree i and outdegree j."""
        u = fresh("u", self.model)
        integrand = sympy.S.One
        for side in self._sides:
            unlinked = u ** side.solved(side.zeta / side.mu)  # the chance of degree 0
            integrand *= unlinked * (1 - unlinked) ** side.k
        return sympy.Integral(integrand, (u, 0, 1))

    @property
    def steps(self) -> list[Step]:
        share = sympy.Function("n")(*(side.k for side in self._sides))
        sentence = (
            "For a node that arrived at a share u of the present time, the two degrees are "
            "independent and geometric. Its age is all that links them."
        )
        return [
            *super().steps,
            Step("Joint law", sentence, (equals(share, self.joint_distribution),)),
        ]
