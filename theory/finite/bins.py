"""Expected counts of nodes by degree, or by *bins* of degrees, and their climb."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..degrees import DegreeLaw

Group = tuple[int, int]  # the first and last of some arrivals, counting from 1

_LEAST_COUNT = 1e-100  # subnormal numbers are slow


def time_steps(first: int, n: int, share: float) -> Iterator[tuple[int, int]]:
    """Sizes from `first` to n, each with the nodes that come before the next: a `share` of it."""
    t = first
    while t < n:
        step = min(max(int(t * share), 1), n - t)
        yield t, step
        t += step


def sums_from(values: np.ndarray) -> np.ndarray:
    """The sum of each value and all those after it, along the last axis."""
    return np.flip(np.flip(values, -1).cumsum(-1), -1)


def arrivals(groups: Sequence[Group], start: int, stop: int) -> np.ndarray:
    """How many of each group arrive as the network grows from `start` to `stop` nodes."""
    return np.array([max(min(stop, last) - max(start, first - 1), 0) for first, last in groups])


def climb(counts: np.ndarray, rates: np.ndarray, step: int, arriving: np.ndarray) -> np.ndarray:
    """The counts by group, grade and bin, after `step` more nodes have come.

    `rates` are the chances to move up a bin with one node, by grade and bin, at the middle of the
    step. `arriving` is the newcomers in each group, who enter the first bin. The rule is that of
    the trapezium, which is exact for a step of one node.
    """
    from scipy.linalg.lapack import dtbtrs

    lag = (step - 1) / 2
    rates = step * rates
    implicit = np.maximum(rates * lag / step, rates - 1)  # the second keeps counts positive
    moved = counts * (rates - implicit)
    counts = counts - moved
    counts[:, :, 1:] += moved[:, :, :-1]
    counts[:, :, 0] += arriving[:, None]
    if implicit.any():  # this part of the move applies to the counts after it
        diagonals = np.asfortranarray([1 + implicit.ravel(), -implicit.ravel()])
        by_group = counts.reshape(len(counts), -1).T
        counts = dtbtrs(diagonals, by_group, uplo="L")[0].T.reshape(counts.shape)
    counts[counts < _LEAST_COUNT] = 0
    return counts


class BinnedLaw(DegreeLaw):
    """A law that is known at some degrees, and is a power between them. It ends at `most`."""

    most: float

    @abstractmethod
    def _knots(self) -> tuple[np.ndarray, np.ndarray]:
        """Some rising degrees from `least`, and the ccdf there."""

    @cached_property
    def _logs(self) -> tuple[np.ndarray, np.ndarray]:
        degrees, ccdf = self._knots()
        return np.log1p(degrees), np.log(np.maximum(ccdf, 1e-320))

    def _ccdf(self, k: np.ndarray) -> np.ndarray:
        return np.where(k <= self.most, np.exp(np.interp(np.log1p(k), *self._logs)), 0.0)

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        return self._ccdf(k) if cumulative else self._ccdf(k) - self._ccdf(k + 1)
