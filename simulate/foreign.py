"""Other libraries' graphs as a `Network`, with the nodes in their own order."""

from typing import Any

import numpy as np

from .network import Network


def as_network(graph: Any, directed: bool) -> Network:
    """From a Network, a networkx, igraph or NetworKit graph, or (source, target) rows."""
    if isinstance(graph, Network):
        return graph
    if hasattr(graph, "get_edgelist"):
        n, edges, has_direction = graph.vcount(), graph.get_edgelist(), graph.is_directed()
    elif hasattr(graph, "iterEdges"):
        n, edges, has_direction = (
            graph.upperNodeIdBound(),
            list(graph.iterEdges()),
            graph.isDirected(),
        )
    elif hasattr(graph, "adj"):
        # Nodes that are numbered from 0 keep their numbers, in whatever order they were added.
        numbered = set(graph) == set(range(len(graph)))
        number = {node: node if numbered else index for index, node in enumerate(graph)}
        n, has_direction = len(graph), graph.is_directed()
        edges = [(number[u], number[v]) for u, v in graph.edges()]
    else:
        edges, has_direction = np.asarray(graph), directed
        rows = edges.ndim == 2 and edges.shape[1] == 2 and edges.dtype.kind in "iu"
        if edges.size and not (rows and edges.min() >= 0 and edges.max() < 2**31 - 1):
            raise ValueError(
                "Expected a networkx, igraph or NetworKit graph, or (source, target) rows of node "
                f"numbers from 0, but got {repr(graph)[:50]}."
            )
        n = int(edges.max(initial=-1)) + 1 if edges.size else 0
    if directed and not has_direction:
        raise ValueError("This model is directed, but the graph is not. Give its links directions.")
    ends = np.array(edges, np.int32).reshape(-1, 2)
    ends = ends if has_direction else np.sort(ends, axis=1)[:, ::-1]
    return Network(None, n, ends[np.argsort(ends.max(axis=1), kind="stable")])
