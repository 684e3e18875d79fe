"""How sure a fitted tail is, and whether a power law could have given it.

Each resample is fitted as the data were, so xmin is chosen afresh unless the user fixed it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...simulate import Seed, replicate_seed, run_all
from ...simulate.power_laws import Estimate, Tally, estimate, joined

_BATCH = 25  # resamples to a task, as one alone takes too short a time to be worth handing over
_NORMAL_95_WIDTH = 3.92  # in standard deviations
_FOR_ERRORS, _FOR_P_VALUE = range(2)  # the children of the seed


class Errors(NamedTuple):
    """Standard errors."""

    exponent: float
    xmin: float


class Resampling(NamedTuple):
    """The data, the user's xmin if there is one, and the resamples to draw."""

    tally: Tally
    given_xmin: int | None
    resamples: int
    seed: Seed

    def errors(self) -> Errors:
        """The scatter of the fit over samples of the data themselves, with replacement."""
        tally = self.tally
        refits = self._refits(lambda rng: tally.resampled(tally.size, rng), _FOR_ERRORS)
        exponents = [refit.law.exponent for refit in refits]
        xmins = [refit.law.xmin for refit in refits]
        return Errors(_scatter(exponents), _scatter(xmins))

    def p_value(self, found: Estimate) -> float:
        """The share of samples whose own fit is as poor, if the tail truly follows the law.

        Below xmin they are drawn from the data. The data count as one of the samples, so p > 0.
        """
        size = self.tally.size
        body = self.tally.below(found.law.xmin)

        def sample(rng: np.random.Generator) -> Tally:
            in_body = rng.binomial(size, body.size / size)
            return joined(body.resampled(in_body, rng), found.law.draw(size - in_body, rng))

        refits = self._refits(sample, _FOR_P_VALUE)
        as_poor = sum(refit.distance >= found.distance for refit in refits)
        return (1 + as_poor) / (1 + len(refits))

    def _refits(self, sample: Callable[[np.random.Generator], Tally], use: int) -> list[Estimate]:
        """The fits to some samples. One that cannot be fitted, as the data could, is left out."""
        seed = replicate_seed(self.seed, use)

        def batch(first: int) -> list[Estimate | None]:
            rng = np.random.default_rng(replicate_seed(seed, first))
            count = min(_BATCH, self.resamples - first)
            return [estimate(sample(rng), self.given_xmin) for _ in range(count)]

        batches = run_all(batch, range(0, self.resamples, _BATCH), "Resampling")
        return [refit for refits in batches for refit in refits if refit]


def _scatter(estimates: list[float]) -> float:
    """The standard deviation of a normal law with the same central 95%.

    A rare resample has a tail of a few values and an exponent in the hundreds. That one would
    decide a plain standard deviation.
    """
    low, high = np.quantile(estimates, [0.025, 0.975])
    return float((high - low) / _NORMAL_95_WIDTH)
