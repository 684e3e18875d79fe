"""Maximising one family's likelihood, by BFGS steps in a trust region.

SciPy's optimisers cannot take values that are rough far from the top, and their long trial steps
can carry a likelihood's own iteration to another solution.

The *slope* is the gradient of ln L in the `Coordinates`, and the *curvature* is minus its Hessian.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy import optimize

from ...simulate import run_all
from .curvatures import agree, bfgs_update, curvature_from, standard_moves
from .family import Evaluation, Family, LogLikelihood, State, Tolerance
from .parameters import Coordinates, Values

MOST_STEPS = 50  # a climb that has not ended by then has not converged
_STEPS_PER_PARAMETER = 10  # where that is more
_WIDEST_RADIUS = 1.0  # of the trust region, in strides
_OBSERVATIONS_PER_CURVATURE = 200  # a first guess, which BFGS soon corrects
_LEAST_STEP_CURVATURE = 1e-3  # so that a flat direction still has a best step

# Shares of the precision that a climb is asked for.
_NEGLIGIBLE = 1 / 100  # a foreseen gain that ends the climb at once
_NOISE = 1 / 3  # a loss that may be only the evaluations' error

_GAIN_PER_ERROR = 30  # an evaluation is this much finer than the gain that it has to show
_FINE = 0.02  # a precision that puts an estimate within a fifth of a standard error of its peak
_SHARE_OF_DEFICIT = 0.01  # the precision of a climb that is far below a rival
_RETREAT = 4  # a move that leads to impossible values is divided by this

# The curvature is measured by moves of about one standard error, so well above the noise.
_DIFFERENCE_ERROR = 2e-4  # in ln L
_MOST_RETREATS = 8
_CLOSE = 1.0  # in ln L, to the top
_WORTH_A_THREAD = 100_000  # observations, with which a second likelihood soon pays for itself
_MOST_MEASUREMENTS = 3

FamilyT = TypeVar("FamilyT", bound=Family)
_AnyFamily = TypeVar("_AnyFamily", bound=Family, covariant=True)


@dataclass(frozen=True)
class Estimate(Generic[_AnyFamily]):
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
        Whether the climb reached the precision that was asked, rather than running out of steps,
        and the likelihood's own iteration settled there.
    curvature : ndarray
        As far as the climb learnt it.
    """

    family: _AnyFamily
    values: Values
    log_likelihood: float
    state: State
    converged: bool
    curvature: np.ndarray


class _Position(NamedTuple):
    """A point at which ln L has been evaluated."""

    point: np.ndarray
    log_likelihood: float
    slope: np.ndarray
    state: State
    error: float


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
    bar : float, optional
        The ln L of a rival. A climb that is far below it needs, and gets, only a rough result.
    """

    def __init__(
        self,
        family: FamilyT,
        likelihood: LogLikelihood | None = None,
        held: Values | None = None,
        bar: float = -math.inf,
    ) -> None:
        self._bar = bar
        self._family = family
        self._likelihood = likelihood or family.likelihood()
        self._held = dict(held or {})
        free = [parameter for parameter in family.parameters if parameter.name not in self._held]
        self._coordinates = Coordinates(free)

    @property
    def first_guess(self) -> np.ndarray:
        """A curvature to start from, where nothing is known of it."""
        size = self._family.observations / _OBSERVATIONS_PER_CURVATURE
        return size * np.eye(len(self._coordinates.lowest))

    def maximise(
        self,
        start: Values,
        precision: float,
        state: State = None,
        curvature: np.ndarray | None = None,
        is_guess: bool = False,
    ) -> Estimate[FamilyT]:
        """Climb from `start` until less than about `precision` is left to gain in ln L.

        A `state` and a `curvature` from nearby, if there are any, shorten the climb. `is_guess`
        says that the curvature was not measured for this family.
        """
        point = self._coordinates.point(start)
        asked = precision
        # A guessed curvature must foresee a small gain twice running to be believed.
        believe_small_gain = curvature is not None and not is_guess
        if curvature is None:
            curvature = self.first_guess
        radius = _WIDEST_RADIUS
        here = self._visit(point, state, self._tolerance(point, curvature, precision))
        if not math.isfinite(here.log_likelihood):
            return Estimate(self._family, self._values(point), -math.inf, None, False, curvature)

        for _ in range(max(MOST_STEPS, _STEPS_PER_PARAMETER * len(point))):
            precision = self._relaxed(asked, here.log_likelihood)
            step = self._best_step(here.point, here.slope, curvature, radius)
            point = here.point + step.move
            is_small = step.gain < precision
            if (is_small and believe_small_gain) or step.gain < _NEGLIGIBLE * precision:
                top = here.log_likelihood + step.gain
                settled = here.error < precision
                values = self._values(point)
                return Estimate(self._family, values, top, here.state, settled, curvature)
            believe_small_gain = is_small

            there = self._visit(point, here.state, self._tolerance(point, curvature, asked))
            if not math.isfinite(there.log_likelihood):
                radius = abs(step.move).max() / _RETREAT
                continue
            curvature = bfgs_update(curvature, step.move, here.slope - there.slope)
            gain = there.log_likelihood - here.log_likelihood
            if gain > -_NOISE * precision:
                here = there
            radius = _next_radius(radius, step, gain, _NOISE * precision)

        values = self._values(here.point)
        return Estimate(self._family, values, here.log_likelihood, here.state, False, curvature)

    def polish(self, rough: Estimate[FamilyT]) -> Estimate[FamilyT]:
        """Carry a rough climb on to the top, with a curvature that is quickly measured first."""
        point = self._coordinates.point(rough.values)
        curvature = self._measured(point, rough.state, rough.curvature, both_ways=False)
        return self.maximise(rough.values, _FINE, rough.state, curvature)

    def summit(self, near: Estimate[FamilyT]) -> Estimate[FamilyT]:
        """The top, with a curvature that is good enough for intervals.

        It is measured until the climb ends close by, and the moves that measured it suit it.
        """
        for _ in range(_MOST_MEASUREMENTS):
            point = self._coordinates.point(near.values)
            curvature = self._measured(point, near.state, near.curvature, both_ways=True)
            top = self.maximise(near.values, _FINE, near.state, curvature)
            is_confirmed = agree(near.curvature, curvature)
            is_close = top.log_likelihood - near.log_likelihood < _CLOSE
            near = replace(top, curvature=curvature)
            if is_confirmed and is_close:
                break
        return near

    def _measured(
        self, point: np.ndarray, state: State, guess: np.ndarray, both_ways: bool
    ) -> np.ndarray:
        """The curvature by differences of the slope, made positive definite.

        The moves are along the axes of a `guess`. Along the parameters' own axes, the noise would
        hide a ridge, such as that on which fitness stands in for attachment.
        """
        if not len(point):
            return guess
        centre = self._visit(point, state, lambda _: _DIFFERENCE_ERROR)
        wanted = standard_moves(guess).T
        if self._family.observations < _WORTH_A_THREAD or len(wanted) == 1:
            return curvature_from(*self._differences(centre, wanted, both_ways))

        def measure(half: int) -> np.ndarray:
            surface = self._twin if half else self
            return surface._differences(centre, wanted[half::2], both_ways)

        # Always two halves, so that the result does not depend on the machine.
        return curvature_from(*np.hstack(run_all(measure, range(2), "Measuring")))

    @cached_property
    def _twin(self) -> "Surface[FamilyT]":
        """The same surface, for another thread."""
        return Surface(self._family, held=self._held)

    def _differences(self, centre: _Position, wanted: np.ndarray, both_ways: bool) -> np.ndarray:
        """The moves that could be made of those wanted, and the fall in the slope over each."""

        def towards(move: np.ndarray) -> _Position:
            for _ in range(_MOST_RETREATS):
                end = np.clip(
                    centre.point + move, self._coordinates.lowest, self._coordinates.highest
                )
                found = self._visit(end, centre.state, lambda _: _DIFFERENCE_ERROR)
                if math.isfinite(found.log_likelihood):
                    return found
                move = move / _RETREAT
            return centre

        moves = []
        falls = []
        for move in wanted:
            ahead = towards(move)
            was_stopped = not np.allclose(ahead.point, centre.point + move)
            behind = towards(-move) if both_ways or was_stopped else centre
            moves.append(ahead.point - behind.point)
            falls.append(behind.slope - ahead.slope)
        return np.array([moves, falls])

    def _relaxed(self, precision: float, log_likelihood: float) -> float:
        return max(precision, (self._bar - log_likelihood) * _SHARE_OF_DEFICIT)

    def _values(self, point: np.ndarray) -> dict[str, float]:
        return self._coordinates.values(point) | self._held

    def _visit(self, point: np.ndarray, state: State, tolerance: Tolerance) -> _Position:
        found = self._likelihood(self._values(point), state, tolerance)
        slope = self._coordinates.slope(point, found.gradient)
        return _Position(point, found.log_likelihood, slope, found.state, found.error)

    def _tolerance(self, point: np.ndarray, curvature: np.ndarray, precision: float) -> Tolerance:
        """An error that is small beside what the next step from this point could gain."""

        def tolerance(so_far: Evaluation) -> float:
            slope = self._coordinates.slope(point, so_far.gradient)
            step = self._best_step(point, slope, curvature, _WIDEST_RADIUS)
            return max(self._relaxed(precision, so_far.log_likelihood), step.gain) / _GAIN_PER_ERROR

        return tolerance

    def _best_step(
        self, point: np.ndarray, slope: np.ndarray, curvature: np.ndarray, radius: float
    ) -> _Step:
        """The best step on a quadratic, within the bounds and the radius.

        With the curvature written as RᵀR, the gain slope·x − |Rx|²/2 is greatest where
        |Rx − R⁻ᵀ·slope| is least, which is a problem of bounded least squares.
        """
        if not len(point):
            return _Step(point, 0.0)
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
