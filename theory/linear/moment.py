"""The implicit equation E[η/(μ − ζ)] = ℓ, solved for the logarithm of the gap μ − ζ*."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...models import AccuracyError
from ...models.laws import Fixed
from ...models.numerics import NOTHING, first_boxes, log_sum
from ...models.text import exact, to_float
from ..population import Cell, Sample, Side, cells, check_mass, column, eta_tail, log_mean

CRITICAL_BAND = 1e-9
_DEEP = 120.0  # below a gap of ζ*·exp(−_DEEP) only the leading power at the top matters
_STEP = 20.0


class Root(NamedTuple):
    """ζ*, ln(μ − ζ*), the phase, and the share of links that condense."""

    top: float
    log_gap: float
    phase: str
    condensate: float

    @property
    def mu(self) -> float:
        """The root."""
        return self.top + math.exp(self.log_gap)


class Equation:
    """F(g) = E[η/(g + ζ* − ζ)] for one side."""

    def __init__(self, side: Side) -> None:
        side.require_bounded()
        self.mean = math.nan
        if eta_tail(side).power <= 1 + 1e-12:
            raise side.infinite_mean()
        if not side.dependent:
            self.mean = float(NOTHING.value(side.second.mean))
            if not self.mean < 1e300:
                raise side.infinite_mean()
            side = replace(side, second=Fixed(exact(self.mean)))
        elif not side.tied and not isinstance(side.second, Fixed):
            side = replace(side, second=Fixed(side.second.mean))
        self.side, self.cells = side, cells(side)
        self.top, self.log_links = to_float(side.top), math.log(to_float(side.links))

    def root(self) -> Root:
        """Solve the equation, or find that it has no root."""
        side = self.side
        if isinstance(side.first, Fixed) and not side.tied:
            mean = side.at(side.second.mean, side.top)
            return self._regular(float(NOTHING.log(mean)) - self.log_links)
        if self.top == 0:
            raise ValueError(f"{side.names[0]} is always 0. Write it as the number 0.")
        deepest = math.log(self.top) - _DEEP
        log_gap, boxes = (
            math.log(self.top) - 2,
            [first_boxes(*map(bool, c.reaches)) for c in self.cells],
        )
        for _ in range(30):
            rules = [cell.rule(own) for cell, own in zip(self.cells, boxes, strict=True)]
            nodes = Sample(*map(np.concatenate, zip(*rules, strict=True)))
            log_gap = _root_on(nodes, self.log_links, deepest, log_gap)
            done = [
                cell.integrate(lambda at, y=log_gap: _terms(at, y), boxes=own)
                for cell, own in zip(self.cells, boxes, strict=True)
            ]
            value, slope, mass = np.logaddexp.reduce([integral.log for integral in done])
            check_mass(mass, 5e-11)
            settled = abs(value - self.log_links) < 1e-13
            # F(0) − F(g) is at least the slope, so a steep root is clear of the critical band.
            if settled and slope - self.log_links > math.log(2 * CRITICAL_BAND):
                return self._regular(log_gap)
            if settled or (log_gap == deepest and value < self.log_links):
                return self._near_top(log_gap if settled else None)
            boxes = [integral.boxes for integral in done]
        raise AccuracyError("The implicit equation does not settle. Use a smoother law.")

    def _regular(self, log_gap: float) -> Root:
        return Root(self.top, log_gap, "regular", 0.0)

    def _deep(self) -> tuple[float, list[tuple[float, float]]]:
        """F/ℓ at the deepest gap, and each cell's ln(slope/ℓ) there with the power of the gap."""
        value, powers = 0.0, []
        for cell in self.cells:
            own, slopes = _deep_terms(cell, math.log(self.top) - _DEEP)
            value += math.exp(own - self.log_links)
            if slopes[0] == -math.inf or (power := (slopes[1] - slopes[0]) / _STEP) > 0.5:
                continue
            if abs(slopes[2] - 2 * slopes[1] + slopes[0]) > 1e-9:
                raise AccuracyError(
                    "The root is within exp(−120) of the top of the support, or absent, and the "
                    "density is not a pure power there. Write it as a mixture of such powers."
                )
            powers.append((slopes[0] - self.log_links, power if abs(power) > 1e-11 else 0.0))
        return value, powers

    def load(self, log_gap: float = -math.inf) -> float:
        """F/ℓ. With no gap it is E[η/(ζ* − ζ)]/ℓ, which is above 1 in the regular phase."""
        if self.top and log_gap < math.log(self.top) - _DEEP:
            return _continued(*self._deep(), math.log(self.top) - _DEEP - log_gap)
        if log_gap == -math.inf:
            return math.inf
        return math.exp(
            log_mean(self.cells, lambda at: _terms(at, log_gap)[:1])[0] - self.log_links
        )

    def shortfall(self, root: Root, n: float) -> float:
        """The share of links that, in the limit law, nodes would receive after the n-th arrival."""

        def late(at: Sample) -> np.ndarray:
            distance = np.logaddexp(root.log_gap, at.drop)
            return (at.eta - distance - math.log(n) * np.exp(distance) / root.mu)[None]

        if root.phase != "regular" or root.log_gap < math.log(root.mu) - 30:
            return 1.0
        return math.exp(log_mean(self.cells, late)[0] - self.log_links)

    def _near_top(self, log_gap: float | None) -> Root:
        deep = self._deep()
        load = _continued(*deep, math.inf)
        if abs(load - 1) <= CRITICAL_BAND:
            return Root(self.top, -math.inf, "critical", 0.0)
        if load < 1:
            return Root(self.top, -math.inf, "condensed", 1 - load)
        if log_gap is None:
            low, high = -50.0, 700.0  # ln of the depth below the deepest gap
            for _ in range(70):
                middle = (low + high) / 2
                low, high = (
                    (middle, high) if _continued(*deep, math.exp(middle)) < 1 else (low, middle)
                )
            log_gap = math.log(self.top) - _DEEP - math.exp(high)
        return self._regular(log_gap)


def _terms(at: Sample, log_gap: Any) -> np.ndarray:
    """The logarithms of η/(g + d), of its slope in −ln g, and of 1."""
    distance = np.logaddexp(log_gap, at.drop)
    value = at.eta - distance
    return np.stack([value, value + (log_gap - distance), np.zeros_like(value)])


def _deep_terms(cell: Cell, deepest: float) -> tuple[float, np.ndarray]:
    gaps = column(deepest + _STEP * np.arange(3))

    def terms(at: Sample) -> np.ndarray:
        value, slope, _ = _terms(at, gaps)
        return np.concatenate([value[:1], slope])

    logs = cell.integrate(terms).log
    return logs[0], logs[1:]


def _continued(value: float, powers: list[tuple[float, float]], depth: float) -> float:
    """F/ℓ at `depth` below the deepest gap, where each slope is a power of the gap."""
    with np.errstate(over="ignore"):
        for log_slope, power in powers:
            growth = -np.expm1(-power * depth) / power if power else depth
            value += float(np.exp(log_slope + np.log(growth)))
    return value


def _root_on(nodes: Sample, log_links: float, low: float, log_gap: float) -> float:
    """Newton's method on a fixed rule, kept within a bracket. It gives `low` if F(low) < ℓ."""
    mass = nodes.weight + nodes.eta - log_links
    scale = float(log_sum(mass))
    high = scale + 1e-9  # F(g) ≤ ⟨η⟩/g
    mass, drop = np.exp(mass - scale), np.exp(np.minimum(nodes.drop - scale, 600))
    if not high > low or mass @ (1 / (math.exp(max(low - scale, -600)) + drop)) < 1:
        return low
    log_gap = min(log_gap, high)
    for _ in range(200):
        gap = math.exp(max(log_gap - scale, -600))
        inverse = 1 / (gap + drop)
        value = float(mass @ inverse)
        low, high = (log_gap, high) if value > 1 else (low, log_gap)
        if abs(value - 1) < 4e-15 or high - low < 1e-15:
            break
        step = math.log(value) * value / (float((mass * inverse) @ (gap * inverse)) + 1e-300)
        log_gap = log_gap + step if low < log_gap + step < high else (low + high) / 2
    return log_gap
