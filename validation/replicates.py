"""The independent networks that checks measure: our own, or those of a user's generator."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import simulate
from ..models import Model
from ..simulate import Network, Seed, as_network

Generator = Callable[[int, int], Any]  # from a size and a seed to any library's graph


@dataclass(frozen=True)
class Replicate:
    """One network, with a way to get one of a tenth of its size, which shows the drift with n."""

    network: Network
    _smaller: Callable[[], Network]

    @cached_property
    def smaller(self) -> Network:
        """The network of a tenth of the size."""
        return self._smaller()


@dataclass(frozen=True)
class Replicates:
    """`count` networks of `n` nodes. Number i depends only on the seed and on i."""

    model: Model
    n: int
    count: int
    seed: Seed
    generator: Generator | None = None

    def __getitem__(self, number: int) -> Replicate:
        seed = simulate.replicate_seed(self.seed, number)
        tenth = max(self.n // 10, 1)
        if self.generator is None:
            network = simulate.grow(self.model, self.n, seed)
            return Replicate(network, lambda: _earlier(network, tenth))
        # Another library's nodes may not be in order, so the smaller network is grown apart.
        first, second = (seed.generate_state(2) >> 1).tolist()  # as signed 32-bit numbers
        network = _generated(self.generator, self.n, first, self.model)
        smaller = _generated(self.generator, tenth, second, self.model)
        return Replicate(network, lambda: smaller)


def _earlier(network: Network, size: int) -> Network:
    """The network at `size` nodes, or as soon after as its start graph is whole."""
    _, links_after = network.link_counts
    links = network.edges[: links_after[size - 1]]
    return network.at(max(size, int(links.max(initial=0)) + 1))


def _generated(generator: Generator, n: int, seed: int, model: Model) -> Network:
    graph = generator(n, seed)
    network = as_network(graph, model.directed)
    shows_all_nodes = not isinstance(graph, np.ndarray | list)  # an array hides unlinked last ones
    if network.n > n or (network.n < n and shows_all_nodes):
        raise ValueError(
            f"The generator was asked for {n:,} nodes, but made {network.n:,}. Use its n."
        )
    return replace(network, n=n)
