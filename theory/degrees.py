"""What every degree law offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from ..models import AccuracyError
from ..models.numerics import TINY

UNDERFLOW = -760.0  # a logarithm below that of any float
_POINTS = chebyshev.chebpts2(19)
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_POINTS, len(_POINTS) - 1))


class DegreeLaw(ABC):
    """The share of nodes at each degree.

    Attributes
    ----------
    least : int
        The smallest degree.
    mean : float
        The mean of the law. It leaves out the links of any condensate.
    known_until : float
        The highest degree at which the law is sure to be had. Beyond it a call may be refused.

    Examples
    --------
    >>> from netgrowth import theory
    >>> law = theory.solve("additive(eta=1)").degree
    >>> law.pmf([1, 2, 3]).round(4)
    array([0.6667, 0.1667, 0.0667])
    """

    least = 0
    known_until: float = math.inf
    links: float  # that a node of the network receives on average
    extra_start = 0.0  # how far above `least` a node arrives on average

    @property
    def mean(self) -> float:
        """The mean of the law."""
        return self.least + self.links

    @abstractmethod
    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        """The pmf or ccdf at sorted, distinct whole degrees of at least `least`."""

    def _lookup(self, k: Any, cumulative: bool) -> Any:
        k = np.asarray(k, float)
        if not (k < 1e18).all():
            raise ValueError("A degree must be a number below 1e18, and not NaN.")
        whole = np.ceil(k)
        inside = whole > self.least if cumulative else (whole >= self.least) & (whole == k)
        result = np.full(k.shape, float(cumulative))
        if inside.any():
            degrees, where = np.unique(whole[inside], return_inverse=True)
            result[inside] = self._values(degrees, cumulative)[where]
        return result[()]

    def pmf(self, k: Any) -> Any:
        """P(K = k), for a degree or an array of them."""
        return self._lookup(k, cumulative=False)

    def ccdf(self, k: Any) -> Any:
        """P(K ≥ k), for a degree or an array of them."""
        return self._lookup(k, cumulative=True)

    def local_slope(self, k: Any) -> Any:
        """−Δ ln n_k/Δ ln k across k: the exponent that a straight-line fit near k would report."""
        k = np.asarray(k, float)
        if np.any(k <= max(self.least, 1)):
            raise ValueError(f"A slope needs k above {max(self.least, 1)}, but got {k.min():g}.")
        step = np.ceil(k / 1000)
        ends = np.round([k - step, k + step])
        shares = self.pmf(ends)
        if np.any(shares < TINY):
            raise AccuracyError(
                f"At k = {ends[shares < TINY].min():g} the law is 0, or below the range of floats, "
                "so it has no slope there. Use a smaller k."
            )
        below, above = np.log(shares)
        return (below - above) / np.log(ends[1] / ends[0])

    def shortfall(self, n: float) -> float:
        """The share of links that this law gives to degrees too rare to occur among n nodes.

        A network of n nodes must put those links elsewhere, so this measures how far it is from
        the limit. It is 1 where nothing of the law can be seen.
        """
        steps, ccdf = self._profile
        seen = ccdf * np.clip(np.log(n * ccdf + 1e-300) + 0.5, 0, 1)
        beyond = np.trapezoid(seen[11:] * steps[11:], np.log(steps[11:])) + seen[11] / 2
        received = seen[:11].sum() + beyond - self.extra_start
        return float(np.clip(1 - received / self.links, 0, 1))

    @cached_property
    def _profile(self) -> tuple[np.ndarray, np.ndarray]:
        steps = np.append(np.arange(1, 12), np.round(12 * 1.25 ** np.arange(64)))
        steps = steps[self.least + steps <= max(self.known_until, self.least + 12)]
        return steps, self.ccdf(self.least + steps)

    def __repr__(self) -> str:
        first = ", ".join(f"{p:.6g}" for p in self.pmf(self.least + np.arange(3)))
        return f"DegreeLaw(pmf from k = {self.least}: {first}, ...)"


def interpolated(log_values: Callable[[np.ndarray], np.ndarray], r: np.ndarray) -> np.ndarray:
    """A smooth, falling function at many sorted r, from a few values in each crowded block.

    A block runs from r to 4r. It is computed in full if its Chebyshev series has not converged.
    """
    block = np.where(r < 16, -1, np.log2(np.maximum(r, 1)) // 2)
    labels, starts, sizes = np.unique(block, return_index=True, return_counts=True)
    crowded = np.flatnonzero((sizes > len(_POINTS)) & (labels >= 0))
    direct = ~np.isin(block, labels[crowded])
    anchors = 2 ** (2 * labels[crowded, None] + 1 + _POINTS)
    values = log_values(np.append(anchors, r[direct]))
    logs = np.full(len(r), -np.inf)
    logs[direct] = values[anchors.size :]
    for index, at_anchors in zip(
        crowded, values[: anchors.size].reshape(anchors.shape), strict=True
    ):
        own = slice(starts[index], starts[index] + sizes[index])
        if at_anchors[0] < UNDERFLOW:
            continue
        series = _TO_CHEBYSHEV @ np.maximum(at_anchors, -1e200)
        if np.abs(series[-2:]).sum() < 2e-10:
            logs[own] = chebyshev.chebval(np.log2(r[own]) - 2 * labels[index] - 1, series)
        else:
            logs[own] = log_values(r[own])
    return logs
