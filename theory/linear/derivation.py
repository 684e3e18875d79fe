"""The derivations of the additive, multiplicative and directed models."""

from operator import attrgetter
from typing import Any

import sympy

from ...models import Additive, Bollobas, Directed, Model, Multiplicative
from ...models.text import expression
from ..derivation import Derivation, Step, derivation_of, equals, fresh
from ..population import each_side, sides
from .narrative import narrate
from .symbolic_side import SymbolicSide


def _each(path: str, doc: str) -> Any:
    return property(lambda self: each_side(self._sides, attrgetter(path)), doc=doc)


class LinearDerivation(Derivation):
    """The derivation of a model whose rates are linear in the degree."""

    def __init__(self, model: Model) -> None:
        self.model, own = model, sides(model)
        names = [("k", "m")] if len(own) == 1 else [("i", "m1"), ("j", "m2")]
        self._sides = [SymbolicSide(model, side, *n) for side, n in zip(own, names, strict=True)]
        for side in self._sides:
            side.root  # noqa: B018  (a model with no stationary law is refused now)

    rate_equation = _each("chain.rate_equation", "dN/dt for one fitness class.")
    recurrence = _each("chain.recurrence", "The steady state of the rate equation.")
    distribution = _each("distribution", "The share of a class's nodes at each degree.")
    moment_equation = _each("moment_equation", "The implicit equation for m.")
    polynomial = _each("polynomial", "For a discrete law, the polynomial with largest root m.")
    reduced_moment = _each("reduced_moment", "m in closed form, or the symbol m.")
    exponent = _each("exponent", "γ for the whole network.")
    tail = _each("tail", "The large-k form of the whole network.")
    class_tail = _each("class_tail", "The large-k form of one fitness class.")
    threshold = _each("threshold", "E[η/(ζ* − ζ)]/ℓ where finite. Below 1, links condense.")
    critical = _each("critical", "The value of each free constant at which links condense.")

    def limit(self, name: str, point: Any) -> Any:
        """m as a parameter of a beta or power law tends to 0 or infinity."""
        owners = [
            side for side in self._sides if name in side.side.first.names and not side.side.tied
        ]
        return each_side(owners or self._sides, lambda side: side.limit(name, expression(point)))

    @property
    def steps(self) -> list[Step]:
        if len(self._sides) == 1:
            return list(narrate(self._sides[0]))
        return [
            step._replace(title=f"{step.title}, {name}")
            for side, name in zip(self._sides, ("incoming", "outgoing"), strict=True)
            for step in narrate(side)
        ]


class DirectedDerivation(LinearDerivation):
    """The derivation of `Directed`, which adds the joint law."""

    @property
    def joint_distribution(self) -> Any:
        """The share of a class's nodes with indegree i and outdegree j."""
        u, integrand = fresh("u", self.model), 1
        for side in self._sides:
            power = u ** side.solved(side.zeta / side.mu)
            integrand *= power * (1 - power) ** side.k
        return sympy.Integral(integrand, (u, 0, 1))

    @property
    def steps(self) -> list[Step]:
        joint = sympy.Function("n")(*(side.k for side in self._sides))
        sentence = (
            "For a node that arrived at a share u of the present time, the two degrees are "
            "independent and geometric. Its age is all that links them."
        )
        return [
            *super().steps,
            Step("Joint law", sentence, (equals(joint, self.joint_distribution),)),
        ]


derivation_of.register(Additive, LinearDerivation)
derivation_of.register(Multiplicative, LinearDerivation)
derivation_of.register(Directed, DirectedDerivation)
derivation_of.register(Bollobas, LinearDerivation)
