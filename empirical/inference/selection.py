"""Choosing among families: `explore` fits them all roughly, and `refine` the contenders well."""

import math
from collections.abc import Sequence
from operator import attrgetter

from ...simulate import run_all
from .family import State
from .optimiser import Estimate, FamilyT, Surface
from .parameters import Values

# Precisions, in ln L.
ROUGH = 2.0  # enough to tell the contenders from the rest
_FINE = 0.02  # enough to put an estimate within a fifth of a standard error of its peak

# A family this far behind in ln L cannot win. Rough climbs on more data can stop further short.
_HOPELESS = 50
_OBSERVATIONS_PER_SHORTFALL = 2000

_log_likelihood = attrgetter("log_likelihood")


def penalised(estimate: Estimate[FamilyT]) -> float:
    """ln L, less Schwarz's penalty of ln(sample size)/2 for each penalised parameter."""
    family = estimate.family
    count = sum(parameter.penalised for parameter in family.parameters)
    return estimate.log_likelihood - count * math.log(family.sample_size) / 2


def explore(nested: Sequence[FamilyT]) -> list[Estimate[FamilyT]]:
    """Rough estimates for those of some nested families that are worth trying.

    Parameters
    ----------
    nested : list of Family
        One family, or several of which each adds parameters to the one before. Each climb starts
        from the peak before it, with the new parameters at their lower bounds. The last family's
        likelihood serves them all, so it must take values that lack the added parameters.
    """
    likelihood = nested[-1].likelihood()

    def climb(family: FamilyT, start: Values, state: State = None) -> Estimate[FamilyT]:
        return Surface(family, likelihood).maximise(start, ROUGH, state)

    def with_richer(known: Estimate[FamilyT]) -> list[Estimate[FamilyT]]:
        found = [known]
        for family in nested[nested.index(known.family) + 1 :]:
            simpler = found[-1]
            if family.is_worth_trying(simpler.values):
                found.append(climb(family, simpler.values, simpler.state))
        return found

    simplest = nested[0]
    peaks = [climb(simplest, start) for start in simplest.starts(likelihood)]
    estimates = with_richer(max(peaks, key=_log_likelihood))

    lead = max(estimates, key=penalised)
    peaks = [climb(lead.family, start, lead.state) for start in lead.family.restarts(lead.values)]
    highest = max([lead, *peaks], key=_log_likelihood)
    if highest.log_likelihood > lead.log_likelihood + ROUGH:
        # The leader was on a lesser peak, so the others probably are too.
        poorer = nested[: nested.index(highest.family)]
        estimates = [climb(family, highest.values, highest.state) for family in poorer]
        estimates += with_richer(highest)
    return estimates


def refine(rough: Sequence[Estimate[FamilyT]]) -> list[Estimate[FamilyT]]:
    """The estimates in order of `penalised` ln L, the best first. Those far behind stay rough."""
    highest = max(rough, key=_log_likelihood)
    shortfall = highest.family.sample_size / _OBSERVATIONS_PER_SHORTFALL
    least_contender = highest.log_likelihood - _HOPELESS - shortfall

    def polished(estimate: Estimate[FamilyT]) -> Estimate[FamilyT]:
        if estimate.log_likelihood < least_contender:
            return estimate
        surface = Surface(estimate.family)
        curvature = surface.curvature(estimate)
        return surface.maximise(estimate.values, _FINE, estimate.state, curvature)

    return sorted(run_all(polished, rough, "Refining"), key=penalised, reverse=True)
