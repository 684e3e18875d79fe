"""A ranker's scores on a whole network, and what a user's own ranker is shown."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..models import Indegree, Promoted, Random, Ranker, Rescaled
from .network import Network
from .streams import Purpose, generator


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
        """The nodes that have arrived after each one."""
        return np.arange(self.n - 1, -1, -1)


def ask(function: Any, so_far: SoFar, rng: np.random.Generator, ranker: Ranker) -> np.ndarray:
    """The scores from a user's ranker, checked."""
    answer = function(so_far, rng)
    try:
        values = np.asarray(answer, float)
    except (TypeError, ValueError):
        values = np.zeros(())
    if values.shape != (so_far.n,):
        raise ValueError(
            f"The ranker {ranker} must return {so_far.n} scores, one for each node so far, but "
            f"returned a {type(answer).__name__} of shape {values.shape}. Make its length so_far.n."
        )
    if len(missing := np.flatnonzero(np.isnan(values) & so_far.active)):
        raise ValueError(
            f"The ranker {ranker} gave NaN to node {missing[0]} at {so_far.n} nodes. Give every "
            "active node a number; -inf ranks it last."
        )
    return values


def rescaled_scores(indegree: np.ndarray, window: int) -> np.ndarray:
    """The z-score of each indegree among the window + 1 nodes nearest in age."""
    from .compiled import rescaled

    index = rescaled.new_index(len(indegree), window, 0.0)
    index.members[:] = np.arange(len(indegree))
    rescaled.score_all(tuple(index), indegree.astype(np.int32))
    squares = index.fresh[: len(indegree)]
    return np.sign(squares) * np.sqrt(np.abs(squares))


def base_of(ranker: Ranker) -> Any:
    """The ranker that gives the scores."""
    return ranker.base if isinstance(ranker, Promoted) else ranker


@dataclass(frozen=True, eq=False)
class Scorer:
    """The ranker of a network that grew to n nodes, with its last scores if they are the user's."""

    ranker: Any
    n: int
    last: np.ndarray | None = None

    def __call__(self, network: Network) -> np.ndarray:
        ranker, active = base_of(self.ranker), network.active
        if isinstance(ranker, Indegree):
            return network.indegree[active].astype(float)
        if isinstance(ranker, Rescaled):
            return rescaled_scores(network.indegree[active], ranker.window_for(self.n))
        rng = generator(network.seed, Purpose.RANKER)
        if isinstance(ranker, Random):
            return rng.random(network.n)[active]
        if self.last is not None and network.n == self.n:
            return self.last[active]
        if ranker.has_state:
            raise ValueError(
                f"The state of {ranker} at {network.n} nodes was not kept. Grow a network of "
                "that size."
            )
        so_far = SoFar(network.n, network.edges, network.indegree, active)
        return ask(ranker.function, so_far, rng, ranker)[active]


def scores(network: Network) -> np.ndarray:
    """The ranker's score for each node of a ranking network as it stands. NaN marks a removed one.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> simulate.scores(simulate.grow("ranking(1, 0.7, links=2)", 3, rng=1))
    array([2., 2., 0.])
    """
    if network.scorer is None:
        raise ValueError("Scores and metrics need a network that was grown from a Ranking model.")
    values = np.full(network.n, np.nan)
    values[network.active] = network.scorer(network)
    return values
