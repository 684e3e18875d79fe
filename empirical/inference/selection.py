"""Choosing among families of models by marginal likelihood, and how sure that choice is."""

import itertools
import math
from typing import Any

import numpy as np
from scipy import special

from ...simulate import Network, replicate_seed, run_all
from ..families.ranking import SPREADS, Candidate, Likelihood
from ..history import History
from .estimation import Estimate, Surface

RESAMPLES = 20
_ROUGH = 2.0  # in ln L
_RANKERS = ("indegree", "rescaled", None)


def penalised(estimate: Estimate, history: History) -> float:
    """ln L, less Schwarz's penalty for α and for each parameter of the ageing."""
    ranker, _, ageing = estimate.candidate
    optional = (ranker is not None) + ageing
    return estimate.log_likelihood - optional * math.log(len(history.targets)) / 2


def _roughly(history: History, ranker: str | None, prior: str) -> list[Estimate]:
    """A ranker and a prior, under each kind of ageing.

    ln L can have two peaks. Hubs may owe their links to their place or to their quality, and a
    steep ranking that few follow can pass for a flat one that many do. So it may start again.
    """
    likelihood = Likelihood(history)

    def climb(ageing: int, start: Any, state: Any) -> Estimate:
        return Surface(likelihood, Candidate(ranker, prior, ageing)).maximise(start, state, _ROUGH)

    def with_others(known: Estimate) -> list[Estimate]:
        found = [known]
        for ageing in range(known.candidate.ageing + 1, 3):
            if ageing < 2 or found[-1].values[3] > 0.3:  # without a decay there is nothing to bend
                found.append(climb(ageing, found[-1].values, found[-1].state))
        return found

    start = [0, 0.05, 0.7, 0, 0]
    if ranker:  # with equal qualities first, so that the ranking explains all that it can
        equal = Surface(likelihood, Candidate(ranker, prior, 0), spread=False)
        alpha, beta, *_ = equal.maximise([1, 0.7, 0, 0, 0], None, 10 * _ROUGH).values
        start = [alpha, beta, 0.4, 0, 0]
    found = with_others(climb(0, start, None))
    lead = max(found, key=lambda own: penalised(own, history))
    (alpha, beta, spread, *ageing), kind = lead.values, lead.candidate.ageing
    starts = [[0, 0.5, 1.2]] * int(beta < 0.3)
    if ranker:
        starts = [[1.3, 0.04, spread]] * int(alpha < 0.7 or beta < 0.01)
        starts += [[alpha, 0.6, 0.8]] * int(alpha < 1.3 and beta > 0.92)  # where the spread is flat
    others = [climb(kind, [*start, *ageing], lead.state) for start in starts]
    other = max([lead, *others], key=lambda own: own.log_likelihood)
    if other.log_likelihood > lead.log_likelihood + _ROUGH:
        return [climb(less, other.values, other.state) for less in range(kind)] + with_others(other)
    return found


def candidates(network: Network, history: History) -> tuple[History, list[Estimate]]:
    """Every family's best model, the best first, with the history that they were fitted to.

    Those far behind are fitted only roughly.
    """
    pairs = itertools.product(_RANKERS, SPREADS)
    found = run_all(lambda pair: _roughly(history, *pair), pairs, "Fitting")
    rough = [estimate for own in found for estimate in own]
    (ranker, *_), (alpha, beta, *_), *_ = max(rough, key=lambda own: penalised(own, history))
    if alpha > 1.2 and beta > 0.6 and not history.sharp:
        # How a tie at the top was broken is hidden, and the mean weight over it makes a steep
        # ranking look flatter. Such steps can be told before their links are drawn, and left out.
        sharp = History(network, ranker)
        if 1000 <= sharp.usable.sum() < 0.98 * history.usable.sum():
            return candidates(network, sharp)
    near = max(own.log_likelihood for own in rough) - 50 - len(history.targets) / 2000

    def polished(estimate: Estimate) -> Estimate:
        if estimate.log_likelihood < near:
            return estimate
        surface = Surface(Likelihood(history), estimate.candidate)
        return surface.maximise(estimate.values, estimate.state, 0.02, surface.curvature(estimate))

    found = run_all(polished, rough, "Refining")
    return history, sorted(found, key=lambda own: -penalised(own, history))


def _interval(estimate: float, resampled: Any, reach: Any, most: float) -> tuple[float, float]:
    """A 95% interval from the bootstrap's spread, widened on one side by the bias that it shows.

    It also spans the curvature's `reach`, which knows what is peculiar to these data, such as a
    node so good that it hides the top of the ranking.
    """
    half = special.stdtrit(len(resampled) - 1, 0.975) * resampled.std(ddof=1)
    centres = estimate, 2 * estimate - resampled.mean()
    low, high = min(min(centres) - half, reach[0]), max(max(centres) + half, reach[1])
    return max(math.floor(low * 1e4) / 1e4, 0.0), min(math.ceil(high * 1e4) / 1e4, most)


def resample(history: History, best: Estimate, seed: Any) -> tuple[dict[str, Any], list[Any]]:
    """Intervals for α and β by the parametric bootstrap, and the regrown networks' traits."""
    model, ranked = best.model(history), best.candidate.ranker is not None
    surface = Surface(Likelihood(history), best.candidate)
    curvature = surface.curvature(best) if ranked else None

    def one(replicate: int) -> tuple[np.ndarray, Any]:
        again = History(history.regrow(model, replicate_seed(seed, replicate)), history.sharp)
        if not ranked:
            return best.values, again.traits
        refit = Surface(Likelihood(again), best.candidate).maximise(
            best.values, None, 0.2, curvature
        )
        return refit.values, again.traits

    values, traits = zip(*run_all(one, range(RESAMPLES), "Resampling"), strict=True)
    intervals = {"alpha": (0.0, math.inf), "beta": (0.0, 1.0)}
    if curvature is not None:
        resampled, reach = np.array(values), surface.reach(best.values, curvature)
        for i, (name, (_, most)) in enumerate(intervals.items()):
            intervals[name] = _interval(best.values[i], resampled[:, i], reach[:, i], most)
    return intervals, list(traits)
