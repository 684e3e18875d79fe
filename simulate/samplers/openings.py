"""Where growth starts: the user's start if there is one, and else the model's start graph.

While links are being drawn they are held as *ends*: an array of int32 with two rows, the sources
and the targets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...models import Model, rounded_up
from ..network import Network, Timing
from .contract import Plan
from .values import mean_links

# The rows of the ends.
SOURCES = 0
TARGETS = 1


class Opening(NamedTuple):
    """The network that growth starts from.

    Attributes
    ----------
    nodes : int
        The number of its nodes. They are the first of the grown network.
    ends : ndarray
        Its links, as a row of sources and a row of targets.
    """

    nodes: int
    ends: np.ndarray

    @property
    def links(self) -> int:
        """The number of its links."""
        return self.ends.shape[1]

    @property
    def degree(self) -> np.ndarray:
        """Each of its nodes' degree."""
        return np.bincount(self.ends.ravel(), minlength=self.nodes)

    def by_arrival(self) -> "Opening":
        """The same, with its links in order of their newer ends."""
        order = np.argsort(self.ends.max(axis=0), kind="stable")
        return Opening(self.nodes, self.ends[:, order])

    def from_newer_to_older(self) -> "Opening":
        """Its links as newcomers would have made them: in order, to older nodes, with no loops."""
        older, newer = np.sort(self.ends, axis=0)
        return Opening(self.nodes, np.array([newer, older])[:, newer > older]).by_arrival()

    @property
    def received(self) -> np.ndarray:
        """Each of its nodes' links from newer nodes."""
        older, newer = np.sort(self.ends, axis=0)
        return np.bincount(older[newer > older], minlength=self.nodes)

    def waiting(self, plan: Plan) -> np.ndarray | int:
        """Those of `received` that do not count yet, as they are of the first newcomer's date."""
        if plan.dates is None or self.nodes == plan.n:
            return 0
        is_of_that_date = self.ends.max(axis=0) >= plan.dates.present[self.nodes]
        return Opening(self.nodes, self.ends[:, is_of_that_date]).received

    def with_room(self, new_links: int) -> np.ndarray:
        """Its ends, followed by room for some new links that are still to be filled in."""
        ends = np.empty((2, self.links + new_links), np.int32)
        ends[:, : self.links] = self.ends
        return ends

    def followed_by(self, sources: ArrayLike, targets: ArrayLike) -> np.ndarray:
        """Its ends, followed by those of some new links in order of arrival."""
        ends = self.with_room(np.size(sources))
        ends[SOURCES, self.links :] = sources
        ends[TARGETS, self.links :] = targets
        return ends

    def grown(
        self,
        model: Model,
        plan: Plan,
        ends: np.ndarray,
        values: dict[str, np.ndarray],
        timing: Timing | None = None,
        removed_at: np.ndarray | None = None,
        scorer: Callable[[Network], np.ndarray] | None = None,
    ) -> Network:
        """The finished network, with the model's direction and the plan's seed.

        `ends` has all the links, the opening's first. The other arguments are as in `Network`,
        but `timing` need be right only for the nodes that were added.
        """
        network = Network(
            model,
            plan.n,
            ends.T,
            values,
            plan.seed,
            timing,
            removed_at,
            scorer,
            directed=model.directed,
            repeats=model.repeats,
            start_size=self.nodes,
            given=tuple(plan.given),
        )
        if timing is not None or (plan.start and plan.start.timing):
            start = plan.start or Network(None, self.nodes, self.ends.T, directed=model.directed)
            for counts, at_start in zip(network.link_counts, start.link_counts, strict=True):
                counts[: self.nodes] = at_start
        return network


def one_node(plan: Plan) -> Opening:
    """Start from one node and no links, unless the plan has a start."""
    return _users_opening(plan) or _lone_node()


def ring(plan: Plan, nodes: int, least_n: int) -> Opening:
    """Start from some nodes that each link to the one before, unless the plan has a start.

    A plan for fewer than `least_n` nodes is refused.
    """
    if opening := _users_opening(plan):
        return opening
    _require_size(plan, nodes, least_n)
    sources = np.arange(nodes)
    return Opening(nodes, np.array([sources, np.roll(sources, 1)], np.int32))


def complete_graph(model: Model, plan: Plan) -> Opening:
    """Start from a complete graph on one node more than `links`, unless the plan has a start."""
    if opening := _users_opening(plan):
        return opening
    nodes = rounded_up(mean_links(model, plan)) + 1
    _require_size(plan, nodes, nodes)
    numbers = np.arange(nodes)
    newer_and_older = np.nonzero(np.greater.outer(numbers, numbers))
    return Opening(nodes, np.array(newer_and_older, np.int32))


def no_target() -> ValueError:
    """The error for a start that growth cannot leave."""
    return ValueError(
        "No node of the start can be linked to, as all their rates are 0. Start from a graph with "
        "more links."
    )


def _users_opening(plan: Plan) -> Opening | None:
    if plan.start:
        return Opening(plan.start.n, plan.start.edges.T)
    # Given outdegrees need no start graph, and one would join nodes of the same date.
    if "links" in plan.given or plan.dates:
        return _lone_node()
    return None


def _lone_node() -> Opening:
    return Opening(1, np.zeros((2, 0), np.int32))


def _require_size(plan: Plan, nodes: int, least_n: int) -> None:
    if plan.n < least_n:
        raise ValueError(
            f"n must be larger than links, as growth starts from {nodes:,} nodes, but got "
            f"n = {plan.n}. Use n of at least {least_n:,}."
        )
