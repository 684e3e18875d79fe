"""The part of an observed network that a model of growth can have made."""

import copy
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..models import Model, Ranking
from ..simulate import Network, grow
from ..simulate.replay import tied_places

FIRST_STEP = 50  # earlier steps choose among too few nodes for the likelihood's approximations


class Ties(NamedTuple):
    """How a ranker's scores were tied as a network grew.

    Attributes
    ----------
    places : ndarray
        Two rows, by link: the first place that its target's tie covered, counting from 0, and the
        place after its last.
    blurred : ndarray
        By step, whether a tie ran from one of the top places to twice that place.
    """

    places: np.ndarray
    blurred: np.ndarray


class History:
    """A network's distinct links to earlier nodes, in order of their sources.

    *Step* t is the arrival of node t, with all of its links.

    Attributes
    ----------
    n : int
    sources, targets : ndarray
        By link.
    outdegree, indegree : ndarray
        By node, counting only these links.
    set_aside : dict
        How many loops, links to later nodes and repeats were left out.
    sharp : str or None
        A ranker. Steps at which its `Ties` were blurred are not `usable`.
    """

    def __init__(self, network: Network, sharp: str | None = None) -> None:
        if not isinstance(network, Network):
            raise TypeError(
                f"Expected a Network, but got {type(network).__name__}. Use empirical.read."
            )
        self.n = n = network.n
        self.sharp = sharp
        sources, targets = network.edges.T.astype(np.int64)
        to_earlier = targets < sources
        # With one number for each link, one sort orders them and brings repeats together.
        codes = np.sort(sources[to_earlier] * n + targets[to_earlier])
        codes = codes[np.diff(codes, prepend=-1) > 0]
        self.set_aside = {
            "loops": int((sources == targets).sum()),
            "links to later nodes": int((targets > sources).sum()),
            "repeats": int(to_earlier.sum()) - len(codes),
        }
        self.sources = codes // n
        self.targets = (codes % n).astype(np.int32)
        self.outdegree = np.bincount(self.sources, minlength=n)
        self.indegree = np.bincount(self.targets, minlength=n)
        self._ties: dict[str, Ties] = {}

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.set_aside.items())
        return f"Using {len(self.targets):,} links among {self.n:,} nodes; set aside {counts}."

    @property
    def links(self) -> int:
        """The mean outdegree, as a model's `links`."""
        return max(1, round(len(self.targets) / self.n))

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each step's links start, and lastly where they all end."""
        return np.append(0, self.outdegree.cumsum())

    @cached_property
    def usable(self) -> np.ndarray:
        """Which links the likelihood takes: it needs many nodes, and most of them passed over."""
        step = np.arange(self.n)
        is_usable = (step >= FIRST_STEP) & (2 * self.outdegree <= step)
        if self.sharp:
            is_usable &= ~self.ties(self.sharp).blurred
        return is_usable[self.sources]

    @property
    def usable_count(self) -> int:
        """How many links are `usable`."""
        return int(np.count_nonzero(self.usable))

    def ties(self, ranker: str) -> Ties:
        """The ties under a ranker. The network is replayed only the first time."""
        if ranker not in self._ties:
            model = Ranking(1, 1, ranker=ranker)  # α and β do not affect the places
            self._ties[ranker] = Ties(*tied_places(model, self.targets, self.starts))
        return self._ties[ranker]

    def sharpened(self, ranker: str | None) -> Self:
        """A copy with `sharp` set, which shares this history's links and ties."""
        sharpened = copy.copy(self)
        sharpened.sharp = ranker
        vars(sharpened).pop("usable", None)  # it was cached for the old `sharp`
        return sharpened

    def regrow(
        self, model: Model, seed: np.random.SeedSequence, quality: np.ndarray | None = None
    ) -> Network:
        """A network with these outdegrees, and these qualities or else fresh ones."""
        given = {"links": self.outdegree}
        if quality is not None:
            given["quality"] = quality
        return grow(model, self.n, seed, given)
