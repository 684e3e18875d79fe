"""The ranking model under removal, where the theory gives the active nodes and their ages."""

import mpmath
import numpy as np
from numpy.typing import ArrayLike

from ...models import Ranking, rounded_up
from ...models.laws import law
from ...models.numerics import PRECISION_LOCK
from ..degrees import DegreeLaw

_DIGITS = 700  # enough for the square of the smallest removal rate to cancel


def ring_size(model: Ranking) -> int:
    """The nodes that growth starts from. None is removed before the first step."""
    return rounded_up(float(law(model.links).mean))


def _survival(removal: float, steps: np.ndarray) -> np.ndarray:
    """(1 − μ)^steps, which rounding 1 − μ would spoil for a small μ."""
    from scipy.special import xlog1py

    return np.exp(xlog1py(steps, -removal))


def active_from_age(removal: float, ring: int, n: ArrayLike, age: ArrayLike) -> np.ndarray:
    """The expected number of active nodes of at least some age, where the newest has age 1."""
    from scipy.special import xlog1py

    n, age = np.asarray(n, float), np.asarray(age, float)
    steps = np.maximum(n - ring, 0)
    later = np.maximum(steps - age + 1, 0)  # the nodes of that age or more that came after the ring
    series = -np.expm1(xlog1py(later, -removal)) / removal if removal else later
    in_ring = np.clip(n - age + 1, 0, np.minimum(ring, n))
    return _survival(removal, age - 1) * series + in_ring * _survival(removal, steps)


class ActiveAgeLaw(DegreeLaw):
    """The law of `Network.active_age`, which is 0 for a node that has been removed."""

    def __init__(self, model: Ranking, n: int) -> None:
        self._removal = float(model.removal)
        self._ring = ring_size(model)
        self._n = n

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        n = self._n
        if cumulative:
            return np.minimum(active_from_age(self._removal, self._ring, n, k) / n, 1)
        steps_survived = np.clip(k - 1, 0, n - self._ring)
        active = np.where(k <= n, _survival(self._removal, steps_survived) / n, 0.0)
        removed, _ = self._moments()
        return np.where(k > 0, active, removed)

    @property
    def mean(self) -> float:
        _, mean = self._moments()
        return mean

    def _moments(self) -> tuple[float, float]:
        """The share of nodes removed, and the mean. In floats both would cancel for a small μ."""
        n, ring = self._n, self._ring
        steps = n - ring
        with PRECISION_LOCK, mpmath.workdps(_DIGITS):
            removal = mpmath.mpf(self._removal)
            oldest = (1 - removal) ** steps
            later = (1 - oldest) / removal
            later_ages = (later - steps * oldest) / removal
            ring_ages = oldest * ring * (steps + 1 + n) / 2
            return float(1 - (later + ring * oldest) / n), float((later_ages + ring_ages) / n)
