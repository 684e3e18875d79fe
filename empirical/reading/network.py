"""`read`: from what the user gives to a network in order of arrival."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ...simulate import Network, Origin
from ...simulate.io import located
from . import arrival, sources
from .arranging import arranged
from .links import Links
from .nodes import id_column, matched, require_distinct, with_times, written_links_before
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
        `origin`, which its summary shows, says how it was read. Links with times of their own, such
        as messages, are in order of time, and have `link_times`.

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
    as_written = written_links_before(graph) is not None
    link_column = arrival.find_link_time(links, column, options, as_written)
    left_out = {}
    if column:
        graph, left_out = with_times(graph, column, link_column, skip_incomplete)
    trusted = links.kind is not None or swap is not None
    network, order, first_links_as_arrivals = arranged(graph, links.directed, trusted)
    accounts = [table.account("node") for table, _ in tables if table is not links.nodes]
    origin = Origin(
        inputs=(links.account, *accounts),
        direction=links.direction,
        time=column and str(column),
        order=order,
        left_out=links.left_out | left_out,
        link_time=link_column and str(link_column),
        first_links_as_arrivals=first_links_as_arrivals,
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
