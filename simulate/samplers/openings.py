"""Where growth starts, and when nodes and links arrive. Models settle this before any target."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...models import Model
from ..growth import Plan, mean_links
from ..network import Network

_LAST_RESORT = 1e-150  # a rate that is never drawn while any other is left


class Opening(NamedTuple):
    """The network that growth starts from: its nodes, and its links as (sources, targets)."""

    nodes: int
    ends: np.ndarray

    @property
    def degree(self) -> np.ndarray:
        """Each of its nodes' degree."""
        return np.bincount(self.ends.ravel(), minlength=self.nodes)

    def grown(
        self,
        model: Model,
        plan: Plan,
        ends: np.ndarray,
        values: Any,
        timing: Any = None,
        **rest: Any,
    ) -> Network:
        """The finished network. `timing` need be right only for the nodes that were added."""
        network = Network(model, plan.n, ends.T, values, plan.seed, timing, **rest)
        if timing is not None or (plan.start and plan.start.timing):
            earlier = plan.start or Network(None, self.nodes, self.ends.T)
            for own, old in zip(network.link_counts, earlier.link_counts, strict=True):
                own[: self.nodes] = old
        return network


def _opening(plan: Plan, nodes: int, ends: Any, least: int) -> Opening:
    """The user's start if there is one. Given outdegrees need no start graph."""
    if plan.start:
        return Opening(plan.start.n, plan.start.edges.T)
    if "links" in plan.given:
        return Opening(1, np.zeros((2, 0), np.int32))
    if plan.n < least:
        raise ValueError(
            f"n must be larger than links, as growth starts from {nodes:,} nodes, but got "
            f"n = {plan.n}. Use n of at least {least:,}."
        )
    return Opening(nodes, np.array(ends(np.arange(nodes)), np.int32))


def complete_graph(model: Model, plan: Plan) -> Opening:
    """The start of the undirected models, on one more node than the mean links."""
    nodes = math.ceil(mean_links(model, plan) - 1e-9) + 1
    return _opening(plan, nodes, lambda i: np.nonzero(np.greater.outer(i, i)), nodes)


def ring(plan: Plan, nodes: int, least: int) -> Opening:
    """A start in which each node links to the one before it."""
    return _opening(plan, nodes, lambda i: (i, np.roll(i, 1)), least)


def one_node(plan: Plan) -> Opening:
    """A start with no links."""
    return _opening(plan, 1, lambda i: (i[:0], i[:0]), 1)


def own_links(model: Any, plan: Plan, opening: Opening, values: dict[str, Any]) -> np.ndarray:
    """Each node's ℓ. Under a law of links, the start graph's nodes have their degree for it."""
    if "links" in values and "links" not in plan.given:
        carried = plan.start and "links" in plan.start.values
        values["links"][: 0 if carried else opening.nodes] = () if carried else opening.degree
    return np.broadcast_to(values.get("links", model.links), plan.n)


def no_target() -> ValueError:
    """The error for a start that growth cannot leave."""
    return ValueError(
        "No node of the start can be linked to, as all their rates are 0. Start from a graph with "
        "more links."
    )


class Demand(NamedTuple):
    """The links that each later node makes, and the floor under a rate per unit of fitness."""

    counts: np.ndarray
    floor: float


def demand(
    model: Model,
    plan: Plan,
    opening: Opening,
    wanted: np.ndarray,
    rates: np.ndarray,
    fitness: np.ndarray,
) -> Demand:
    """Each later node makes the links that it wants, or one to every older node.

    A node with no links may arrive with a rate of 0. Under a law of links it is passed over, as in
    the theory. Otherwise the outdegrees are kept: where too few nodes have a positive rate, the
    rest are drawn by fitness alone, which is the limit of adding a small constant to the degree.
    """
    first = opening.nodes
    if plan.start and not rates[:first].any():
        raise no_target()

    def among_older(flags: np.ndarray) -> np.ndarray:
        return np.cumsum(flags)[first - 1 : -1]

    wanted = np.minimum(wanted[first:], np.arange(first, plan.n))
    linkable = among_older(rates > 0)
    if (linkable >= wanted).all() or ("links" in model.laws and not plan.given):
        return Demand(np.minimum(wanted, linkable), 0.0)
    possible = among_older((rates > 0) | (fitness * _LAST_RESORT > 0))
    short = np.flatnonzero(possible < wanted)
    if len(short):
        raise ValueError(
            f"Node {first + short[0]} is to make {wanted[short[0]]} links, but only "
            f"{possible[short[0]]} of the nodes before it have a fitness above 0. Give the first "
            "nodes a positive fitness, or give fewer links."
        )
    return Demand(wanted, _LAST_RESORT)


def waits(rng: np.random.Generator, size: int, chance: float) -> np.ndarray:
    """The steps that pass before each of `size` events, which have that `chance` in a step."""
    steps = rng.standard_exponential(size)
    steps *= -1 / math.log1p(-chance) if chance < 1 else 0
    return np.floor(steps, out=steps)


def lay_links(opening: Opening, n: int, counts: Any) -> tuple[np.ndarray, np.ndarray]:
    """Room for the links with their sources filled in, and where each later node's links start.

    `counts` is the links that each later node makes, or one number for all, which needs no starts.
    """
    from ..compiled.urn import number_sources

    first, even = opening.ends.shape[1], np.ndim(counts) == 0
    starts = np.zeros(0 if even else n + 1, np.int64)
    if not even:
        np.cumsum(counts, out=starts[opening.nodes + 1 :])
        starts += first
    ends = np.empty((2, first + (n - opening.nodes) * counts if even else starts[n]), np.int32)
    ends[:, :first] = opening.ends
    if even:
        number_sources(ends[0, first:], opening.nodes, counts)
    else:
        ends[0, first:] = np.repeat(np.arange(opening.nodes, n, dtype=np.int32), counts)
    return ends, starts
