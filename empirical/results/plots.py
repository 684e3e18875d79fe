"""Pictures of the data beside the networks that were regrown to test a fit."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...models.output import CCDF, COLOURS
from .resemblance import OFFSET, RATIO_THAT_MATTERS, Portrait

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_REGROWN, _OBSERVED = COLOURS[:2]
_LABEL_WIDTH = 18  # characters


def plot_ccdfs(ax: Axes, data: Portrait, regrown: Sequence[Portrait]) -> None:
    """Draw the ccdf of the observed indegrees over that of each regrown network."""

    def draw(portrait: Portrait, **style: object) -> None:
        nodes = portrait.nodes_by_indegree
        at_least = np.flip(np.flip(nodes).cumsum()) / nodes.sum()
        degrees = np.flatnonzero(nodes[1:]) + 1
        ax.loglog(degrees, at_least[degrees], **style)  # pyright: ignore[reportArgumentType]

    for number, portrait in enumerate(regrown):
        draw(portrait, color=_REGROWN, alpha=0.35, lw=0.8, label=None if number else "regrown")
    draw(data, color=_OBSERVED, label="observed")
    ax.set(xlabel="indegree $k$", ylabel=CCDF)
    ax.legend()


def plot_traits(
    ax: Axes, data: Portrait, regrown: Sequence[Portrait], alike: Sequence[bool]
) -> None:
    """Draw each trait of each regrown network, as a multiple of the observed one."""
    labels = []
    for row, (trait, observed) in enumerate(data.traits.items()):
        ratios = [(each.traits[trait] + OFFSET) / (observed + OFFSET) for each in regrown]
        heights = row + np.linspace(-0.2, 0.2, len(ratios))  # apart, so that all can be seen
        ax.plot(ratios, heights, "o" if alike[row] else "x", color=_REGROWN, ms=3)
        labels.append(textwrap.fill(trait if alike[row] else f"{trait} (unlike)", _LABEL_WIDTH))
    ax.axvspan(1 / RATIO_THAT_MATTERS, RATIO_THAT_MATTERS, color=_OBSERVED, alpha=0.15, lw=0)
    ax.axvline(1, color=_OBSERVED)
    ax.set_yticks(range(len(labels)), labels)
    ax.set(xlabel="regrown / observed", ylim=(len(labels) - 0.5, -0.5))
