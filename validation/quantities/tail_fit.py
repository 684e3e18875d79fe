"""What a power-law fit sees in some networks, and what their theory says that it should see.

Neither is the model's exponent, which is the slope as k → ∞. A fit finds the slope over the degrees
that occur, and the two can be far apart at any size that can be grown.
"""

import math
import statistics
from typing import NamedTuple

import numpy as np

from ...simulate.power_laws import RELIABLE_SIZE, PowerLaw, estimate, likeliest, tally_of
from ..verdicts import mean_and_error

_LEAST_SHARE = 1e-12  # a smaller ccdf is rounding error
_SUMMED = 1000  # degrees from xmin up. Beyond them the sum is taken in steps.
_STEPS = 2000


class TailSeen(NamedTuple):
    """The mean exponent of Clauset, Shalizi and Newman's fit, over some networks.

    Attributes
    ----------
    law : str
        The degree that was fitted.
    xmin : int
        The median start of the tail.
    seen, error : float
        The mean and its standard error.
    expected : float
        The same mean if each network's tail followed the theory at its size, or NaN.
    """

    law: str
    xmin: int
    seen: float
    error: float
    expected: float


def fitted_tail(degrees: np.ndarray) -> PowerLaw | None:
    """The power law that `empirical.tail` would give, if any."""
    tally = tally_of(degrees)
    found = estimate(tally, None) if tally.size >= RELIABLE_SIZE else None
    return found.law if found else None


def tail_seen(
    law: str, fits: list[PowerLaw | None], k: np.ndarray, ccdf: np.ndarray, holds_until: int
) -> TailSeen | None:
    """From each network's fit and the theory's ccdf. None unless every network has a fit.

    The ccdf is rough beyond the degree `holds_until`, so it serves only tails that start well
    below that.
    """
    laws = [fit for fit in fits if fit]
    if len(laws) < len(fits):
        return None
    seen, error = mean_and_error(np.array([fit.exponent for fit in laws]))
    starts = [int(fit.xmin) for fit in laws]
    by_start = {start: _expected_exponent(start, k, ccdf) for start in set(starts)}
    expected = statistics.fmean(by_start[start] for start in starts)
    xmin = statistics.median_low(starts)
    if 2 * xmin > holds_until:
        expected = math.nan
    return TailSeen(law, xmin, float(seen), float(error), expected)


def _expected_exponent(xmin: int, k: np.ndarray, ccdf: np.ndarray) -> float:
    """The fit to a ccdf. It needs only the mean of ln(K/xmin), which is Σ ccdf·ln(j/(j − 1))."""
    from scipy.interpolate import PchipInterpolator

    lowest = k[k <= xmin].max(initial=1)  # a kink below the tail must not bend it
    known = (k >= lowest) & (ccdf > _LEAST_SHARE)
    k = k[known]
    if len(k) < 2 or not k[0] <= xmin < k[-1]:
        return math.nan
    log_ccdf = PchipInterpolator(np.log(k), np.log(ccdf[known]))
    stepped_from = min(xmin + _SUMMED, k[-1])
    j = np.union1d(np.arange(xmin, stepped_from), np.geomspace(stepped_from, k[-1], _STEPS).round())
    shares = np.exp(log_ccdf(np.log(j)) - log_ccdf(np.log(xmin)))
    return likeliest(xmin, float(shares[1:] @ np.diff(np.log(j)))).exponent
