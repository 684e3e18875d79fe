"""Other libraries' graphs as a `Network`, with the nodes in their own order."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...models import MAX_NODES
from ..network import Network


def as_network(graph: Any, directed: bool) -> Network:
    """From a Network, a networkx, igraph or NetworKit graph, or (source, target) rows.

    `directed` is the model's direction, which rows are taken to have. A graph keeps its own.
    The nodes' attributes become its values, with None for a node that lacks one.
    """
    if isinstance(graph, Network):
        return graph
    parts = graph_parts(graph) or _from_rows(graph, directed)
    if directed and not parts.directed:
        raise ValueError("This model is directed, but the graph is not. Give its links directions.")
    ends = np.array(parts.edges, np.int32).reshape(-1, 2)
    if not parts.directed:
        ends = np.sort(ends, axis=1)[:, ::-1]  # from the newer node to the older
    newer_ends = ends.max(axis=1)
    ends = ends[np.argsort(newer_ends, kind="stable")]
    values = {name: np.fromiter(column, object) for name, column in parts.node_attributes.items()}
    removed_at = values.pop("removed_at", None)
    if removed_at is not None:
        removed_at = np.nan_to_num(removed_at.astype(float), nan=np.inf)
    return Network(None, parts.n, ends, values, removed_at=removed_at, directed=parts.directed)


class GraphParts(NamedTuple):
    """A graph with its nodes numbered from 0. An attribute is None where it is missing.

    `names` is what the library itself calls the nodes, if it does not only number them.
    """

    n: int
    edges: ArrayLike
    directed: bool
    node_attributes: dict[str, list[Any]]
    link_attributes: dict[str, list[Any]]
    names: list[Any] | None = None


def graph_parts(graph: Any, link_attributes: bool = False) -> GraphParts | None:
    """The parts of a networkx, igraph or NetworKit graph, or None for anything else."""
    # They are known by their methods, so that no library need be imported.
    if hasattr(graph, "get_edgelist"):
        return _from_igraph(graph)
    if hasattr(graph, "iterEdges"):
        return _from_networkit(graph)
    if hasattr(graph, "adj") and hasattr(graph, "is_directed"):
        return _from_networkx(graph, link_attributes)
    return None


def _from_igraph(graph: Any) -> GraphParts:
    nodes = {name: graph.vs[name] for name in graph.vs.attributes()}
    links = {name: graph.es[name] for name in graph.es.attributes()}
    return GraphParts(graph.vcount(), graph.get_edgelist(), graph.is_directed(), nodes, links)


def _from_networkit(graph: Any) -> GraphParts:
    names = list(graph.iterNodes())  # removals leave gaps
    edges = _numbered(graph.iterEdges(), names)
    return GraphParts(len(names), edges, graph.isDirected(), {}, {}, names)


def _from_networkx(graph: Any, link_attributes: bool) -> GraphParts:
    # Nodes that are numbered from 0 keep their numbers, in whatever order they were added.
    numbered = set(graph) == set(range(len(graph)))
    names = sorted(graph) if numbered else list(graph)
    edges = _numbered(graph.edges(), names)
    nodes = _columns([graph.nodes[node] for node in names])
    links = _columns([row for _, _, row in graph.edges(data=True)]) if link_attributes else {}
    return GraphParts(len(names), edges, graph.is_directed(), nodes, links, names)


def _numbered(edges: Iterable[tuple[Any, Any]], names: list[Any]) -> list[tuple[int, int]]:
    """Edges between named nodes, by the nodes' positions in `names`."""
    number = {name: position for position, name in enumerate(names)}
    return [(number[source], number[target]) for source, target in edges]


def _columns(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """Each attribute that any row has, with None where a row lacks it."""
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _from_rows(rows: Any, directed: bool) -> GraphParts:
    edges = np.asarray(rows)
    if not edges.size:
        return GraphParts(0, edges, directed, {}, {})
    are_pairs = edges.ndim == 2 and edges.shape[1] == 2 and edges.dtype.kind in "iu"
    if not (are_pairs and edges.min() >= 0 and edges.max() < MAX_NODES):
        raise ValueError(
            "Expected a networkx, igraph or NetworKit graph, or (source, target) rows of node "
            f"numbers from 0, but got {repr(rows)[:50]}."
        )
    return GraphParts(int(edges.max()) + 1, edges, directed, {}, {})
