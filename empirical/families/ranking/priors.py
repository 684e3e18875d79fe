"""The laws of hidden quality, tabulated for the trapezium rule."""

from functools import lru_cache

import numpy as np
from scipy import special

from .node_loops import COARSE, TABLE, WINDOW

# The spread is 1/shape for the Pareto law, whose mean needs a shape above 1, and σ for the other.
SPREADS = {"pareto": (0.02, 1 / 1.1), "lognormal": (0.02, 3.0)}


def _axis(low: float, high: float) -> np.ndarray:
    """The table's points, of which the first coarse window runs from `low` to `high`."""
    return low + (high - low) * np.arange(TABLE) / (COARSE * (WINDOW - 1))


@lru_cache
def _standard(prior: str) -> tuple[np.ndarray, np.ndarray]:
    """The variable in which ln q is linear, and its weights."""
    if prior == "pareto":
        u = _axis(-2.3, 12)
        x = np.logaddexp(0, u - np.exp(-u))  # −ln P(Q > q), crowded towards its hard lower end
        weights = np.exp(-x) * special.expit(u - np.exp(-u)) * (1 + np.exp(-u))
    else:
        x = _axis(-4.6, 5.6)
        weights = np.exp(-(x**2) / 2)
    return x, weights / weights.sum()


def prior_table(prior: str, spread: float) -> np.ndarray:
    """Rows of qualities of mean 1, their weights, and their derivatives in the spread."""
    x, weights = _standard(prior)
    if prior == "pareto":
        quality, log_slope = (1 - spread) * np.exp(spread * x), x - 1 / (1 - spread)
    else:
        quality, log_slope = np.exp(spread * x - spread**2 / 2), x - spread
    return np.array([quality, weights, quality * log_slope])
