"""When nodes and links arrive, which every model settles before it draws a target."""

from typing import Any, NamedTuple

import numpy as np

from .growth import Plan


class Opening(NamedTuple):
    """The network that growth starts from: its nodes, and its links as (sources, targets)."""

    nodes: int
    ends: np.ndarray


def _require_room(plan: Plan, nodes: int) -> None:
    if plan.n < nodes:
        raise ValueError(
            f"n must be larger than links, as growth starts from {nodes:,} nodes, but got "
            f"n = {plan.n}. Use n of at least {nodes:,}."
        )


def complete_graph(plan: Plan, nodes: int) -> Opening:
    """The fitness models' start. Given outdegrees need none."""
    nodes = 1 if "links" in plan.given else nodes
    _require_room(plan, nodes)
    numbers = np.arange(nodes)
    return Opening(nodes, np.array(np.nonzero(np.greater.outer(numbers, numbers))))


def ring(plan: Plan, nodes: int) -> Opening:
    """A start in which each node links to the one before it. Given outdegrees need none."""
    if "links" in plan.given:
        return complete_graph(plan, 1)
    _require_room(plan, nodes + 1)
    return Opening(nodes, np.array([np.arange(nodes), np.roll(np.arange(nodes), 1)]))


def lay_links(opening: Opening, n: int, counts: Any) -> tuple[np.ndarray, np.ndarray]:
    """Room for the links with their sources filled in, and where each later node's links start.

    `counts` is the links that each later node makes, or one number for all, which needs no starts.
    """
    from .kernels.urn import number_sources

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
