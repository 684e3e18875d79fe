"""The ranking model's indegree in the limit of a large network."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ..degrees import DegreeLaw
from ..interpolation import UNDERFLOW, interpolated
from ..population import LawSample, ScaledLaw, column, log_mean

_SETTLED = 1e-12  # the relative change in the share that stops at a degree
_BELOW_ONE = 1 - 1e-16


class UniformLaw(DegreeLaw):
    """Where the ranking treats all nodes alike, P(K ≥ k) = E[(λ/(1 + λ))^k].

    λ = ℓ[(1 − share)·q/⟨q⟩ + share], where `share` of the links follow the ranking.
    """

    def __init__(self, quality: ScaledLaw, links: float, share: float) -> None:
        self.links = links
        self._quality = quality
        self._share = share

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        return np.exp(interpolated(partial(self._log_values, cumulative=cumulative), k))

    def _log_values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        def log_shares(at: LawSample) -> np.ndarray:
            rate = self.links * ((1 - self._share) * self._quality.relative(at) + self._share)
            survival = -column(k) * np.log1p(1 / (rate + 1e-300))
            return survival if cumulative else survival - np.log1p(rate)

        return log_mean(self._quality.cells, log_shares, UNDERFLOW)


class _Climb(NamedTuple):
    """F_k, the share of those nodes that stop at k, and the law of q among the last of them."""

    ccdf: np.ndarray
    stops: np.ndarray
    weights: np.ndarray


class IndegreeLaw(DegreeLaw):
    r"""The limit under the indegree ranker for α < 1, with F_k = P(K ≥ k).

    .. math::
        \lambda_k(q) = \ell(1-\beta)\frac{q}{\langle q\rangle}
            + \ell\beta\frac{F_k^{1-\alpha} - F_{k+1}^{1-\alpha}}{F_k - F_{k+1}}, \qquad
        F_{k+1}(q) = F_k(q)\frac{\lambda_k(q)}{1 + \lambda_k(q)}
    """

    known_until = 200_000

    def __init__(self, quality: ScaledLaw, links: float, alpha: float, beta: float) -> None:
        self.links = links
        self._alpha = alpha
        self._beta = beta
        weights, q = quality.rule()
        self._base = 1 + links * (1 - beta) * q  # 1 + λ, without the ranking's part
        self._known = _Climb(np.ones(1), np.zeros(0), weights / weights.sum())

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        if k[-1] > self.known_until:
            raise ValueError(
                f"This law is built degree by degree, and is limited to k = {self.known_until:,}. "
                "Beyond that, use its exponent."
            )
        # What is known is replaced whole and never changed, so threads may share this law.
        known = self._known
        if len(known.stops) <= k[-1]:
            known = self._known = self._continued(known, int(k[-1]))
        index = k.astype(int)
        return known.ccdf[index] if cumulative else known.ccdf[index] * known.stops[index]

    def _continued(self, known: _Climb, degree: int) -> _Climb:
        """The climb carried on as far as `degree`."""
        ccdf = known.ccdf.tolist()
        stops = known.stops.tolist()
        weights = known.weights
        while len(stops) <= degree:
            stop = stops[-1] if stops else 0.5
            scale = self.links * self._beta * max(ccdf[-1], 1e-300) ** -self._alpha
            while True:  # a contraction, which settles in a few turns
                ranked = scale * -math.expm1((1 - self._alpha) * math.log1p(-stop)) / stop
                stopping = weights / (self._base + ranked)
                previous = stop
                stop = min(float(stopping.sum()), _BELOW_ONE)
                if abs(stop - previous) <= _SETTLED * stop:
                    break
            weights = weights - stopping
            weights /= weights.sum()
            stops.append(stop)
            ccdf.append(ccdf[-1] * (1 - stop))
        return _Climb(np.array(ccdf), np.array(stops), weights)
