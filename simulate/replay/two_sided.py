"""The replay of the directed models, in which each link's two ends are drawn apart."""

from abc import abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...models import Bollobas, Directed
from ..streams import Purpose, loop_state
from .choices import Choices, Rates
from .clocks import Clock
from .contract import Fault, Hidden, Kind, Replay, faults_among, replay_of
from .links import Side, tally_links
from .tallies import Tally, by_chances
from .values import tally_waits

_WAIT_KEY = "links since the last arrival"


class _End(NamedTuple):
    """One end of the links: its column in the edges, its words, and its field in each model."""

    column: int
    events: str
    degree_name: str
    fitness: str
    delta: str


_ENDS = (
    _End(1, "targets", "indegree", "alpha", "delta_in"),
    _End(0, "sources", "outdegree", "beta", "delta_out"),
)


def drawn_ends(
    n: int, nodes: np.ndarray, present: np.ndarray, start_links: int = 0
) -> tuple[Choices, np.ndarray]:
    """The choices at one end of some links, and each node's degree from the ends that were not.

    `nodes` and the count of those `present` are by link.
    """
    is_drawn = (nodes < present) & (np.arange(len(present)) >= start_links)
    choices = Choices(n, np.arange(is_drawn.sum() + 1), nodes[is_drawn], present[is_drawn])
    return choices, np.bincount(nodes[~is_drawn], minlength=n)


class _TwoSidedReplay(Replay[Kind]):
    """Each drawn end is a step of its own. An end that is not yet present is not a draw."""

    @abstractmethod
    def _count_present(self) -> np.ndarray:
        """By link: the nodes that had arrived before it."""

    @abstractmethod
    def _rates(self, end: _End, degree: np.ndarray) -> Rates:
        """For nodes that have these degrees before any choice."""

    @property
    def links(self) -> list[Tally]:
        random = loop_state(self.seed, Purpose.TARGETS)
        tallies = []
        for end in _ENDS:
            side = Side(end.events, end.degree_name, 0, self.node_keys(end.fitness))
            tallies += tally_links(self.clocks[end.degree_name], side, random)
        return tallies

    @property
    def clocks(self) -> dict[str, Clock]:
        return self._clocks

    @cached_property
    def _present(self) -> np.ndarray:
        return self._count_present()

    @cached_property
    def _clocks(self) -> dict[str, Clock]:
        n = self.network.n
        present = self._present
        clocks = {}
        for end in _ENDS:
            nodes = self.network.edges[:, end.column].astype(np.int32)
            choices, degree = drawn_ends(n, nodes, present, self._start_links)
            clocks[end.degree_name] = Clock(choices, self._rates(end, degree))
        return clocks

    @cached_property
    def _start_links(self) -> int:
        if self.start == self.network.start_size:
            _, links_after = self.network.link_counts
            return int(links_after[self.start - 1])
        return int(np.searchsorted(self._present, self.start))

    def _tally_arrivals(self, old_links_before: np.ndarray, chance: float) -> Tally:
        """From the links between old nodes that came before each newcomer."""
        waits = np.diff(old_links_before)
        return tally_waits("arrivals", _WAIT_KEY, waits, np.ones(len(waits), bool), chance)


class DirectedReplay(_TwoSidedReplay[Directed]):
    """Nodes arrive alone, so only the network's own timing says when."""

    def _find_faults(self) -> list[Fault]:
        newer = self.network.edges.max(axis=1)
        return faults_among("links to a node that has not arrived", newer[newer >= self._present])

    @property
    def nodes(self) -> list[Tally]:
        if self.network.timing is None:
            return super().nodes
        links_before = self.network.links_before[self.start :]
        return [*super().nodes, self._tally_arrivals(links_before, float(self.model.p))]

    def _count_present(self) -> np.ndarray:
        if self.network.timing is None:
            raise Hidden(
                "The network does not say when each node arrived among the links. Give the links "
                "in their own order, with a node table that has links_before, as write does."
            )
        links = len(self.network.edges)
        present = np.bincount(self.network.links_before, minlength=links).cumsum()[:links]
        return np.maximum(present, self.network.start_size or 0)

    def _rates(self, end: _End, degree: np.ndarray) -> Rates:
        fitness = self.values[end.fitness]
        return Rates(degree, fitness, fitness * (degree + 1))


class BollobasReplay(_TwoSidedReplay[Bollobas]):
    """Each newcomer is an end of its *entry link*, so the links' order shows when it came."""

    def _find_faults(self) -> list[Fault]:
        new = slice(self._start_links, None)
        older = self.network.edges[new].min(axis=1)
        faults = faults_among("links between new nodes", older[older >= self._present[new]])
        for name, clock in self.clocks.items():
            impossible = clock.choices.present[clock.choices.step[clock.link_rates == 0]] - 1
            faults += faults_among(f"links at a node whose rate of {name} is 0", impossible)
        return faults

    @property
    def nodes(self) -> list[Tally]:
        model = self.model
        sources, targets = self.network.edges[self._start_links :].T
        present = self._present[self._start_links :]
        (entries,) = np.nonzero(np.maximum(sources, targets) >= present)
        arrivals = self._tally_arrivals(entries - np.arange(len(entries)), 1 - float(model.b))

        observed = np.bincount(sources[entries] >= present[entries], minlength=2)
        weights = np.array([float(model.c), float(model.a)])
        expected = len(entries) * weights / weights.sum()
        roles = by_chances("nodes", "outdegree on arrival", np.arange(2), observed, expected)
        return [arrivals, roles]

    def _count_present(self) -> np.ndarray:
        network = self.network
        newer = network.edges.max(axis=1)
        present = np.maximum.accumulate(np.append(0, newer[:-1] + 1))[: len(newer)]
        if network.start_size is not None:
            return np.maximum(present, network.start_size)
        is_sorted = (newer[1:] >= newer[:-1]).all()
        skips_nodes = (newer > np.maximum(present, self.start)).any()
        if skips_nodes or (is_sorted and self.model.b):
            raise Hidden(
                "The links are not in the order in which they were made. Give them in that order, "
                "as rows or in igraph."
            )
        return present

    def _rates(self, end: _End, degree: np.ndarray) -> Rates:
        delta = float(self.model.fields[end.delta])
        return Rates(degree, np.broadcast_to(1.0, len(degree)), degree + delta)


replay_of.register(Directed, DirectedReplay)
replay_of.register(Bollobas, BollobasReplay)
