"""Pictures of observed indegrees beside those of networks regrown from a fit.

In each function, `observed` is by node, and `regrown` has a row like it for each network.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..models.output import CCDF, COLOURS
from ..simulate import plot_ccdf

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_AXIS_START = -0.2  # so that the nodes of indegree 0 are clear of the frame


def plot_indegrees(ax: Axes, observed: np.ndarray, regrown: np.ndarray) -> None:
    """Draw each node's mean regrown indegree against its observed one."""
    ax.plot(observed, regrown.mean(axis=0), ".", color=COLOURS[0], ms=3, alpha=0.3, rasterized=True)
    diagonal = [0, observed.max()]
    ax.plot(diagonal, diagonal, color="black", lw=0.8)
    ax.set(xscale="symlog", yscale="symlog", xlim=(_AXIS_START, None), ylim=(_AXIS_START, None))
    ax.set(xlabel="observed indegree", ylabel="mean regrown indegree")


def plot_ccdfs(ax: Axes, observed: np.ndarray, regrown: np.ndarray) -> None:
    """Draw the ccdf of the observed indegrees, and that of all the regrown ones together."""
    plot_ccdf(ax, regrown, "-", color=COLOURS[0], label="regrown")
    plot_ccdf(ax, observed, "--", color=COLOURS[1], label="observed")
    ax.set(xlabel="indegree $k$", ylabel=CCDF)
    ax.legend()
