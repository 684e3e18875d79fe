"""The solutions of the models whose rates are linear in the degree."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...models import Model, suggest
from ..degrees import DegreeLaw
from ..errors import NoTheory
from ..solution import Solution
from ..values import Moment, Pair, Phase, Tail, one_or_pair
from .law import LinearLaw
from .moment import Equation
from .precise import refined
from .rates import sides
from .solved_side import SolvedSide
from .two_degrees import bollobas_joint_pmf, correlation, joint_pmf

# What a result is, for one side or for two.
Numbers = TypeVar("Numbers", bound=float | Pair[float])
Phases = TypeVar("Phases", bound=Phase | Pair[Phase])
Tails = TypeVar("Tails", bound=Tail[float] | Pair[Tail[float]])


class LinearSolution(Solution, Generic[Numbers, Phases, Tails]):
    r"""What holds on each side of a model whose rates are linear in the degree.

    On a side, a node that has received r links has the rate :math:`\zeta r + \eta`, and
    :math:`\mu` solves :math:`E[\eta/(\mu-\zeta)] = \ell`. A result is one value in a
    `FitnessSolution`, and a `Pair` in a `TwoSidedSolution`.
    """

    scalars = ("reduced_moment", "exponent", "phase", "condensate")
    _whole: Model | None = None  # the full model, where this is the solution for one class
    _at_size: ClassVar[Callable[[Model, int], Solution]]  # the registry sets it

    def __init__(self, model: Model, n: int | None = None, digits: int | None = None) -> None:
        """Solve the limit of a large network. `n` is taken for `solution_of`, and not used."""
        self.model = model
        self.digits = digits
        self._sides = [SolvedSide(side, Equation(side).root()) for side in sides(model)]
        if digits:
            for solved in self._sides:
                solved.precise = refined(solved.side, solved.root, digits)

    @property
    def reduced_moment(self) -> Numbers:
        """m, the growth of the total rate in a step."""
        return one_or_pair([side.reduced_moment for side in self._sides])

    @property
    def mu(self) -> Numbers:
        """μ, the reduced moment per link."""
        return one_or_pair([side.mu for side in self._sides])

    @property
    def log_gap(self) -> Numbers:
        """ln(μ − ζ*), which keeps a root that is too near ζ* for a float to tell them apart."""
        return one_or_pair([side.root.log_gap for side in self._sides])

    @property
    def exponent(self) -> Numbers:
        """γ in n_k ~ k^−γ, up to a power of ln k."""
        return one_or_pair([side.exponent for side in self._sides])

    @property
    def tail(self) -> Tails:
        """The exponent, logarithmic correction and constant, as a `Tail`."""
        return one_or_pair([side.law.tail for side in self._sides])

    @property
    def phase(self) -> Phases:
        """``"regular"``, ``"critical"`` or ``"condensed"``."""
        return one_or_pair([side.root.phase for side in self._sides])

    @property
    def condensate(self) -> Numbers:
        """The share of links that goes to a vanishing set of the fittest nodes."""
        return one_or_pair([side.condensate for side in self._sides])

    @property
    def moments(self) -> dict[str, Moment]:
        return {name: side.moment for name, side in zip(self.laws, self._sides, strict=True)}

    @property
    def regular(self) -> bool:
        return all(side.root.phase == "regular" for side in self._sides)

    @property
    def remote(self) -> bool:
        return any(side.remote for side in self._sides)

    def convergence(self, name: str, n: int) -> float:
        side = self._sides[list(self.laws).index(name)]
        return super().convergence(name, n) if side.root.phase == "regular" else 1.0

    def notes(self) -> list[str]:
        if self._whole:
            return [f"These are one class of the nodes in {self._whole}."]
        return super().notes()

    def mean_history(self, node: Mapping[str, float], arrival: int, t: np.ndarray) -> np.ndarray:
        if node.get("links") == 0:
            raise NoTheory("A node that arrives with no links is left out of the theory.")
        its_class = self.given(**{name: node[name] for name in self.model.laws})
        # Only t/arrival matters, so one size with many arrivals stands for the many sizes.
        return its_class._sides[0].law.mean_in_the_limit(t[-1], t[-1] * arrival / t)

    def given(self, **fitness: Any) -> Self:
        """The same network's solution for one class of nodes, such as ``given(zeta=0.5)``."""
        self._check_class(fitness)
        model = self.model.with_values(**fitness)
        model.require_values()
        class_sides = []
        for side, whole in zip(sides(model), self._sides, strict=True):
            top = float(whole.side.top)
            if float(side.top) > top:
                raise ValueError(f"No node has a fitness above {top:g}. Give less.")
            class_sides.append(SolvedSide(replace(side, flux=whole.side.flux), whole.root))

        chosen = copy.copy(self)
        chosen.model = model
        chosen.digits = None
        chosen._sides = class_sides
        chosen._whole = self._whole or self.model
        return chosen

    def _sized(self, law: LinearLaw, name: str) -> LinearLaw:
        """The law, with a way to its own form at a finite size if it is a built-in model's."""
        if self._whole is None and type(self.model).__module__.startswith("netgrowth."):
            law.at_size = partial(_law_at_size, self.model, name)
        return law

    def _check_class(self, fitness: Mapping[str, Any]) -> None:
        """Refuse fitnesses that do not pick out a class of this model's nodes."""
        names = set(self.model.laws)
        if "eta" in self.model.fields:  # even where the model leaves it out
            names.add("eta")
        for name in fitness:
            if name not in names:
                raise ValueError(f"{self.model} has no fitness {name!r}. {suggest(name, names)}")
        for solved in self._sides:
            first = solved.side.first_name
            second = solved.side.second_name
            if second in fitness and first not in fitness and solved.side.dependent:
                raise ValueError(f"{second} depends on {first}, so give {first} as well.")


def _law_at_size(model: Model, name: str, n: int) -> DegreeLaw:
    return getattr(LinearSolution._at_size(model, n), name)


class FitnessSolution(LinearSolution[float, Phase, Tail[float]]):
    """The solution of `Additive`, `Multiplicative`, and any other linear model with one side.

    Examples
    --------
    >>> from netgrowth import theory
    >>> solution = theory.solve("multiplicative(zeta=beta(1, 3))")
    >>> solution.phase, round(solution.condensate, 10)
    ('condensed', 0.5)
    """

    @property
    def degree(self) -> LinearLaw:
        """The law of the degree, k = r + ℓ."""
        return self._sized(self._sides[0].law, "degree")

    @property
    def indegree(self) -> LinearLaw:
        """The law of the links r that a node has received."""
        return self._sized(self._sides[0].received_law, "indegree")

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"degree": self.degree}


class TwoSidedSolution(LinearSolution[Pair[float], Pair[Phase], Pair[Tail[float]]]):
    """The solution of a linear model with an incoming and an outgoing side.

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(theory.solve("bollobas(0.25, 0.5, 1, 1)").exponent.incoming, 10)
    3.0
    """

    @property
    def indegree(self) -> LinearLaw:
        """The law of the links to a node."""
        return self._sized(self._sides[0].law, "indegree")

    @property
    def outdegree(self) -> LinearLaw:
        """The law of the links from a node."""
        return self._sized(self._sides[1].law, "outdegree")

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"indegree": self.indegree, "outdegree": self.outdegree}


class BollobasSolution(TwoSidedSolution):
    """The solution of `Bollobas`, which adds the joint law of the two degrees.

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(float(theory.solve("bollobas(0.25, 0.5, 1, 1)").joint_pmf(0, 1)), 6)
    0.2
    """

    def joint_pmf(self, i: ArrayLike, j: ArrayLike) -> float | np.ndarray:
        """The share of nodes with indegree i and outdegree j. Arrays broadcast.

        Given a node's age and the link that it came with, its two degrees are independent and
        negative binomial.
        """
        return bollobas_joint_pmf(self.model, Pair(self.indegree.mu, self.outdegree.mu), i, j)


class DirectedSolution(TwoSidedSolution):
    """The solution of `Directed`, which adds the joint law of the two degrees.

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(float(theory.solve("directed(p=0.5, alpha=1, beta=1)").joint_pmf(0, 0)), 6)
    0.5
    """

    def joint_pmf(self, i: ArrayLike, j: ArrayLike) -> float | np.ndarray:
        r"""The share of nodes with indegree i and outdegree j. Arrays broadcast.

        .. math:: n_{ij} = E \int_0^1 u^{\lambda_1+\lambda_2}
            (1-u^{\lambda_1})^i (1-u^{\lambda_2})^j \, du

        Here :math:`\lambda_1 = q\alpha/m_1` and :math:`\lambda_2 = q\beta/m_2`.
        """
        return joint_pmf(self.model, Pair(self.indegree.mu, self.outdegree.mu), i, j)

    @property
    def correlation(self) -> float:
        """Pearson's correlation of indegree and outdegree. Both exponents must be above 3."""
        return correlation(self.model, self.indegree, self.outdegree)
