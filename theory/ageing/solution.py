"""The solution of `Preferential` under ageing."""

import math
from functools import cached_property

import numpy as np

from ...models import Preferential
from ...models.laws import law
from ...models.numerics import log_sum
from ..clock import cell_width
from ..degrees import DegreeLaw
from ..errors import NoTheory, no_theory
from ..population import LawSample, exponential_rate, heavier, log_mean, power_tail
from ..solution import Solution
from ..values import Phase
from .births import births_of, equation_of
from .fading import clocks_of, fading_power, memory
from .law import AgeingLaw

_LOG_LEAST_GAP = -14.0  # of μ above its floor, in proportion to it
_REMOTE_GAP = 0.05  # in γ − 2. With less, 1e8 nodes lack over a third of the links.
_REMOTE_POWER = 0.875  # from this ν up to 1, sums over 1e8 ages are still a tenth short
_LEAST_MEMORY = 15  # nodes for each link of a step, below which M fluctuates too much


class AgeingSolution(Solution):
    r"""The solution of `Preferential` under ageing, with any kernel and fitness.

    A node is a birth process at the rate ζA(k), in its own clock. Under ageing like
    :math:`\text{age}^{-\nu}` with ν < 1, the node that came at a share y of the present has the
    clock :math:`I(y)/\mu`, where :math:`I(y) = \int_y^1 (1-s)^{-\nu} ds/s`. Under any ageing that
    fades faster, every node has the clock 1/μ. The mean of the links received is ℓ, which fixes μ.

    Attributes
    ----------
    nu : float
        ν, which is infinite for an ageing that fades faster than any power.
    memory : float
        (Σa)²/Σa², which is about how many nodes share the links. It is infinite for ν ≤ 1. Where it
        is finite the theory is an approximation, with an error of about ℓ/memory in the rates.
    phase
        Always ``"regular"``, as a model that condenses is refused.

    References
    ----------
    * S. N. Dorogovtsev and J. F. F. Mendes, "Evolution of networks with aging of sites", Physical
      Review E 62, 1842 (2000).
    * A. Garavaglia, R. van der Hofstad and G. Woeginger, "The dynamics of power laws: fitness and
      aging in preferential attachment trees", Journal of Statistical Physics 168, 1137 (2017).

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(theory.solve("preferential(k, ageing=(1 + age)**-0.5)").exponent, 8)
    4.29302929
    """

    scalars = ("reduced_moment", "exponent", "phase", "condensate")
    phase: Phase = "regular"
    condensate: float = 0.0

    def __init__(self, model: Preferential) -> None:
        self.model = model
        self.nu = fading_power(model.ageing)
        self.memory = memory(model.ageing) if self.nu > 1 else math.inf
        self._equation = equation_of(model)
        self._births = births_of(model, self._equation)
        self._clocks = clocks_of(self.nu, cell_width(self._equation.starts[-1] / 4))
        self._least_mu = self._floor()
        self._mu = self._root()
        if self._is_brief:
            self.scalars = ("exponent", "phase", "condensate")

    @property
    def mu(self) -> float:
        """μ, by which the clocks are divided."""
        self._require_memory()
        return self._mu

    @property
    def reduced_moment(self) -> float:
        """m = ℓμ. The total rate is m·t·a(t) for ν < 1, and otherwise m times the sum of a."""
        return self.mu * self._equation.links

    @property
    def exponent(self) -> float:
        """γ in n_k ~ k^−γ, up to a power of ln k."""
        power = heavier(self._power_of_received(), power_tail(law(self.model.links)), "links")
        return 1 + power

    @cached_property
    def degree(self) -> DegreeLaw:
        """The law of the degree."""
        return self._law(counted=True)

    @property
    def indegree(self) -> DegreeLaw:
        """The law of the links that a node has received."""
        return self._law(counted=False)

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {} if self._is_brief else {"degree": self.degree}

    @property
    def remote(self) -> bool:
        nearly_condensed = self._mu < self._least_mu * (1 + _REMOTE_GAP)
        return nearly_condensed or _REMOTE_POWER < self.nu <= 1

    def notes(self) -> list[str]:
        if self._is_brief:
            return [f"With a memory of {self.memory:.3g} nodes, there is no degree law to give."]
        if self.memory < math.inf:
            error = self._equation.links / self.memory
            return [
                f"This is the law for a long memory. That of {self.memory:.3g} nodes leaves an "
                f"error of about {100 * error:.1g}% in the rates, which grows with the degree."
            ]
        return super().notes()

    @property
    def _is_brief(self) -> bool:
        return self.memory < _LEAST_MEMORY * self._equation.links

    def _require_memory(self) -> None:
        if self._is_brief:
            raise NoTheory(
                f"ageing={self.model.ageing} remembers only about {self.memory:.2g} nodes, so the "
                "total rate fluctuates, and there is no theory for that. Use sweep to simulate it."
            )

    def _floor(self) -> float:
        """The μ at which the mean of the links diverges."""
        equation = self._equation
        slope = self._births.slope
        if self.nu < 1 or not slope:
            equation.require_light_tail()
            return equation.least_mu
        rate = exponential_rate(self.model.fitness)
        if not rate:
            raise no_theory("a fading memory with a fitness whose tail is heavier than exponential")
        return slope / rate

    def _root(self) -> float:
        """μ. The search is in ln(μ − its floor)."""
        from scipy.optimize import brentq

        equation = self._equation
        floor = self._least_mu

        def excess(log_gap: float) -> float:
            mu = floor + math.exp(log_gap)
            (received,) = log_mean(equation.fitness.cells, lambda at: self._log_received(at, mu))
            return received - math.log(equation.links)

        typical = equation.table.kernel(equation.starts + 0.0).max() * equation.fitness.mean
        lowest = math.log(floor or typical / equation.links) + _LOG_LEAST_GAP
        low = high = max(math.log(typical / equation.links), lowest + 1)
        while excess(high) > 0:
            low, high = high, high + 1
        while excess(low) < 0:
            if low < lowest:
                raise no_theory("ageing where links condense on the fittest, or find no room")
            high, low = low, low - 1
        return floor + math.exp(brentq(excess, low, high, xtol=1e-13))

    def _log_received(self, at: LawSample, mu: float) -> np.ndarray:
        """ln of the mean links that a node of each fitness receives."""
        births = self._births
        weights, times, step = self._clocks
        fitness = 1 / self._equation.ratio(at, mu)[:, None]
        time = fitness * times
        logs = np.log(weights) + births.log_mean(time) + births.slope * time
        if step < math.inf:  # the oldest nodes' terms go on as a geometric series
            logs[:, -1] -= np.log(-np.expm1(step * (births.slope * fitness[:, 0] - 1)))
        return log_sum(logs, axis=1).reshape(1, *at.log_value.shape)

    def _power_of_received(self) -> float:
        """The power with which the ccdf of the links received falls."""
        if not self._births.slope:
            return self._equation.power_from_fitness()
        return self.mu / self._least_mu if self._least_mu else math.inf

    def _law(self, counted: bool) -> DegreeLaw:
        fitness = self._equation.fitness
        weights, relative = fitness.rule(halvings=1 if self.nu < 1 else 3)
        return AgeingLaw(
            self._births, self._clocks, weights, relative * fitness.mean / self.mu, counted
        )
