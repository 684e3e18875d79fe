"""The *priors*: the laws of hidden quality that a fit tries, tabulated for the trapezium rule."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy import special

from ...inference import Interval
from .node_loops import COARSE, TABLE, WINDOW


class Prior(ABC):
    """Laws of quality with mean 1, whose one parameter is the *spread*. Near 0, all q are equal.

    Under each of them ln q is linear in a *standard variable* x, whose own law is fixed. So the
    points and the weights of the rule are found once, for all spreads.

    Attributes
    ----------
    name : str
    spreads : (float, float)
        The bounds of the spread.
    """

    name: str
    spreads: Interval

    @abstractmethod
    def shape(self, spread: float) -> float:
        """The law's usual parameter."""

    @abstractmethod
    def text(self, spread: float) -> str:
        """The law, up to a factor, as a model's text has it."""

    @abstractmethod
    def _standard_points(self) -> tuple[np.ndarray, np.ndarray]:
        """The table's values of x, and numbers in proportion to their weights."""

    @abstractmethod
    def _quality(self, x: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
        """q at each x, and the derivative of ln q in the spread."""

    @cached_property
    def _rule(self) -> tuple[np.ndarray, np.ndarray]:
        x, weights = self._standard_points()
        return x, weights / weights.sum()

    def table(self, spread: float) -> np.ndarray:
        """Rows of qualities, of their weights, and of their derivatives in the spread."""
        x, weights = self._rule
        quality, log_slope = self._quality(x, spread)
        return np.array([quality, weights, quality * log_slope])


class _Pareto(Prior):
    """The spread is 1/shape, and x = −ln P(Q > q) is exponential."""

    name = "pareto"
    spreads = (0.02, 1 / 1.1)  # the mean is finite only for a shape above 1

    def shape(self, spread: float) -> float:
        return 1 / spread

    def text(self, spread: float) -> str:
        return f"pareto({self.shape(spread):.4g})"

    def _standard_points(self) -> tuple[np.ndarray, np.ndarray]:
        # The trapezium rule needs ends that fade, so the points crowd towards the hard one at 0.
        u = _even_points(-2.3, 12)
        crowded = u - np.exp(-u)
        x = np.logaddexp(0, crowded)
        return x, np.exp(-x) * special.expit(crowded) * (1 + np.exp(-u))  # the density times dx/du

    def _quality(self, x: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
        quality = (1 - spread) * np.exp(spread * x)
        return quality, x - 1 / (1 - spread)


class _Lognormal(Prior):
    """The spread is σ, and x is normal."""

    name = "lognormal"
    spreads = (0.02, 3.0)

    def shape(self, spread: float) -> float:
        return spread

    def text(self, spread: float) -> str:
        return f"lognormal(0, {spread})"

    def _standard_points(self) -> tuple[np.ndarray, np.ndarray]:
        x = _even_points(-4.6, 5.6)
        return x, np.exp(-(x**2) / 2)

    def _quality(self, x: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
        quality = np.exp(spread * x - spread**2 / 2)
        return quality, x - spread


PRIORS: dict[str, Prior] = {prior.name: prior for prior in (_Pareto(), _Lognormal())}


def _even_points(low: float, high: float) -> np.ndarray:
    """The table's points. The usual window runs from `low` to `high`, and the rest lie beyond."""
    return low + (high - low) * np.arange(TABLE) / (COARSE * (WINDOW - 1))
