"""The solution and derivation of attachment by any kernel."""

import math
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ...models import AccuracyError, Preferential
from ...models.laws import Fixed, law
from ..degrees import DegreeLaw
from ..derivation import Derivation, Step, derivation_of, equals, fresh
from ..linear import FitnessSolution, LinearDerivation
from ..population import OFFSET, NoStationaryLaw, Side, linked_side, sides, tails
from ..solution import Solution, solution_of
from ..symbolic import Chain, average
from .law import KernelLaw
from .moment import KernelEquation, arrival_degrees, read_kernel

K = sympy.Symbol("k")


def _is_linear(model: Preferential) -> bool:
    if model.ageing:
        raise NoStationaryLaw(
            "There is no theory for a kernel with ageing. Use sweep to simulate it."
        )
    slope = sympy.S.Zero if model.kernel.unnamed else sympy.expand(model.kernel.function).diff(K)
    return slope != 0 and not slope.has(K) and not slope.is_negative


@sides.register
def _(model: Preferential) -> list[Side]:
    if not _is_linear(model):
        raise ValueError(f"This needs a kernel that is written as a*k + b, but got {model.kernel}.")
    kernel, fitness = sympy.expand(model.kernel.function), sympy.Symbol("fitness")
    slope = kernel.diff(K)
    eta = fitness * sympy.expand(kernel.xreplace({K: OFFSET}) / slope)
    return [linked_side(model.fitness, eta, ("fitness", "eta"), model.links, slope)]


class KernelSolution(Solution):
    """The solution of `Preferential` under a kernel that is not linear.

    μ is the reduced moment per link. A sublinear kernel gives a stretched exponential, whose
    `exponent` is infinite unless the fitness has a power tail.
    """

    scalars = ("reduced_moment", "exponent", "phase", "condensate")
    phase, condensate = "regular", 0.0

    def __init__(self, model: Preferential) -> None:
        self.model = model
        self._equation = KernelEquation(model)
        self.mu = self._equation.root()
        self.reduced_moment = self.mu * self._equation.links
        self.degree = KernelLaw(self._equation, self.mu, counted=True)
        self.indegree = KernelLaw(self._equation, self.mu, counted=False)

    @property
    def exponent(self) -> float:
        """γ in n_k ~ k^−γ.

        It is 1 + μ/(cζ*) where A(k)/k tends to c. Under a kernel like k^ν with ν < 1, a node of
        fitness ζ gets about ζ^(1/(1 − ν)) links, so a tail P(ζ > z) ~ z^−a gives 1 + a(1 − ν).
        """
        kernel = self._equation.growth
        fitness = tails.power_tail(self.model.fitness)
        if not (kernel.slope or fitness.power < math.inf) or self._equation.table.capped:
            power = math.inf
        elif not kernel.exact:
            raise AccuracyError(
                f"kernel={self.model.kernel} does not settle to a power of k, so the exponent is "
                "not known. Write it as text, or use local_slope on the degree law."
            )
        elif kernel.slope:
            power = self.mu / (kernel.slope * float(max(self.model.fitness.highs, key=float)))
        else:
            power = tails.heavier(math.inf, fitness, "fitness") * (1 - kernel.power)
        return 1 + tails.heavier(power, tails.power_tail(law(self.model.links)), "links")

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"degree": self.degree}

    def mean_history(self, node: dict[str, Any], arrival: int, t: np.ndarray) -> np.ndarray:
        links = int(node.get("links", self.model.links))
        return self.degree.mean_after(node["fitness"], links, np.log(t / arrival))


@solution_of.register
def _(model: Preferential, n: int | None, digits: int | None) -> Solution:
    if _is_linear(model):
        return FitnessSolution(model, n, digits)
    if digits:
        raise ValueError("A non-linear kernel is solved only in floating point. Leave out digits.")
    return KernelSolution(model)


class KernelDerivation(Derivation):
    """The derivation of `Preferential` under a kernel that is not linear. m has no closed form."""

    def __init__(self, model: Preferential) -> None:
        self.model, self._links = model, law(model.links)
        if not model.kernel.names:  # a kernel with no stationary law is refused now
            numeric = not (self._links.names or self._links.unknown)
            starts = arrival_degrees(self._links)[0] if numeric else np.array([1])
            read_kernel(model.kernel, starts, few_fitnesses=False)
        self.reduced_moment, self._fitness = sympy.Symbol("m"), fresh("f", model)
        kernel = sympy.Function("K")(K) if model.kernel.unnamed else model.kernel.function
        fitness = model.fitness.value if isinstance(model.fitness, Fixed) else self._fitness
        self._start = self._links.value if isinstance(self._links, Fixed) else fresh("l", model)
        self._flux = (
            average(self._links, self._start, self._start) if self._start.is_Symbol else self._start
        )
        flow = self._flux, sympy.S.One, self.reduced_moment, fresh("t", model)
        self._chain = chain = Chain(fitness * kernel, K, self._start, *flow)
        self.rate_equation, self.recurrence = chain.rate_equation, chain.recurrence
        self.distribution = chain.distribution

    @property
    def moment_equation(self) -> Expr:
        """The chances of reaching each further degree sum to the links per node."""
        j, r = sympy.Dummy("j"), sympy.Dummy("r")
        rate = self._chain.at(self._start + j)
        reach = sympy.Product(rate / (rate + self.reduced_moment / self._flux), (j, 0, r - 1))
        mean = average(self.model.fitness, self._fitness, sympy.Sum(reach, (r, 1, sympy.oo)))
        return equals(
            mean if isinstance(self._links, Fixed) else average(self._links, self._start, mean),
            self._flux,
        )

    @property
    def exponent(self) -> Expr:
        """γ, which needs the numerical solution."""
        self.model.require_values()
        return sympy.Float(KernelSolution(self.model).exponent)

    @property
    def steps(self) -> list[Step]:
        sentence = "The chances of reaching each further degree add up to the links per node."
        return [*self._chain.steps(), Step("Implicit equation", sentence, (self.moment_equation,))]


@derivation_of.register
def _(model: Preferential) -> Derivation:
    return LinearDerivation(model) if _is_linear(model) else KernelDerivation(model)
