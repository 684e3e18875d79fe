"""The solution of attachment by a kernel that is not linear."""

import math
from collections.abc import Mapping

import numpy as np

from ...models import AccuracyError, Preferential
from ...models.laws import law
from ..degrees import DegreeLaw
from ..population import heavier, power_tail
from ..solution import Solution
from ..values import Moment, Phase, StretchedTail, Tail
from .law import KernelLaw
from .moment import KernelEquation

_FAR_DEGREES = np.array([1e14, 1e17])  # at which a power law's constant is read off
_FAR_KERNEL = np.array([1e24, 1e28])  # and a kernel's
_SETTLED = 1e-4  # the most that either may differ between the two


class KernelSolution(Solution):
    r"""The solution of `Preferential` under a kernel A(k) that is not linear.

    .. math:: P(K \ge k) = E\prod_{j=\ell}^{k-1} \frac{\zeta A(j)}{\zeta A(j)+\mu}

    A sublinear kernel gives a stretched exponential, whose `exponent` is infinite unless the
    fitness ζ has a power tail.

    Attributes
    ----------
    mu : float
        μ, which makes the mean degree 2ℓ.
    reduced_moment : float
        m = ℓμ.
    degree : DegreeLaw
    phase : str
        Always ``"regular"``, as a model that condenses is refused.
    condensate : float
        Always 0.

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(theory.solve("preferential(sqrt(k))").mu, 6)
    1.327249
    """

    scalars = ("reduced_moment", "exponent", "phase", "condensate")
    phase: Phase = "regular"
    condensate: float = 0.0

    def __init__(self, model: Preferential) -> None:
        self.model = model
        self._equation = KernelEquation(model)
        self.mu = self._equation.root()
        self.reduced_moment = self.mu * self._equation.links
        self.degree = KernelLaw(self._equation, self.mu, counted=True)
        self._indegree = KernelLaw(self._equation, self.mu, counted=False)

    @property
    def indegree(self) -> DegreeLaw:
        """The law of the links that a node has received."""
        return self._indegree

    @property
    def exponent(self) -> float:
        """γ in n_k ~ k^−γ.

        It is 1 + μ/(cζ*) where A(k)/k tends to c. Under a kernel like k^ν with ν < 1, a node of
        fitness ζ gets about ζ^(1/(1 − ν)) links, so a tail P(ζ > z) ~ z^−a gives 1 + a(1 − ν).
        """
        return 1 + heavier(self._power_of_received(), power_tail(law(self.model.links)), "links")

    @property
    def tail(self) -> Tail[float]:
        """The form at large k. Under A(k) ~ c·k^ν with 0 < ν < 1 it is a `StretchedTail`."""
        exponent = self.exponent
        if exponent == math.inf:
            return self._light_tail()
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = np.log(self.degree.pmf(_FAR_DEGREES)) + exponent * np.log(_FAR_DEGREES)
            is_settled = np.ptp(logs) < _SETTLED
        if not is_settled:
            raise AccuracyError(
                "The tail has not settled to a pure power by k = 1e17, so its constant is not "
                "known. Use local_slope on the degree law."
            )
        return Tail(exponent, 0.0, math.exp(logs[-1]))

    def _light_tail(self) -> Tail[float]:
        power = self._equation.growth.power
        top = float(max(self.model.fitness.highs, key=float))
        if 0 < power < 1 and top < math.inf and not law(self.model.links).tail_decay:
            nearer, factor = self._equation.table.kernel(_FAR_KERNEL) / _FAR_KERNEL**power
            if factor and math.isclose(nearer, factor, rel_tol=_SETTLED):
                rate = self.mu / ((1 - power) * float(factor) * top)
                return StretchedTail(math.inf, 0.0, 0.0, 1 - power, rate)
        return Tail(math.inf, 0.0, 0.0)

    def _power_of_received(self) -> float:
        """The power with which the ccdf of the links received falls."""
        if not self._equation.growth.slope:
            return self._equation.power_from_fitness()
        self._equation.require_exact_growth()
        return self.mu / self._equation.least_mu

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"degree": self.degree}

    @property
    def moments(self) -> dict[str, Moment]:
        growth = self._equation.growth
        follows = growth.exact and growth.slope and self.exponent == 1 + self._power_of_received()
        exponent = self.exponent if follows and self.exponent < math.inf else math.nan
        return {"degree": Moment(self.mu, self.reduced_moment, exponent, self.phase)}

    def mean_history(self, node: Mapping[str, float], arrival: int, t: np.ndarray) -> np.ndarray:
        links = int(node.get("links", self.model.links))
        return self.degree.mean_after(node["fitness"], links, np.log(t / arrival))
