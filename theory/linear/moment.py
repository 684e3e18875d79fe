"""The implicit equation E[η/(μ − ζ)] = ℓ, solved for the logarithm of the *gap* g = μ − ζ*.

The left side is F(g), and F/ℓ is the *load*: the share of all links that the nodes would take at
that μ. A *slope* is that of F in −ln g.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...models import AccuracyError
from ...models.laws import Fixed
from ...models.numerics import NOTHING, log_sum
from ...models.text import exact, to_float
from ..population import (
    JointCell,
    JointSample,
    check_mass,
    column,
    joined_rule,
    joint_cells,
    log_mean,
    second_tail,
    starting_boxes,
)
from ..values import Phase
from .side import Side

CRITICAL_BAND = 1e-9  # a load at no gap that is this near 1 counts as critical

_DEEP = 120.0  # below a gap of ζ*·exp(−_DEEP) only the leading power at the top matters
_STEP = 20.0  # in ln g, between the three gaps at which that power is measured
_STRAIGHT = 1e-9  # the most that a pure power may bend over those steps
_FLAT = 1e-11  # a measured power below this is 0
_FADED = 0.5  # a slope with a higher power adds nothing below the deepest gap
_SETTLED = 1e-13  # in ln F, at a root
_MASS_TOLERANCE = 5e-11  # half the accuracy that we promise
_MOST_REFINEMENTS = 30
_LOG_RANGE = 600  # within that of floats
_LOG_REMOTE_GAP = -30  # relative to μ. No network of any size sees a root that near ζ*.


class Root(NamedTuple):
    """ζ*, ln(μ − ζ*), the phase, and the share of links that condense."""

    top: float
    log_gap: float
    phase: Phase = "regular"
    condensate: float = 0.0

    @property
    def mu(self) -> float:
        """The root."""
        return self.top + math.exp(self.log_gap)


class _Slope(NamedTuple):
    """One cell's ln(slope/ℓ) at the deepest gap, and the power of the gap that it goes on as."""

    log_size: float
    power: float


class _DeepLoad(NamedTuple):
    """The load at the deepest gap, and the slopes by which it is continued below that."""

    load: float
    slopes: list[_Slope]

    def below(self, depth: float) -> float:
        """The load where ln g is lower by `depth`."""
        load = self.load
        with np.errstate(over="ignore"):
            for log_size, power in self.slopes:
                growth = -np.expm1(-power * depth) / power if power else depth
                load += float(np.exp(log_size + np.log(growth)))
        return load

    def depth_of_root(self) -> float:
        """The depth at which the load is 1, by bisection of its logarithm."""
        low, high = -50.0, 700.0
        for _ in range(70):  # enough to reach neighbouring floats
            middle = (low + high) / 2
            if self.below(math.exp(middle)) < 1:
                low = middle
            else:
                high = middle
        return math.exp(high)


class Equation:
    """F(g) = E[η/(g + ζ* − ζ)] for one side."""

    def __init__(self, side: Side) -> None:
        side.require_bounded()
        self.side = _with_mean_eta(side)
        self.cells = joint_cells(self.side)
        self.top = to_float(self.side.top)
        self.log_links = math.log(to_float(side.links))

    @property
    def _deepest(self) -> float:
        """The least ln g at which F is integrated."""
        return math.log(self.top) - _DEEP

    def root(self) -> Root:
        """Solve the equation, or find that it has no root."""
        side = self.side
        if isinstance(side.first, Fixed) and not side.tied:
            mean_eta = side.at(side.second.mean, side.top)
            return Root(self.top, float(NOTHING.log(mean_eta)) - self.log_links)
        if self.top == 0:
            raise ValueError(f"{side.first_name} is always 0. Write it as the number 0.")

        # Solve on a fixed rule, and refine the rule until it holds at that root too.
        log_gap = math.log(self.top) - 2
        boxes = starting_boxes(self.cells)
        for _ in range(_MOST_REFINEMENTS):
            rule = joined_rule(self.cells, boxes)
            log_gap = _root_on(rule, self.log_links, self._deepest, log_gap)
            integrals = [
                cell.integrate(lambda at, log_gap=log_gap: _terms(at, log_gap), boxes=cell_boxes)
                for cell, cell_boxes in zip(self.cells, boxes, strict=True)
            ]
            log_value, log_slope, log_mass = np.logaddexp.reduce([part.log for part in integrals])
            check_mass(log_mass, _MASS_TOLERANCE)
            if abs(log_value - self.log_links) < _SETTLED:
                # F(0) − F(g) is at least the slope, so a steep root is clear of the critical band.
                steep = log_slope - self.log_links > math.log(2 * CRITICAL_BAND)
                return Root(self.top, log_gap) if steep else self._near_top(log_gap)
            if log_gap == self._deepest and log_value < self.log_links:
                return self._near_top(None)
            boxes = [part.boxes for part in integrals]
        raise AccuracyError("The implicit equation does not settle. Use a smoother law.")

    def _near_top(self, log_gap: float | None) -> Root:
        """Decide the phase by the load at no gap. `log_gap` is the root, if one was found."""
        deep = self._deep_load()
        load = deep.below(math.inf)
        if abs(load - 1) <= CRITICAL_BAND:
            return Root(self.top, -math.inf, "critical")
        if load < 1:
            return Root(self.top, -math.inf, "condensed", condensate=1 - load)
        if log_gap is None:
            log_gap = self._deepest - deep.depth_of_root()
        return Root(self.top, log_gap)

    def _deep_load(self) -> _DeepLoad:
        load = 0.0
        slopes = []
        for cell in self.cells:
            log_value, at_deepest, higher, highest = _deep_terms(cell, self._deepest)
            load += math.exp(log_value - self.log_links)
            if at_deepest == -math.inf:
                continue
            power = (higher - at_deepest) / _STEP
            if power > _FADED:
                continue
            if abs(highest - 2 * higher + at_deepest) > _STRAIGHT:
                raise AccuracyError(
                    "The root is within exp(−120) of the top of the support, or absent, and the "
                    "density is not a pure power there. Write it as a mixture of such powers."
                )
            slopes.append(_Slope(at_deepest - self.log_links, power if abs(power) > _FLAT else 0.0))
        return _DeepLoad(load, slopes)

    def load(self, log_gap: float = -math.inf) -> float:
        """F/ℓ. With no gap it is E[η/(ζ* − ζ)]/ℓ, which is above 1 in the regular phase."""
        if self.top and log_gap < self._deepest:
            return self._deep_load().below(self._deepest - log_gap)
        if log_gap == -math.inf:
            return math.inf
        log_value = log_mean(self.cells, lambda at: _terms(at, log_gap)[:1])[0]
        return math.exp(log_value - self.log_links)

    def shortfall(self, root: Root, n: float) -> float:
        """The share of links that, in the limit law, nodes would receive after the n-th arrival."""

        def log_late_links(at: JointSample) -> np.ndarray:
            log_distance = np.logaddexp(root.log_gap, at.log_drop)  # μ − ζ
            log_late_share = -math.log(n) * np.exp(log_distance) / root.mu
            return (at.log_eta - log_distance + log_late_share)[None]

        if root.phase != "regular" or root.log_gap < math.log(root.mu) + _LOG_REMOTE_GAP:
            return 1.0
        return math.exp(log_mean(self.cells, log_late_links)[0] - self.log_links)


def _with_mean_eta(side: Side) -> Side:
    """The side with η replaced by its mean given ζ, which is all that F needs of it."""
    if second_tail(side).power <= 1 + 1e-12:
        raise side.infinite_mean()
    if not side.dependent:
        mean = float(NOTHING.value(side.second.mean))
        if not mean < 1e300:
            raise side.infinite_mean()
        return replace(side, second=Fixed(exact(mean)))
    if side.tied or isinstance(side.second, Fixed):
        return side
    return replace(side, second=Fixed(side.second.mean))


def _terms(at: JointSample, log_gap: float | np.ndarray) -> np.ndarray:
    """The logarithms of η/(g + ζ* − ζ), of its slope, and of 1."""
    log_distance = np.logaddexp(log_gap, at.log_drop)
    log_value = at.log_eta - log_distance
    log_slope = log_value + (log_gap - log_distance)
    return np.stack([log_value, log_slope, np.zeros_like(log_value)])


def _deep_terms(cell: JointCell, deepest: float) -> np.ndarray:
    """ln of a cell's share of F at the deepest gap, and of its slope there and two steps up."""
    log_gaps = column(deepest + _STEP * np.arange(3))

    def terms(at: JointSample) -> np.ndarray:
        log_values, log_slopes, _ = _terms(at, log_gaps)
        return np.concatenate([log_values[:1], log_slopes])

    return cell.integrate(terms).log


def _root_on(rule: JointSample, log_links: float, low: float, guess: float) -> float:
    """Newton's method in ln g on a fixed rule, within a bracket. It gives `low` if F(low) < ℓ."""
    log_masses = rule.log_weight + rule.log_eta - log_links
    log_unit = float(log_sum(log_masses))  # gaps and drops are in units of ⟨η⟩/ℓ
    masses = np.exp(log_masses - log_unit)
    drops = np.exp(np.minimum(rule.log_drop - log_unit, _LOG_RANGE))

    def scaled(log_gap: float) -> float:
        return math.exp(max(log_gap - log_unit, -_LOG_RANGE))

    high = log_unit + 1e-9  # F(g) ≤ ⟨η⟩/g
    if not high > low or masses @ (1 / (scaled(low) + drops)) < 1:
        return low
    log_gap = min(guess, high)
    for _ in range(200):
        gap = scaled(log_gap)
        inverses = 1 / (gap + drops)
        load = float(masses @ inverses)
        if load > 1:
            low = log_gap
        else:
            high = log_gap
        if abs(load - 1) < 4e-15 or high - low < 1e-15:  # as near as rounding allows
            break
        slope = float((masses * inverses) @ (gap * inverses))
        newton = log_gap + math.log(load) * load / (slope + 1e-300)
        log_gap = newton if low < newton < high else (low + high) / 2
    return log_gap
