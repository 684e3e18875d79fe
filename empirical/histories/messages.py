"""The history of a network whose links arrive between old nodes, as messages do."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ...models import Directed, Model
from ...simulate import Calendar, Network, Seed, grow
from ...simulate.replay import drawn_ends
from .canonical import canonical_links
from .history import FIRST_STEP, History, NodeValues, Side

_EARLY_SHARE = 0.1  # if more nodes than this came before their first link, arrivals are on record


class End(NamedTuple):
    """The choices of one end of the links, and each node's degree at that end before them."""

    side: Side
    degree: np.ndarray


class Entries(NamedTuple):
    """How many usable links had a new source, joined old nodes, or had only a new target."""

    from_new: int
    between_old: int
    to_new: int


class Messages(History):
    """All of a network's links, loops and repeats too. An end that is a new node was not a choice.

    Parameters
    ----------
    network : Network
    hide_arrivals : bool
        Take each node to come with its first link, even if the network says that it came earlier.

    Attributes
    ----------
    shows_arrivals : bool
        Whether nodes are seen before their first link.
    present : ndarray
        By link: the nodes that had arrived before it.
    """

    def __init__(self, network: Network, hide_arrivals: bool = False) -> None:
        self.n = n = network.n
        self.set_aside = {}
        edges = network.edges
        times = network.link_times
        first_link = np.full(n, len(edges))
        np.minimum.at(first_link, edges, np.arange(len(edges))[:, None])
        came_early = first_link > network.links_before
        is_on_record = network.timing is not None and came_early.mean() > _EARLY_SHARE
        self.shows_arrivals = bool(is_on_record and not hide_arrivals)
        if times is not None:
            edges = edges[canonical_links(edges, times)]

        if self.shows_arrivals:
            self.order = np.arange(n)
            self.present = np.searchsorted(network.links_before, np.arange(len(edges)), "right")
            if times is not None:  # simultaneous links all see the same nodes
                self.present = self.present[np.searchsorted(times, times, "right") - 1]
        else:
            # Nodes without links come last, and are never present.
            self.order = pd.unique(np.append(edges[:, ::-1], np.arange(n)))
            edges = np.argsort(self.order)[edges]
            self.present = np.maximum.accumulate(np.append(0, edges.max(axis=1) + 1))[:-1]
        self.sources, self.targets = edges.T.astype(np.int32, order="C")

    @cached_property
    def ends(self) -> tuple[End, End]:
        """The targets, and the sources."""
        return self._end(self.targets), self._end(self.sources)

    def _end(self, nodes: np.ndarray) -> End:
        choices, degree = drawn_ends(self.n, nodes, self.present)
        steps = np.arange(choices.steps)
        first = int(np.searchsorted(choices.present, FIRST_STEP))
        timeless = Calendar.of_times(np.zeros(self.n))  # these models have no ageing
        side = Side(choices, first, steps >= first, steps + 1, np.zeros_like(steps), timeless)
        return End(side, degree)

    @property
    def usable_count(self) -> int:
        return min(int(end.side.usable.sum()) for end in self.ends)

    @property
    def entries(self) -> Entries:
        """The usable links, by whether they brought a node."""
        is_usable = self.present >= FIRST_STEP
        from_new = is_usable & (self.sources >= self.present)
        to_new = is_usable & ~from_new & (self.targets >= self.present)
        between_old = is_usable & ~from_new & ~to_new
        return Entries(int(from_new.sum()), int(between_old.sum()), int(to_new.sum()))

    @property
    def arrivals(self) -> int:
        """The nodes that came in the course of the usable links."""
        return int(self.present[-1] - self.present[np.searchsorted(self.present, FIRST_STEP)])

    @property
    def target_ages(self) -> np.ndarray:
        return np.maximum(self.present - self.targets, 0)

    def hides_nodes_of(self, model: Model) -> bool:
        return isinstance(model, Directed) and not self.shows_arrivals

    def like(self, regrown: Network) -> Self:
        if not self.shows_arrivals:  # then a node that has no link is not seen
            linked, edges = np.unique(regrown.edges, return_inverse=True)
            regrown = Network(None, len(linked), edges.reshape(-1, 2))
        return type(self)(regrown, hide_arrivals=not self.shows_arrivals)

    def regrow(self, model: Model, seed: Seed, values: NodeValues) -> Network:
        n = self.n
        if self.hides_nodes_of(model) and not values:
            # As many links take more nodes, since some will not be seen.
            p = model.fields["p"]
            n = round(len(self.targets) * p / (1 - p))
        return grow(model, n, seed, values)

    def carry_on(self, model: Model, seed: Seed, values: NodeValues, arrivals: int) -> Network:
        links_before = np.searchsorted(self.present, np.arange(self.n), "right")
        timing = links_before, np.append(links_before[1:], len(self.targets))
        start = replace(self._start(values), timing=timing)
        if self.hides_nodes_of(model):
            # Its p counts nodes that would not be seen, and the arrivals do not.
            model = model.with_values(p=self.arrivals / (self.arrivals + sum(self.entries)))
        return grow(model, self.n + arrivals, seed, start=start)
