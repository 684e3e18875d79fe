"""`fit`: the ranking model that best explains an observed network."""

import math
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..models import Ranking, suggest, whole_number
from ..models.output import COLOURS, Result, new_axes, stacked
from ..simulate import (
    Network,
    Purpose,
    cores,
    generator,
    plot_ccdf,
    replicate_seed,
    require_memory,
    run_all,
    seed_of,
)
from .families.ranking import Likelihood, Posterior, paper_method
from .history import FIRST_STEP, History
from .inference import Estimate, selection

_LEAST_LINKS = 200
_CLOSE = 3.0  # odds of 20 to 1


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
    """

    model: Ranking
    seed: Any
    method: str
    intervals: dict[str, tuple[float, float]]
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
        seed, quality = replicate_seed(self.seed, replicate), self.quality
        if self.posterior:
            quality = self.posterior.draw(generator(seed, Purpose.FIRST_LAW))
        model = self.model if ranker is None else self.model.with_values(ranker=ranker)
        return self.history.regrow(model, seed, quality)

    @cached_property
    def regrown_indegree(self) -> np.ndarray:
        """Each node's indegree in 20 regrown networks, by network."""
        return np.array(run_all(lambda r: self.regrow(r).indegree, range(20), "Regrowing"))

    def summary(self) -> str:
        lines = [
            f"{self.model}",
            f"Fitted by the {self.method} method, seed {self.seed}. {self.history}",
        ]
        left_out = int((~self.history.usable & (self.history.sources >= FIRST_STEP)).sum())
        if left_out and self.posterior:
            lines.append(
                f"{left_out:,} of them count only in the ranking: their source linked to most of "
                "the nodes before it, or its ranking's top places were tied."
            )
        if self.effect is False:
            lines.append(
                "The data show no effect of ranking, so alpha and the ranker mean nothing."
            )
        elif self.effect:
            for name, (low, high) in self.intervals.items():
                lines.append(
                    f"  {name:6}{getattr(self.model, name):.3f}, 95% interval {low:.3f} to "
                    f"{high:.3f}"
                )
        else:
            lines.append("This method does not recover known parameters. Prefer the default.")
        if self.effect is not None:
            rival = self.table[self.table.ranker != self.table.ranker[0]].iloc[0]
            if rival.behind < _CLOSE:
                name = "no ranker" if rival.ranker == "none" else f"the {rival.ranker} ranker"
                lines.append(
                    f"The choice is close: {name} is only {rival.behind:.1f} behind in ln L."
                )
        unlike = self.resemblance[~self.resemblance.alike]
        if len(unlike):
            shown = (
                f"{r.trait} {r.regrown:.3g} against {r.observed:.3g}" for r in unlike.itertuples()
            )
            lines.append(f"Regrown, the model does not resemble the data: {'; '.join(shown)}.")
        else:
            lines.append("Regrown, the model resembles the data.")
        return "\n".join(lines)

    def plot_nodes(self, ax: Any) -> None:
        """Draw each node's mean regrown indegree against its observed one."""
        observed, mean = self.history.indegree, self.regrown_indegree.mean(axis=0)
        ax.plot(observed, mean, ".", color=COLOURS[0], ms=3, alpha=0.3, rasterized=True)
        ax.plot([0, observed.max()], [0, observed.max()], color="black", lw=0.8)
        ax.set(xscale="symlog", yscale="symlog", xlim=(-0.2, None), ylim=(-0.2, None))
        ax.set(xlabel="observed indegree", ylabel="mean regrown indegree")
        model = self.model
        title = f"{model.ranker}, α = {model.alpha:.2f}, β = {model.beta:.2f}"
        ax.set_title("no effect of ranking" if self.effect is False else title)

    def plot(self, ax: Any = None) -> Any:
        """Draw observed against regrown indegree over the two ccdfs, and return the upper axes."""
        ax = ax or new_axes(size=(6.4, 7))
        below = stacked(ax, (1, 1))
        self.plot_nodes(ax)
        plot_ccdf(below, self.regrown_indegree, "-", color=COLOURS[0], label="regrown")
        plot_ccdf(below, self.history.indegree, "--", color=COLOURS[1], label="observed")
        below.set(xlabel="indegree k", ylabel="P(K ≥ k)")
        below.legend()
        return ax


def _resemblance(history: History, traits: list[dict[str, float]]) -> pd.DataFrame:
    """A trait differs if it is over 10% and 4 standard deviations from the regrown ones."""
    logs, observed = np.log(pd.DataFrame(traits) + 1e-3), pd.Series(history.traits)
    gap = (np.log(observed + 1e-3) - logs.mean()).abs()
    columns = {"observed": observed, "regrown": pd.DataFrame(traits).median()}
    alike = (gap < math.log(1.1)) | (gap < 4 * logs.std())
    return pd.DataFrame(columns | {"alike": alike}).rename_axis("trait").reset_index()


def _row(own: Estimate, best: Estimate, history: History) -> dict[str, Any]:
    (ranker, prior, ageing), (alpha, beta, spread, *_) = own.candidate, own.values
    return {
        "ranker": ranker or "none",
        "prior": prior,
        "ageing": ageing > 0,
        "alpha": alpha if ranker else math.nan,
        "beta": round(beta, 5),
        "shape": 1 / spread if prior == "pareto" else spread,
        "memory": own.memory(history.n),
        "power": own.power,
        "log_likelihood": own.log_likelihood,
        "behind": selection.penalised(best, history) - selection.penalised(own, history),
    }


def _by_likelihood(network: Network, history: History, seed: Any) -> Fit:
    n, links, threads = history.n, len(history.targets), min(cores(), selection.RESAMPLES)
    require_memory(n, 500.0 * n + 80 * links + threads * (900 * n + 120 * links))
    history, estimates = selection.candidates(network, history)
    best = estimates[0]
    effect = best.candidate.ranker is not None
    intervals, traits = selection.resample(history, best, seed)
    rows = [_row(own, best, history) for own in estimates]
    quality, posterior = Likelihood(history).posterior(best.candidate, best.values, best.state)
    outcome = intervals, pd.DataFrame(rows), quality, effect, _resemblance(history, traits)
    return Fit(best.model(history), seed, "likelihood", *outcome, history, posterior)


def _by_paper(history: History, seed: Any, replicates: int) -> Fit:
    quality = paper_method.proxy_quality(history)
    table = paper_method.grid_search(history, quality, seed, replicates)
    table = table.drop_duplicates("ranker").reset_index(drop=True)
    model = Ranking(table.alpha[0], table.beta[0], history.links, table.ranker[0], quality)
    regrown = (history.regrow(model, replicate_seed(seed, r), quality) for r in range(20))
    resemblance = _resemblance(history, [History(network).traits for network in regrown])
    return Fit(model, seed, "paper", {}, table, quality, None, resemblance, history, None)


def fit(
    network: Network, method: str = "likelihood", rng: Any = None, replicates: int = 100
) -> Fit:
    """Fit the ranking model to a network, given its nodes' order and outdegrees.

    Loops, repeats and links to later nodes are set aside, and their numbers are printed.

    Parameters
    ----------
    network : Network
    method : {"likelihood", "paper"}
        The default integrates each node's quality out over a prior. It chooses between the
        indegree and rescaled rankers, a Pareto and a lognormal prior, and ageing that is
        exponential, a power law or absent. ``"paper"`` is Zhang et al.'s grid search, which is
        biased.
    rng : int, SeedSequence or Generator, optional
    replicates : int
        The networks at each point of the paper's grid.

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> found = empirical.fit(simulate.grow("ranking(1, 0.7)", 2000, rng=1), rng=1)
    >>> found.model.ranker, round(found.model.alpha, 1), round(found.model.beta, 1)
    (indegree, 1.0, 0.7)
    """
    if method not in ("likelihood", "paper"):
        raise ValueError(
            f"There is no method {method!r}. {suggest(method, ['likelihood', 'paper'])}"
        )
    history, seed = History(network), seed_of(rng)
    if not network.active.all():
        raise ValueError("fit does not model removal. Fit a network in which all nodes stay.")
    usable = int(history.usable.sum())
    if usable < _LEAST_LINKS:
        raise ValueError(
            f"A fit needs {_LEAST_LINKS} links to earlier nodes after the first {FIRST_STEP} "
            f"nodes, from nodes that link to at most half of those before them, but has {usable}. "
            "Check the direction of the links, or use a larger network."
        )
    if any(history.set_aside.values()):
        print(f"netgrowth: {history}", file=sys.stderr)
    if method == "paper":
        return _by_paper(history, seed, whole_number("replicates", replicates, 1))
    return _by_likelihood(network, history, seed)
