"""The parametric bootstrap: drawing data from a fitted model, and fitting those again."""

import math
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy import special

from ...simulate import Seed, replicate_seed, run_all
from .intervals import REFIT_PRECISION, Uncertainty, rounded_within
from .optimiser import Estimate, FamilyT, Surface
from .parameters import Coordinates, Interval, Values

_MOST_ROUNDS = 6
_SMALL_BIAS = 2.0  # in standard errors. One this small is the same at the corrected values.
_SLOPES = 0.2, 1.0  # between which an estimate is taken to follow the truth

MeasureT = TypeVar("MeasureT")


class Bootstrap(NamedTuple, Generic[MeasureT]):
    """The outcome of `bootstrap` or `without_bias`.

    Attributes
    ----------
    values : dict
    intervals : dict
        A 95% (low, high) for each parameter that was asked for.
    measures : list
        What was measured on each resample.
    unconverged : int
        How many of the refits ran out of steps. They count in the intervals all the same.
    """

    values: Values
    intervals: dict[str, Interval]
    measures: list[MeasureT]
    unconverged: int


class _Refit(NamedTuple, Generic[MeasureT]):
    """What is kept of a resample. Its `Estimate` would keep its data in memory too."""

    values: dict[str, float]
    converged: bool
    measure: MeasureT


def _refits(
    best: Estimate[FamilyT],
    truth: Values,
    resamples: int,
    seed: Seed,
    measure: Callable[[FamilyT], MeasureT],
) -> list[_Refit[MeasureT]]:
    model = best.family.model(truth)

    def refit(replicate: int) -> _Refit[MeasureT]:
        family = best.family.regrown(model, replicate_seed(seed, replicate))
        found = Surface(family).maximise(best.values, REFIT_PRECISION, curvature=best.curvature)
        return _Refit(dict(found.values), found.converged, measure(family))

    return run_all(refit, range(resamples), "Resampling")


def bootstrap(
    uncertainty: Uncertainty[FamilyT],
    intervals: dict[str, Interval],
    resamples: int,
    seed: Seed,
    measure: Callable[[FamilyT], MeasureT],
) -> Bootstrap[MeasureT]:
    """Keep an estimate, and widen its intervals to the scatter and the bias of some resamples.

    Parameters
    ----------
    uncertainty : Uncertainty
    intervals : dict
        From the curvature, which knows what is peculiar to these data.
    resamples : int
    seed : int or SeedSequence
    measure : function
        It is given the family of each resample, so that other checks need not draw them again.
    """
    best = uncertainty.estimate
    refits = _refits(best, best.values, resamples, seed, measure)
    widened = {}
    for parameter in best.family.parameters:
        if (name := parameter.name) in intervals:
            resampled = np.array([each.values[name] for each in refits])
            half_width = _students_t(resamples) * resampled.std(ddof=1)
            centres = best.values[name], 2 * best.values[name] - resampled.mean()
            ends = min(centres) - half_width, max(centres) + half_width, *intervals[name]
            widened[name] = rounded_within((min(ends), max(ends)), parameter)
    return _outcome(best.values, widened, refits)


def without_bias(
    uncertainty: Uncertainty[FamilyT],
    intervals: dict[str, Interval],
    resamples: int,
    seed: Seed,
    measure: Callable[[FamilyT], MeasureT],
) -> Bootstrap[MeasureT]:
    """The values whose resamples give the estimate on average, with the intervals moved to them.

    The arguments are as for `bootstrap`. A parameter that the data hardly fix is left as it is.
    """
    best = uncertainty.estimate
    parameters = best.family.parameters
    coordinates = Coordinates(parameters)
    estimate = coordinates.point(best.values)

    def resampled_at(truth: np.ndarray) -> tuple[list[_Refit[MeasureT]], np.ndarray]:
        refits = _refits(best, coordinates.values(truth), resamples, seed, measure)
        return refits, np.mean([coordinates.point(each.values) for each in refits], axis=0)

    truth = estimate
    refits, first_mean = resampled_at(truth)
    mean = first_mean
    slopes = np.ones(len(estimate))
    for _ in range(_MOST_ROUNDS):
        missed = np.where(uncertainty.is_sharp, estimate - mean, 0)
        truth = np.clip(truth + missed / slopes, coordinates.lowest, coordinates.highest)
        if (abs(missed) < _SMALL_BIAS * uncertainty.errors).all():
            break
        refits, mean = resampled_at(truth)
        moved = truth - estimate
        has_moved = abs(moved) > _SMALL_BIAS * uncertainty.errors
        slopes = np.clip(np.divide(mean - first_mean, moved, where=has_moved, out=slopes), *_SLOPES)

    stretches = math.sqrt(1 + 1 / resamples) / slopes  # the correction has noise of its own
    scatters = np.std([coordinates.point(each.values) for each in refits], axis=0, ddof=1)
    half_widths = _students_t(resamples) * scatters
    shifted = dict(intervals)
    for index, parameter in enumerate(parameters):
        if parameter.name in intervals and uncertainty.is_sharp[index]:
            below, above = map(parameter.coordinate, intervals[parameter.name])
            ends = (
                min(below - estimate[index], -half_widths[index]),
                max(above - estimate[index], half_widths[index]),
            )
            low, high = (parameter.value(truth[index] + end * stretches[index]) for end in ends)
            shifted[parameter.name] = rounded_within((low, high), parameter)
    return _outcome(coordinates.values(truth), shifted, refits)


def _students_t(resamples: int) -> float:
    """The standard deviations of so many resamples that make half of a 95% interval."""
    return float(special.stdtrit(resamples - 1, 0.975))


def _outcome(
    values: Values, intervals: dict[str, Interval], refits: list[_Refit[MeasureT]]
) -> Bootstrap[MeasureT]:
    unconverged = sum(not each.converged for each in refits)
    return Bootstrap(values, intervals, [each.measure for each in refits], unconverged)
