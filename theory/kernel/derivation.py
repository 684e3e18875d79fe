"""The derivation of attachment by a kernel that is not linear."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import sympy
from sympy import Expr

from ...models import AccuracyError, Preferential
from ...models.laws import Fixed, law
from ..derivation import Derivation, Step
from ..errors import NoTheory, no_theory
from ..linear import FitnessDerivation, has_linear_kernel
from ..scope import require_degree_kernel
from ..symbolic import Chain, average, density_powers, equals, fresh
from .growth import leading_term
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
    >>> theory.derive("preferential(k**a)").exponent
    Piecewise((oo, a < 1), (3, Eq(a, 1)))
    """

    def __init__(self, model: Preferential) -> None:
        require_degree_kernel(model)
        self.model = model
        self.reduced_moment = sympy.Symbol("m")
        self._links = law(model.links)
        self._fitness_symbol = fresh("f", model)
        if not model.kernel.names:
            self._require_stationary_law()

        kernel = sympy.Function("K")(_K) if model.kernel.unnamed else model.kernel.function
        fitness = model.fitness.value if isinstance(model.fitness, Fixed) else self._fitness_symbol
        self._fitness = fitness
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
        """γ. With free constants it has a case for each regime that has a stationary law."""
        model = self.model
        if not model.names and not any(part.unknown for part in model.laws.values()):
            return sympy.Float(KernelSolution(model).exponent)
        factor, power, is_pure = self._leading
        if any(part.unknown for part in model.laws.values()) or self._links.tail_decay:
            raise no_theory("a kernel's exponent in symbols, under these laws")
        tails = [tail.power for tail in density_powers(model.fitness, "fitness")]
        sublinear = 1 + (sympy.Min(*tails) - 1) * (1 - power) if tails else sympy.oo
        cases = [(sublinear, power < 1)]
        if self._top != sympy.oo and is_pure:
            cases.append((self._linear_exponent(factor, power), sympy.Eq(power, 1)))
        return sympy.Piecewise(*cases)

    @property
    def log_tail(self) -> Expr:
        """ln n(k) of one fitness to leading order, under a kernel like c·k^ν with ν < 1."""
        factor, power, is_pure = self._leading
        if not is_pure or power.is_infinite or (power >= 1) is sympy.true:
            raise no_theory(f"a stretched exponential under kernel={self.model.kernel}")
        ratio = self._mu / (factor * self._fitness)
        return sympy.Piecewise(
            (power * _K * sympy.log(_K), power < 0),
            (-_K * sympy.log(1 + ratio), sympy.Eq(power, 0)),
            (-ratio * _K ** (1 - power) / (1 - power), power < 1),
        )

    @property
    def steps(self) -> list[Step]:
        sentence = "The chances of reaching each further degree add up to the links per node."
        implicit = Step("Implicit equation", sentence, (self.moment_equation,))
        return [*self._chain.steps(), implicit, *self._tail_steps()]

    def _tail_steps(self) -> Iterator[Step]:
        with suppress(NoTheory):
            yield Step(
                "Large degrees",
                "The logarithm of the product is a sum, which is an integral to leading order. A "
                "kernel that grows as a power between 0 and 1 gives a stretched exponential.",
                (equals(sympy.log(self._chain.share(_K)), self.log_tail),),
            )
        with suppress(NoTheory, AccuracyError):
            yield Step(
                "Tail",
                "The exponent γ is infinite where the law falls faster than any power. A kernel "
                "that grows faster than k has no stationary law.",
                (equals(fresh("gamma", self.model), self.exponent),),
            )

    @property
    def _leading(self) -> tuple[Expr, Expr, bool]:
        if self.model.kernel.unnamed:
            raise no_theory("a Python function in symbols")
        return leading_term(self.model.kernel)

    @property
    def _mu(self) -> Expr:
        return self.reduced_moment / self._chain.flux

    @property
    def _top(self) -> Expr:
        return sympy.Max(*self.model.fitness.highs)

    def _linear_exponent(self, factor: Expr, power: Expr) -> Expr:
        """γ where the kernel's power is 1, in closed form if the kernel is then linear."""
        if power.is_Symbol:
            linear = self.model.with_values(**{power.name: 1})
            if has_linear_kernel(linear):
                return FitnessDerivation(linear).exponent
        return 1 + self._mu / (factor * self._top)
