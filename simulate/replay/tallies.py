"""Observed and expected counts, by class.

Whatever has happened so far, the model gives the next event's chance of falling in each class. So
observed less expected is a martingale, at any size and in any phase, and tallies of independent
networks add up.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Tally(ABC):
    """Some events, put in classes by one key.

    Attributes
    ----------
    events, key : str
        What is counted, and what it is classed by: links by degree, say.
    edges : ndarray
        The least value of the key in each class.
    observed, expected : ndarray
        By class.
    spread : ndarray
        What the variance follows from. It has a row for each class alone, and one for each class
        with all those above it.
    occasions : float
        About how many independent chances the events had to depart from the model.
    """

    events: str
    key: str
    edges: np.ndarray
    observed: np.ndarray
    expected: np.ndarray
    spread: np.ndarray
    occasions: float

    @property
    @abstractmethod
    def error(self) -> np.ndarray:
        """The standard deviation of observed less expected, in the two rows of `spread`."""

    @property
    @abstractmethod
    def z(self) -> np.ndarray:
        """The standard normal deviate that is as unlikely as each difference, in those rows."""

    def __add__(self, other: Self) -> Self:
        return replace(
            self,
            observed=self.observed + other.observed,
            expected=self.expected + other.expected,
            spread=self.spread + other.spread,
            occasions=self.occasions + other.occasions,
        )


class Chances(Tally):
    """A tally whose expected counts are sums of exact chances. `spread` counts the trials.

    A binomial count spreads at least as widely as one whose chance changes from trial to trial,
    so taking it for one errs on the model's side.
    """

    @property
    def _counts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        trials = np.maximum(self.spread, 1)
        expected = np.minimum(alone_and_above(self.expected), trials)
        return alone_and_above(self.observed), expected, trials

    @property
    def error(self) -> np.ndarray:
        _, expected, trials = self._counts
        return np.sqrt(expected * (1 - expected / trials))

    @property
    def z(self) -> np.ndarray:
        """The signed root of the binomial deviance, with half a count's correction."""
        from scipy.special import rel_entr

        observed, expected, trials = self._counts
        excess = observed - expected
        corrected = expected + np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
        deviance = rel_entr(corrected, expected) + rel_entr(trials - corrected, trials - expected)
        return np.sign(excess) * np.sqrt(2 * np.maximum(deviance, 0))


class Shadows(Tally):
    """A tally whose expected counts are those of second draws. `spread` is the variance.

    The real draws and their shadows could have been exchanged, so each difference is symmetric.
    A sum of such, over the root of their squares, has tails no heavier than a normal law's.
    """

    @property
    def error(self) -> np.ndarray:
        return np.sqrt(self.spread)

    @property
    def z(self) -> np.ndarray:
        return alone_and_above(self.observed - self.expected) / np.maximum(self.error, 1)


def alone_and_above(counts: np.ndarray) -> np.ndarray:
    """Two rows: each class's count, and its sum with those of all higher classes."""
    return np.array([counts, np.cumsum(counts[::-1])[::-1]], float)


def by_chances(
    events: str, key: str, edges: np.ndarray, observed: np.ndarray, expected: np.ndarray
) -> Chances:
    """The tally of some events that each fell in one class."""
    total = float(observed.sum())
    return Chances(events, key, edges, observed, expected, np.full((2, len(edges)), total), total)


def classes_of(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The class of each value. One below the first edge is in the first class."""
    from ..compiled.replay import classify

    largest = values.max(initial=0)
    if values.dtype.kind == "i" and 0 <= values.min(initial=0) <= largest < values.size - 1:
        return classes_of(np.arange(largest + 1), edges)[values]  # a table is the quicker
    classes = np.empty(values.shape, np.uint8)
    reached = np.searchsorted(edges, largest, side="right")
    in_a_row = np.array(values, float).ravel()
    classify(in_a_row, edges[:reached].astype(float), classes.ravel())
    return classes


def pooled(by_network: Sequence[Sequence[Tally]]) -> list[Tally]:
    """The tallies of some independent networks, added up key by key."""
    totals: dict[tuple[str, str], Tally] = {}
    for tallies in by_network:
        for tally in tallies:
            name = tally.events, tally.key
            totals[name] = totals[name] + tally if name in totals else tally
    return list(totals.values())
