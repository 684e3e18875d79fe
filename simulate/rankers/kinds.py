"""Each kind of ranker's `Scoring`, and the dispatch that finds it."""

import math
from collections.abc import Callable
from functools import cached_property, singledispatch

import numpy as np

from ...models import Custom, Indegree, Promoted, Random, Ranker, Rescaled
from ..streams import Seed
from .contract import FastPath, Promotion, Scoring
from .dated import rescaled_by_date
from .so_far import SoFar

_EXACT_SUMS_BELOW = 2**52  # the whole numbers that fit in a float's mantissa


@singledispatch
def scoring_of(ranker: Ranker, n: int, seed: Seed | None) -> Scoring:
    """A fresh `Scoring` for a network that grows to n nodes.

    A subclass of a known ranker is scored as its parent is. One that defines ``__call__`` has
    already been wrapped in `Custom` by its model.

    Examples
    --------
    >>> from netgrowth import models
    >>> from netgrowth.simulate.rankers import scoring_of
    >>> scoring = scoring_of(models.Promoted(count=2), n=1000, seed=1)
    >>> scoring.ranker, scoring.promotion, scoring.fast_path().window
    (rescaled, Promotion(nodes=2, places=10), 10)
    """
    raise TypeError(
        f"The ranker {type(ranker).__name__} gives no scores. Define __call__(self, so_far, rng) "
        "on it, to return one for each node."
    )


@scoring_of.register(Promoted)
def _promoted(ranker: Promoted, n: int, seed: Seed | None) -> Scoring:
    scoring = scoring_of(ranker.base, n, seed)
    scoring.promotion = Promotion(nodes=ranker.count, places=ranker.top)
    return scoring


class _ByIndegree(Scoring[Indegree]):
    def scores(self, so_far: SoFar) -> np.ndarray:
        return so_far.indegree[so_far.active].astype(float)

    def fast_path(self) -> FastPath:
        from ..compiled.ranking import INDEGREE

        return FastPath(INDEGREE)


class _AtRandom(Scoring[Random]):
    def scores(self, so_far: SoFar) -> np.ndarray:
        return self.rng.random(so_far.n)[so_far.active]

    def fast_path(self) -> FastPath:
        from ..compiled.ranking import TIED

        return FastPath(TIED)  # ties are broken at random, afresh at every rebuild


class _ByRescaledIndegree(Scoring[Rescaled]):
    def scores(self, so_far: SoFar) -> np.ndarray:
        indegree = so_far.indegree[so_far.active]
        window = self.ranker.window_for(self.n)
        if so_far.times is None:
            return rescaled_scores(indegree, window)
        return rescaled_by_date(indegree, so_far.times[so_far.active], window)

    def fast_path(self) -> FastPath:
        from ..compiled.ranking import RESCALED

        return FastPath(RESCALED, self.ranker.window_for(self.n))

    def check_size(self, links: float) -> None:
        largest_sum_of_squares = links * float(self.n) ** 2  # if a few nodes get every link
        if largest_sum_of_squares >= _EXACT_SUMS_BELOW:
            raise ValueError(
                f"The rescaled ranker is limited to n = {math.sqrt(_EXACT_SUMS_BELOW / links):.2g} "
                f"at {links:g} links, where its sums of squares stay exact. Use a smaller n."
            )


class _ByUser(Scoring[Custom]):
    """The user's own function or class, whose answers are checked."""

    @cached_property
    def _function(self) -> Callable[[SoFar, np.random.Generator], object]:
        return self.ranker.fresh()

    @property
    def has_state(self) -> bool:
        return self.ranker.has_state

    def scores(self, so_far: SoFar) -> np.ndarray:
        answer = self._function(so_far, self.rng)
        try:
            values = np.asarray(answer, float)
        except (TypeError, ValueError):
            values = np.zeros(())  # refused below, for its shape
        if values.shape != (so_far.n,):
            raise ValueError(
                f"The ranker {self.ranker} must return {so_far.n} scores, one for each node so "
                f"far, but returned a {type(answer).__name__} of shape {values.shape}. Make its "
                "length so_far.n."
            )
        unscored = np.flatnonzero(np.isnan(values) & so_far.active)
        if len(unscored):
            raise ValueError(
                f"The ranker {self.ranker} gave NaN to node {unscored[0]} at {so_far.n} nodes. "
                "Give every active node a number; -inf ranks it last."
            )
        return values[so_far.active]


scoring_of.register(Indegree, _ByIndegree)
scoring_of.register(Random, _AtRandom)
scoring_of.register(Rescaled, _ByRescaledIndegree)
scoring_of.register(Custom, _ByUser)


def rescaled_scores(indegree: np.ndarray, window: int) -> np.ndarray:
    """The z-score of each indegree among the window + 1 nodes nearest in age."""
    from ..compiled.ranking import new_index, score_all

    n = len(indegree)
    index = new_index(n, window, demand=0.0)
    index.members[:] = np.arange(n)
    score_all(tuple(index), indegree.astype(np.int32))
    signed_squares = index.fresh[:n]
    return np.sign(signed_squares) * np.sqrt(np.abs(signed_squares))
