"""The contract of a replay: what it gives, and how a model's is found."""

from abc import ABC, abstractmethod
from functools import cached_property, singledispatch
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...models import Model
from ...models.laws import Fixed
from ..machine import require_memory
from ..network import Network
from ..samplers import LARGEST_VALUE, Plan, draw_values
from ..streams import Seed, shadow_seed
from .clocks import Clock
from .links import Key
from .tallies import Tally
from .values import class_edges, tally_values

Kind = TypeVar("Kind", bound=Model)

# Where a network does not say what it grew from, this many nodes are taken for its start, or the
# share below if that is fewer.
_USUAL_START = 100
_MOST_START_SHARE = 0.1
_SYNONYMS = {"zeta": "fitness", "fitness": "zeta"}  # one value, under two models' names
_BYTES_PER_NODE = 120  # its values, its rates, and its entries in the tree and the sums
_BYTES_PER_LINK = 130  # its step, rates and share, or its shadow, and working copies of those


class Hidden(Exception):
    """A network does not show something that a model's rule depends on. The text says what."""


class Fault(NamedTuple):
    """Something that the model never does: what, how often, and at which node it first happens."""

    what: str
    times: int
    node: int


class Replay(ABC, Generic[Kind]):
    """One model's rule along one network. Anything that the network hides raises `Hidden`.

    Parameters
    ----------
    model : Model
    network : Network
        Its nodes must be numbered in order of arrival.
    seed : int or SeedSequence
        For any shadows. It may be the one that grew the network.
    start : int, optional
        The nodes that the network grew from. They are taken as they are, and not tested.
    """

    def __init__(self, model: Kind, network: Network, seed: Seed, start: int | None) -> None:
        if "time" in network.given:
            raise Hidden(
                "The network was grown with given times, and the rule is replayed only for nodes "
                "that come one by one."
            )
        require_memory(
            network.n, network.n * _BYTES_PER_NODE + len(network.edges) * _BYTES_PER_LINK
        )
        self.model = model
        self.network = network
        self.seed = shadow_seed(seed)
        self.is_own = network.model == model  # whether this very model grew it here
        self.start = min(start or network.start_size or self._likely_start(), network.n)

    @cached_property
    def faults(self) -> list[Fault]:
        """What the network has that the model cannot make."""
        return self._find_faults()

    @abstractmethod
    def _find_faults(self) -> list[Fault]: ...

    @property
    @abstractmethod
    def links(self) -> list[Tally]:
        """The links, by the nodes that they chose."""

    @property
    def clocks(self) -> dict[str, Clock]:
        """The clock for each degree that grows by rates, under the network's name for it."""
        return {}

    @property
    def nodes(self) -> list[Tally]:
        """The newcomers' values and times, as far as they are shown."""
        shown = {name: column[self.start :] for name, column in self._shown_values.items()}
        tallies = []
        for name, law in self.model.laws.items():
            is_drawn = not isinstance(law, Fixed) and not (
                self.is_own and name in self.network.given
            )
            can_be_drawn = name in shown and law.names <= shown.keys()
            if is_drawn and can_be_drawn and self.start < self.network.n:
                tallies += tally_values(self.model, shown, name, self._edges, self.seed)
        return tallies

    @cached_property
    def values(self) -> dict[str, np.ndarray]:
        """Each node's value of each of the model's laws, and any that follow from those."""
        n = self.network.n
        shown = self._shown_values
        for name, law in self.model.laws.items():
            if name not in shown and not isinstance(law, Fixed):
                raise Hidden(
                    f"The network does not give each node's {name}. Attach it to the nodes, as a "
                    "number of at least 0 under that name."
                )
        values = self.model.complete(draw_values(self.model, Plan(n, self.seed, shown)))
        return {name: np.broadcast_to(column, n) for name, column in values.items()}

    def node_keys(self, *names: str) -> list[Key]:
        """Those of some values that vary, to class the nodes by."""
        varying = [name for name in names if name in self._edges]
        return [Key(name, self._edges[name], self.values[name]) for name in varying]

    def _likely_start(self) -> int:
        return max(min(_USUAL_START, int(_MOST_START_SHARE * self.network.n)), 1)

    @cached_property
    def _edges(self) -> dict[str, np.ndarray]:
        return class_edges(self.model)

    @cached_property
    def _shown_values(self) -> dict[str, np.ndarray]:
        """The values that the rule is to take from the network. Constants are the model's own."""
        network = self.network
        if self.is_own:
            return {name: network.value(name) for name in network.values}
        columns = network.columns
        shown = {}
        for name, law in self.model.laws.items():
            column = columns.get(name, columns.get(_SYNONYMS.get(name, name)))
            if not isinstance(law, Fixed) and _are_rates(column):
                shown[name] = np.asarray(column, float)
        return shown


def _are_rates(column: np.ndarray | None) -> bool:
    try:
        numbers = np.asarray(column, float)
    except (TypeError, ValueError):
        return False
    return bool(((numbers >= 0) & (numbers < LARGEST_VALUE)).all())


def faults_among(what: str, nodes: np.ndarray) -> list[Fault]:
    """One fault for some nodes at which a thing happened, or none if there are none."""
    return [Fault(what, len(nodes), int(nodes.min()))] if len(nodes) else []


def loops_and_repeats(edges: np.ndarray, allowed: int) -> list[Fault]:
    """Those of some links in any order, where there are more than a start graph is `allowed`."""
    older, newer = np.sort(edges, axis=1).T.astype(np.int64)
    pairs = np.sort(newer << 32 | older)
    repeated = pairs[1:][pairs[1:] == pairs[:-1]]
    faults = faults_among("self-loops", newer[newer == older])
    faults += faults_among("repeated links", repeated >> 32)
    return [fault for fault in faults if fault.times > allowed]


@singledispatch
def replay_of(model: Model, network: Network, seed: Seed, start: int | None) -> Replay:
    """A model's `Replay` of a network.

    A new model adds its own with ``replay_of.register(NewModel, NewReplay)``.

    Examples
    --------
    >>> from netgrowth import models, simulate
    >>> from netgrowth.simulate.replay import replay_of
    >>> network = simulate.grow("additive(eta=1)", 1000, rng=1)
    >>> replay_of(models.Additive(eta=1, links=2), network, 1, None).faults[0]
    Fault(what='nodes with the wrong number of links', times=998, node=2)
    """
    raise Hidden(f"There is no replay for {type(model).__name__}.")
