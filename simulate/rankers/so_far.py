"""What a ranker is shown."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class SoFar:
    """A read-only view of a growing network, for a ranker. It does not show the qualities.

    Attributes
    ----------
    n : int
        The nodes that have arrived, removed ones included. A ranker returns n scores.
    edges : ndarray
        The (source, target) rows so far.
    indegree : ndarray
    active : ndarray of bool
        Which nodes have not been removed. The others' scores are ignored.
    times : ndarray or None
        The nodes' numbers or dates, never falling, if an observed network has them.

    Examples
    --------
    >>> from netgrowth import models, simulate
    >>> def per_age(so_far, rng):
    ...     return so_far.indegree / (so_far.age + 1)
    >>> simulate.grow(models.Ranking(1, 0.7, ranker=per_age), 200, rng=1).n
    200
    """

    n: int
    edges: np.ndarray
    indegree: np.ndarray
    active: np.ndarray
    times: np.ndarray | None = None

    def __post_init__(self) -> None:
        for array in (self.edges, self.indegree, self.active):
            array.flags.writeable = False

    @cached_property
    def outdegree(self) -> np.ndarray:
        """The links that each node has made."""
        return np.bincount(self.edges[:, 0], minlength=self.n)

    @property
    def degree(self) -> np.ndarray:
        """The sum of indegree and outdegree."""
        return self.indegree + self.outdegree

    @property
    def age(self) -> np.ndarray:
        """The nodes that have arrived after each one. Those of its own date have not."""
        if self.times is not None:
            return self.n - np.searchsorted(self.times, self.times, side="right")
        return np.arange(self.n - 1, -1, -1)
