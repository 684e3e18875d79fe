"""What every degree law offers."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from ..models import AccuracyError
from ..models.numerics import TINY

_LARGEST_DEGREE = 1e18  # within a 64-bit integer
_SLOPE_STEPS = 1000  # a slope is taken over this fraction of k on either side
# To sum a ccdf, its first degrees are added one by one, and the rest integrated on a rough grid.
_SUMMED = 11
_GRID = np.append(np.arange(1, _SUMMED + 1), np.round((_SUMMED + 1) * 1.25 ** np.arange(64)))


class DegreeLaw(ABC):
    """The share of nodes at each degree.

    A subclass sets `links`, and `least` unless that is 0, and supplies `_values`.

    Attributes
    ----------
    least : int
        The smallest degree.
    mean : float
        The mean of the law. It leaves out the links of any condensate.
    known_until : float
        The highest degree at which the law is sure to be had. Beyond it a call may be refused.
    links : float
        The links that a node of the network receives on average.
    extra_start : float
        How far above `least` a node arrives on average.

    Examples
    --------
    >>> from netgrowth import theory
    >>> law = theory.solve("additive(eta=1)").degree
    >>> law.pmf([1, 2, 3]).round(4)
    array([0.6667, 0.1667, 0.0667])
    """

    least: int = 0
    known_until: float = math.inf
    links: float
    extra_start: float = 0.0

    @property
    def mean(self) -> float:
        """The mean of the law."""
        return self.least + self.links

    @abstractmethod
    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        """The pmf or ccdf at sorted, distinct whole degrees of at least `least`."""

    def _lookup(self, k: ArrayLike, cumulative: bool) -> float | np.ndarray:
        k = np.asarray(k, float)
        if not (k < _LARGEST_DEGREE).all():
            raise ValueError("A degree must be a number below 1e18, and not NaN.")
        whole = np.ceil(k)
        if cumulative:
            result = np.ones(k.shape)
            needed = whole > self.least
        else:
            result = np.zeros(k.shape)
            needed = (whole >= self.least) & (whole == k)
        if needed.any():
            degrees, where = np.unique(whole[needed], return_inverse=True)
            result[needed] = self._values(degrees, cumulative)[where]
        return result[()]

    @overload
    def pmf(self, k: float) -> float: ...  # pyright: ignore[reportOverlappingOverload]
    @overload
    def pmf(self, k: ArrayLike) -> np.ndarray: ...
    def pmf(self, k: ArrayLike) -> float | np.ndarray:
        """P(K = k), for a degree or an array of them."""
        return self._lookup(k, cumulative=False)

    @overload
    def ccdf(self, k: float) -> float: ...  # pyright: ignore[reportOverlappingOverload]
    @overload
    def ccdf(self, k: ArrayLike) -> np.ndarray: ...
    def ccdf(self, k: ArrayLike) -> float | np.ndarray:
        """P(K ≥ k), for a degree or an array of them."""
        return self._lookup(k, cumulative=True)

    def local_slope(self, k: ArrayLike) -> float | np.ndarray:
        """−Δ ln n_k/Δ ln k across k: the exponent that a straight-line fit near k would report."""
        k = np.asarray(k, float)
        lowest = max(self.least, 1)
        if np.any(k <= lowest):
            raise ValueError(f"A slope needs k above {lowest}, but got {k.min():g}.")
        step = np.ceil(k / _SLOPE_STEPS)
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
        steps, ccdf = self._on_grid
        # A degree fades out as the number of nodes expected to reach it falls through 1.
        visible = np.clip(np.log(n * ccdf + 1e-300) + 0.5, 0, 1)
        seen = ccdf * visible
        far_steps = steps[_SUMMED:]
        far_seen = seen[_SUMMED:]
        beyond = np.trapezoid(far_seen * far_steps, np.log(far_steps)) + far_seen[0] / 2
        received = seen[:_SUMMED].sum() + beyond - self.extra_start
        return float(np.clip(1 - received / self.links, 0, 1))

    @cached_property
    def _on_grid(self) -> tuple[np.ndarray, np.ndarray]:
        """Some steps above `least`, and the ccdf there."""
        last = max(self.known_until, self.least + _SUMMED + 1)
        steps = _GRID[self.least + _GRID <= last]
        return steps, self.ccdf(self.least + steps)

    def __repr__(self) -> str:
        first = ", ".join(f"{p:.6g}" for p in self.pmf(self.least + np.arange(3)))
        return f"DegreeLaw(pmf from k = {self.least}: {first}, ...)"
