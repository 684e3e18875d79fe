"""Maximising one family's likelihood, by BFGS steps in a trust region.

SciPy's optimisers cannot take values that are rough far from the top, and their long trial steps
can carry a likelihood's own iteration to another solution.

The *slope* is the gradient of ln L in the `Coordinates`, and the *curvature* is minus its Hessian.
"""

import math
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy import optimize

from .family import Evaluation, Family, LogLikelihood, State, Tolerance
from .parameters import Coordinates, Interval, Values

MOST_STEPS = 50  # a climb that has not ended by then has not converged
_WIDEST_RADIUS = 1.0  # of the trust region, in strides
_OBSERVATIONS_PER_CURVATURE = 200  # a first guess, which BFGS soon corrects
_LEAST_STEP_CURVATURE = 1e-3  # so that a flat direction still has a best step
_LEAST_MEASURED_CURVATURE = 0.1  # so that a flat direction still has a standard error

# Shares of the precision that a climb is asked for.
_NEGLIGIBLE = 1 / 100  # a foreseen gain that ends the climb at once
_NOISE = 1 / 3  # a loss that may be only the evaluations' error

_GAIN_PER_ERROR = 30  # an evaluation is this much finer than the gain that it has to show
_DIFFERENCE_WIDTH = 10  # over √observations: about a standard error, so well above the noise
_DIFFERENCE_ERROR = 3e-3  # in ln L, for the slopes whose differences give the curvature
_NORMAL_95 = 1.96  # the standard errors on each side of a 95% interval

FamilyT = TypeVar("FamilyT", bound=Family)


@dataclass(frozen=True)
class Estimate(Generic[FamilyT]):
    """The best model that a climb found in a family.

    Attributes
    ----------
    family : Family
    values : dict
        Each parameter's value, by name.
    log_likelihood : float
    state : ndarray or None
        Where to start the likelihood's iteration nearby.
    converged : bool
        Whether the climb reached the precision that was asked, rather than running out of steps.
    """

    family: FamilyT
    values: Values
    log_likelihood: float
    state: State
    converged: bool


class _Position(NamedTuple):
    """A point at which ln L has been evaluated."""

    point: np.ndarray
    log_likelihood: float
    slope: np.ndarray
    state: State


class _Step(NamedTuple):
    """A move from a point, and the gain in ln L that the curvature foresees."""

    move: np.ndarray
    gain: float


class Surface(Generic[FamilyT]):
    """ln L over a family's parameters.

    Parameters
    ----------
    family : Family
    likelihood : function, optional
        One that this thread already has for the family. By default a new one is made.
    held : dict, optional
        Parameters to keep at these values.
    """

    def __init__(
        self, family: FamilyT, likelihood: LogLikelihood | None = None, held: Values | None = None
    ) -> None:
        self._family = family
        self._likelihood = likelihood or family.likelihood()
        self._held = dict(held or {})
        free = [parameter for parameter in family.parameters if parameter.name not in self._held]
        self._coordinates = Coordinates(free)

    def maximise(
        self,
        start: Values,
        precision: float,
        state: State = None,
        curvature: np.ndarray | None = None,
    ) -> Estimate[FamilyT]:
        """Climb from `start` until less than about `precision` is left to gain in ln L.

        A `state` and a `curvature` from nearby, if there are any, shorten the climb.
        """
        point = self._coordinates.point(start)
        # A guessed curvature must foresee a small gain twice running to be believed.
        believe_small_gain = curvature is not None
        if curvature is None:
            curvature = np.eye(len(point)) * self._family.observations / _OBSERVATIONS_PER_CURVATURE
        radius = _WIDEST_RADIUS
        here = self._visit(point, state, self._tolerance(point, curvature, precision))

        for _ in range(MOST_STEPS):
            step = self._best_step(here.point, here.slope, curvature, radius)
            point = here.point + step.move
            is_small = step.gain < precision
            if (is_small and believe_small_gain) or step.gain < _NEGLIGIBLE * precision:
                top = here.log_likelihood + step.gain
                return Estimate(self._family, self._values(point), top, here.state, converged=True)
            believe_small_gain = is_small

            there = self._visit(point, here.state, self._tolerance(point, curvature, precision))
            curvature = _bfgs_update(curvature, step.move, here.slope - there.slope)
            gain = there.log_likelihood - here.log_likelihood
            if gain > -_NOISE * precision:
                here = there
            radius = _next_radius(radius, step, gain, _NOISE * precision)

        values = self._values(here.point)
        return Estimate(self._family, values, here.log_likelihood, here.state, converged=False)

    def curvature(self, estimate: Estimate[FamilyT]) -> np.ndarray:
        """The curvature at an estimate, by differences of the slope, made positive definite."""
        point = self._coordinates.point(estimate.values)
        width = _DIFFERENCE_WIDTH / math.sqrt(self._family.observations)

        def slope_at(point: np.ndarray) -> np.ndarray:
            return self._visit(point, estimate.state, lambda _: _DIFFERENCE_ERROR).slope

        rows = []
        for axis, move in enumerate(width * np.eye(len(point))):
            below = np.maximum(point - move, self._coordinates.lowest)
            above = np.minimum(point + move, self._coordinates.highest)
            rows.append((slope_at(below) - slope_at(above)) / (above[axis] - below[axis]))
        measured = np.array(rows)
        sizes, axes = np.linalg.eigh((measured + measured.T) / 2)
        sizes = np.maximum(abs(sizes), _LEAST_MEASURED_CURVATURE)
        return (axes * sizes) @ axes.T

    def wald_intervals(self, values: Values, curvature: np.ndarray) -> dict[str, Interval]:
        """Each parameter's 95% interval if ln L were a quadratic with this curvature."""
        point = self._coordinates.point(values)
        half_width = _NORMAL_95 * np.sqrt(np.linalg.inv(curvature).diagonal())
        lows = self._coordinates.values(point - half_width)
        highs = self._coordinates.values(point + half_width)
        return {name: (lows[name], highs[name]) for name in lows}

    def _values(self, point: np.ndarray) -> dict[str, float]:
        return self._coordinates.values(point) | self._held

    def _visit(self, point: np.ndarray, state: State, tolerance: Tolerance) -> _Position:
        found = self._likelihood(self._values(point), state, tolerance)
        slope = self._coordinates.slope(point, found.gradient)
        return _Position(point, found.log_likelihood, slope, found.state)

    def _tolerance(self, point: np.ndarray, curvature: np.ndarray, precision: float) -> Tolerance:
        """An error that is small beside what the next step from this point could gain."""

        def tolerance(so_far: Evaluation) -> float:
            slope = self._coordinates.slope(point, so_far.gradient)
            step = self._best_step(point, slope, curvature, _WIDEST_RADIUS)
            return max(precision, step.gain) / _GAIN_PER_ERROR

        return tolerance

    def _best_step(
        self, point: np.ndarray, slope: np.ndarray, curvature: np.ndarray, radius: float
    ) -> _Step:
        """The best step on a quadratic, within the bounds and the radius.

        With the curvature written as RᵀR, the gain slope·x − |Rx|²/2 is greatest where
        |Rx − R⁻ᵀ·slope| is least, which is a problem of bounded least squares.
        """
        sizes, axes = np.linalg.eigh(curvature)
        roots = np.sqrt(np.maximum(sizes, _LEAST_STEP_CURVATURE))
        least = np.maximum(self._coordinates.lowest - point, -radius)
        most = np.minimum(self._coordinates.highest - point, radius)
        move = optimize.lsq_linear((axes * roots).T, slope @ axes / roots, (least, most), "bvls").x
        gain = move @ slope - np.square(move @ axes * roots).sum() / 2
        return _Step(move, float(gain))


def _next_radius(radius: float, step: _Step, gain: float, noise: float) -> float:
    """Wider after a step that gained a tenth of what was foreseen, and otherwise half that step."""
    if gain > step.gain / 10 - noise:
        return min(2 * radius, _WIDEST_RADIUS)
    return abs(step.move).max() / 2


def _bfgs_update(curvature: np.ndarray, move: np.ndarray, fall: np.ndarray) -> np.ndarray:
    """The curvature, corrected for a move over which the slope fell by `fall`."""
    foreseen_fall = curvature @ move
    foreseen_bend = move @ foreseen_fall
    bend = move @ fall
    if bend < foreseen_bend / 10:
        # Powell's damping keeps a tenth of the bend, so that the curvature stays positive.
        fall = foreseen_fall + (fall - foreseen_fall) * 0.9 * foreseen_bend / (foreseen_bend - bend)
    learnt = np.outer(fall, fall) / (move @ fall)
    forgotten = np.outer(foreseen_fall, foreseen_fall) / foreseen_bend
    return curvature + learnt - forgotten
