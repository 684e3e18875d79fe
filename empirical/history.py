"""The part of an observed network that the ranking model can have made."""

from functools import cached_property
from typing import Any

import numpy as np

from ..models import Ranking
from ..simulate import Network, effective_nodes, grow
from ..simulate.samplers import tied_places

FIRST_STEP = 50


class History:
    """Distinct links to earlier nodes, in order of their sources.

    Attributes
    ----------
    set_aside : dict
        How many loops, links to later nodes and repeats were left out.
    sharp : str or None
        A ranker. Steps at which its top places were widely tied are not `usable`.
    """

    def __init__(self, network: Network, sharp: str | None = None) -> None:
        if not isinstance(network, Network):
            raise TypeError(
                f"Expected a Network, but got {type(network).__name__}. Use empirical.read."
            )
        self.n = n = network.n
        self.sharp = sharp
        sources, targets = network.edges.T.astype(np.int64)
        earlier = targets < sources
        pairs = np.sort(sources[earlier] * n + targets[earlier])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        self.set_aside = {
            "loops": int((sources == targets).sum()),
            "links to later nodes": int((targets > sources).sum()),
            "repeats": int(earlier.sum()) - len(pairs),
        }
        self.sources, self.targets = pairs // n, (pairs % n).astype(np.int32)
        self.outdegree = np.bincount(self.sources, minlength=n)
        self.indegree = np.bincount(self.targets, minlength=n)
        self._ties: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each node's links start."""
        return np.append(0, self.outdegree.cumsum())

    def ties(self, ranker: str) -> tuple[np.ndarray, np.ndarray]:
        """The places over which each link's target was tied, and the steps with a blurred top."""
        if ranker not in self._ties:
            self._ties[ranker] = tied_places(
                Ranking(1, 1, ranker=ranker), self.targets, self.starts
            )
        return self._ties[ranker]

    @cached_property
    def usable(self) -> np.ndarray:
        """Which links the likelihood takes: it needs many nodes, and most of them passed over."""
        t = np.arange(self.n)
        steps = (t >= FIRST_STEP) & (2 * self.outdegree <= t)
        return (steps & ~self.ties(self.sharp)[1] if self.sharp else steps)[self.sources]

    def regrow(self, model: Ranking, seed: Any, quality: np.ndarray | None = None) -> Network:
        """A network with these outdegrees, and these qualities or else fresh ones."""
        given = {"links": self.outdegree} | ({} if quality is None else {"quality": quality})
        return grow(model, self.n, seed, given)

    @property
    def traits(self) -> dict[str, float]:
        """Some features by which to tell whether two networks are alike."""
        return {
            "share never linked": float(np.mean(self.indegree == 0)),
            "99th percentile of indegree": float(
                np.sort(self.indegree)[-self.n // 100 - 1 :][:3].mean()
            ),
            "effective nodes": effective_nodes(self.indegree),
            "median age of a link's target": float(np.median(self.sources - self.targets)),
        }

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.set_aside.items())
        return f"Using {len(self.targets):,} links among {self.n:,} nodes; set aside {counts}."

    @property
    def links(self) -> int:
        """The mean outdegree, as a model's `links`."""
        return max(1, round(len(self.targets) / self.n))
