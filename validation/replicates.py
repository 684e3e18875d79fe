"""The independent networks that checks measure: our own, or those of a user's generator."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import simulate
from ..models import Model
from ..simulate import Network, Seed, as_network
from ..simulate.replay import Hidden, Replay, replay_of

Generator = Callable[[int, int], Any]  # from a size and a seed to any library's graph


class Replicate:
    """One network, and the model that it is held to.

    Attributes
    ----------
    network : Network
    model : Model
    seed : int or SeedSequence
    start : int or None
        The nodes that it grew from, if the user has said.
    ordered : bool
        Whether its nodes are numbered by arrival.
    """

    def __init__(
        self, network: Network, model: Model, seed: Seed, start: int | None, ordered: bool = True
    ) -> None:
        self.network = network
        self.model = model
        self.seed = seed
        self.start = start
        self.ordered = ordered
        self._replay: Replay[Any] | None = None
        self._twin: Network | None = None

    @property
    def replay(self) -> Replay[Any]:
        """The model's rule along the network, which all the checks share."""
        if not self.ordered:
            raise Hidden("The nodes are not numbered by arrival.")
        if self._replay is None:
            self._replay = replay_of(self.model, self.network, self.seed, self.start)
        return self._replay

    @property
    def twin(self) -> Network:
        """An independent network of the same size, grown here from the model."""
        if self._twin is None:
            seed = simulate.replicate_seed(self.seed, 0)
            self._twin = simulate.grow(self.model, self.network.n, seed)
        return self._twin


@dataclass(frozen=True)
class Replicates:
    """`count` networks of `n` nodes. Number i depends only on the seed and on i.

    They come from `generator` if there is one, and else from `model`. They are held to `against`.
    """

    model: Model
    against: Model
    n: int
    count: int
    seed: Seed
    generator: Generator | None = None
    start: int | None = None
    ordered: bool = True

    @property
    def workers(self) -> int | None:
        """The threads to use. A user's generator may not be safe in more than one."""
        return 1 if self.generator else None

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, number: int) -> Replicate:
        seed = simulate.replicate_seed(self.seed, number)
        if self.generator is None:
            network = simulate.grow(self.model, self.n, seed)
        else:
            signed_32_bits = int(seed.generate_state(1)[0] >> 1)
            network = self._checked(self.generator(self.n, signed_32_bits))
        return Replicate(network, self.against, seed, self.start, self.ordered)

    def _checked(self, graph: Any) -> Network:
        network = as_network(graph, self.model.directed, keep_order=True)
        shows_all_nodes = not isinstance(graph, np.ndarray | list)  # rows hide unlinked last ones
        if network.n > self.n or (network.n < self.n and shows_all_nodes):
            raise ValueError(
                f"The generator was asked for {self.n:,} nodes, but made {network.n:,}. Use its n."
            )
        return replace(network, n=self.n)
