"""The contract of a history: an observed network, as a model of growth can have made it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...models import Model
from ...simulate import Calendar, Network, Seed
from ...simulate.replay import Choices

FIRST_STEP = 50  # a choice among fewer nodes is too small for the likelihoods' approximations

NodeValues = Mapping[str, np.ndarray]  # by the name of a model's law, a value for each node


class Side(NamedTuple):
    """Some choices of nodes, such as the targets of a network's links, and when they were made.

    Attributes
    ----------
    choices : Choices
    first_step : int
        The steps before it only set the degrees.
    usable : ndarray of bool
        By step: whether a likelihood takes it. The others only add to the degrees.
    counts_from : ndarray
        By step: the first step at which its links count in their nodes' degrees.
    step_ticks : ndarray
    calendar : Calendar
        The nodes'.
    """

    choices: Choices
    first_step: int
    usable: np.ndarray
    counts_from: np.ndarray
    step_ticks: np.ndarray
    calendar: Calendar


class History(ABC):
    """A network's nodes and links in an order that depends on neither names nor rows.

    Attributes
    ----------
    n : int
    sources, targets : ndarray
        By link, in order of arrival.
    order : ndarray
        By node: its number in the user's network.
    set_aside : dict
        How many links were left out, by kind.
    unit : str
        Of ages.
    """

    n: int
    sources: np.ndarray
    targets: np.ndarray
    order: np.ndarray
    set_aside: dict[str, int]
    unit: str = "nodes"

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.set_aside.items() if count)
        used = f"Using {len(self.targets):,} links among {self.n:,} nodes"
        return f"{used}; set aside {counts}." if counts else f"{used}."

    @cached_property
    def indegree(self) -> np.ndarray:
        """By node, counting only these links."""
        return np.bincount(self.targets, minlength=self.n)

    @property
    @abstractmethod
    def usable_count(self) -> int:
        """How many links a likelihood takes."""

    @property
    @abstractmethod
    def target_ages(self) -> np.ndarray:
        """By link: the nodes from its target to the newest."""

    @abstractmethod
    def regrow(self, model: Model, seed: Seed, values: NodeValues) -> Network:
        """A network like this one. Any values that are not given are drawn afresh."""

    @abstractmethod
    def carry_on(self, model: Model, seed: Seed, values: NodeValues, arrivals: int) -> Network:
        """This network with some more nodes. The `values` are those of its own nodes."""

    @abstractmethod
    def like(self, regrown: Network) -> Self:
        """The history of a network from `regrow`, as much of it as this one shows."""

    def hides_nodes_of(self, model: Model) -> bool:
        """Whether a model has nodes that these data would not show, as they have no link yet."""
        return False

    def by_users_node(self, by_node: np.ndarray) -> np.ndarray:
        """An array by node, in the order of the user's network."""
        restored = np.empty_like(by_node)
        restored[self.order] = by_node
        return restored

    def restored(self, regrown: Network) -> Network:
        """A network from `regrow`, with its nodes numbered as the user's are."""
        return regrown

    def _start(self, values: NodeValues) -> Network:
        """The network itself, for growth to carry on from."""
        edges = np.array([self.sources, self.targets], np.int32).T
        return Network(None, self.n, edges, dict(values))
