"""A network in other libraries' types, and in files. `Network` has a method for each."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from .extras import optional
from .files import FileName, check_outputs
from .tables import check_table_names, write_tables

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array


class Exportable(Protocol):
    """What is read from a `Network` here."""

    @property
    def n(self) -> int: ...
    @property
    def edges(self) -> np.ndarray: ...
    @property
    def values(self) -> dict[str, np.ndarray]: ...
    @property
    def directed(self) -> bool: ...
    @property
    def repeats(self) -> bool: ...
    @property
    def link_times(self) -> np.ndarray | None: ...
    @cached_property
    def nodes(self) -> "pd.DataFrame": ...


def to_networkx(network: Exportable) -> Any:
    """A networkx graph, whose nodes are the user's ids if there are any."""
    networkx = optional("networkx", "graphs")
    if network.repeats or to_scipy(network).max() > 1:
        graph = networkx.MultiDiGraph() if network.directed else networkx.MultiGraph()
    else:
        graph = networkx.DiGraph() if network.directed else networkx.Graph()
    nodes = network.nodes
    names = nodes.get("id", nodes.index)
    graph.add_nodes_from(zip(names, nodes.to_dict("records"), strict=True))
    sources, targets = _named_ends(network).tolist()
    graph.add_edges_from(zip(sources, targets, strict=True))
    return graph


def to_igraph(network: Exportable) -> Any:
    """An igraph graph, with a vertex attribute for each column of the nodes."""
    graph = optional("igraph", "graphs").Graph(n=network.n, directed=network.directed)
    sources, targets = network.edges.T.tolist()
    graph.add_edges(zip(sources, targets, strict=True))
    for name, column in network.nodes.items():
        graph.vs[name] = column.tolist()
    return graph


def to_scipy(network: Exportable) -> "csr_array":
    """The matrix of link counts, with a row for each source."""
    from scipy import sparse

    sources, targets = network.edges.T
    ones = np.ones(len(sources), np.int64)
    matrix = sparse.csr_array((ones, (sources, targets)), shape=(network.n, network.n))
    return matrix if network.directed else matrix + matrix.T


def write(
    network: Exportable, path: FileName, nodes: FileName | None, inputs: Iterable[FileName] = ()
) -> None:
    """Save the edges to `path` and any table of `nodes`, but never over one of the `inputs`."""
    import pandas as pd

    check_table_names(path, nodes)
    check_outputs([path, nodes], inputs)
    edges = pd.DataFrame(_named_ends(network).T, columns=["source", "target"], copy=False)
    if network.link_times is not None:
        edges["time"] = network.link_times
    tables = [(path, edges)]
    if nodes:
        has_ids = "id" in network.values  # the edges then do not use the nodes' numbers
        tables.append((nodes, network.nodes.reset_index(drop=has_ids)))
    write_tables(tables)


def _named_ends(network: Exportable) -> np.ndarray:
    """The sources and the targets, by the user's ids if there are any."""
    ids = network.values.get("id")
    return network.edges.T if ids is None else ids[network.edges.T]
