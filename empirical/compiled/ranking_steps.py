"""The ranking likelihood's compiled loops over the steps of growth, at given mean qualities.

The notation is that of `families.ranking.likelihood`. `Steps` owns the arrays.
"""

import math
from typing import NamedTuple

import numpy as np

from ...simulate.compiled.compiler import vector_loop
from ...simulate.compiled.records import Fields
from .races import Track, race

# The rows of the loops' arrays.
_WEIGHT, _WEIGHT_SLOPE = range(2)  # of `tails`
DRAWS, CHOSEN, HELD = range(3)  # of `sums`

# Factors are multiplied, to save logarithms, until their product nears the end of a float's range.
_LEAST_PRODUCT = 1e-200
_GREATEST_PRODUCT = 1e200


class Links(NamedTuple):
    """Arrays by link, in order of time. A link's chance is p = β·φ + unit·q."""

    target: np.ndarray
    gap: np.ndarray  # the target's age, in the calendar's ticks
    place: np.ndarray  # φ
    place_slope: np.ndarray  # dφ/dα
    unit: np.ndarray  # (1 − β)·a/Q: the chance that each unit of the target's quality adds
    share: np.ndarray  # quality's part in p at q = 1
    slope: np.ndarray  # d ln C/dp
    inverse: np.ndarray  # the posterior mean of p(1)/p(q)

    @classmethod
    def empty(cls, targets: np.ndarray, gaps: np.ndarray) -> "Links":
        """Links to these targets, with the other arrays yet to be filled."""
        return cls(targets, gaps, *np.empty((len(cls._fields) - 2, len(targets))))


@vector_loop
def share_places(
    links: Links,
    present: np.ndarray,
    tie_starts: np.ndarray,
    tie_ends: np.ndarray,
    tails: np.ndarray,
) -> None:
    """Set each link's φ and dφ/dα.

    Ties are broken at random, so a target's weight is the mean of place^−α over its tie. φ is that
    over the weight of all t places. Both are differences of tail sums, and the quotient rule gives
    the derivative.

    Parameters
    ----------
    links : Links
        Its `place` and `place_slope` are written.
    present : ndarray
        By link, the number t of places.
    tie_starts, tie_ends : ndarray
        By link, the first place of its target's tie, counting from 0, and the one after its last.
    tails : ndarray
        Two rows: the sums from each place onwards of place^−α, and of its derivative in α.
    """
    for link in range(len(present)):
        t = present[link]
        start = tie_starts[link]
        end = tie_ends[link]
        per_total = 1 / (tails[_WEIGHT, 0] - tails[_WEIGHT, t])
        place = (tails[_WEIGHT, start] - tails[_WEIGHT, end]) / (end - start) * per_total
        links.place[link] = place
        tie_slope = (tails[_WEIGHT_SLOPE, start] - tails[_WEIGHT_SLOPE, end]) / (end - start)
        total_slope = tails[_WEIGHT_SLOPE, 0] - tails[_WEIGHT_SLOPE, t]
        links.place_slope[link] = (tie_slope - place * total_slope) * per_total


@vector_loop
def expose(
    links: Links,
    starts: np.ndarray,
    beta: float,
    ageing: np.ndarray,
    quality: np.ndarray,
    totals: np.ndarray,
    track_fields: Fields,
    sums: np.ndarray,
) -> float:
    """Σ ln C over the steps plus Σ ln p(q = 1) over the links, and the parts of the exposures.

    `race` defines C, τ and the draws for which a target is held.

    Parameters
    ----------
    links : Links
        Its `target`, `gap` and `place` are read, and its `unit`, `share` and `slope` written.
    starts : ndarray
        Where each step's links start, and lastly where they all end.
    beta : float
    ageing, quality, totals : ndarray
        a by gap, q̄ by node, and Q̄ by step.
    track_fields : Track
    sums : ndarray
        Zeros, whose rows `DRAWS`, `CHOSEN` and `HELD` become those of `StepSums`.
    """
    track = Track(*track_fields)
    log_likelihood = 0.0
    product = 1.0  # of the chances that are not yet in `log_likelihood`
    for t in range(1, len(quality)):
        first = starts[t]
        end = starts[t + 1]
        unaged_unit = (1 - beta) / totals[t]
        for link in range(first, end):
            node = links.target[link]
            by_place = beta * links.place[link]
            unit = unaged_unit * ageing[links.gap[link]]
            links.unit[link] = unit
            track.odds[link - first] = by_place + unit * quality[node]
            links.share[link] = unit / (by_place + unit)
            product *= by_place + unit
            if not _LEAST_PRODUCT < product < _GREATEST_PRODUCT:
                log_likelihood += math.log(product)
                product = 1.0

        held = links.slope[first:end]  # borrowed until the slopes are known
        log_correction, tau = race(track, held)
        log_likelihood += log_correction
        sums[DRAWS, t] = tau
        for link in range(first, end):
            node = links.target[link]
            sums[CHOSEN, node] += tau * links.unit[link]
            sums[HELD, node] += links.slope[link] * links.unit[link]
            links.slope[link] = tau - links.slope[link]
    return log_likelihood + math.log(product)


@vector_loop
def differentiate(
    links: Links,
    starts: np.ndarray,
    beta: float,
    quality: np.ndarray,
    owed_by_step: np.ndarray,
    owed_by_gap: np.ndarray,
) -> tuple[float, float]:
    """The derivatives of ln L in α, and in β through the ranking's weight alone.

    A link's βφ enters ln L through ln p and ln C, so the derivative in it is E[1/p] + d ln C/dp.
    Likewise that in ln(unit) is E[unit·q/p] + unit·q̄·d ln C/dp, and unit·q/p = 1 − βφ/p.

    Parameters
    ----------
    links : Links
        With every array filled.
    starts, beta, quality
        As `expose` had them.
    owed_by_step, owed_by_gap : ndarray
        Zeros, which get the sums of the derivatives in ln(unit).
    """
    by_alpha = by_beta = 0.0
    for t in range(len(quality)):
        for link in range(starts[t], starts[t + 1]):
            node = links.target[link]
            unit = links.unit[link]
            by_place = beta * links.place[link]
            inverse = links.inverse[link] / (by_place + unit)  # E[1/p]
            by_alpha += (inverse + links.slope[link]) * beta * links.place_slope[link]
            by_beta += (inverse + links.slope[link]) * links.place[link]
            to_quality = 1 - by_place * inverse + links.slope[link] * unit * quality[node]
            owed_by_step[t] += to_quality
            owed_by_gap[links.gap[link]] += to_quality
    return by_alpha, by_beta
