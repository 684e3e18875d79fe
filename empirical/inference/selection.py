"""Choosing among families: `explore` fits them all roughly, and `refine` the contenders well."""

import math
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from ...simulate import run_all
from .family import Family, State
from .optimiser import Estimate, FamilyT, Surface
from .parameters import Values

ROUGH = 2.0  # a precision in ln L that is enough to tell the contenders from the rest

# A rough estimate that is this far behind in ln L cannot win. On more data it can be further short.
_HOPELESS = 20
_OBSERVATIONS_PER_SHORTFALL = 2000
_NO_RIVAL = 4.5  # the same, for one that is already near its top: beyond odds of 20 to 1

_log_likelihood = attrgetter("log_likelihood")


def penalised(estimate: Estimate[FamilyT]) -> float:
    """ln L, less Schwarz's penalty of ln(sample size)/2 for each parameter."""
    family = estimate.family
    return estimate.log_likelihood - family.size * math.log(family.sample_size) / 2


def climb(
    family: FamilyT, near: Estimate[Family] | None, precision: float, bar: float = -math.inf
) -> Estimate[FamilyT]:
    """An estimate from a family's first start, and what is known of a like family that is `near`.

    Parameters that the two share by name start at that one's values, with its curvature.
    `Surface` explains the `bar`.
    """
    likelihood = family.likelihood()
    surface = Surface(family, likelihood, bar=bar)
    start = family.starts(likelihood)[0]
    if near is None:
        return surface.maximise(start, precision)
    theirs = {parameter: index for index, parameter in enumerate(near.family.parameters)}
    shared = [index for index, parameter in enumerate(family.parameters) if parameter in theirs]
    there = [theirs[family.parameters[index]] for index in shared]
    guess = surface.first_guess
    guess[np.ix_(shared, shared)] = near.curvature[np.ix_(there, there)]
    known = {name: value for name, value in near.values.items() if name in start}
    found = surface.maximise({**start, **known}, precision, near.state, guess, is_guess=True)
    return found if math.isfinite(found.log_likelihood) else surface.maximise(start, precision)


def explore(nested: Sequence[FamilyT], bar: float = -math.inf) -> list[Estimate[FamilyT]]:
    """Rough estimates for those of some nested families that are worth trying.

    Parameters
    ----------
    nested : list of Family
        One family, or several of which each adds parameters to the one before. Each climb starts
        from the peak before it, with the new parameters at their lower bounds. The last family's
        likelihood serves them all, so it must take values that lack the added parameters.
    bar : float, optional
        As for `Surface`.
    """
    likelihood = nested[-1].likelihood()

    def climb_from(family: FamilyT, start: Values, state: State = None) -> Estimate[FamilyT]:
        return Surface(family, likelihood, bar=bar).maximise(start, ROUGH, state)

    def with_richer(known: Estimate[FamilyT]) -> list[Estimate[FamilyT]]:
        found = [known]
        for family in nested[nested.index(known.family) + 1 :]:
            simpler = found[-1]
            if family.is_worth_trying(simpler.values):
                found.append(climb_from(family, simpler.values, simpler.state))
        return found

    simplest = nested[0]
    peaks = [climb_from(simplest, start) for start in simplest.starts(likelihood)]
    estimates = with_richer(max(peaks, key=_log_likelihood))

    lead = max(estimates, key=penalised)
    peaks = [
        climb_from(lead.family, start, lead.state) for start in lead.family.restarts(lead.values)
    ]
    highest = max([lead, *peaks], key=_log_likelihood)
    if highest.log_likelihood > lead.log_likelihood + ROUGH:
        # The leader was on a lesser peak, so the others probably are too.
        poorer = nested[: nested.index(highest.family)]
        estimates = [climb_from(family, highest.values, highest.state) for family in poorer]
        estimates += with_richer(highest)
    return estimates


def refine(
    rough: Sequence[Estimate[FamilyT]], near_top: Sequence[Estimate[FamilyT]] = ()
) -> list[Estimate[FamilyT]]:
    """The estimates in order of `penalised` ln L, the best first. Those far behind stay rough.

    The `rough` ones have a precision of `ROUGH`, and those `near_top` a much finer one.
    """
    highest = max([*rough, *near_top], key=penalised)
    hopeless = _HOPELESS + highest.family.sample_size / _OBSERVATIONS_PER_SHORTFALL

    def polished(job: tuple[Estimate[FamilyT], float]) -> Estimate[FamilyT]:
        estimate, margin = job
        if penalised(estimate) < penalised(highest) - margin:
            return estimate
        return Surface(estimate.family).polish(estimate)

    jobs = [*((each, hopeless) for each in rough), *((each, _NO_RIVAL) for each in near_top)]
    return sorted(run_all(polished, jobs, "Refining"), key=penalised, reverse=True)
