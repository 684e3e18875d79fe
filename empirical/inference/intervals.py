"""Intervals for an estimate, by the parametric bootstrap."""

import math
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy import special

from ...simulate import Seed, replicate_seed, run_all
from .optimiser import Estimate, FamilyT, Surface
from .parameters import Interval

_REFIT_PRECISION = 0.2  # in ln L: small beside the scatter between resamples
_ROUNDING = 1e4  # an interval's ends are rounded outwards, to four decimals

MeasureT = TypeVar("MeasureT")


class Bootstrap(NamedTuple, Generic[MeasureT]):
    """The outcome of `bootstrap`.

    Attributes
    ----------
    intervals : dict
        A 95% (low, high) for each parameter.
    measures : list
        What was measured on each resample.
    unconverged : int
        How many of the refits ran out of steps. They count in the intervals all the same.
    """

    intervals: dict[str, Interval]
    measures: list[MeasureT]
    unconverged: int


class _Refit(NamedTuple, Generic[MeasureT]):
    """What is kept of a resample. Its `Estimate` would keep its data in memory too."""

    values: dict[str, float]
    converged: bool
    measure: MeasureT


def bootstrap(
    best: Estimate[FamilyT],
    resamples: int,
    seed: Seed,
    measure: Callable[[FamilyT], MeasureT],
) -> Bootstrap[MeasureT]:
    """Draw data from an estimate's model several times, and fit its family to each.

    Parameters
    ----------
    best : Estimate
    resamples : int
    seed : int or SeedSequence
    measure : function
        It is given the family of each resample, so that other checks need not draw them again.
    """
    model = best.family.model(best.values)
    surface = Surface(best.family)
    # The one that `refine` measured will not do: it was taken at a rough estimate, off the peak.
    curvature = surface.curvature(best)

    def refit(replicate: int) -> _Refit[MeasureT]:
        family = best.family.regrown(model, replicate_seed(seed, replicate))
        found = Surface(family).maximise(best.values, _REFIT_PRECISION, curvature=curvature)
        return _Refit(dict(found.values), found.converged, measure(family))

    refits = run_all(refit, range(resamples), "Resampling")
    wald = surface.wald_intervals(best.values, curvature)
    intervals = {}
    for parameter in best.family.parameters:
        name = parameter.name
        resampled = np.array([each.values[name] for each in refits])
        interval = _interval(best.values[name], resampled, wald[name])
        intervals[name] = _rounded_within(interval, parameter.domain or parameter.bounds)
    unconverged = sum(not each.converged for each in refits)
    return Bootstrap(intervals, [each.measure for each in refits], unconverged)


def _interval(estimate: float, resampled: np.ndarray, wald: Interval) -> Interval:
    """A 95% interval from the resamples' scatter, widened on one side by the bias that they show.

    It also spans the `wald` interval, which knows what is peculiar to these data.
    """
    students_t = special.stdtrit(len(resampled) - 1, 0.975)
    half_width = students_t * resampled.std(ddof=1)
    unbiased = 2 * estimate - resampled.mean()
    low = min(estimate, unbiased) - half_width
    high = max(estimate, unbiased) + half_width
    return min(low, wald[0]), max(high, wald[1])


def _rounded_within(interval: Interval, domain: Interval) -> Interval:
    low = math.floor(interval[0] * _ROUNDING) / _ROUNDING
    high = math.ceil(interval[1] * _ROUNDING) / _ROUNDING
    return max(low, domain[0]), min(high, domain[1])
