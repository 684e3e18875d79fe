"""The ranking model at a finite size: the expected counts of nodes, evolved in time.

This is a mean-field approximation. Degrees above 64 are lumped into classes 3% wide, qualities into
about a hundred, and time advances by under 1% a step. That adds far less error.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..degrees import DegreeLaw
from ..population import Quality
from .limit import still_drawing

_EXACT_DEGREES = 64
_TIME_STEP = 1 / 120


def _classes(n: int) -> np.ndarray:
    """The least degree of each class."""
    count = math.ceil(math.log(max(n / _EXACT_DEGREES, 1.1)) / 0.03)
    return np.append(
        np.arange(_EXACT_DEGREES), np.round(_EXACT_DEGREES * np.exp(0.03 * np.arange(count)))
    )


def _lumped(quality: Quality, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Weights and q/⟨q⟩ for narrow bands of quality, each at its own mean."""
    weights, q = quality.rule(halvings=3)
    order = np.argsort(q)
    weights, q = weights[order], q[order]
    rare = np.cumsum(weights[::-1])[::-1] < 0.01 / n
    place = np.log(np.minimum(q, q[~rare].max()) + 0.1)
    band = ((place - place[0]) / max(0.12, np.ptp(place) / 100)).astype(int)
    mass = np.bincount(band, weights)
    return mass[mass > 1e-200], np.bincount(band, weights * q)[mass > 1e-200] / mass[mass > 1e-200]


def _bands(alpha: float, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges of bands of places, single ones at the top, and the sum of place^−α in each."""
    edges = np.unique(np.geomspace(1, n + 30, 25 * math.ceil(math.log(n + 30))).round())
    first, last = np.append(0, edges[:-1]) + 0.5, edges + 0.5
    spans = np.log(last / first)
    wide = first ** (1 - alpha) * (
        np.expm1((1 - alpha) * spans) / (1 - alpha) if alpha != 1 else spans
    )
    return np.append(0, edges), np.where(last - first == 1, edges**-alpha, wide)


def _boosts(chances: np.ndarray, sizes: np.ndarray, links: int) -> np.ndarray:
    """The factor on each band's chance p that makes 1 − exp(−x·p) exact for the top places.

    The number of draws that ℓ distinct targets take is random, and x stands for its mean. That is
    poor where a few places are drawn again and again, unless there are many links.
    """
    boosts, top = np.ones(len(chances)), chances[: min(16, int(np.argmax(sizes > 1)))]
    if links > 12 or not top[0] > 0.01:
        return boosts
    quality = max(1 - chances @ sizes, 0) * (chances @ sizes < 1 - 1e-12)
    slowest = max(quality, chances[min(links, len(chances) - 1)], 1e-200)
    time = np.exp(np.arange(-20, math.log(200 / slowest), 0.08))
    others = quality * time - sizes[len(top) :] @ np.expm1(-np.outer(chances[len(top) :], time))
    mean = 0.08 * still_drawing(top, others, time, links) @ time
    for place, p in enumerate(top):
        waiting = still_drawing(np.delete(top, place), others, time, links)
        drawn = 0.08 * (p * np.exp(-p * time) * waiting) @ time
        if 1e-6 < drawn < 1 - 1e-6:
            boosts[place] = -math.log1p(-drawn) / (mean * p)
    return boosts


class FiniteLaw(DegreeLaw):
    """The indegree among n nodes. `ranked` says whether a node's place follows its indegree."""

    def __init__(
        self, quality: Quality, n: int, links: int, alpha: float, beta: float, ranked: bool
    ) -> None:
        self.n, self.links, self.beta, self.ranked = n, links, beta, ranked
        self.alpha, self.degrees, self.quality = alpha, _classes(n), quality
        self.edges, self.band_weights = _bands(alpha, n)
        self.boosts = _boosts(self._place_chances(n), np.diff(self.edges), links)
        self.weights, self.q = _lumped(quality, n)

    @property
    def mean(self) -> float:
        """Each node of the starting ring has made one link, and each later node ℓ."""
        return self.links * (self.n - self.links + 1) / self.n

    def _place_chances(self, t: float) -> np.ndarray:
        """The chance of one place of each band in one draw, among t nodes."""
        whole = np.interp(t, self.edges, np.append(0, self.band_weights.cumsum()))
        return self.beta * self.band_weights / np.diff(self.edges) / whole

    def _chances(self, counts: np.ndarray, t: float, x: float) -> tuple[np.ndarray, float]:
        """π = 1 − exp(−x·p) by quality and class, with the x that makes Σ N·π = ℓ.

        A class gets the mean over its places of π, not of p, which
        matters where the top few are almost sure to be drawn.
        """
        mixed, sizes = self.weights @ counts, np.diff(self.edges)
        by_place = self._place_chances(t) * self.boosts
        by_quality = (1 - self.beta) * self.q / t
        below = mixed[::-1].cumsum()[::-1] - mixed if self.ranked else np.zeros(len(mixed))
        spans = np.maximum(mixed, 1e-6) if self.ranked else t

        def missed(x: float) -> tuple[np.ndarray, np.ndarray]:
            drawn = np.append(0, np.cumsum(-np.expm1(-x * by_place) * sizes))
            own = np.interp(below + spans, self.edges, drawn) - np.interp(below, self.edges, drawn)
            return np.exp(-x * by_quality), np.clip(1 - own / spans, 0, 1)

        def excess(x: float) -> float:
            quality, place = missed(x)
            return mixed.sum() - (self.weights * quality) @ counts @ place - self.links

        for _ in range(60):
            error = excess(x)
            slope = (excess(x * 1.001) - error) / math.log(1.001)
            if abs(error) < 1e-4 * self.links or x > 1e250:
                break
            x *= math.exp(np.clip(-error / max(slope, 1e-12), -1, 1 + self.alpha))
        return 1 - np.outer(*missed(x)), x

    def _evolve(self, groups: Sequence[tuple[int, int]]) -> np.ndarray:
        """Counts given quality, as (everyone and then each group of arrivals, quality, class)."""
        from scipy.linalg.lapack import dtbtrs

        groups = [(1, self.n), *groups]
        widths = np.append(np.diff(self.degrees), np.inf)
        counts = np.zeros((len(groups), len(self.q), len(widths)))

        def arrivals(start: float, stop: float) -> np.ndarray:
            return np.array(
                [max(min(stop, last) - max(start, first - 1), 0) for first, last in groups]
            )

        t, x = self.links + 1, float(self.links)
        counts[:, :, 2] = arrivals(0, self.links)[:, None]  # the ring, and the first step's links
        counts[:, :, 0] = arrivals(self.links, t)[:, None]
        change = np.zeros_like(counts[0])
        while t < self.n:
            step = min(max(int(t * _TIME_STEP), 1), self.n - t)
            lag = (step - 1) / 2  # chances are taken at the middle of the step
            chances, x = self._chances(np.maximum(counts[0] + lag * change, 0), t + lag, x)
            rate = step * chances / widths
            implicit = np.maximum(rate * lag / step, rate - 1)  # the second keeps counts positive
            before, moved = counts[0].copy(), counts * (rate - implicit)
            counts -= moved
            counts[:, :, 1:] += moved[:, :, :-1]
            counts[:, :, 0] += arrivals(t, t + step)[:, None]
            if step > 1:
                bands = np.asfortranarray([1 + implicit.ravel(), -implicit.ravel()])
                solved = dtbtrs(bands, counts.reshape(len(groups), -1).T, uplo="L")[0]
                counts = solved.T.reshape(counts.shape)
            counts[counts < 1e-100] = 0  # subnormal numbers are slow
            change, t = (counts[0] - before) / step, t + step
        return counts

    @cached_property
    def _log_ccdf(self) -> np.ndarray:
        at_least = (self.weights @ self._evolve([])[0])[::-1].cumsum()[::-1]
        return np.log(np.maximum(at_least / at_least[0], 1e-320))

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        here, above = (
            np.exp(np.interp(np.log1p(j), np.log1p(self.degrees), self._log_ccdf)) * (j <= self.n)
            for j in (k, k + 1)
        )
        return here if cumulative else here - above

    def means(self, groups: Sequence[tuple[int, int]], quality: np.ndarray) -> np.ndarray:
        """The mean indegree of each group of arrivals (first, last, from 1) at each quality."""
        from scipy.interpolate import make_interp_spline

        counts = self._evolve(groups)[1:]
        means = counts @ self.degrees / counts.sum(axis=2)
        spline = make_interp_spline(self.q, means, k=min(1, len(self.q) - 1), axis=1)
        return spline(np.asarray(quality) / (self.quality.mean or 1))
