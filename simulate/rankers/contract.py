"""The contract of a ranker: its scores, and its fast path if it has one."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...models import Ranker
from ..streams import Purpose, Seed, generator, seed_of
from .so_far import SoFar

Kind = TypeVar("Kind", bound=Ranker)


class FastPath(NamedTuple):
    """How the compiled loops keep a ranker's order by themselves, without asking for its scores."""

    board_kind: int  # one of those in `compiled.ranking`
    window: int = 1  # of a RESCALED board


class Promotion(NamedTuple):
    """At each rebuild, `places` at the top are opened to `nodes` that are chosen at random."""

    nodes: int = 0
    places: int = 0


class Scoring(ABC, Generic[Kind]):
    """One ranker at work on one network.

    A new kind of ranker subclasses this, defines `scores`, and is registered with `scoring_of`.
    That is enough for growth, which then calls `scores` at every rebuild. A `fast_path` spares
    those calls, and must give the same order.

    Parameters
    ----------
    ranker : Ranker
        The one that gives the scores. For a `Promoted` ranker that is its base.
    n : int
        The size to which the network grows.
    seed : int, SeedSequence or None

    Attributes
    ----------
    promotion : Promotion
        What is done to the order that the scores give.
    """

    def __init__(self, ranker: Kind, n: int, seed: Seed | None) -> None:
        self.ranker = ranker
        self.n = n
        self.seed = seed
        self.promotion = Promotion()

    @abstractmethod
    def scores(self, so_far: SoFar) -> np.ndarray:
        """A new array of floats: each active node's score, in order of arrival. High is best."""

    def fast_path(self) -> FastPath | None:
        """How the compiled loops keep this order, or None if they must be given it."""
        return None

    @property
    def has_state(self) -> bool:
        """Whether `scores` depends on its earlier calls, and so cannot be asked afterwards."""
        return False

    def check_size(self, links: float) -> None:
        """Refuse a network that is too large to rank exactly. Its nodes make `links` on average."""

    @cached_property
    def rng(self) -> np.random.Generator:
        """The ranker's own stream."""
        return generator(seed_of(self.seed), Purpose.RANKER)
