"""The empirical ccdf of some degrees."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def share_at_least(degrees: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The ccdf: the share of the degrees that are at least k, for each k in `at`."""
    capped = np.minimum(degrees.ravel(), at.max(initial=0))  # so a hub needs no long table
    counts = np.bincount(capped)
    at_least = np.append(counts[::-1].cumsum()[::-1], 0)  # the 0 serves any k past the largest
    return at_least[np.minimum(at, len(counts))] / degrees.size


def plot_ccdf(ax: "Axes", degrees: np.ndarray, marks: str, **style: Any) -> None:
    """Draw the ccdf on log-log axes, at each positive degree that occurs."""
    k = np.unique(degrees[degrees > 0])
    ax.loglog(k, share_at_least(degrees, k), marks, **style)
