"""`Fit`: what `fit` returns."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from ...models import Additive, Model, Preferential, Ranking
from ...models.output import Result, new_axes, plain, stacked
from ...simulate import Network, Seed, law_generator, replicate_seed
from ..families import MECHANISMS, NONE, GrowthFamily, Hidden
from ..families.rates import RateFamily, stated_rates
from ..histories import Citations, History
from ..inference import Estimate, Interval
from .curves import FreeCurves, free_curves
from .plots import plot_ccdfs, plot_traits
from .resemblance import Portrait, resemblance
from .verdict import mechanisms_of, sentences

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Method = Literal["likelihood", "paper"]

_LEVELS = 0.025, 0.975  # the ends of a 95% interval
_ROWS_SHOWN = 10
_LINE = 80  # characters


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Result):
    """The outcome of `fit`.

    Attributes
    ----------
    model : Model
        The best one, with numbers for its constants. Its ages are in the `unit`.
    parameters : dict
        Each fitted constant's value, by name.
    intervals : dict
        A 95% (low, high) for each of those. The paper's method gives none.
    table : DataFrame
        A row for each family that was tried, the best first.
    effect : bool or None
        Whether a ranking explains the data clearly better than every other family. It is None
        unless families were compared.
    notes : list of str
        Whatever makes the result less sure, such as a parameter at its bound.
    converged : bool

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> found = empirical.fit(simulate.grow("ranking(1, 0.7)", 500, rng=1), rng=1)
    >>> found.effect, list(found.intervals), found.regrow(0).n
    (True, ['alpha', 'beta'], 500)
    """

    model: Model
    seed: Seed
    method: Method
    parameters: dict[str, float]
    intervals: dict[str, Interval]
    table: pd.DataFrame
    effect: bool | None
    notes: list[str]
    converged: bool
    network: Network
    history: History
    hidden: Sequence[Hidden]
    regrown: Sequence[Portrait]
    estimates: Sequence[Estimate[GrowthFamily]]  # as in the table

    _inches = 6.4, 7.0

    @property
    def unit(self) -> str:
        """That of ages and of a window: years where the data have dates, and else nodes."""
        return self.history.unit

    @property
    def set_aside(self) -> dict[str, int]:
        """How many links could not be used, by kind."""
        return self.history.set_aside

    @property
    def mechanisms(self) -> pd.DataFrame:
        """A row for each `mechanism`, with its `verdict` and the `evidence` for it in ln L."""
        if self.effect is None:
            raise ValueError(
                "Only a comparison tests mechanisms. Call fit with no model or method."
            )
        return mechanisms_of(self.table)

    @cached_property
    def resemblance(self) -> pd.DataFrame:
        """Some traits of the data, beside those of networks regrown from the model."""
        return resemblance(Portrait.of(self.history), self.regrown)

    @property
    def resembles(self) -> bool:
        """Whether the model, regrown with fresh qualities, is like the data in every trait."""
        return bool(self.resemblance.alike.all())

    @property
    def quality(self) -> np.ndarray:
        """Each node's posterior mean quality, or its fitness by the model's first law that varies.

        A factor of the whole rate has no scale, and is given a mean of 1.
        """
        return self.nodes.quality.to_numpy()

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """A row for each node: its `id`, `indegree` and `quality`, with a 95% interval.

        Where the model has a second law that varies, that has columns under its own name.
        """
        network = self.network
        columns = {"id": network.columns.get("id", np.arange(network.n))}
        if "time" in network.values:
            columns["time"] = network.value("time")
        columns["indegree"] = network.indegree
        columns |= dict.fromkeys(["quality", "quality_low", "quality_high"], np.ones(network.n))
        has_scale = isinstance(self.model, Additive) or self.model.fields.get("eta") is not None
        label = "quality"
        for group in self.hidden:
            for name, means in group.means.items():
                scale = 1 if has_scale or self.method == "paper" else means.mean()
                low, high = (group.marginal(name, level) for level in _LEVELS)
                for suffix, column in (("", means), ("_low", low), ("_high", high)):
                    columns[f"{label or name}{suffix}"] = self.history.by_users_node(column / scale)
                label = None
        return pd.DataFrame(columns).rename_axis("node")

    @cached_property
    def curves(self) -> FreeCurves:
        """The kernel, the ageing and the law of fitness, fitted again with no formula."""
        if not isinstance(self.history, Citations):
            raise ValueError("Free curves need a network whose links come with its newcomers.")
        for estimate in self.estimates:
            if isinstance(estimate.family, RateFamily) and estimate.family.rate.kernel:
                return free_curves(estimate, has_formulas=True)  # pyright: ignore[reportArgumentType]
        start = Preferential("(received + 1)**a", "unknown()", "(1 + age/c)**-b")
        return free_curves(stated_rates(self.history, start), has_formulas=False)

    def draw_values(self, seed: Seed) -> dict[str, np.ndarray]:
        """Each node's hidden values, drawn from their posterior, in the history's order."""
        values = {}
        for group in self.hidden:
            for name in list(group.means)[:1]:  # a group's values are drawn together
                # The laws' own streams are left to any nodes that growth adds.
                levels = law_generator(seed, f"level_{name}").random(self.history.n)
                values |= group.quantiles(levels)
        return values

    def regrow(self, replicate: int, ranker: Any = None) -> Network:
        """The same nodes grown again, with qualities drawn from the posterior.

        Where links come with newcomers, they keep their dates and outdegrees too.
        """
        model = self.model
        if ranker is not None:
            if not isinstance(model, Ranking):
                raise ValueError(f"{model} has no ranker to change. Use empirical.counterfactual.")
            model = model.with_values(ranker=ranker)
        seed = replicate_seed(self.seed, replicate)
        return self.history.restored(self.history.regrow(model, seed, self.draw_values(seed)))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw what `resembles` tested: the indegrees over the traits. Return the upper axes."""
        upper: Axes = ax or new_axes(size=self._inches)
        (lower,) = stacked(upper, (3, 2))
        data = Portrait.of(self.history)
        plot_ccdfs(upper, data, self.regrown)
        plot_traits(lower, data, self.regrown, self.resemblance.alike.tolist())
        likeness = "resembles" if self.resembles else "does not resemble"
        upper.set_title(plain(f"Regrown, the {self.model.word} model {likeness} the data"))
        return upper

    def brief(self) -> pd.DataFrame:
        """As much of the `table` as a page has room for, or else a row for each parameter."""
        if self.effect is not None:
            forms = ["family", *MECHANISMS.values()]  # only its best window is shown for each
            table = self.table.drop_duplicates(forms, ignore_index=True).replace(NONE, "")
            # The best of each kind is kept, however far behind.
            table = table[~table.duplicated(["family", "ranker"]) | (table.index < _ROWS_SHOWN)]
            columns = {
                "family": table.family,
                "kernel or ranker": table.kernel + table.ranker,
                "fitness": table.prior,
                "ageing": table.fading,
                "recent": table.recency,
                "behind": table.behind.round(1),
            }
            return pd.DataFrame(
                {name: each for name, each in columns.items() if (each != "").any()}
            )
        if self.method == "paper" or not self.parameters:
            return self.table
        rows = [(name, value, *self.intervals[name]) for name, value in self.parameters.items()]
        return pd.DataFrame(rows, columns=["parameter", "value", "low", "high"])

    def _rows(self) -> pd.DataFrame:
        return self.brief()

    def summary(self) -> str:
        ages = f" Ages are in {self.unit}." if self.unit != "nodes" else ""
        width = max(map(len, self.parameters), default=0)
        lines = [
            f"{self.model}",
            f"Fitted by the {self.method} method, seed {self.seed}. {self.history}{ages}",
            *(
                f"  {name:{width}}  {self.parameters[name]:.5g}, 95% interval {low:g} to {high:g}"
                for name, (low, high) in self.intervals.items()
            ),
            *([] if self.effect is None else sentences(self.table)),
            *self.notes,
            self._line_on_resemblance(),
        ]
        wrapper = textwrap.TextWrapper(_LINE, subsequent_indent="    ", break_on_hyphens=False)
        return "\n".join(map(wrapper.fill, lines))

    def _line_on_resemblance(self) -> str:
        if self.resembles:
            return "Regrown, the model resembles the data."
        unlike = self.resemblance[~self.resemblance.alike]
        gaps = "; ".join(
            f"{row.trait} {row.regrown:,.4g} against {row.observed:,.4g}"
            for row in unlike.itertuples()
        )
        return f"Regrown, the model does not resemble the data: {gaps}."
