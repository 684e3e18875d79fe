"""A *tally*: some values, as the distinct ones and their counts.

A million degrees have only about a thousand distinct values, and all the work is done on those.
"""

from typing import NamedTuple

import numpy as np

_MOST_BINS = 2**24  # beyond this, counting into bins would cost more than sorting


class Tally(NamedTuple):
    """Distinct positive values in rising order, as floats, and how often each occurs."""

    values: np.ndarray
    counts: np.ndarray

    @property
    def size(self) -> int:
        """How many values there are, with their repeats."""
        return int(self.counts.sum())

    def at_least(self, least: float) -> "Tally":
        """The part from `least` up."""
        kept = self.values >= least
        return Tally(self.values[kept], self.counts[kept])

    def below(self, limit: float) -> "Tally":
        """The part under `limit`."""
        kept = self.values < limit
        return Tally(self.values[kept], self.counts[kept])

    def resampled(self, size: int, rng: np.random.Generator) -> "Tally":
        """`size` draws from these values, with replacement."""
        if not size:
            return Tally(self.values[:0], self.counts[:0])
        return occurring(self.values, rng.multinomial(size, self.counts / self.size))


def tally_of(numbers: np.ndarray) -> Tally:
    """The tally of some whole numbers. Zeros are left out, as no power law reaches them."""
    if numbers.max(initial=0) < _MOST_BINS:
        counts = np.bincount(numbers.astype(np.int64, copy=False))
        values = np.arange(len(counts))
    else:
        values, counts = np.unique(numbers, return_counts=True)
    return occurring(values, counts).at_least(1)


def occurring(values: np.ndarray, counts: np.ndarray) -> Tally:
    """The tally of those values whose count is not 0."""
    occurs = counts > 0
    return Tally(values[occurs].astype(float), counts[occurs].astype(np.int64))


def joined(lower: Tally, upper: Tally) -> Tally:
    """One tally from two, where all of the first lies below the second."""
    return Tally(np.append(lower.values, upper.values), np.append(lower.counts, upper.counts))
