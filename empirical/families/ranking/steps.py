"""The likelihood's sums over the steps of growth: the arrays that `step_loops` works on."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ...history import History
from . import step_loops
from .step_loops import Links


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
    owed_by_age: np.ndarray  # of the target


class Steps:
    """A history's usable links, step by step, under one ranker.

    Call `rank`, `expose` and `differentiate` in that order, as each reads what the last wrote in
    `links`. The last also needs ``links.inverse``, from `Posterior.integrate`.

    Attributes
    ----------
    links : Links
    """

    def __init__(self, history: History, ranker: str | None) -> None:
        self._n = n = history.n
        self._sources = history.sources[history.usable]
        self._starts = np.searchsorted(self._sources, np.arange(n + 1))
        self.links = Links.empty(history.targets[history.usable])

        self._log_places = np.log(np.arange(1, n + 1))
        self._tied_places = None
        if ranker is not None:
            self._tied_places = history.ties(ranker).places.compress(history.usable, axis=1)

        most_links = np.diff(self._starts).max()
        self._rules = _laguerre_rules(most_links)
        self._odds = np.empty(most_links)
        self._work = np.empty((most_links + step_loops.SPARE_ROWS, step_loops.RULE))

    def rank(self, alpha: float) -> None:
        """Set each link's φ, its target's share of the ranking's weight, and dφ/dα."""
        if self._tied_places is None:
            self.links.place[:] = 1 / self._sources  # node t chooses among t nodes
            self.links.place_slope[:] = 0
            return
        weights = np.exp(-alpha * self._log_places)
        tails = _tail_sums(np.array([weights, -weights * self._log_places]))
        tie_starts, tie_ends = self._tied_places
        step_loops.share_places(self.links, self._sources, tie_starts, tie_ends, tails)

    def expose(
        self, beta: float, ageing: np.ndarray, quality: np.ndarray, totals: np.ndarray
    ) -> StepSums:
        """Sum over the steps, given a by age, q̄ by node and Q̄ by step."""
        sums = np.zeros((3, self._n))
        log_likelihood = step_loops.expose(
            self.links,
            self._starts,
            beta,
            ageing,
            quality,
            totals,
            self._rules,
            sums,
            self._odds,
            self._work,
        )
        return StepSums(
            log_likelihood,
            draws=sums[step_loops.DRAWS],
            chosen=sums[step_loops.CHOSEN],
            held=sums[step_loops.HELD],
        )

    def differentiate(self, beta: float, quality: np.ndarray) -> StepSlopes:
        """The derivatives, at the β and q̄ that `expose` was given."""
        owed = np.zeros((2, self._n))
        by_alpha, by_beta = step_loops.differentiate(self.links, self._starts, beta, quality, owed)
        return StepSlopes(by_alpha, by_beta, owed[step_loops.BY_STEP], owed[step_loops.BY_AGE])


def _tail_sums(rows: np.ndarray) -> np.ndarray:
    """Each row's sums from each entry to its end, and then 0.

    They run from the small end, so that the difference of two keeps the weight of a low place.
    """
    tails = np.zeros((len(rows), rows.shape[1] + 1))
    tails[:, :-1] = np.fliplr(np.fliplr(rows).cumsum(axis=1))
    return tails


def _laguerre_rules(most: int) -> np.ndarray:
    """Gauss's rule for the weight s^k·e^−s, for each k up to `most`: rows of s, ln s and ln(w/s^k).

    They come from the Jacobi matrices, as Golub and Welsch showed. SciPy's own weights overflow.
    """
    k = np.arange(most + 1.0)[:, None]
    i = np.arange(step_loops.RULE)
    diagonal = 2 * i + k + 1
    below_diagonal = np.sqrt((i + 1) * (i + 1 + k))
    jacobi = diagonal[:, None] * np.eye(len(i)) + below_diagonal[:, None] * np.eye(len(i), k=-1)
    points, vectors = np.linalg.eigh(jacobi)
    log_points = np.log(points)
    log_weights = np.log(vectors[:, 0] ** 2) + special.gammaln(k + 1) - k * log_points
    return np.stack([points, log_points, log_weights], axis=1)
