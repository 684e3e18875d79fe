"""`fit`: the ranking model that best explains an observed network."""

import sys
from typing import Any, get_args

from ..models import Ranking, suggest, whole_number
from ..simulate import Network, Seed, cores, require_memory, seed_of
from .families import ranking
from .families.ranking import RankingFamily, paper_method
from .history import FIRST_STEP, History
from .inference import Estimate, Interval, bootstrap
from .resemblance import REGROWN_NETWORKS, Traits, regrown_traits, resemblance, traits
from .result import Fit, Method

_LEAST_LINKS = 200  # fewer say next to nothing about five parameters

# Bytes that a fit holds throughout: the history, each ranker's ties, and every family's state.
_SHARED_BYTES_PER_NODE = 500
_SHARED_BYTES_PER_LINK = 80
# Bytes that each thread adds: a likelihood's arrays, transforms and secants, and a regrown network.
_THREAD_BYTES_PER_NODE = 900
_THREAD_BYTES_PER_LINK = 120


def fit(
    network: Network, method: Method = "likelihood", rng: Any = None, replicates: int = 100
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
    methods = list(get_args(Method))
    if method not in methods:
        raise ValueError(f"There is no method {method!r}. {suggest(method, methods)}")
    history = History(network)
    seed = seed_of(rng)
    _check_fittable(network, history)
    if any(history.set_aside.values()):
        print(f"netgrowth: {history}", file=sys.stderr)
    if method == "paper":
        return _by_paper(history, seed, whole_number("replicates", replicates, 1))
    return _by_likelihood(history, seed)


def _check_fittable(network: Network, history: History) -> None:
    if not network.active.all():
        raise ValueError("fit does not model removal. Fit a network in which all nodes stay.")
    usable = history.usable_count
    if usable < _LEAST_LINKS:
        raise ValueError(
            f"A fit needs {_LEAST_LINKS} links to earlier nodes after the first {FIRST_STEP} "
            f"nodes, from nodes that link to at most half of those before them, but has {usable}. "
            "Check the direction of the links, or use a larger network."
        )


def _peak_bytes(history: History) -> float:
    """About the most memory that a fit by likelihood takes, which is while it resamples."""
    links = len(history.targets)
    shared = _SHARED_BYTES_PER_NODE * history.n + _SHARED_BYTES_PER_LINK * links
    per_thread = _THREAD_BYTES_PER_NODE * history.n + _THREAD_BYTES_PER_LINK * links
    threads = min(cores(), REGROWN_NETWORKS)
    return shared + threads * per_thread


def _by_likelihood(history: History, seed: Seed) -> Fit:
    require_memory(history.n, _peak_bytes(history))
    estimates = ranking.estimates(history)
    best = estimates[0]
    family = best.family
    model = family.model(best.values)
    intervals, regrown = _resample(best, model, seed)
    quality, posterior = family.likelihood().posterior(best.values, best.state)
    return Fit(
        model=model,
        seed=seed,
        method="likelihood",
        intervals=intervals,
        table=ranking.table(estimates),
        quality=quality,
        effect=family.ranker is not None,
        resemblance=resemblance(family.history, regrown),
        history=family.history,
        posterior=posterior,
    )


def _resample(
    best: Estimate[RankingFamily], model: Ranking, seed: Seed
) -> tuple[dict[str, Interval], list[Traits]]:
    """Intervals for α and β, and the traits of the networks that were regrown for them."""
    if best.family.ranker is None:
        # With no effect of ranking the data rule out no α or β, so nothing is fitted again.
        return dict(ranking.DOMAINS), regrown_traits(best.family.history, model, seed)
    found = bootstrap(best, REGROWN_NETWORKS, seed, lambda family: traits(family.history))
    return {name: found.intervals[name] for name in ranking.DOMAINS}, found.measures


def _by_paper(history: History, seed: Seed, replicates: int) -> Fit:
    quality = paper_method.proxy_quality(history)
    table = paper_method.best_by_ranker(history, quality, seed, replicates)
    model = Ranking(table.alpha[0], table.beta[0], history.links, table.ranker[0], quality)
    return Fit(
        model=model,
        seed=seed,
        method="paper",
        intervals={},
        table=table,
        quality=quality,
        effect=None,
        resemblance=resemblance(history, regrown_traits(history, model, seed, quality)),
        history=history,
        posterior=None,
    )
