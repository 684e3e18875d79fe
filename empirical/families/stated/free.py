"""Curves and laws that have no formula, and so can follow the data."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import interpolate, special

from ....models import Law, law
from ...inference import Asinh, Parameter, Values
from .formulas import Formula
from .grids import normal_grid
from .priors import Prior, Rule, normalised

_GREATEST_HEIGHT = 200.0  # of a logarithm at a knot, so that products of a few cannot overflow


class FreeCurve:
    """A curve whose logarithm is a spline in ln(point + offset), and is 0 at the middle knot.

    Parameters
    ----------
    name : str
    at_links : ndarray
        The point at which each link was made. The knots go where the links are.

    Attributes
    ----------
    parameters : list of Parameter
    reference : float
        The point of the middle knot.
    """

    _MOST_KNOTS = 8
    _LINKS_PER_KNOT = 500
    _RAREST = 0.001  # the share of the links beyond the last knot

    def __init__(self, name: str, at_links: np.ndarray) -> None:
        points, links = np.unique(at_links, return_counts=True)
        self._offset = 0.0 if points[0] > 0 else float(points[1])
        logs = np.log(points + self._offset)
        shares = (links.cumsum() - links) / links.sum()
        last = max(np.searchsorted(shares, 1 - self._RAREST) - 1, 1)
        # Halfway between even steps in the logarithm and even shares of the links.
        progress = (logs - logs[0]) / (logs[last] - logs[0]) + shares / shares[last]
        count = np.clip(links.sum() // self._LINKS_PER_KNOT, 3, self._MOST_KNOTS)
        chosen = np.unique(np.searchsorted(progress[:last], np.linspace(0, 2, count)))
        self.points = points[: last + 1]
        self._knot_points = points[chosen]
        self._knots = logs[chosen]
        self._middle = min(np.searchsorted(shares[chosen], 0.5), len(chosen) - 1)
        self.reference = float(self._knot_points[self._middle])
        self._names = [f"{name} {knot}" for knot in range(len(chosen)) if knot != self._middle]
        bounds = -_GREATEST_HEIGHT, _GREATEST_HEIGHT
        self.parameters = [Parameter(name, bounds) for name in self._names]

    @property
    def formula(self) -> Formula:
        """The curve itself."""
        return Formula(frozenset(self._names), lambda *given: np.exp(self.logs(*given)))

    def logs(self, values: Values, points: np.ndarray) -> np.ndarray:
        """Its logarithm at some points."""
        heights = np.insert([values[name] for name in self._names], self._middle, 0)
        spline = interpolate.CubicSpline(self._knots, heights, bc_type="natural")
        logs = np.log(np.maximum(points + self._offset, np.exp(self._knots[0]) / 2))
        inside = np.clip(logs, self._knots[0], self._knots[-1])
        return spline(inside) + spline(inside, 1) * (logs - inside)

    def start(self, formula: Formula | None, values: Values) -> dict[str, float]:
        """The heights that follow a formula, or else those of a flat curve."""
        heights = np.zeros(len(self._knots))
        if formula:
            heights = np.log(np.maximum(formula.raw(values, self._knot_points), 1e-30))
        heights = np.delete(heights - heights[self._middle], self._middle)
        return dict(zip(self._names, heights.tolist(), strict=True))


class _Component(NamedTuple):
    """A lognormal law, and its share of a mixture."""

    share: float
    mu: float
    sigma: float


class FreeLaw(Prior):
    """A mixture of lognormal laws. With a few parts it can follow edges, atoms and long tails.

    No network shows the scale of a fitness, so the first part has μ = 0.

    Parameters
    ----------
    components : list of (share, μ, σ)
        Where to start.

    Attributes
    ----------
    parameters : list of Parameter
    start : dict
    """

    NARROW = 0.1  # a σ to start from, where there may be no fitness at all
    _SIGMAS = 0.01, 3.0
    _FARTHEST = 10.0  # of a part's μ from the first one's, and likewise of ln(share)
    _SPLIT = 0.7  # a part's halves lie this many σ to each side, and are this many σ wide

    def __init__(self, components: Sequence[tuple[float, float, float]]) -> None:
        first_share, first_mu, _ = components[0]
        self.parts = len(components)
        self.start: dict[str, float] = {}
        self.parameters: list[Parameter] = []
        bounds = -self._FARTHEST, self._FARTHEST
        for part, (share, mu, sigma) in enumerate(components):
            self._add(Parameter(self._name("spread", part), self._SIGMAS, 0.7, Asinh(0.3)), sigma)
            if part:
                self._add(Parameter(self._name("mu", part), bounds, 0.4), mu - first_mu)
                self._add(
                    Parameter(self._name("odds", part), bounds), math.log(share / first_share)
                )
        self.names = frozenset(self.start)

    @classmethod
    def lognormal(cls, sigma: float = 0.5) -> Self:
        """The one with a single part."""
        return cls([(1.0, 0.0, sigma)])

    def at(self, values: Values) -> Self:
        """The same law, starting from these values."""
        return type(self)(self.components(values))

    def richer(self, values: Values) -> Self:
        """One with a part more, which starts with the part that varies most cut in two."""
        components = self.components(values)
        widest = max(components, key=lambda each: each.share * each.sigma**2)
        components.remove(widest)
        sigma = max(self._SPLIT * widest.sigma, 10 * self._SIGMAS[0])
        halves = [(widest.share / 2, widest.mu + side * sigma, sigma) for side in (-1, 1)]
        return type(self)([*components, *halves])

    def components(self, values: Values) -> list[_Component]:
        """Its parts at some values."""
        parts = range(self.parts)
        shares = special.softmax([0, *(values[self._name("odds", part)] for part in parts[1:])])
        mus = [0, *(values[self._name("mu", part)] for part in parts[1:])]
        sigmas = [values[self._name("spread", part)] for part in parts]
        return [_Component(*each) for each in zip(shares.tolist(), mus, sigmas, strict=True)]

    def check(self, values: Values) -> None:
        """Any values within the parameters' bounds make a law."""

    def rule(self, values: Values, links: Sequence[int], fineness: float = 1) -> Rule:
        sigmas = [component.sigma for component in self.components(values)]
        grids = [normal_grid(sigma, count, fineness) for count in links for sigma in sigmas]
        sizes = [len(grid) for grid in grids]
        cuts = np.cumsum(sizes)[self.parts - 1 : -1 : self.parts]
        z = np.concatenate(grids)
        log_weights = np.concatenate([normalised(-(grid**2) / 2) for grid in grids])
        part = np.repeat(np.arange(len(grids)) % self.parts, sizes)

        def at(values: Values) -> list[np.ndarray]:
            shares, mus, sigmas = np.transpose(self.components(values))
            fitness = np.exp(mus[part] + sigmas[part] * z)
            return np.hsplit(np.array([log_weights + np.log(shares)[part], fitness]), cuts)

        return at

    def law(self, values: Values) -> Law:
        """The law itself, rounded."""
        components = sorted(self.components(values), key=lambda each: -each.share)
        shares = [max(round(each.share, 6), 1e-6) for each in components[1:]]
        texts = [f"lognormal({each.mu:.5g}, {each.sigma:.5g})" for each in components]
        rest = "".join(f" - {share}" for share in shares)
        pairs = zip(texts, [f"1{rest}", *shares], strict=True)  # so that they add up exactly
        entries = (f"{text}: {share}" for text, share in pairs)
        return law(f"{{{', '.join(entries)}}}")

    def _name(self, kind: str, part: int) -> str:
        """With a blank in it, a name cannot be one of the user's constants."""
        return f"{kind} of fitness" if self.parts == 1 else f"{kind} {part + 1} of {self.parts}"

    def _add(self, parameter: Parameter, start: float) -> None:
        self.parameters.append(parameter)
        self.start[parameter.name] = start
