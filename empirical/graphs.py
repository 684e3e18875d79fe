"""Graph objects and graph files, as an edge table and a node table."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from ..simulate.exports import optional

_FORMATS = {".net": "pajek", ".pajek": "pajek", ".graphml": "graphml", ".gml": "gml"}


def as_tables(graph: Any) -> tuple[Any, Any, bool] | None:
    """The edges, the nodes and whether links have a direction; None if this is not a graph."""
    numbered = False
    if isinstance(graph, Path):
        kind = _FORMATS.get(graph.suffix.lower())
        if kind is None:
            return None
        igraph, path, numbered = optional("igraph", "graphs"), graph, kind == "pajek"
        try:
            with warnings.catch_warnings(action="ignore"):  # of attributes that it renames
                graph = igraph.Graph.Read(str(path), format=kind)
        except igraph.InternalError as error:
            raise ValueError(f"Cannot read {path} as {kind}: {error}. Check its format.") from None
    if hasattr(graph, "get_edgelist"):
        nodes = pd.DataFrame(
            {name: graph.vs[name] for name in graph.vs.attributes()}, index=range(graph.vcount())
        )
        names = [name for name in ("id", "name") if name in nodes and nodes[name].is_unique]
        # Pajek's labels may repeat, and its other files refer to nodes by number.
        ids = nodes.pop(names[0]) if names and not numbered else pd.Series(nodes.index + numbered)
        if ids.dtype.kind == "f":
            ids = ids.astype(int)
        ends = pd.DataFrame(graph.get_edgelist(), columns=["source", "target"], dtype=int)
        edges = pd.DataFrame({end: ids.to_numpy()[ends[end]] for end in ends})
        others = {name: graph.es[name] for name in graph.es.attributes()}
    elif hasattr(graph, "adj") and hasattr(graph, "is_directed"):
        ids = pd.Series([str(node) for node in graph])
        nodes = pd.DataFrame([data for _, data in graph.nodes(data=True)], index=ids.index)
        links = list(graph.edges(data=True))
        edges = pd.DataFrame([(str(u), str(v)) for u, v, _ in links], columns=["source", "target"])
        others = pd.DataFrame([data for _, _, data in links]).to_dict("list")
    else:
        return None
    edges = edges.assign(**{str(name): own for name, own in others.items() if name not in edges})
    nodes = nodes.rename(columns={"id": "label"})
    nodes.insert(0, "id", ids)
    return edges, nodes, graph.is_directed()
