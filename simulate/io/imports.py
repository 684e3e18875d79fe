"""The nodes, links and attributes of other libraries' graphs."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from numpy.typing import ArrayLike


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
