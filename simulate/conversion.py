"""Another library's graph, or rows of links, as a `Network` with the nodes in their own order."""

from typing import Any

import numpy as np

from ..models import MAX_NODES
from .io import GraphParts, graph_parts
from .network import Network


def as_network(graph: Any, directed: bool, keep_order: bool = False) -> Network:
    """From a Network, a networkx, igraph or NetworKit graph, or (source, target) rows.

    `directed` is the model's direction, which rows are taken to have. A graph keeps its own.
    The nodes' attributes become its values, with None for a node that lacks one. The links are put
    in order of their newer ends, unless `keep_order` says that their own may be the true one.
    """
    if isinstance(graph, Network):
        return graph
    parts = graph_parts(graph) or _from_rows(graph, directed)
    if directed and not parts.directed:
        raise ValueError("This model is directed, but the graph is not. Give its links directions.")
    ends = np.array(parts.edges, np.int32).reshape(-1, 2)
    if not parts.directed:
        ends = np.sort(ends, axis=1)[:, ::-1]  # from the newer node to the older
    if not keep_order:
        newer_ends = ends.max(axis=1)
        ends = ends[np.argsort(newer_ends, kind="stable")]
    values = {name: np.fromiter(column, object) for name, column in parts.node_attributes.items()}
    removed_at = values.pop("removed_at", None)
    if removed_at is not None:
        removed_at = np.nan_to_num(removed_at.astype(float), nan=np.inf)
    return Network(None, parts.n, ends, values, removed_at=removed_at, directed=parts.directed)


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
