"""What the links say of each node's hidden quality."""

from typing import NamedTuple

import numpy as np

from ...compiled import ranking_nodes as loops


class Integrals(NamedTuple):
    """The outcome of integrating every node's quality out."""

    log_likelihood: float  # the nodes' part of ln L
    slopes: np.ndarray  # its derivatives in the prior's q and ln(weight)
    quality: np.ndarray  # each node's posterior mean, or the quantile that was asked for


class Posterior(NamedTuple):
    """Each node's law of q, in proportion to prior·exp(−exposure·q)·Π(1 − share + share·q).

    The product is over the links that the node received.

    Attributes
    ----------
    share : ndarray
        By link, quality's part in its chance at q = 1.
    by_target, starts : ndarray
        Node j received the links ``by_target[starts[j] : starts[j + 1]]``.
    exposure : ndarray
        By node, how many links each unit of its quality should have brought it.
    table : ndarray
        The prior: rows of q, which never falls, and of its weight.
    is_smooth : bool
        Whether the table is a density's. Otherwise its usual window holds the prior's only values.
    """

    share: np.ndarray
    by_target: np.ndarray
    starts: np.ndarray
    exposure: np.ndarray
    table: np.ndarray
    is_smooth: bool = True

    def integrate(self, inverse: np.ndarray) -> Integrals:
        """Integrate each q out. By link, `inverse` gets the mean of 1/(1 − share + share·q)."""
        return self._run_loop(levels=np.empty(0), inverse=inverse)

    def quantiles(self, levels: np.ndarray) -> np.ndarray:
        """Each node's quality at its own level."""
        return self._run_loop(levels, inverse=np.empty(0)).quality

    def _run_loop(self, levels: np.ndarray, inverse: np.ndarray) -> Integrals:
        quality = np.empty(len(self.exposure))
        slopes = np.zeros_like(self.table)
        work = np.zeros((loops.WORK_ROWS, loops.WINDOW))
        work32 = np.empty((loops.WORK32_ROWS, loops.WINDOW), np.float32)
        log_likelihood = loops.integrate(*self, levels, quality, inverse, slopes, work, work32)
        return Integrals(log_likelihood, slopes, quality)
