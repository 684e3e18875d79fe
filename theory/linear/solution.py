"""The solutions of the additive, multiplicative and directed models."""

from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

import numpy as np

from ...models import Additive, Bollobas, Directed, Model, Multiplicative, suggest
from ...models.text import to_float
from ..degrees import DegreeLaw
from ..population import NoStationaryLaw, Side, each_side, sides, tails
from ..solution import Solution, solution_of
from . import joint, precise
from .law import degree_law
from .moment import Equation, Root


class LinearSolution(Solution):
    """What holds on each side of a model whose rates are linear in the degree."""

    scalars = ("reduced_moment", "exponent", "phase", "condensate")
    _whole: Model | None = None  # the full model, where this is the solution for one class

    def __init__(self, model: Model, n: int | None, digits: int | None) -> None:
        self.model, self.digits = model, digits
        self._sides = [(side, Equation(side).root()) for side in sides(model)]
        self._precise = [precise.scalars(*own, digits) for own in self._sides] if digits else []

    def _each(self, value: Any) -> Any:
        return each_side(self._sides, lambda pair: value(*pair))

    def _scalar(self, name: str, value: Any) -> Any:
        return each_side(self._precise, attrgetter(name)) if self._precise else self._each(value)

    @property
    def reduced_moment(self) -> Any:
        """m, the growth of the total rate in a step."""
        return self._scalar(
            "reduced_moment", lambda side, root: to_float(side.flux * side.scale) * root.mu
        )

    @property
    def exponent(self) -> Any:
        """γ in n_k ~ k^−γ, up to a power of ln k."""
        return self._scalar("exponent", lambda side, root: tails.exponent(side, root.mu))

    @property
    def phase(self) -> Any:
        """``"regular"``, ``"critical"`` or ``"condensed"``."""
        return self._each(lambda _, root: root.phase)

    @property
    def regular(self) -> bool:
        return all(root.phase == "regular" for _, root in self._sides)

    @property
    def condensate(self) -> Any:
        """The share of links that goes to a vanishing set of the fittest nodes."""
        return self._scalar("condensate", lambda _, root: root.condensate)

    @property
    def log_gap(self) -> Any:
        """ln(μ − ζ*), which keeps a root that is too near ζ* for a float to tell them apart."""
        return self._each(lambda _, root: root.log_gap)

    @cached_property
    def _laws(self) -> list[Any]:
        return [degree_law(*own) for own in self._sides]

    @property
    def mu(self) -> Any:
        """μ, the reduced moment per link."""
        return self._each(lambda side, root: to_float(side.scale) * root.mu)

    def mean_history(self, node: dict[str, Any], arrival: int, t: np.ndarray) -> np.ndarray:
        if node.get("links") == 0:
            raise NoStationaryLaw("A node that arrives with no links is left out of the theory.")
        own = self.given(**{name: node[name] for name in self.model.laws})
        return own._laws[0].mean_by_age(t[-1], t[-1] * arrival / t)

    @property
    def tail(self) -> Any:
        """The exponent, logarithmic correction and constant, as a `Tail`."""
        return each_side(self._laws, lambda law: law.tail)

    def given(self, **fitness: Any) -> Self:
        """The same network's solution for one class of nodes, such as ``given(zeta=0.5)``."""
        names = self.model.laws.keys() | self.model.fields.keys() & {"eta"}
        for name in fitness.keys() - names:
            raise ValueError(f"{self.model} has no fitness {name!r}. {suggest(name, names)}")
        for side, _ in self._sides:
            first, second = side.names
            if second in fitness and first not in fitness and side.dependent:
                raise ValueError(f"{second} depends on {first}, so give {first} as well.")
        chosen = object.__new__(type(self))
        chosen.model, chosen._precise = self.model.with_values(**fitness), []
        chosen._whole = self._whole or self.model
        chosen.model.require_values()
        chosen._sides = []
        for side, (whole, root) in zip(sides(chosen.model), self._sides, strict=True):
            if float(side.top) > float(whole.top):
                raise ValueError(f"No node has a fitness above {float(whole.top):g}. Give less.")
            chosen._sides.append((replace(side, flux=whole.flux), root))
        return chosen

    def notes(self) -> list[str]:
        return (
            [f"These are one class of the nodes in {self._whole}."]
            if self._whole
            else super().notes()
        )

    def convergence(self, name: str, n: int) -> float:
        _, root = self._sides[list(self.laws).index(name)]
        return super().convergence(name, n) if root.phase == "regular" else 1.0

    @property
    def remote(self) -> bool:
        return any(_remote(side, root) for side, root in self._sides)


def _remote(side: Side, root: Root) -> bool:
    """Whether the fittest nodes, or the largest η, still lack much of their share at 1e8 nodes."""
    missing_eta = 1e8 ** (1 / tails.eta_tail(side).power - 1)
    return max(Equation(side).shortfall(root, 1e8), missing_eta) > 0.1


class FitnessSolution(LinearSolution):
    """The solution of `Additive` and `Multiplicative`."""

    @property
    def degree(self) -> Any:
        """The law of the degree, k = r + ℓ."""
        return self._laws[0]

    @cached_property
    def indegree(self) -> Any:
        """The law of the links r that a node has received."""
        return degree_law(*self._sides[0], counted=False)

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"degree": self.degree}


class TwoSidedSolution(LinearSolution):
    """A solution with an incoming and an outgoing side."""

    @property
    def indegree(self) -> Any:
        """The law of the links to a node."""
        return self._laws[0]

    @property
    def outdegree(self) -> Any:
        """The law of the links from a node."""
        return self._laws[1]

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"indegree": self.indegree, "outdegree": self.outdegree}


class DirectedSolution(TwoSidedSolution):
    """The solution of `Directed`."""

    def joint_pmf(self, i: Any, j: Any) -> Any:
        r"""The share of nodes with indegree i and outdegree j. Arrays broadcast.

        .. math:: n_{ij} = E \int_0^1 u^{\lambda_1+\lambda_2}
            (1-u^{\lambda_1})^i (1-u^{\lambda_2})^j \, du

        Here :math:`\lambda_1 = q\alpha/m_1` and :math:`\lambda_2 = q\beta/m_2`.
        """
        return joint.joint_pmf(self.model, (self.indegree.mu, self.outdegree.mu), i, j)

    @property
    def correlation(self) -> float:
        """Pearson's correlation of indegree and outdegree. Both exponents must be above 3."""
        return joint.correlation(self.model, self.indegree, self.outdegree)


solution_of.register(Additive, FitnessSolution)
solution_of.register(Multiplicative, FitnessSolution)
solution_of.register(Directed, DirectedSolution)
solution_of.register(Bollobas, TwoSidedSolution)
