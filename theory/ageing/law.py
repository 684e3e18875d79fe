"""The degree law under ageing: the mean of a birth process over the fitnesses and the clocks."""

import math
from functools import cached_property

import numpy as np

from ...models import AccuracyError
from ..degrees import DegreeLaw
from .births import Births, LinearBirths
from .fading import Clocks

_LINEAR_UNTIL = 1e9  # beyond it a pmf, as a difference of the ccdf, has lost too many digits
# Under any other kernel the law is good to 0.1% while both of these hold.
_LISTED_DEGREES = 10**6
_LEAST_SHARE = 1e-6
_SPARE_TIME = 40  # of the oldest clocks, past the time that a degree takes. e^−40 of them are left.
_LONGEST = 600  # a clock, beyond which the weight underflows


class AgeingLaw(DegreeLaw):
    """The law for nodes of some `fitness` over μ, with their `weights`.

    A degree includes the links on arrival if they are `counted`.
    """

    def __init__(
        self,
        births: Births,
        clocks: Clocks,
        weights: np.ndarray,
        fitness: np.ndarray,
        counted: bool,
    ) -> None:
        self._births = births
        self._clocks = clocks
        self._weights = weights
        self._fitness = fitness
        self._counted = counted
        self.links = float(births.chances @ births.starts)
        self.least = int(births.starts[0]) if counted else 0
        self.extra_start = self.links - self.least if counted else 0.0

    @property
    def mean(self) -> float:
        return self.links * (2 if self._counted else 1)

    @cached_property
    def known_until(self) -> float:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The highest degree at which the law is sure to be had."""
        if isinstance(self._births, LinearBirths):
            return _LINEAR_UNTIL
        k = self.least + np.unique(np.geomspace(1, _LISTED_DEGREES, 120).round())
        return float(k[self._ccdf(k) > _LEAST_SHARE].max(initial=self.least))

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        is_linear = isinstance(self._births, LinearBirths)
        both = k if cumulative else np.union1d(k, k + 1)
        is_listed = k[-1] <= (_LINEAR_UNTIL if is_linear else _LISTED_DEGREES)
        ccdf = self._ccdf(both) if is_listed else np.zeros(0)
        if not is_listed or (not is_linear and ccdf[np.searchsorted(both, k[-1])] < _LEAST_SHARE):
            raise AccuracyError(
                f"Under ageing, this law is known only as far as k = {self.known_until:,.0f}. Use "
                "a smaller k."
            )
        if cumulative:
            return ccdf
        at = np.searchsorted(both, k)
        return np.maximum(ccdf[at] - ccdf[at + 1], 0)

    def _ccdf(self, k: np.ndarray) -> np.ndarray:
        growth = self._births.slope * self._fitness.max()
        needed = math.log(k[-1] + 1) / growth if growth else 0
        clocks = self._clocks.until(min(needed + _SPARE_TIME, _LONGEST))
        time = np.outer(self._fitness, clocks.times).ravel()
        weights = np.outer(self._weights, clocks.weights).ravel()
        kept = weights > 0
        return np.minimum(self._births.ccdf(k, time[kept], weights[kept], self._counted), 1)
