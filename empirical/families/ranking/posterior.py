"""What the links say of each node's hidden quality."""

from typing import NamedTuple

import numpy as np

from . import node_loops


class Integrals(NamedTuple):
    """The outcome of integrating every node's quality out."""

    log_likelihood: float  # the nodes' part of ln L
    by_spread: float  # its derivative in the prior's spread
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
        The prior, from `Prior.table`.
    """

    share: np.ndarray
    by_target: np.ndarray
    starts: np.ndarray
    exposure: np.ndarray
    table: np.ndarray

    def integrate(self, inverse: np.ndarray) -> Integrals:
        """Integrate each q out. By link, `inverse` gets the mean of 1/(1 − share + share·q)."""
        return self._run_loop(levels=np.empty(0), inverse=inverse)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """A quality for each node."""
        levels = rng.random(len(self.exposure))
        return self._run_loop(levels, inverse=np.empty(0)).quality

    def _run_loop(self, levels: np.ndarray, inverse: np.ndarray) -> Integrals:
        quality = np.empty(len(self.exposure))
        work = np.empty((node_loops.WORK_ROWS, node_loops.WINDOW))
        work32 = np.empty((node_loops.WORK32_ROWS, node_loops.WINDOW), np.float32)
        log_likelihood, by_spread = node_loops.integrate(
            self.share,
            self.by_target,
            self.starts,
            self.exposure,
            self.table,
            levels,
            quality,
            inverse,
            work,
            work32,
        )
        return Integrals(log_likelihood, by_spread, quality)
