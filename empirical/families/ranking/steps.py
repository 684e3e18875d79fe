"""The likelihood's sums over the steps of growth: the arrays that `ranking_steps` works on."""

from typing import NamedTuple

import numpy as np

from ....models import Ranking
from ...compiled import Track, ranking_steps as loops
from ...histories import Citations


class StepSums(NamedTuple):
    """What the steps contribute to ln L and to the nodes' exposures. `Links` defines the unit."""

    log_likelihood: float  # Σ ln C over the steps, and Σ ln p over the links at q = 1
    draws: np.ndarray  # by step, τ: the mean number of draws that gave its distinct targets
    chosen: np.ndarray  # by node, Σ τ·unit over the steps that chose it
    held: np.ndarray  # by node, its true exposure in those steps: Σ (τ − d ln C/dp)·unit


class StepSlopes(NamedTuple):
    """Derivatives of ln L. That in ln(unit) is the number of draws that are *owed* to quality."""

    by_alpha: float
    by_beta: float  # through the ranking's weight alone
    owed_by_step: np.ndarray
    owed_by_gap: np.ndarray  # from the target, in ticks


class Steps:
    """A history's usable links, step by step, under the ranker of a model or under none.

    Call `rank`, `expose` and `differentiate` in that order, as each reads what the last wrote in
    `links`. The last also needs ``links.inverse``, from `Posterior.integrate`.

    Attributes
    ----------
    links : Links
    """

    def __init__(self, history: Citations, ranked_by: Ranking | None) -> None:
        self._n = n = history.n
        usable = history.usable
        ticks = history.calendar.ticks
        sources = history.sources[usable]
        targets = history.targets[usable]
        self._present = history.calendar.present[sources]
        self._starts = np.searchsorted(sources, np.arange(n + 1))
        self._gaps = ticks[-1] + 1
        self.links = loops.Links.empty(targets, (ticks[sources] - ticks[targets]).astype(np.int32))

        self._log_places = np.log(np.arange(1, n + 1))
        self._tied_places = None
        if ranked_by is not None:
            self._tied_places = history.ties(ranked_by).places.compress(usable, axis=1)
        self._track = Track.for_steps_of(np.diff(self._starts).max())

    def rank(self, alpha: float) -> None:
        """Set each link's φ, its target's share of the ranking's weight, and dφ/dα."""
        if self._tied_places is None:
            self.links.place[:] = 1 / self._present
            self.links.place_slope[:] = 0
            return
        weights = np.exp(-alpha * self._log_places)
        tails = _tail_sums(np.array([weights, -weights * self._log_places]))
        tie_starts, tie_ends = self._tied_places
        loops.share_places(self.links, self._present, tie_starts, tie_ends, tails)

    def expose(
        self, beta: float, ageing: np.ndarray, quality: np.ndarray, totals: np.ndarray
    ) -> StepSums:
        """Sum over the steps, given a by gap, q̄ by node and Q̄ by step."""
        sums = np.zeros((3, self._n))
        log_likelihood = loops.expose(
            self.links, self._starts, beta, ageing, quality, totals, tuple(self._track), sums
        )
        return StepSums(
            log_likelihood,
            draws=sums[loops.DRAWS],
            chosen=sums[loops.CHOSEN],
            held=sums[loops.HELD],
        )

    def differentiate(self, beta: float, quality: np.ndarray) -> StepSlopes:
        """The derivatives, at the β and q̄ that `expose` was given."""
        owed = np.zeros(self._n), np.zeros(self._gaps)
        by_alpha, by_beta = loops.differentiate(self.links, self._starts, beta, quality, *owed)
        return StepSlopes(by_alpha, by_beta, *owed)


def _tail_sums(rows: np.ndarray) -> np.ndarray:
    """Each row's sums from each entry to its end, and then 0.

    They run from the small end, so that the difference of two keeps the weight of a low place.
    """
    tails = np.zeros((len(rows), rows.shape[1] + 1))
    tails[:, :-1] = np.fliplr(np.fliplr(rows).cumsum(axis=1))
    return tails
