"""What another ranking would have done to an observed network."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import simulate
from ..models import whole_number
from ..models.output import COLOURS
from ..simulate import effective_nodes, in_top, run_all
from .history import History
from .result import Fit

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PAPERS_RANKERS = ("indegree", "rescaled", "promoted")  # those of Zhang et al.'s Fig. 6
RANKERS = (*_PAPERS_RANKERS, "random")


def counterfactual(
    network: simulate.Network,
    fit: Fit,
    rankers: Sequence[Any] = RANKERS,
    replicates: int = 100,
    top: int = 100,
) -> pd.DataFrame:
    """Regrow a network at its fitted α and β under other rankers.

    Each replicate draws the nodes' qualities from the fit's posterior, and gives the same ones to
    every ranker.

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
        A row for each ranker with the five `metrics` and `top_age`, the mean age in nodes of the
        `top` most linked, each with its standard error. ``attrs["observed"]`` has the data's own.

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> network = simulate.grow("ranking(1, 0.7)", 1000, rng=1)
    >>> table = empirical.counterfactual(network, empirical.fit(network, rng=1), replicates=5)
    >>> table.sort_values("effective_nodes").ranker.tolist()
    ['indegree', 'rescaled', 'promoted(count=5, top=10, base=rescaled)', 'random']
    """
    history = History(network)
    replicates = whole_number("replicates", replicates, 2)
    if not np.array_equal(history.indegree, fit.history.indegree):
        raise ValueError("This fit is to another network. Pass the one that was fitted.")
    by_name = _rankers_by_name(fit, rankers)

    def measure(job: tuple[str, int]) -> dict[str, object]:
        name, replicate = job
        regrown = fit.regrow(replicate, by_name[name])
        return {
            "ranker": name,
            "replicate": replicate,
            **simulate.metrics(regrown, top),
            "top_age": _top_age(regrown.indegree, top),
        }

    jobs = itertools.product(by_name, range(replicates))
    table = simulate.summarise(pd.DataFrame(run_all(measure, jobs, "Regrowing")))
    table.attrs = {
        "model": str(fit.model),
        "seed": fit.seed,
        "version": fit.version,
        "observed": {
            "effective_nodes": effective_nodes(history.indegree),
            "top_age": _top_age(history.indegree, top),
        },
    }
    return table


def _rankers_by_name(fit: Fit, rankers: Any) -> dict[str, Any]:
    """A user's ranker, or list of them, under the names that the table will show."""
    rankers = [rankers] if isinstance(rankers, str) or callable(rankers) else list(rankers)
    names = [str(fit.model.with_values(ranker=ranker).ranker) for ranker in rankers]
    if len(set(names)) < len(names):
        raise ValueError(f"The rankers {names} need different names. Use models.named.")
    return dict(zip(names, rankers, strict=True))


def _top_age(indegree: np.ndarray, top: int) -> float:
    """The mean age, in nodes, of the `top` most linked."""
    top = min(top, len(indegree))
    age = np.flip(np.arange(len(indegree)))
    return float((in_top(indegree, top) * age).sum() / top)


def figure_6(network: simulate.Network, fit: Fit, replicates: int) -> tuple[pd.DataFrame, Figure]:
    """The data of Zhang et al.'s Fig. 6 for this network, and the figure."""
    from matplotlib.figure import Figure

    regrown = counterfactual(network, fit, _PAPERS_RANKERS, replicates)
    observed = pd.DataFrame([{"ranker": "observed", **regrown.attrs["observed"]}])
    data = pd.concat([observed, regrown])

    figure = Figure((10, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    fit.plot_nodes(left)
    right.bar(
        ["observed", *_PAPERS_RANKERS],
        data.effective_nodes,
        yerr=data.effective_nodes_error.fillna(0),
        color=["grey", *COLOURS[: len(_PAPERS_RANKERS)]],
    )
    right.set(xlabel="ranker", ylabel="effective nodes")
    return data, figure
