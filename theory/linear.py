"""The solutions of the additive, multiplicative and directed models."""

from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from ..models import Additive, Directed, Model, Multiplicative
from ..models.checks import suggest
from ..models.expressions import to_float
from . import joint, precise, tails
from .degrees import DegreeLaw, LinearLaw
from .moment import Equation, Root
from .sides import Side, each_side, sides
from .solution import Solution, solution_of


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
        return self._scalar("reduced_moment", lambda side, root: to_float(side.flux) * root.mu)

    @property
    def exponent(self) -> Any:
        """γ in n_k ~ k^−γ, up to a power of ln k."""
        return self._scalar("exponent", lambda side, root: tails.exponent(side, root.mu))

    @property
    def phase(self) -> Any:
        """``"regular"``, ``"critical"`` or ``"condensed"``."""
        return self._each(lambda _, root: root.phase)

    @property
    def condensate(self) -> Any:
        """The share of links that goes to a vanishing set of the fittest nodes."""
        return self._scalar("condensate", lambda _, root: root.condensate)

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
        names = self.model.fields.keys() - {"links", "p"}
        for name in fitness.keys() - names:
            raise ValueError(f"{self.model} has no fitness {name!r}. {suggest(name, names)}")
        first = next(iter(self.model.laws))
        if first not in fitness and any(
            side.dependent for side, _ in self._sides[-1:] if side.tied or side.names[1] == "eta"
        ):
            raise ValueError(f"The second fitness depends on {first}, so give {first} as well.")
        chosen = object.__new__(type(self))
        chosen.model, chosen._precise = self.model.with_values(**fitness), []
        chosen._whole = self._whole or self.model
        chosen.model.require_values()
        chosen._sides = []
        for side, (whole, root) in zip(sides(chosen.model), self._sides, strict=True):
            if float(side.top) > float(whole.top):
                raise ValueError(f"No node has a fitness above {float(whole.top):g}. Give less.")
            chosen._sides.append((side, root))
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
