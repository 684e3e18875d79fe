"""Other libraries' graphs as a `Network`, with the nodes in their own order."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..models.checks import MAX_NODES
from .network import Network


def as_network(graph: Any, directed: bool) -> Network:
    """From a Network, a networkx, igraph or NetworKit graph, or (source, target) rows.

    The nodes' attributes become its values, with None for a node that lacks one.
    """
    if isinstance(graph, Network):
        return graph
    if hasattr(graph, "get_edgelist"):
        parts = _from_igraph(graph)
    elif hasattr(graph, "iterEdges"):
        parts = _from_networkit(graph)
    elif hasattr(graph, "adj"):
        parts = _from_networkx(graph)
    else:
        parts = _from_rows(graph, directed)
    if directed and not parts.directed:
        raise ValueError("This model is directed, but the graph is not. Give its links directions.")
    ends = np.array(parts.edges, np.int32).reshape(-1, 2)
    if not parts.directed:
        ends = np.sort(ends, axis=1)[:, ::-1]  # from the newer node to the older
    ends = ends[np.argsort(ends.max(axis=1), kind="stable")]
    values = {name: np.fromiter(column, object) for name, column in parts.attributes.items()}
    removed_at = values.pop("removed_at", None)
    if removed_at is not None:
        removed_at = np.nan_to_num(removed_at.astype(float), nan=np.inf)
    return Network(None, parts.n, ends, values, removed_at=removed_at)


class _Parts(NamedTuple):
    n: int
    edges: ArrayLike
    directed: bool
    attributes: dict[str, list[Any]]


def _from_igraph(graph: Any) -> _Parts:
    attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    return _Parts(graph.vcount(), graph.get_edgelist(), graph.is_directed(), attributes)


def _from_networkit(graph: Any) -> _Parts:
    number = {node: index for index, node in enumerate(graph.iterNodes())}  # removals leave gaps
    edges = [(number[u], number[v]) for u, v in graph.iterEdges()]
    return _Parts(len(number), edges, graph.isDirected(), {})


def _from_networkx(graph: Any) -> _Parts:
    # Nodes that are numbered from 0 keep their numbers, in whatever order they were added.
    numbered = set(graph) == set(range(len(graph)))
    nodes = sorted(graph) if numbered else list(graph)
    number = {node: index for index, node in enumerate(nodes)}
    edges = [(number[u], number[v]) for u, v in graph.edges()]
    rows = [graph.nodes[node] for node in nodes]
    names = dict.fromkeys(name for row in rows for name in row)
    attributes = {name: [row.get(name) for row in rows] for name in names}
    return _Parts(len(nodes), edges, graph.is_directed(), attributes)


def _from_rows(rows: Any, directed: bool) -> _Parts:
    edges = np.asarray(rows)
    if not edges.size:
        return _Parts(0, edges, directed, {})
    pairs = edges.ndim == 2 and edges.shape[1] == 2 and edges.dtype.kind in "iu"
    if not (pairs and edges.min() >= 0 and edges.max() < MAX_NODES):
        raise ValueError(
            "Expected a networkx, igraph or NetworKit graph, or (source, target) rows of node "
            f"numbers from 0, but got {repr(rows)[:50]}."
        )
    return _Parts(int(edges.max()) + 1, edges, directed, {})
