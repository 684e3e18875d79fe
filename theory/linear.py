"""The solutions of the additive, multiplicative and directed models."""

from functools import cached_property
from typing import Any, Self

from ..models import Additive, Directed, Model, Multiplicative
from ..models.checks import suggest
from ..models.expressions import to_float
from . import joint, tails
from .degrees import DegreeLaw, LinearLaw
from .moment import Equation, Root
from .sides import Side, each_side, sides
from .solution import Solution, solution_of


class LinearSolution(Solution):
    """What holds on each side of a model whose rates are linear in the degree."""

    scalars = ("reduced_moment", "exponent", "phase", "condensate")

    def __init__(self, model: Model, n: int | None, digits: int | None) -> None:
        self.model, self.digits = model, digits
        self._sides = [(side, Equation(side).root()) for side in sides(model)]

    def _each(self, value: Any) -> Any:
        return each_side(self._sides, lambda pair: value(*pair))

    @property
    def reduced_moment(self) -> Any:
        """m, the growth of the total rate in a step."""
        return self._each(lambda side, root: to_float(side.flux) * root.mu)

    @property
    def exponent(self) -> Any:
        """γ in n_k ~ k^−γ, up to a power of ln k."""
        return self._each(lambda side, root: tails.exponent(side, root.mu))

    @property
    def phase(self) -> Any:
        """``"regular"``, ``"critical"`` or ``"condensed"``."""
        return self._each(lambda _, root: root.phase)

    @property
    def condensate(self) -> Any:
        """The share of links that goes to a vanishing set of the fittest nodes."""
        return self._each(lambda _, root: root.condensate)

    @property
    def log_gap(self) -> Any:
        """ln(μ − ζ*), which keeps a root that is too near ζ* for a float to tell them apart."""
        return self._each(lambda _, root: root.log_gap)

    @cached_property
    def _received(self) -> list[LinearLaw]:
        return [LinearLaw(side, root, 0) for side, root in self._sides]

    @property
    def indegree(self) -> LinearLaw:
        """The law of the links that a node has received."""
        return self._received[0]

    @property
    def tail(self) -> Any:
        """The exponent, logarithmic correction and constant, as a `Tail`."""
        return each_side(self._received, lambda law: law.tail)

    def given(self, **fitness: Any) -> Self:
        """The same network's solution for one class of nodes, such as ``given(zeta=0.5)``."""
        for name in fitness.keys() - self.model.laws.keys():
            raise ValueError(f"{self.model} has no law {name!r}. {suggest(name, self.model.laws)}")
        first, *second = self.model.laws
        if first not in fitness and second and first in self.model.laws[second[0]].names:
            raise ValueError(f"{second[0]} depends on {first}, so give {first} as well.")
        chosen = object.__new__(type(self))
        chosen.model, chosen.digits = self.model.with_values(**fitness), self.digits
        chosen.model.require_values()
        chosen._sides = []
        for side, (whole, root) in zip(sides(chosen.model), self._sides, strict=True):
            if float(side.top) > float(whole.top):
                raise ValueError(f"No node has a fitness above {float(whole.top):g}. Give less.")
            chosen._sides.append((side, root))
        chosen.notes = lambda: [f"These are the nodes of one class in {self.model}."]
        return chosen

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

    @cached_property
    def degree(self) -> LinearLaw:
        """The law of the degree, k = r + ℓ."""
        return LinearLaw(*self._sides[0], self.model.links)

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"degree": self.degree}


class TwoSidedSolution(LinearSolution):
    """A solution with an incoming and an outgoing side."""

    @property
    def outdegree(self) -> LinearLaw:
        """The law of the links that a node has made."""
        return self._received[1]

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
