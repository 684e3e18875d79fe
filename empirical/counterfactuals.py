"""What another ranking would have done to an observed network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import simulate
from ..models import label, whole_number
from ..models.output import COLOURS
from ..simulate import effective_nodes, in_top, run_all
from .fitting import Fit
from .history import History

RANKERS = ("indegree", "rescaled", "promoted", "random")


def _top_age(indegree: np.ndarray, top: int) -> float:
    top = min(top, len(indegree))
    return float((in_top(indegree, top) * np.arange(len(indegree))[::-1]).sum() / top)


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
    history, replicates = History(network), whole_number("replicates", replicates, 2)
    if not np.array_equal(history.indegree, fit.history.indegree):
        raise ValueError("This fit is to another network. Pass the one that was fitted.")
    rankers = [rankers] if isinstance(rankers, str) or callable(rankers) else list(rankers)
    names = [label(fit.model.with_values(ranker=ranker).ranker) for ranker in rankers]
    if len(set(names)) < len(names):
        raise ValueError(f"The rankers {names} need different names. Use models.named.")

    def measure(job: tuple[int, int]) -> dict[str, Any]:
        regrown = fit.regrow(job[1], rankers[job[0]])
        measured = simulate.metrics(regrown, top) | {"top_age": _top_age(regrown.indegree, top)}
        return {"ranker": names[job[0]], "replicate": job[1]} | measured

    jobs = [(index, replicate) for index in range(len(rankers)) for replicate in range(replicates)]
    table = simulate.summarise(pd.DataFrame(run_all(measure, jobs, "Regrowing")))
    observed = {
        "effective_nodes": effective_nodes(history.indegree),
        "top_age": _top_age(history.indegree, top),
    }
    table.attrs = {
        "model": str(fit.model),
        "seed": fit.seed,
        "version": fit.version,
        "observed": observed,
    }
    return table


def figure_6(network: simulate.Network, fit: Fit, replicates: int) -> tuple[pd.DataFrame, Any]:
    """Zhang et al.'s Fig. 6 for this network, and its data."""
    from matplotlib.figure import Figure

    table = counterfactual(network, fit, RANKERS[:3], replicates)
    data = pd.concat([pd.DataFrame([{"ranker": "observed"} | table.attrs["observed"]]), table])
    figure = Figure((10, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    fit.plot_nodes(left)
    names, errors = ["observed", *RANKERS[:3]], data.effective_nodes_error.fillna(0)
    right.bar(names, data.effective_nodes, yerr=errors, color=["grey", *COLOURS[:3]])
    right.set(xlabel="ranker", ylabel="effective nodes")
    return data, figure
