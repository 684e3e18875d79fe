"""`fit`: a model's constants from an observed network, or the model that explains it best."""

import sys
from typing import Any, get_args

from ..models import (
    Additive,
    Bollobas,
    Directed,
    Model,
    Multiplicative,
    Preferential,
    Ranking,
    as_model,
    suggest,
    whole_number,
)
from ..simulate import Network, Seed, cores, require_memory, seed_of
from .families import GrowthFamily, Hidden, ranking, rates, with_links_of
from .families.ranking import paper_method
from .histories import Citations, History, Messages, history_of
from .inference import Estimate, penalised, refine
from .results import Fit, Method, regrown_portraits, report

# Bytes that a fit holds throughout: the history, each ranker's ties, and the families' states.
_SHARED_BYTES_PER_NODE = 500
_SHARED_BYTES_PER_LINK = 40
# Bytes that each thread adds: a likelihood's pieces and secants, or a regrown network.
_THREAD_BYTES_PER_NODE = 900
_THREAD_BYTES_PER_LINK = 80
_MOST_THREADS = 20  # that have work at once


def fit(
    network: Network,
    method: Method = "likelihood",
    rng: Any = None,
    replicates: int = 100,
    *,
    model: Model | str | None = None,
) -> Fit:
    r"""Fit a model's free constants to a network, or find the model that explains it best.

    The likelihood is that of each step's targets, given the network so far. Each node's hidden
    fitness q is integrated out over its law. For a rate :math:`q\,A(k)\,a(\text{age})`, where node
    j received :math:`r_j` links and had the exposure :math:`e_j`,

    .. math:: \ln L = \sum_\text{links} \ln(\lambda_t A a) + \sum_j \ln E[q^{r_j} e^{-q e_j}]

    Where the nodes have dates, ages are in years and nodes of one date are simultaneous. Links that
    the models cannot make are set aside, and their numbers are printed.

    Parameters
    ----------
    network : Network
    method : {"likelihood", "paper"}
        ``"paper"`` is Zhang et al.'s grid search for the ranking model, which is biased.
    rng : int, SeedSequence or Generator, optional
    replicates : int
        The networks at each point of the paper's grid.
    model : Model or str, optional
        One with free constants. ``unknown()`` for a fitness leaves its whole law free. Without a
        model, families with and without attachment, fitness, ageing, recent links and a ranking
        are compared.

    Returns
    -------
    Fit

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> network = simulate.grow("preferential(k**0.7, lognormal(0, 0.5), links=5)", 3000, rng=1)
    >>> found = empirical.fit(network, model="preferential(k**a, lognormal(0, s))", rng=1)
    >>> {name: round(value, 1) for name, value in found.parameters.items()}
    {'a': 0.7, 's': 0.5}
    >>> found = empirical.fit(simulate.grow("ranking(1, 0.7)", 2000, rng=1), rng=1)
    >>> found.model.ranker, round(found.model.alpha, 1), round(found.model.beta, 1)
    (indegree, 1.0, 0.7)
    """
    _check_method(method, model)
    stated = None if model is None else as_model(model)
    if stated:
        stated.require_constants()
    seed = seed_of(rng)
    history = history_of(network, Ranking(1, 1) if method == "paper" else stated)
    if any(history.set_aside.values()):
        print(f"netgrowth: {history}", file=sys.stderr)
    if method == "paper":
        assert isinstance(history, Citations)
        return _by_paper(network, history, seed, whole_number("replicates", replicates, 1))

    require_memory(history.n, _peak_bytes(history))
    estimates = _compared(history) if stated is None else [_stated(history, stated)]
    return report(network, estimates, seed, is_comparison=stated is None)


def _check_method(method: Any, model: Model | str | None) -> None:
    methods = list(get_args(Method))
    if isinstance(method, Model) or "(" in str(method):
        raise ValueError("Give the model by name, as in fit(network, model=...).")
    if method not in methods:
        raise ValueError(f"There is no method {method!r}. {suggest(method, methods)}")
    if method == "paper" and model is not None:
        raise ValueError("The paper's method has its own grid of models. Leave out one of the two.")


def _peak_bytes(history: History) -> float:
    """About the most memory that a fit by likelihood takes."""
    links = len(history.targets)
    shared = _SHARED_BYTES_PER_NODE * history.n + _SHARED_BYTES_PER_LINK * links
    per_thread = _THREAD_BYTES_PER_NODE * history.n + _THREAD_BYTES_PER_LINK * links
    return shared + min(cores(), _MOST_THREADS) * per_thread


def _compared(history: History) -> list[Estimate[GrowthFamily]]:
    """An estimate for each family that suits a history, the best first, all on the same links."""
    if isinstance(history, Messages):
        return [*refine([], rates.usual_two_sided(history))]
    assert isinstance(history, Citations)
    search = rates.RateSearch(history)
    rankings = ranking.usual_rankings(history, search.bar)
    best_ranking = max(rankings, key=penalised)
    if best_ranking.family.history is not history:  # it left out some steps
        search = rates.RateSearch(best_ranking.family.history)
    rough: list[Estimate[GrowthFamily]] = [*rankings]
    return refine(rough, search.finish(best_ranking.log_likelihood))


def _stated(history: History, model: Model) -> Estimate[GrowthFamily]:
    """A rough estimate of a user's model."""
    if isinstance(history, Messages) and isinstance(model, Directed | Bollobas):
        return rates.stated_two_sided(history, model)
    assert isinstance(history, Citations)
    if isinstance(model, Ranking):
        return ranking.stated_ranking(history, with_links_of(history, model))
    if isinstance(model, Additive | Multiplicative | Preferential):
        return rates.stated_rates(history, with_links_of(history, model))
    raise ValueError(f"There is no likelihood for {model.word}. Fit one of the built-in models.")


def _by_paper(network: Network, history: Citations, seed: Seed, replicates: int) -> Fit:
    values = {"quality": paper_method.proxy_quality(history)}
    table = paper_method.best_by_ranker(history, values["quality"], seed, replicates)
    model = Ranking(
        table.alpha[0], table.beta[0], history.links, table.ranker[0], values["quality"]
    )
    return Fit(
        model=model,
        seed=seed,
        method="paper",
        parameters={"alpha": float(model.alpha), "beta": float(model.beta)},
        intervals={},
        table=table,
        effect=None,
        notes=["This method does not recover known parameters. Prefer the default."],
        converged=True,
        network=network,
        history=history,
        hidden=[Hidden(values, lambda _: values)],
        regrown=regrown_portraits(history, model, seed, values),
        estimates=[],
    )
