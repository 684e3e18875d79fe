"""`read`: from what the user gives to a network in order of arrival."""

from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ...simulate import Network, Origin
from ...simulate.io import located
from . import arrival, ordering, sources
from .links import Links
from .nodes import Graph, id_column, matched, require_distinct, with_times
from .options import Options
from .tables import Table, check_spelling, read_frame


def read(
    edges: Any,
    nodes: Any = None,
    *,
    source: str | int | None = None,
    target: str | int | None = None,
    time: Any = None,
    id: str | int | None = None,
    swap: bool | None = None,
    dayfirst: bool | None = None,
    header: bool | None = None,
    comments: bool | None = None,
    encoding: str | None = None,
    skip_incomplete: bool = False,
    undirected: bool = False,
) -> Network:
    """Read an observed network. Every row is accounted for, and ids stay text.

    Parameters
    ----------
    edges : path, DataFrame, networkx graph or igraph graph
        An edge list, an adjacency list, or a table of papers with a list of references for each.
        A file may be delimited text, a workbook, Parquet, Matrix Market, Pajek, GraphML or GML,
        and may be compressed or zipped.
    nodes : path, DataFrame, dict or array, optional
        A table with a row for each node, or just their times. Nodes without links are kept.
    source, target : str or int, optional
        The columns of the citing and the cited node, by name or by number from 0.
    time : str, int, dict, array, path or False, optional
        The column of years, dates or timestamps, in the node table or else in the edges; or the
        times themselves, or a Pajek ``.clu`` file of them. False says that there are none, and the
        ids or the rows must then be in order of arrival.
    id : str or int, optional
        The node table's column of ids.
    swap : bool, optional
        True exchanges source and target. False says that they are right as they are.
    dayfirst : bool, optional
        Whether 01/02/2004 is in February, where the dates themselves do not show it.
    header : bool, optional
        Whether the edge file's first row holds names, where it does not show it.
    comments : bool, optional
        Whether a row such as ``#a,b`` is a comment, where the ids do not show it.
    encoding : str, optional
        That of text files, if it is not UTF-8, UTF-16, Windows-1252 or Windows-1251.
    skip_incomplete : bool
        Leave out and count rows that lack an end, an id or a time. By default they stop reading.
    undirected : bool
        Take the links to have no direction, whatever the file says. Each then runs from its newer
        node to its older.

    Returns
    -------
    Network
        Its nodes are numbered in order of arrival, and `nodes` has their `id` and `time`. Its
        `origin`, which its summary shows, says how it was read.

    Examples
    --------
    >>> import pandas as pd
    >>> from netgrowth import empirical
    >>> links = pd.DataFrame({"citing": ["007", "NA", "NA"], "cited": ["C#", "C#", "007"]})
    >>> network = empirical.read(links)
    >>> network.nodes.id.tolist(), network.indegree.tolist()
    (['C#', '007', 'NA'], [2, 1, 0])
    """
    times = None
    if arrival.is_plain_times(nodes):
        times, nodes = nodes, None
    if arrival.is_plain_times(time):
        if times is not None:
            raise ValueError("Times are given twice. Give them under nodes= or under time=.")
        times, time = time, None
    options = Options(
        source, target, time, id, swap, dayfirst, header, comments, encoding, skip_incomplete
    )

    node_table = None if nodes is None else sources.read_node_table(nodes, options)
    links = sources.read_links(edges, options, _listed(node_table, times))
    links = links.swapped() if swap else links
    if undirected:
        links = replace(links, directed=False, direction="none")
    tables = _node_tables(links, node_table, times, options)
    check_spelling(links.ids, links.ends, links.typed, listed=bool(tables))
    column = arrival.find_time([table for table, _ in tables], links, options)

    graph = matched(links, tables, column)
    left_out = {}
    if column:
        graph, left_out = with_times(graph, column, skip_incomplete)
    network, order = _arranged(graph, links.directed, links.trusted or swap is not None)
    accounts = [table.account("node") for table, _ in tables if table is not links.nodes]
    origin = Origin(
        inputs=(links.account, *accounts),
        direction=links.direction,
        time=column and str(column),
        order=order,
        left_out=links.left_out | left_out,
    )
    return replace(network, origin=origin)


def _listed(node_table: Table | None, times: Any) -> np.ndarray | None:
    """Texts among which the nodes' ids are, if the user has listed them."""
    if node_table:
        return node_table.cells.texts
    if isinstance(times, dict | pd.Series):
        return read_frame(pd.DataFrame({"id": list(times.keys())}), "the times").cells.texts
    return None


def _node_tables(
    links: Links, node_table: Table | None, times: Any, options: Options
) -> list[tuple[Table, int]]:
    """Each table of nodes, with its column of ids. What the user gave apart comes first."""
    tables = []
    if node_table:
        key = id_column(node_table, links, options)
        tables.append((node_table.complete([key], "its id", options.skip_incomplete), key))
    if links.nodes:
        tables.append((links.nodes, links.id_column))
    if times is not None:
        in_order = tables[-1][0].text(tables[-1][1]) if tables else None
        table = read_frame(arrival.times_by_id(times, links, in_order), "the times given", "list")
        if isinstance(times, str | PathLike):
            table = replace(table, origin=str(times), format="Pajek", path=located(times))
        tables.insert(0, (table, 0))
    for table, key in tables:
        require_distinct(table, key)
    return tables


def _orders(graph: Graph) -> dict[str, np.ndarray]:
    """Ways to order the nodes other than by time, best first."""
    orders = {}
    with suppress(ValueError, OverflowError):  # they are not all whole numbers
        orders["the ids"] = graph.ids.astype(np.int64)
    if graph.listed:
        orders["the node table's order"] = np.arange(len(graph.ids))
    return orders


def _arranged(graph: Graph, directed: bool, trusted: bool) -> tuple[Network, str]:
    """Number the nodes in order of arrival, and put the links in that order too."""
    n = len(graph.ids)
    values = {"id": graph.ids} | ({"time": graph.times.start} if graph.times else {}) | graph.values
    before = values.pop("links_before", None)
    as_written = before is not None and before.dtype.kind == "i" and (np.diff(before) >= 0).all()
    if as_written:
        ranks, order = np.arange(n, dtype=np.int32), "as netgrowth wrote it"
    else:
        time = ordering.time_ranks(graph.times, graph.ends) if graph.times else None
        if directed:
            ranks, order = ordering.arrival_ranks(graph.ends, n, time, _orders(graph), trusted)
        else:
            ranks, order = ordering.undirected_ranks(graph.ends, n, time, _orders(graph))

    ends = ranks[graph.ends]
    if not directed:
        ends = np.sort(ends, axis=0)[::-1]
    newer = ends.max(axis=0)
    timing = None
    if as_written and before is not None and _is_in_step(newer, before):
        timing = before, np.append(before[1:], len(newer))
    elif (newer[1:] < newer[:-1]).any():
        # Sorting these pairs is quicker than a stable argsort.
        ends = ends[:, np.sort(newer.astype(np.int64) << 32 | np.arange(len(newer))) & (2**32 - 1)]

    by_arrival = np.argsort(ranks)
    values = {name: column[by_arrival] for name, column in values.items()}
    removed_at = None
    if as_written and "removed_at" in values:
        removed_at = np.nan_to_num(values.pop("removed_at").astype(float), nan=np.inf)
    network = Network(
        None, n, ends.T, values, timing=timing, removed_at=removed_at, directed=directed
    )
    return network, order


def _is_in_step(newer: np.ndarray, links_before: np.ndarray) -> bool:
    """Whether the links are still in their own order, so that none comes before its ends."""
    early = np.arange(len(newer)) < links_before[newer]
    return links_before[-1] <= len(newer) and not early[1:].any()  # the first may close a ring
