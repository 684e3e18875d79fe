"""The discrete power law P(k) ∝ k^−γ for k ≥ xmin: fitting it, and drawing from it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .tally import Tally, joined, occurring

LEAST_DISTINCT = 2  # values in a tail. With one, the likeliest exponent is infinite.
RELIABLE_SIZE = 50  # Clauset, Shalizi and Newman's least number of values for a sound estimate

_LISTED = 1024  # values that are drawn together, by their counts. Larger ones are drawn singly.
_LARGEST_LOG = math.log(1e300)  # of a draw, as an exponent near 1 can overflow a float


@dataclass(frozen=True)
class PowerLaw:
    """P(k) = k^−γ/ζ(γ, xmin), for whole k ≥ xmin."""

    xmin: float
    exponent: float

    def ccdf(self, values: np.ndarray) -> np.ndarray:
        """P(K ≥ value), for whole values of at least xmin."""
        from .loops import fill_ccdf

        ccdf = np.empty(len(values))
        fill_ccdf(values.astype(float), self.xmin, self.exponent, ccdf)
        return ccdf

    @cached_property
    def _chances(self) -> np.ndarray:
        """The chance of each listed value, and last of any larger one."""
        ccdf = self.ccdf(self.xmin + np.arange(_LISTED + 1))
        return np.maximum(-np.diff(ccdf, append=0), 0)

    def draw(self, size: int, rng: np.random.Generator) -> Tally:
        """`size` exact draws."""
        counts = rng.multinomial(size, self._chances)
        listed = occurring(self.xmin + np.arange(_LISTED), counts[:_LISTED])
        larger = self._draw_from(self.xmin + _LISTED, counts[_LISTED], rng)
        return joined(listed, occurring(*np.unique(larger, return_counts=True)))

    def _draw_from(self, least: float, size: int, rng: np.random.Generator) -> np.ndarray:
        """Draws of at least `least`: a continuous law's are rounded down, and some are rejected."""
        excess = self.exponent - 1

        def proposed_over_true(k: np.ndarray | float) -> np.ndarray:
            return -k * np.expm1(-excess * np.log1p(1 / k))  # rises with k

        kept = np.empty(0)
        while missing := size - len(kept):
            logs = rng.standard_exponential(missing) / excess
            proposals = np.floor(least * np.exp(np.minimum(logs, _LARGEST_LOG - math.log(least))))
            chances = proposed_over_true(least) / proposed_over_true(proposals)
            kept = np.append(kept, proposals[rng.random(missing) < chances])
        return kept


class Estimate(NamedTuple):
    """A fitted law, and its Kolmogorov–Smirnov distance from the data's tail."""

    law: PowerLaw
    distance: float


def estimate(tally: Tally, xmin: int | None) -> Estimate | None:
    """The likeliest law from `xmin` up, or from the best xmin. None if too few values differ."""
    from .loops import best_start

    values, counts = tally if xmin is None else tally.at_least(xmin)
    starts = len(values) - LEAST_DISTINCT + 1
    if starts < 1:
        return None
    if xmin is not None:
        starts = 1
        if values[0] > xmin:
            values = np.append(xmin, values)
            counts = np.append(0, counts)

    at_least = _sums_to_the_end(counts)
    # Σ ln(k/start) is built from the steps between values, so that nothing cancels.
    log_steps = np.log1p(np.diff(values) / values[:-1])
    log_sums = _sums_to_the_end(log_steps * at_least[1:])
    index, exponent, distance = best_start(values, at_least, log_sums[:starts] / at_least[:starts])
    return Estimate(PowerLaw(float(values[index]), exponent), distance)


def likeliest(xmin: int, mean_log: float) -> PowerLaw:
    """The likeliest law from `xmin` up, for values whose mean ln(k/xmin) is `mean_log`."""
    from .loops import best_start

    _, exponent, _ = best_start(np.array([float(xmin)]), np.ones(1, int), np.array([mean_log]))
    return PowerLaw(xmin, exponent)


def _sums_to_the_end(terms: np.ndarray) -> np.ndarray:
    return np.cumsum(terms[::-1])[::-1].copy()
