"""Continuous laws from SciPy. Those that are one of our families become it."""

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ..checks import AccuracyError
from ..numerics import NOTHING, Given, Piece, Point, Profile, mass_decay, quadrature, stretch
from ..text import X, exact
from . import families
from .base import Law
from .densities import Density
from .scipy_discrete import discrete_law, parameters

_LOG_UNDERFLOW = -600.0  # a density that ends below this has left the range of floats, not its own
_MASS_TOLERANCE = 2e-9


@dataclass(frozen=True, eq=False, repr=False)
class SciPyLaw(Law):
    """A continuous SciPy distribution, known to us only through its methods."""

    distribution: Any

    def _spell(self) -> str:
        frozen = getattr(self.distribution, "dist", None)
        if name := getattr(self.distribution, "netgrowth_name", None):
            return f"<{name}>"
        if frozen is None and type(self.distribution).__str__ is object.__str__:
            return f"<scipy {type(self.distribution).__name__}>"
        if frozen is None:
            return f"<scipy {' '.join(str(self.distribution).split())}>"
        numbers = {name: float(value) for name, value in parameters(self.distribution).items()}
        return f"<scipy {frozen.name} {numbers}>"

    @property
    def unnamed(self) -> Any:
        return self.distribution

    @cached_property
    def mean(self) -> Expr:  # pyright: ignore[reportIncompatibleMethodOverride]
        """By our own quadrature where it can, as SciPy's general one misses heavy tails."""
        try:
            return exact(self._integrated_mean())
        except AccuracyError:
            if not _is_scipys(self.distribution):
                raise
        mean = float(self.distribution.mean())
        return exact(mean if mean > 0 else math.inf)  # SciPy has NaN for some infinite means

    def _integrated_mean(self) -> float:
        (piece,) = self.pieces
        if piece.high == sympy.oo and mass_decay(piece, 1).rate[0] <= 1 + 1e-12:
            return math.inf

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
            upper = (s > 0) & (high < math.inf)
            x = np.where(upper, high - np.exp(point.log_drop), low + np.exp(point.log))
        return self._log_pdf(x)

    @cached_property
    def _profile(self) -> Profile:
        low, high = self._support

        def edge(end: float) -> float:
            """The s of the last point, a power of 2 from this end, that floats can tell from it."""
            width = high - low if high < math.inf else 1
            return math.log(width) - (math.frexp(end)[1] - 48) * math.log(2)

        edges = (-edge(low) if low else -100.0, edge(high) if high < math.inf else 40.0)
        return Profile(self._log_pdf_along, edges, 2 * math.log(2))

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


def _true_support(
    log_pdf: Callable[[np.ndarray], np.ndarray], low: float, high: float
) -> tuple[float, float]:
    """The ends of the range where a density is positive, within the one that it declares.

    A sliver of mass that the search misses shows later, as a total below 1.
    """
    sizes = np.geomspace(1e-15, 1e15, 601)
    grid = np.concatenate([-sizes, [0.0], sizes])
    if math.isfinite(high - low):
        grid = np.append(grid, np.linspace(low, high, 1001))
    near_ends = [end + sign * sizes for end, sign in ((low, 1), (high, -1)) if math.isfinite(end)]
    grid = np.unique(np.concatenate([grid, *near_ends]))
    grid = grid[(grid > low) & (grid < high)]
    positive = np.flatnonzero(log_pdf(grid) > -np.inf)
    if not len(positive):
        return low, high
    first, last = int(positive[0]), int(positive[-1])
    if first > 0:
        low = _true_end(log_pdf, float(grid[first]), float(grid[first - 1]), low)
    if last < len(grid) - 1:
        high = _true_end(log_pdf, float(grid[last]), float(grid[last + 1]), high)
    return low, high


def _true_end(
    log_pdf: Callable[[np.ndarray], np.ndarray], inside: float, outside: float, declared: float
) -> float:
    """Where a density stops between two points, or `declared` if it only underflows there."""
    if outside == 0 or inside == 0:  # the grid goes as near to 0 as matters
        return 0.0
    while (middle := (inside + outside) / 2) not in (inside, outside):
        if log_pdf(np.array(middle)) > -np.inf:
            inside = middle
        else:
            outside = middle
    rounded_away = abs(declared - inside) < 1e-12 * abs(inside)
    if rounded_away or log_pdf(np.array(inside)) < _LOG_UNDERFLOW:
        return declared
    return min(inside, outside, key=lambda end: len(repr(end)))


def _is_scipys(distribution: Any) -> bool:
    """Whether SciPy wrote this distribution, and not the user."""
    return type(getattr(distribution, "dist", distribution)).__module__.startswith("scipy")


def _as_family(frozen: Any) -> Law | None:
    values = {name: exact(float(value)) for name, value in parameters(frozen).items()}
    loc = values.pop("loc")
    scale = values.pop("scale")
    name = frozen.dist.name
    if name == "uniform":
        return families.Uniform(loc, loc + scale)
    if loc == 0 and name in ("expon", "gamma"):
        return families.Gamma(values["a"], scale) if values else families.Exponential(scale)
    if loc == 0 and name == "lognorm":
        return families.Lognormal(sympy.log(scale), values["s"])
    standard = {"beta": families.Beta, "powerlaw": families.Power, "pareto": families.Pareto}
    if name not in standard:
        return None
    family = standard[name](*(values[key] for key in sorted(values)))
    if (loc, scale) == (0, 1):
        return family
    shape = family.pdf().as_independent(X)[1].xreplace({X: (X - loc) / scale})
    return Density(shape, *(loc + scale * end for end in family.support))


def from_scipy(distribution: Any) -> Law:
    """The law of a frozen distribution, or of an instance of one of the newer classes."""
    if inspect.isclass(distribution) or getattr(distribution, "numargs", 0):
        raise TypeError("Give the SciPy distribution its parameters, as in scipy.stats.beta(2, 2).")
    ends = np.array(distribution.support(), float)
    if ends.shape != (2,) or np.isnan(ends).any():
        raise ValueError("The SciPy distribution needs one valid value for each parameter.")
    kinds = {kind.__name__ for kind in type(getattr(distribution, "dist", distribution)).__mro__}
    if kinds & {"rv_discrete", "DiscreteDistribution"}:
        return discrete_law(distribution)
    if type(distribution).__name__ == "Uniform":
        return families.Uniform(*ends.tolist())
    known = hasattr(distribution, "dist") and _is_scipys(distribution)
    return (_as_family(distribution) if known else None) or SciPyLaw(distribution)
