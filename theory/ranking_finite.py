"""The ranking model at a finite size: the expected counts of nodes, evolved in time.

This is a mean-field approximation. Degrees above 64 are lumped into classes 3% wide, qualities into
about a hundred, and time advances by under 1% a step. That adds far less error.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .degrees import DegreeLaw
from .ranking_laws import Quality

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


class _Harmonic:
    """H(x) = Σ_{r ≤ x} r^−α, continued to real x by H(x) = H(x + 1) − (x + 1)^−α."""

    def __init__(self, alpha: float) -> None:
        self.alpha, self._origin = alpha, 0.0
        self._origin = float(self(np.zeros(1))[0])

    def __call__(self, x: np.ndarray) -> np.ndarray:
        a, far = self.alpha, x + 8.5
        integral = np.log(far) if a == 1 else np.expm1((1 - a) * np.log(far)) / (1 - a)
        near = ((x[:, None] + np.arange(1, 9)) ** -a).sum(axis=1)
        return integral + a / 24 * far ** (-a - 1) - near - self._origin

    def mean_weight(self, at_least: np.ndarray) -> np.ndarray:
        """The mean of place^−α over each class, from the nodes at or above each."""
        bounds = np.append(at_least, 0)
        sizes = np.maximum(-np.diff(bounds), 1e-7)
        both = self(np.append(bounds[1:] + sizes, bounds[1:]))
        return np.maximum(both[: len(sizes)] - both[len(sizes) :], 0) / sizes


class FiniteLaw(DegreeLaw):
    """The indegree among n nodes. `ranked` says whether a node's place follows its indegree."""

    def __init__(
        self, quality: Quality, n: int, links: int, alpha: float, beta: float, ranked: bool
    ) -> None:
        self.n, self.links, self.beta, self.ranked = n, links, beta, ranked
        self.harmonic, self.degrees, self.quality = _Harmonic(alpha), _classes(n), quality
        self.weights, self.q = _lumped(quality, n)

    def _chances(self, counts: np.ndarray, t: float, x: float) -> tuple[np.ndarray, float]:
        """π = 1 − exp(−x·p) by quality and class, with the x that makes Σ N·π = ℓ."""
        mixed = self.weights @ counts
        whole = self.harmonic(np.array([t]))[0]
        if self.ranked:
            by_place = self.beta * self.harmonic.mean_weight(mixed[::-1].cumsum()[::-1]) / whole
            sizes = None
        else:  # every node has the same chance of each place
            bounds = np.unique(np.geomspace(1, t, 80).round())[::-1]
            by_place = self.beta * self.harmonic.mean_weight(bounds) / whole
            sizes = -np.diff(np.append(bounds, 0)) / bounds[0]
        by_quality = (1 - self.beta) * self.q / t

        def missed(x: float) -> tuple[np.ndarray, np.ndarray]:
            place = np.exp(-x * by_place)
            return np.exp(-x * by_quality), place if sizes is None else np.full(
                len(mixed), place @ sizes
            )

        def excess(x: float) -> float:
            quality, place = missed(x)
            return mixed.sum() - (self.weights * quality) @ counts @ place - self.links

        for _ in range(60):
            error = excess(x)
            slope = (excess(x * 1.001) - error) / math.log(1.001)
            if abs(error) < 1e-4 * self.links or x > 1e250:
                break
            x *= math.exp(np.clip(-error / max(slope, 1e-12), -1, 1 + self.harmonic.alpha))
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
