"""Where to put the points of the trapezium rule on one piece of a law.

The points are places s on the stretched support (see `models.numerics.stretching`), along which
ln q never changes faster than s. They are evenly spaced in a variable x, which is s but for the
ends at which q has a limit. There the steps grow, as nothing changes but the weight.
"""

import math
from typing import NamedTuple

import numpy as np

from ....models.numerics import NOTHING, Given, Piece
from ...inference import Invalid

_FIRST_SURVEY = 10 * np.sinh(np.linspace(-4, 4, 241))  # to 273, where e^s can still be squared
_MOST_SURVEYS = 5  # each closes in on the mass, until that covers enough of its points
_ENOUGH_POINTS = 100
_WIDEST = 60.0  # in s from the peak, for the later surveys
# How far below its peak a rule follows ln(mass). Links can draw a posterior far up a law's tail,
# but their absence says too little to draw it far down.
_DEPTH = 12.0
_DEPTH_PER_LINK = 1.5
_DEEPEST = 60.0
_FARTHEST = 25.0  # in s above the median, however heavy the tail
_KNEE = 5.0  # in s from the median, where the steps start to grow
NEAR_KNEE = 2.0  # for a rule that has few points to spare for the ends
_GREATEST_BEND = 6.0  # in x past a knee, beyond which there is no mass, and s would overflow
_SPACING = 1.1  # in standard deviations of a posterior, at which the rule errs by about 1e-7
_LEAST_PRECISION = 2.0  # of a posterior in s, as exp(−exposure·q) has an edge of its own


class Grid(NamedTuple):
    """Places s, and the logarithm of the width that each stands for, up to a constant."""

    places: np.ndarray
    log_widths: np.ndarray


class Survey:
    """Where a piece of a law has its mass.

    Attributes
    ----------
    median : float
    width : float
        In s: half of the range that holds the middle 68% of the mass.
    """

    def __init__(self, piece: Piece, given: Given = NOTHING, knee: float = _KNEE) -> None:
        places = _FIRST_SURVEY
        depth = _depth(piece, places, given)
        for _ in range(_MOST_SURVEYS):
            (near,) = np.nonzero(depth < _DEEPEST)
            if len(near) >= _ENOUGH_POINTS and places is not _FIRST_SURVEY:
                break
            peak = places[depth.argmin()]
            low = max(places[max(near[0] - 1, 0)], peak - _WIDEST)
            high = min(places[min(near[-1] + 1, len(places) - 1)], peak + _WIDEST)
            places = np.linspace(low, high, len(places))
            depth = _depth(piece, places, given)
        self._places = places
        self._depth = depth

        mass = np.exp(-depth)
        below = (mass.cumsum() - mass / 2) / mass.sum()
        lower, self.median, upper = np.interp([0.16, 0.5, 0.84], below, places)
        self.width = (upper - lower) / 2
        self._low_knee = self.median - knee * max(self.width, 1)
        self._high_knee = max(self.median, 0) + knee if piece.high.is_finite else math.inf

    def grid(self, links: int, fineness: float = 1, count: int | None = None) -> Grid:
        """For nodes with up to so many links: `count` points, or as many as they need."""
        low, high = self.range(links)
        count = count or 2 + math.ceil((high - low) * fineness / _spacing(self.width, links))
        return self.along(np.linspace(low, high, count))

    def range(self, links: int) -> tuple[float, float]:
        """The ends in x of the grid for nodes with up to so many links."""
        low = self._places[self._depth < _DEPTH][0]
        high = min(self._places[self._depth < _reach(links)][-1], self.median + _FARTHEST)
        if low < self._low_knee:
            low = self._low_knee - math.log1p(self._low_knee - low)
        if high > self._high_knee:
            high = self._high_knee + math.log1p(high - self._high_knee)
        return low, high

    def along(self, x: np.ndarray) -> Grid:
        """The grid at some evenly spaced x."""
        below = np.exp(self._low_knee - x)
        above = np.exp(np.minimum(x - self._high_knee, _GREATEST_BEND))
        return Grid(x - below + above, np.log1p(below + above))


def normal_grid(sigma: float, links: int, fineness: float) -> np.ndarray:
    """Even steps of (ln q − μ)/σ under a lognormal law, for nodes with up to so many links."""
    step = _spacing(sigma, links) / sigma / fineness
    below, above = (int(math.sqrt(2 * depth) / step) for depth in (_DEPTH, _reach(links)))
    return step * np.arange(-below, above + 1)


def _spacing(width: float, links: int) -> float:
    """The step in s that resolves the posterior of a node with so many links."""
    return _SPACING / math.sqrt(width**-2 + links + _LEAST_PRECISION)


def _reach(links: int) -> float:
    """The depth to which a rule follows the upper tail, for a node with so many links."""
    return min(_DEPTH + _DEPTH_PER_LINK * links, _DEEPEST)


def _depth(piece: Piece, places: np.ndarray, given: Given) -> np.ndarray:
    """How far ln(mass) is below its peak at each place."""
    with np.errstate(all="ignore"):
        log_mass = piece.nodes(places, given).log_weight
    peak = log_mass.max()
    if not np.isfinite(peak) or (places is _FIRST_SURVEY and peak in log_mass[[0, -1]]):
        raise Invalid
    return peak - log_mass
