"""The ranking model's indegree in the limit of a large network."""

import math
from typing import NamedTuple

import numpy as np

from ..degrees import DegreeLaw, interpolated
from ..population import Quality, Sample, column, log_mean


class UniformLaw(DegreeLaw):
    """Where the ranking treats all nodes alike, P(K ≥ k) = E[(λ/(1 + λ))^k].

    λ = ℓ[(1 − share)·q/⟨q⟩ + share], where `share` of the links follow the ranking.
    """

    def __init__(self, quality: Quality, links: float, share: float) -> None:
        self.quality, self.links, self.share = quality, links, share

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        def log_values(k: np.ndarray) -> np.ndarray:
            def logs(at: Sample) -> np.ndarray:
                rate = self.links * ((1 - self.share) * self.quality.relative(at) + self.share)
                return -column(k) * np.log1p(1 / (rate + 1e-300)) - np.log1p(rate) * (
                    not cumulative
                )

            return log_mean(self.quality.cells, logs, -760)

        return np.exp(interpolated(log_values, k))


def share_of_random_ranking(alpha: float, beta: float, links: int) -> float:
    """The share of links that follow a fresh random ranking, in a large network.

    For α > 1 the top places keep a finite share of the draws, so they repeat, and a redraw may go
    to quality. With draws as a Poisson process, quality gets (1 − β)·E[time to ℓ distinct nodes].
    """
    from scipy.special import zeta

    if alpha <= 1 or links == 1 or beta in (0, 1):
        return beta
    rates = beta * np.arange(1, 20_001.0) ** -alpha / zeta(alpha)
    step = 0.3 / math.sqrt(links + 4)
    time = np.exp(np.arange(-30, math.log((4 * links + 40) / (1 - beta)), step))
    rates = rates[rates * time[-1] > 1e-6]  # the others never repeat, like quality's own draws
    drawing = still_drawing(rates, (1 - rates.sum()) * time, time, links)
    return 1 - (1 - beta) * step * float(drawing @ time) / links


def still_drawing(
    rates: np.ndarray, others: np.ndarray, time: np.ndarray, links: int
) -> np.ndarray:
    """The chance of fewer than ℓ distinct targets by each time, with draws as a Poisson process.

    `rates` are those of the nodes that may repeat, and `others` the mean number of the rest.
    """
    from scipy.special import gammaln, xlogy

    count = np.arange(links)[:, None]
    chances = np.exp(xlogy(count, others) - others - gammaln(count + 1))
    for rate in rates:
        moved = chances * -np.expm1(-rate * time)
        chances -= moved
        chances[1:] += moved[:-1]
    return chances.sum(axis=0)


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

    def __init__(self, quality: Quality, links: float, alpha: float, beta: float) -> None:
        self.links = links
        self._alpha = alpha
        self._beta = beta
        weights, q = quality.rule()
        self._base = 1 + links * (1 - beta) * q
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
        return known.ccdf[index] * (1 if cumulative else known.stops[index])

    def _continued(self, known: _Climb, degree: int) -> _Climb:
        ccdf = known.ccdf.tolist()
        stops = known.stops.tolist()
        weights = known.weights
        while len(stops) <= degree:
            stop = stops[-1] if stops else 0.5
            scale = self.links * self._beta * max(ccdf[-1], 1e-300) ** -self._alpha
            while True:  # a contraction, which settles in a few turns
                ranked = scale * -math.expm1((1 - self._alpha) * math.log1p(-stop)) / stop
                stopping = weights / (self._base + ranked)
                previous, stop = stop, min(float(stopping.sum()), 1 - 1e-16)
                if abs(stop - previous) <= 1e-12 * stop:
                    break
            weights = weights - stopping
            weights /= weights.sum()
            stops.append(stop)
            ccdf.append(ccdf[-1] * (1 - stop))
        return _Climb(np.array(ccdf), np.array(stops), weights)
