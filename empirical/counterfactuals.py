"""What another ranking would have done to an observed network."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import simulate
from ..models import Ranking, whole_number
from ..models.output import COLOURS
from ..simulate import effective_nodes, in_top, run_all
from .families.ranking import usual_rankings
from .histories import Citations
from .inference import refine
from .results import Fit, report

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PAPERS_RANKERS = ("indegree", "rescaled", "promoted")  # those of Zhang et al.'s Fig. 6
RANKERS = (*_PAPERS_RANKERS, "random")
OBSERVED = "observed"  # the data's own row

_NETWORKS_DRAWN = 20
_AXIS_START = -0.2  # so that the nodes of indegree 0 are clear of the frame


def counterfactual(
    network: simulate.Network,
    fit: Fit,
    rankers: Sequence[Any] = RANKERS,
    replicates: int = 100,
    top: int = 100,
) -> pd.DataFrame:
    """Regrow a network at its fitted α and β under other rankers.

    Each replicate draws the nodes' qualities from the fit's posterior, and gives the same ones to
    every ranker. If the fit found a better model than a ranking, the best ranking is used, and a
    message says so.

    Parameters
    ----------
    network : Network
    fit : Fit
        The fit to that network.
    rankers : list
        Anything that `Ranking` takes as a ranker.
    replicates, top : int

    Returns
    -------
    DataFrame
        A row for the `observed` network, and one for each ranker. They have the five `metrics` and
        `top_age`, the mean age in nodes of the `top` most linked, each with its standard error.
        ``attrs["doubt"]`` has any message.

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> network = simulate.grow("ranking(1, 0.7)", 1000, rng=1)
    >>> table = empirical.counterfactual(network, empirical.fit(network, rng=1), replicates=5)
    >>> table[1:].sort_values("effective_nodes").ranker.tolist()
    ['indegree', 'rescaled', 'promoted(count=5, top=10, base=rescaled)', 'random']
    """
    replicates = whole_number("replicates", replicates, 2)
    if network.n != fit.network.n or not np.array_equal(network.indegree, fit.network.indegree):
        raise ValueError("This fit is to another network. Pass the one that was fitted.")
    ranking = best_ranking(fit)
    by_name = _rankers_by_name(ranking, rankers)
    doubt = _doubt(fit, ranking)
    if doubt:
        print(f"netgrowth: {doubt}", file=sys.stderr)

    def measure(job: tuple[str, int]) -> dict[str, object]:
        name, replicate = job
        regrown = ranking.regrow(replicate, by_name[name])
        return {
            "ranker": name,
            "replicate": replicate,
            **simulate.metrics(regrown, top),
            "top_age": _top_age(ranking, regrown.indegree, top),
        }

    jobs = itertools.product(by_name, range(replicates))
    regrown = simulate.summarise(pd.DataFrame(run_all(measure, jobs, "Regrowing")))
    indegree = ranking.history.by_users_node(ranking.history.indegree)
    observed = {
        "effective_nodes": effective_nodes(indegree),
        "top_age": _top_age(ranking, indegree, top),
    }
    rows = [{"ranker": OBSERVED, **observed}, *regrown.to_dict("records")]
    table = pd.DataFrame(rows, columns=regrown.columns)
    table.attrs = {
        "model": str(ranking.model),
        "seed": fit.seed,
        "version": fit.version,
        "observed": observed,
        "doubt": doubt,
    }
    return table


def best_ranking(fit: Fit) -> Fit:
    """The fit itself if its model is a ranking, and else that of the best ranking."""
    if isinstance(fit.model, Ranking):
        return fit
    if fit.effect is None or not isinstance(fit.history, Citations):
        raise ValueError(
            f"A counterfactual needs a ranking model, but this fit has only {fit.model.word} ones. "
            "Fit a network of citations with no model, or with ranking(alpha, beta)."
        )
    # The comparison fitted its rankings only roughly, as they were behind.
    rankings = refine(usual_rankings(fit.history.sharpened(None)))
    return report(fit.network, rankings, fit.seed, is_comparison=True)


def _doubt(fit: Fit, ranking: Fit) -> str | None:
    """Why the counterfactual should not be believed, if a comparison found a better model."""
    if fit.effect is not False:
        return None
    if not ranking.model.fields["alpha"]:
        return "The ranking model was not the best, and has α = 0. So all rankers are alike."
    if ranking is fit:
        return "The ranking model was not clearly the best. This shows what would follow from it."
    behind = fit.table.behind[fit.table.family == Ranking.word].min()
    return (
        f"The ranking model was not the best: it is {behind:,.0f} behind the {fit.model.word} "
        "model in ln L. The counterfactual shows what would follow if it were true."
    )


def _rankers_by_name(fit: Fit, rankers: Any) -> dict[str, Any]:
    """A user's ranker, or list of them, under the names that the table will show."""
    rankers = [rankers] if isinstance(rankers, str) or callable(rankers) else list(rankers)
    names = [str(fit.model.with_values(ranker=ranker).fields["ranker"]) for ranker in rankers]
    if len(set(names)) < len(names):
        raise ValueError(f"The rankers {names} need different names. Use models.named.")
    return dict(zip(names, rankers, strict=True))


def _top_age(fit: Fit, indegree: np.ndarray, top: int) -> float:
    """The mean age of the `top` most linked, in nodes. Those of one date share their mean age."""
    history = fit.history
    assert isinstance(history, Citations)
    top = min(top, history.n)
    calendar = history.calendar
    age = history.n - (calendar.present + calendar.next_date + 1) / 2
    return float((in_top(indegree, top) * age).sum() / top)


def figure_6(network: simulate.Network, fit: Fit, replicates: int) -> tuple[pd.DataFrame, Figure]:
    """The data of Zhang et al.'s Fig. 6 for this network, and the figure."""
    from matplotlib.figure import Figure

    data = counterfactual(network, fit, _PAPERS_RANKERS, replicates)
    figure = Figure((10, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    _plot_nodes(left, best_ranking(fit))
    right.bar(
        [OBSERVED, *_PAPERS_RANKERS],
        data.effective_nodes,
        yerr=data.effective_nodes_error.fillna(0),
        color=["grey", *COLOURS[: len(_PAPERS_RANKERS)]],
    )
    right.set(xlabel="ranker", ylabel="effective nodes")
    return data, figure


def _plot_nodes(ax: Axes, fit: Fit) -> None:
    """Draw each node's mean regrown indegree against its observed one, as the paper does.

    The qualities were fitted to the same indegrees, so agreement here is no test of the model.
    """
    regrown = run_all(lambda each: fit.regrow(each).indegree, range(_NETWORKS_DRAWN), "Regrowing")
    observed = fit.history.by_users_node(fit.history.indegree)
    means = np.mean(regrown, axis=0)
    ax.plot(observed, means, ".", color=COLOURS[0], ms=3, alpha=0.3, rasterized=True)
    diagonal = [0, observed.max()]
    ax.plot(diagonal, diagonal, color="black", lw=0.8)
    ax.set(xscale="symlog", yscale="symlog", xlim=(_AXIS_START, None), ylim=(_AXIS_START, None))
    ax.set(xlabel="observed indegree", ylabel="mean regrown indegree")
    model = fit.model.fields
    ax.set_title(f"{model['ranker']}, α = {model['alpha']:.2f}, β = {model['beta']:.2f}")
