"""The distribution of some observed degrees."""

from typing import Any

import numpy as np


def share_at_least(degrees: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The ccdf at some values of k."""
    counts = np.bincount(np.minimum(degrees.ravel(), at.max(initial=0)))
    return np.append(counts[::-1].cumsum()[::-1], 0)[np.minimum(at, len(counts))] / degrees.size


def plot_ccdf(ax: Any, degrees: np.ndarray, marks: str, **style: Any) -> None:
    """Draw the ccdf on log-log axes, at each positive degree that occurs."""
    k = np.unique(degrees[degrees > 0])
    ax.loglog(k, share_at_least(degrees, k), marks, **style)
