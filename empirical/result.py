"""`Fit`: what `fit` returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from ..models import Ranking
from ..models.output import Result, new_axes, stacked
from ..simulate import Network, Seed, law_generator, replicate_seed, run_all
from .families.ranking import NO_RANKER, Posterior
from .history import FIRST_STEP, History
from .inference import Interval
from .plots import plot_ccdfs, plot_indegrees
from .resemblance import REGROWN_NETWORKS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Method = Literal["likelihood", "paper"]

_CLOSE = 3.0  # in ln L: odds of 20 to 1


@dataclass(frozen=True, repr=False)
class Fit(Result):
    """The outcome of `fit`.

    Attributes
    ----------
    model : Ranking
    intervals : dict
        A 95% (low, high) for ``"alpha"`` and ``"beta"``. The paper's method gives none.
    table : DataFrame
        The candidates by ranker, the best first. The ranker ``"none"`` has α = 0.
    quality : ndarray
        Each node's posterior mean quality, on a scale on which the prior's mean is 1.
    effect : bool or None
        Whether the data show an effect of ranking. If not, `model` has α = 0, so that its ranker
        means nothing and β is the share of links that are drawn uniformly.
    resemblance : DataFrame
        Some traits of the data beside those of networks regrown from the model.
    set_aside : dict
        How many links could not be used, by kind.

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> found = empirical.fit(simulate.grow("ranking(1, 0.7)", 500, rng=1), rng=1)
    >>> found.effect, list(found.intervals), found.regrow(0).n
    (True, ['alpha', 'beta'], 500)
    """

    model: Ranking
    seed: Seed
    method: Method
    intervals: dict[str, Interval]
    table: pd.DataFrame
    quality: np.ndarray
    effect: bool | None
    resemblance: pd.DataFrame
    history: History
    posterior: Posterior | None

    @property
    def set_aside(self) -> dict[str, int]:
        return self.history.set_aside

    @property
    def resembles(self) -> bool:
        """Whether the model, regrown, is like the data in every trait."""
        return bool(self.resemblance.alike.all())

    def regrow(self, replicate: int, ranker: Any = None) -> Network:
        """The same nodes and outdegrees grown again, with qualities drawn from the posterior."""
        seed = replicate_seed(self.seed, replicate)
        quality = self.quality
        if self.posterior is not None:
            quality = self.posterior.draw(law_generator(seed, "quality"))
        model = self.model if ranker is None else self.model.with_values(ranker=ranker)
        return self.history.regrow(model, seed, quality)

    @cached_property
    def regrown_indegree(self) -> np.ndarray:
        """Each node's indegree in 20 regrown networks, by network."""

        def indegree(replicate: int) -> np.ndarray:
            return self.regrow(replicate).indegree

        return np.array(run_all(indegree, range(REGROWN_NETWORKS), "Regrowing"))

    def plot_nodes(self, ax: Axes) -> None:
        """Draw each node's mean regrown indegree against its observed one."""
        plot_indegrees(ax, self.history.indegree, self.regrown_indegree)
        model = self.model
        if self.effect is False:
            ax.set_title("no effect of ranking")
        else:
            ax.set_title(f"{model.ranker}, α = {model.alpha:.2f}, β = {model.beta:.2f}")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw observed against regrown indegree over the two ccdfs, and return the upper axes."""
        upper: Axes = ax or new_axes(size=(6.4, 7))
        (lower,) = stacked(upper, (1, 1))
        self.plot_nodes(upper)
        plot_ccdfs(lower, self.history.indegree, self.regrown_indegree)
        return upper

    def summary(self) -> str:
        lines = [
            f"{self.model}",
            f"Fitted by the {self.method} method, seed {self.seed}. {self.history}",
            *self._lines_on_unused_links(),
            *self._lines_on_effect(),
            *self._lines_on_rival(),
            self._line_on_resemblance(),
        ]
        return "\n".join(lines)

    def _lines_on_unused_links(self) -> list[str]:
        is_unused = ~self.history.usable & (self.history.sources >= FIRST_STEP)
        unused = int(is_unused.sum())
        if not unused or self.method == "paper":
            return []
        return [
            f"{unused:,} of them count only in the ranking: their source linked to most of "
            "the nodes before it, or its ranking's top places were tied."
        ]

    def _lines_on_effect(self) -> list[str]:
        if self.method == "paper":
            return ["This method does not recover known parameters. Prefer the default."]
        if not self.effect:
            return ["The data show no effect of ranking, so alpha and the ranker mean nothing."]
        return [
            f"  {name:6}{getattr(self.model, name):.3f}, 95% interval {low:.3f} to {high:.3f}"
            for name, (low, high) in self.intervals.items()
        ]

    def _lines_on_rival(self) -> list[str]:
        """A warning if the best family with another ranker is nearly as good."""
        if self.method == "paper":
            return []
        rivals = self.table[self.table.ranker != self.table.ranker[0]]
        rival = rivals.iloc[0]
        if rival.behind < _CLOSE:
            name = "no ranker" if rival.ranker == NO_RANKER else f"the {rival.ranker} ranker"
            return [f"The choice is close: {name} is only {rival.behind:.1f} behind in ln L."]
        return []

    def _line_on_resemblance(self) -> str:
        if self.resembles:
            return "Regrown, the model resembles the data."
        unlike = self.resemblance[~self.resemblance.alike]
        gaps = "; ".join(
            f"{row.trait} {row.regrown:.3g} against {row.observed:.3g}"
            for row in unlike.itertuples()
        )
        return f"Regrown, the model does not resemble the data: {gaps}."
