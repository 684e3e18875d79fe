"""The derivation of attachment by a kernel that is not linear."""

import numpy as np
import sympy
from sympy import Expr

from ...models import Preferential
from ...models.laws import Fixed, law
from ..derivation import Derivation, Step
from ..symbolic import Chain, average, equals, fresh
from .moment import arrival_degrees, read_kernel
from .solution import KernelSolution

_K = sympy.Symbol("k")


class KernelDerivation(Derivation):
    """The derivation of `Preferential` under a kernel that is not linear.

    Attributes
    ----------
    reduced_moment : Expr
        The symbol m, which has no closed form.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("preferential(sqrt(k))").recurrence.lhs
    (sqrt(k) + m)*n(k)
    """

    def __init__(self, model: Preferential) -> None:
        self.model = model
        self.reduced_moment = sympy.Symbol("m")
        self._links = law(model.links)
        self._fitness_symbol = fresh("f", model)
        if not model.kernel.names:
            self._require_stationary_law()

        kernel = sympy.Function("K")(_K) if model.kernel.unnamed else model.kernel.function
        fitness = model.fitness.value if isinstance(model.fitness, Fixed) else self._fitness_symbol
        start = self._links.value if isinstance(self._links, Fixed) else fresh("l", model)
        self._chain = Chain(
            fitness * kernel,
            _K,
            start=start,
            flux=average(self._links, start, start) if start.is_Symbol else start,
            arrivals=sympy.S.One,
            m=self.reduced_moment,
            t=fresh("t", model),
        )
        self._distribution = self._chain.distribution  # its checks are made now

    def _require_stationary_law(self) -> None:
        """Reading the kernel refuses one that is superlinear or not valid."""
        if self._links.names or self._links.unknown:
            starts = np.array([1])
        else:
            starts, _ = arrival_degrees(self._links)
        read_kernel(self.model.kernel, starts, few_fitnesses=False)

    @property
    def rate_equation(self) -> Expr:
        """dN/dt for the nodes of one fitness."""
        return self._chain.rate_equation

    @property
    def recurrence(self) -> Expr:
        """The steady state of the rate equation."""
        return self._chain.recurrence

    @property
    def distribution(self) -> Expr:
        """The share of the nodes of one fitness at each degree."""
        return self._distribution

    @property
    def moment_equation(self) -> Expr:
        """The chances of reaching each further degree sum to the links per node."""
        chain = self._chain
        j, r = sympy.Dummy("j"), sympy.Dummy("r")
        rate = chain.at(chain.start + j)
        survival = sympy.Product(rate / (rate + self.reduced_moment / chain.flux), (j, 0, r - 1))
        received = sympy.Sum(survival, (r, 1, sympy.oo))
        mean = average(self.model.fitness, self._fitness_symbol, received)
        if not isinstance(self._links, Fixed):
            mean = average(self._links, chain.start, mean)
        return equals(mean, chain.flux)

    @property
    def exponent(self) -> Expr:
        """γ, which needs the numerical solution."""
        self.model.require_values()
        return sympy.Float(KernelSolution(self.model).exponent)

    @property
    def steps(self) -> list[Step]:
        sentence = "The chances of reaching each further degree add up to the links per node."
        return [*self._chain.steps(), Step("Implicit equation", sentence, (self.moment_equation,))]
