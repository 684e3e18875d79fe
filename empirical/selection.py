"""Choosing among families of models by marginal likelihood, and how sure that choice is."""

import math
from typing import Any

import numpy as np

from ..simulate import Network, replicate_seed
from ..simulate.parallel import run_all
from .history import History
from .likelihood import Candidate, Estimate, Likelihood

RESAMPLES = 20
_RANKERS = ("indegree", "rescaled")
_NULLS = 19  # beating them all is significant at 5%


def penalised(estimate: Estimate, history: History) -> float:
    """ln L, less Schwarz's penalty for the ageing parameter."""
    return estimate.log_likelihood - estimate.candidate.ageing * math.log(len(history.targets)) / 2


def candidates(history: History) -> list[Estimate]:
    """Every family's best model, the best first. Those far behind are fitted only roughly."""

    def families(ranker: str) -> list[Estimate]:
        likelihood, found = Likelihood(history), []
        plain = aged = np.array([0.8, 0.4, 0.5, 0.0])
        for prior in ("pareto", "lognormal"):
            found.append(likelihood.maximise(Candidate(ranker, prior, False), plain, 3))
            plain = found[-1].values
            start = np.maximum(plain if prior == "pareto" else aged, [0.3, 0.05, 0, 0])
            found.append(likelihood.maximise(Candidate(ranker, prior, True), start, 3))
            aged, plain = found[-1].values, np.maximum(plain, [0.3, 0.05, 0, 0])
        return found

    rough = [estimate for own in run_all(families, _RANKERS, "Fitting") for estimate in own]
    best = max(rough, key=lambda estimate: estimate.log_likelihood)

    def polished(estimate: Estimate) -> Estimate:
        behind = estimate.log_likelihood < best.log_likelihood - 40 - len(history.targets) / 2000
        rival = estimate.candidate[1:] == best.candidate[1:] and estimate.values[1] < 0.01
        if behind and not rival:
            return estimate
        likelihood, (candidate, values, _) = Likelihood(history), estimate
        # Near β = 0 the surface is flat in α, and the climb may have stopped on that plain.
        restart = (
            [likelihood.maximise(candidate, [1, 0.03, *values[2:]], 0.3)]
            if values[1] < 0.01
            else []
        )
        found = max([estimate, *restart], key=lambda own: own.log_likelihood)
        return (
            estimate
            if behind and found is estimate
            else likelihood.maximise(candidate, found.values)
        )

    return sorted(run_all(polished, rough, "Refining"), key=lambda own: -penalised(own, history))


def without_ranking(history: History, best: Estimate) -> Estimate:
    """The best model of the same prior and ageing at β = 0."""
    return Likelihood(history).maximise(best.candidate._replace(ranker=None), best.values, 0.05)


def shows_ranking(history: History, best: Estimate, null: Estimate, seed: Any) -> bool:
    """Whether the ranking gains more in ln L than it does on networks grown without one.

    A χ² test will not do. The likelihood puts t for the total quality, and the ranking can pick up
    the difference, gaining tens where it plays no part.
    """
    gain, model = best.log_likelihood - null.log_likelihood, null.model(history)
    floor = max(3, len(history.targets) / 1500)  # the bootstrap alone passes too many small gains
    if not floor < gain < 0.05 * len(history.targets):
        return gain > floor

    def chance_gain(replicate: int) -> float:
        likelihood = Likelihood(
            History(history.regrow(model, replicate_seed(seed, 1000 + replicate)))
        )
        without = likelihood.maximise(null.candidate, null.values, 0.1)
        start = [0.8, 0.03, *without.values[2:]]
        return (
            likelihood.maximise(best.candidate, start, 0.1).log_likelihood - without.log_likelihood
        )

    largest = 0.0
    for batch in (range(2), range(2, 4), range(4, 10), range(10, _NULLS)):
        largest = max(largest, *run_all(chance_gain, batch, "Testing for an effect"))
        if (
            largest >= gain or gain > (largest + 3) * 200 / batch.stop**2
        ):  # either way it is settled
            break
    return gain > largest


def resample(
    history: History, best: Estimate, seed: Any, refit: bool
) -> tuple[np.ndarray, list[Any]]:
    """The parametric bootstrap: refits to regrown networks, and those networks' traits."""
    model = best.model(history)
    curvature = Likelihood(history).curvature(best) if refit else np.zeros(0)

    def one(replicate: int) -> tuple[np.ndarray, Any]:
        network: Network = history.regrow(model, replicate_seed(seed, replicate))
        again = History(network)
        return (Likelihood(again).refit(best, curvature) if refit else best).values, again.traits

    values, traits = zip(*run_all(one, range(RESAMPLES), "Resampling"), strict=True)
    return np.array(values), list(traits)


def interval(estimate: float, resampled: np.ndarray, most: float) -> tuple[float, float]:
    """A 95% interval from the bootstrap's spread, widened on one side by the bias that it shows."""
    from scipy.special import stdtrit

    half = stdtrit(len(resampled) - 1, 0.975) * resampled.std(ddof=1)
    low, high = sorted([estimate, 2 * estimate - resampled.mean()])
    return max(float(low - half), 0.0), min(float(high + half), most)
