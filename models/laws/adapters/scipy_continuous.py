"""Continuous SciPy laws that are none of our families."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ...checks import AccuracyError
from ...numerics import (
    NOTHING,
    UPPER,
    Given,
    Piece,
    Point,
    Profile,
    mass_decay,
    quadrature,
    stretch,
)
from ...text import X, exact
from ..base import Law
from .scipy_frozen import is_built_in, is_frozen, parameters

LogPdf = Callable[[np.ndarray], np.ndarray]

_LOG_UNDERFLOW = -600.0  # a density that ends below this has left the range of floats, not its own
_MASS_TOLERANCE = 2e-9  # of the total from 1, a little above the error of quadrature
_ROUNDING = 1e-12  # relative differences below this are taken for noise

# SciPy's density is used only so near to each end of the support. Beyond, it continues as a power.
_BITS_FROM_END = 48  # of a float's 53, so that a point still differs from a finite end
_EDGE_AT_ZERO = -100.0  # in s
_EDGE_AT_INFINITY = 40.0
_EDGE_STEP = 2 * math.log(2)  # the power is measured at points that floats hold exactly


@dataclass(frozen=True, eq=False, repr=False)
class SciPyLaw(Law):
    """A continuous SciPy distribution, known to us only through its methods."""

    distribution: Any

    def _spell(self) -> str:
        distribution = self.distribution
        if name := getattr(distribution, "netgrowth_name", None):
            return f"<{name}>"
        if is_frozen(distribution):
            numbers = {name: float(value) for name, value in parameters(distribution).items()}
            return f"<scipy {distribution.dist.name} {numbers}>"
        if type(distribution).__str__ is object.__str__:  # which would show an address
            return f"<scipy {type(distribution).__name__}>"
        return f"<scipy {' '.join(str(distribution).split())}>"

    @property
    def unnamed(self) -> object:
        return self.distribution

    @cached_property
    def mean(self) -> Expr:  # pyright: ignore[reportIncompatibleMethodOverride]
        """By our own quadrature where it can, as SciPy's general one misses heavy tails."""
        try:
            return exact(self._integrated_mean())
        except AccuracyError:
            if not is_built_in(self.distribution):
                raise
        mean = float(self.distribution.mean())
        return exact(mean if mean > 0 else math.inf)  # SciPy has NaN for some infinite means

    def _integrated_mean(self) -> float:
        (piece,) = self.pieces
        if piece.high == sympy.oo and mass_decay(piece, UPPER).rate[0] <= 1 + _ROUNDING:
            return math.inf  # P(X > x) falls no faster than 1/x

        def moments(s: np.ndarray, _: np.ndarray) -> np.ndarray:
            nodes = piece.nodes(s)
            return np.stack([nodes.log_weight, nodes.log_weight + nodes.log])

        log_mass, log_mean = quadrature.integrate(moments, [piece.reach, None]).log
        if not abs(log_mass) < _MASS_TOLERANCE:
            raise AccuracyError(
                f"The density of {self} integrates to {math.exp(log_mass):.10g}, not 1. Normalise "
                "it, or write it as density(...)."
            )
        return math.exp(log_mean)

    def _log_pdf(self, x: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.array(self.distribution.logpdf(x), float)

    @cached_property
    def _support(self) -> tuple[float, float]:
        return _true_support(self._log_pdf, *map(float, self.distribution.support()))

    def _log_pdf_along(self, s: np.ndarray) -> np.ndarray:
        low, high = self._support
        point = stretch(s, 0, math.log(high - low))
        with np.errstate(all="ignore"):
            # Near a finite top, x is more exact when it is measured from there.
            upper = (s > 0) & (high < math.inf)
            x = np.where(upper, high - np.exp(point.log_drop), low + np.exp(point.log))
        return self._log_pdf(x)

    @cached_property
    def _profile(self) -> Profile:
        low, high = self._support

        def edge(end: float) -> float:
            """The s of the last point, a power of 2 from this end, that floats can tell from it."""
            width = high - low if high < math.inf else 1
            return math.log(width) - (math.frexp(end)[1] - _BITS_FROM_END) * math.log(2)

        lower_edge = -edge(low) if low else _EDGE_AT_ZERO
        upper_edge = edge(high) if high < math.inf else _EDGE_AT_INFINITY
        return Profile(self._log_pdf_along, (lower_edge, upper_edge), _EDGE_STEP)

    def _log_mass(self, point: Point, s: np.ndarray, _: Given) -> np.ndarray:
        return self._profile(s) + point.log_slope

    def _pdf(self) -> Expr:
        return sympy.Function("f")(X)

    def _parts(self) -> Iterator[Piece]:
        low, high = self._support
        # A model refuses a law that reaches below 0, and needs only its ends for that.
        reach = self._profile.reach if low >= 0 else quadrature.WHOLE_LINE
        yield Piece(sympy.S.One, self._pdf, exact(low), exact(high), self._log_mass, reach)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        if hasattr(self.distribution, "rvs"):
            return np.asarray(self.distribution.rvs(size=size, random_state=rng), float)
        return np.asarray(self.distribution.sample(size, rng=rng), float)


def _true_support(log_pdf: LogPdf, low: float, high: float) -> tuple[float, float]:
    """The ends of the range where a density is positive, within the one that it declares.

    A sliver of mass that the search misses shows later, as a total below 1.
    """
    grid = _search_grid(low, high)
    positive = np.flatnonzero(log_pdf(grid) > -np.inf)
    if not len(positive):
        return low, high
    first, last = int(positive[0]), int(positive[-1])
    if first > 0:
        low = _true_end(log_pdf, float(grid[first]), float(grid[first - 1]), low)
    if last < len(grid) - 1:
        high = _true_end(log_pdf, float(grid[last]), float(grid[last + 1]), high)
    return low, high


def _search_grid(low: float, high: float) -> np.ndarray:
    """Points inside a range: at every scale round 0 and each finite end, and evenly between."""
    distances = np.geomspace(1e-15, 1e15, 601)
    groups = [-distances, np.zeros(1), distances]
    if math.isfinite(high - low):
        groups.append(np.linspace(low, high, 1001))
    if math.isfinite(low):
        groups.append(low + distances)
    if math.isfinite(high):
        groups.append(high - distances)
    grid = np.unique(np.concatenate(groups))
    return grid[(grid > low) & (grid < high)]


def _true_end(log_pdf: LogPdf, inside: float, outside: float, declared: float) -> float:
    """Where a density stops between two points, or `declared` if it only underflows there."""
    if outside == 0 or inside == 0:  # the grid goes as near to 0 as matters
        return 0.0
    while (middle := (inside + outside) / 2) not in (inside, outside):
        if log_pdf(np.array(middle)) > -np.inf:
            inside = middle
        else:
            outside = middle
    rounded_away = abs(declared - inside) < _ROUNDING * abs(inside)
    if rounded_away or log_pdf(np.array(inside)) < _LOG_UNDERFLOW:
        return declared
    # Of two neighbouring floats, the one with fewer digits is the one that was meant.
    return min(inside, outside, key=lambda end: len(repr(end)))
