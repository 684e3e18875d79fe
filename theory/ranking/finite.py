"""The ranking model at a finite size: the expected counts of nodes, evolved in time.

This is a mean-field approximation. Degrees above 64 are lumped into *bins* 3% wide, qualities into
about a hundred *grades*, and places into *bands*. Time advances by under 1% a step. All that adds
far less error than the approximation itself.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..finite import BinnedLaw, Group, arrivals, climb, sums_from, time_steps
from ..population import ScaledLaw
from .repeats import boosts

_EXACT_DEGREES = 64
_BIN_WIDTH = 0.03  # in ln k
_MOST_GRADES = 100
_LEAST_GRADE_WIDTH = 0.12  # in ln(q + _LOW_QUALITY)
_LOW_QUALITY = 0.1  # relative to the mean. Qualities below it differ little in their links.
_RARE_NODES = 0.01  # qualities with fewer nodes expected above them share the top grade
_BANDS_PER_E_FOLD = 25
_SPARE_PLACES = 30
_TIME_STEP = 1 / 120
_LEAST_SPAN = 1e-6  # of places, for a bin that is empty
_LINKS_TOLERANCE = 1e-4
_NUDGE = 1.001  # the factor on x over which a slope is taken


def _bins(n: int) -> np.ndarray:
    """The least degree of each bin."""
    wide_bins = math.ceil(math.log(max(n / _EXACT_DEGREES, 1.1)) / _BIN_WIDTH)
    wide = np.round(_EXACT_DEGREES * np.exp(_BIN_WIDTH * np.arange(wide_bins)))
    return np.append(np.arange(_EXACT_DEGREES), wide)


def _grades(quality: ScaledLaw, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each grade, and its mean q/⟨q⟩."""
    weights, q = quality.rule(halvings=3)
    order = np.argsort(q)
    weights = weights[order]
    q = q[order]
    common = sums_from(weights) >= _RARE_NODES / n
    level = np.log(np.minimum(q, q[common].max()) + _LOW_QUALITY)
    width = max(_LEAST_GRADE_WIDTH, np.ptp(level) / _MOST_GRADES)
    grade = ((level - level[0]) / width).astype(int)
    masses = np.bincount(grade, weights)
    used = masses > 1e-200
    return masses[used], np.bincount(grade, weights * q)[used] / masses[used]


def _bands(alpha: float, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the bands, single places at the top, and the sum of place^−α in each."""
    places = n + _SPARE_PLACES
    count = _BANDS_PER_E_FOLD * math.ceil(math.log(places))
    last_places = np.unique(np.geomspace(1, places, count).round())
    edges = np.append(0, last_places)
    # The sum over a wide band is the integral from half a place before it to half a place after.
    starts = edges[:-1] + 0.5
    log_spans = np.log((last_places + 0.5) / starts)
    growth = np.expm1((1 - alpha) * log_spans) / (1 - alpha) if alpha != 1 else log_spans
    integrals = starts ** (1 - alpha) * growth
    return edges, np.where(np.diff(edges) == 1, last_places**-alpha, integrals)


class FiniteLaw(BinnedLaw):
    """The indegree among n nodes. `ranked` says whether a node's place follows its indegree."""

    def __init__(
        self, quality: ScaledLaw, n: int, links: int, alpha: float, beta: float, ranked: bool
    ) -> None:
        self.n = n
        self.most = n
        self.links = links
        self._quality = quality
        self._alpha = alpha
        self._beta = beta
        self._ranked = ranked
        self._degrees = _bins(n)
        self._edges, self._band_weights = _bands(alpha, n)
        self._band_sizes = np.diff(self._edges)
        self._boosts = boosts(self._place_chances(n), self._band_sizes, links)
        self._grade_weights, self._grade_qualities = _grades(quality, n)

    @property
    def mean(self) -> float:
        """Each node of the starting ring has made one link, and each later node ℓ."""
        return self.links * (self.n - self.links + 1) / self.n

    def _place_chances(self, t: float) -> np.ndarray:
        """The chance of one place of each band in one draw, among t nodes."""
        total = np.interp(t, self._edges, np.append(0, self._band_weights.cumsum()))
        return self._beta * self._band_weights / self._band_sizes / total

    def _chances(self, counts: np.ndarray, t: float, x: float) -> tuple[np.ndarray, float]:
        """π = 1 − exp(−x·p) by grade and bin, and the number of draws x that makes Σ N·π = ℓ.

        A bin gets the mean over its places of π, not of p, which matters where the top few are
        almost sure to be drawn. The `x` that is passed is a first guess.
        """
        by_bin = self._grade_weights @ counts
        by_place = self._place_chances(t) * self._boosts
        by_quality = (1 - self._beta) * self._grade_qualities / t
        if self._ranked:
            places_above = sums_from(by_bin) - by_bin
            spans = np.maximum(by_bin, _LEAST_SPAN)
        else:
            places_above = np.zeros(len(by_bin))
            spans = t

        def missed(x: float) -> tuple[np.ndarray, np.ndarray]:
            """The chance that x draws miss a node: by quality for a grade, by place for a bin."""
            drawn = np.append(0, np.cumsum(-np.expm1(-x * by_place) * self._band_sizes))
            drawn_above = np.interp(places_above, self._edges, drawn)
            drawn_within = np.interp(places_above + spans, self._edges, drawn) - drawn_above
            return np.exp(-x * by_quality), np.clip(1 - drawn_within / spans, 0, 1)

        def excess_links(x: float) -> float:
            by_grade, by_ranking = missed(x)
            nodes_missed = (self._grade_weights * by_grade) @ counts @ by_ranking
            return by_bin.sum() - nodes_missed - self.links

        for _ in range(60):  # Newton's method in ln x
            excess = excess_links(x)
            if abs(excess) < _LINKS_TOLERANCE * self.links or x > 1e250:
                break
            slope = (excess_links(x * _NUDGE) - excess) / math.log(_NUDGE)
            x *= math.exp(np.clip(-excess / max(slope, 1e-12), -1, 1 + self._alpha))
        return 1 - np.outer(*missed(x)), x

    def _evolve(self, groups: Sequence[Group]) -> np.ndarray:
        """The counts at n given quality, by group, grade and bin. Group 0 is everyone."""
        groups = [(1, self.n), *groups]
        widths = np.append(np.diff(self._degrees), np.inf)
        ring = int(self.links)
        counts = np.zeros((len(groups), len(self._grade_qualities), len(widths)))
        counts[:, :, 2] = arrivals(groups, 0, ring)[:, None]  # with the first step's links
        counts[:, :, 0] = arrivals(groups, ring, ring + 1)[:, None]

        draws = float(self.links)
        change = np.zeros_like(counts[0])
        for t, step in time_steps(ring + 1, self.n, _TIME_STEP):
            lag = (step - 1) / 2  # chances are taken at the middle of the step
            before = counts[0]
            chances, draws = self._chances(np.maximum(before + lag * change, 0), t + lag, draws)
            counts = climb(counts, chances / widths, step, arrivals(groups, t, t + step))
            change = (counts[0] - before) / step
        return counts

    def _knots(self) -> tuple[np.ndarray, np.ndarray]:
        (everyone,) = self._evolve([])
        at_least = sums_from(self._grade_weights @ everyone)
        return self._degrees, at_least / at_least[0]

    def means(self, groups: Sequence[Group], quality: ArrayLike) -> np.ndarray:
        """The mean indegree of each group of arrivals at each quality."""
        from scipy.interpolate import make_interp_spline

        counts = self._evolve(groups)[1:]
        means = counts @ self._degrees / counts.sum(axis=2)
        order = 1 if len(self._grade_qualities) > 1 else 0
        spline = make_interp_spline(self._grade_qualities, means, k=order, axis=1)
        return spline(np.asarray(quality) / (self._quality.mean or 1))
