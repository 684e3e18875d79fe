"""The nodes of an observed network, with their values and times, matched to its links."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .arrival import TimeColumn
from .links import Links
from .options import Options
from .ordering import first_seen
from .tables import SKIP_REMEDY, Table
from .times import Times

_WHOLE = r"-?(0|[1-9]\d{0,14})"  # with no leading zero to lose, and exact as a float
_NUMBER = rf"{_WHOLE}(\.\d+)?(e[+-]?\d+)?|-?inf"
_SURE_IDS = ("id", "node")  # tried before other names, where several columns would do


@dataclass(frozen=True)
class Graph:
    """Nodes in the order of their table, and links between their places in it.

    Attributes
    ----------
    listed : bool
        Whether the nodes come from a table, so that their order may mean something.
    link_times : ndarray or None
        By link, if the links do not just come with their nodes.
    """

    ids: np.ndarray
    ends: np.ndarray
    values: dict[str, np.ndarray]
    listed: bool
    times: Times | None = None
    link_times: np.ndarray | None = None

    def keeping(self, nodes: np.ndarray, links: np.ndarray) -> "Graph":
        """With only some nodes, and some of the links among those."""
        links = links & nodes[self.ends].all(axis=0)
        return Graph(
            self.ids[nodes],
            (nodes.cumsum() - 1)[self.ends[:, links]],
            {name: column[nodes] for name, column in self.values.items()},
            self.listed,
            self.times and self.times.at(nodes),
            None if self.link_times is None else self.link_times[links],
        )


def written_links_before(graph: Graph) -> np.ndarray | None:
    """That column of the nodes, if they are still as netgrowth wrote them."""
    before = graph.values.get("links_before")
    if before is None or before.dtype.kind != "i":
        return None
    return before if (np.diff(before) >= 0).all() else None


def id_column(table: Table, links: Links, options: Options) -> int:
    """The column of a node table that holds the ids of the links."""
    if options.id is not None:
        return table.chosen(options.id)
    named = sorted(table.named("id"), key=lambda i: table.label(i).lower()[1:-1] not in _SURE_IDS)
    columns = list(dict.fromkeys([*named, 0]))
    if len(columns) == 1:
        return columns[0]
    linked = pd.Index(links.ids)
    return max(columns, key=lambda column: linked.isin(table.text(column)).sum())


def require_distinct(table: Table, key: int) -> None:
    """Refuse a table that has two rows for one node."""
    repeats = pd.Series(table.cells.column(key)).duplicated().to_numpy()
    if repeats.any():
        raise ValueError(f"{table.where(int(repeats.argmax()))} has an id twice. Remove one row.")


def matched(links: Links, tables: list[tuple[Table, int]], time: TimeColumn | None) -> Graph:
    """The graph on the nodes of the first table, if there is any, with the values of them all."""
    if not tables:
        return Graph(links.ids, links.ends, {}, listed=False)
    first, key = tables[0]
    ids = first.text(key)
    places = pd.Index(ids).get_indexer(pd.Index(links.ids))
    if (places < 0).any():
        missing = sorted(links.ids[places < 0])
        raise ValueError(
            f"The node table misses {len(missing):,} linked nodes, such as {missing[:5]}. Add "
            "them, or name its column of ids with id= (--id)."
        )
    graph = Graph(ids, places.astype(np.int32)[links.ends], {}, listed=True)
    for table, key in tables:
        rows = np.arange(len(ids))
        if table is not first:
            rows = pd.Index(table.text(key)).get_indexer(pd.Index(ids))
        used = [key, *(links.end_columns if table is links.nodes else ())]
        if time and time.table is table:
            used.append(time.column)
            times = time.times.at(rows)
            graph = replace(graph, times=times._replace(known=times.known & (rows >= 0)))
        for column, name in enumerate(table.names or ()):
            if name and column not in used:
                name = f"{name}_" if name in ("id", "time") else name
                graph.values.setdefault(name, _values(table, column, rows))
    return graph


def _values(table: Table, column: int, rows: np.ndarray) -> np.ndarray:
    """A column as numbers if nothing is lost by that, and otherwise as text. Row −1 is blank."""
    codes, distinct = pd.factorize(table.cells.column(column)[rows] * (rows >= 0))
    text = pd.Series(table.cells.texts[distinct], dtype=object)
    if text.str.fullmatch(_WHOLE).all():
        return text.to_numpy().astype(np.int64)[codes]
    if text[text != ""].str.fullmatch(_NUMBER).all():
        return text.replace("", "nan").to_numpy().astype(float)[codes]
    return np.array([cell or None for cell in text], object)[codes]


def with_times(
    graph: Graph, time: TimeColumn, link_time: TimeColumn | None, skip: bool
) -> tuple[Graph, dict[str, int]]:
    """The graph with its times, and the counts of what was left out for lack of one."""
    for column in (time, link_time):
        if column and not skip:
            _require_known(column)
    links = np.ones(graph.ends.shape[1], bool)
    if link_time:
        links = link_time.times.known
        graph = replace(graph, link_times=link_time.times.start)
    if graph.times is None:  # they are the links' times
        links = time.times.known
        graph = replace(graph, times=_at_first_link(graph, time.times))
    assert graph.times
    nodes = graph.times.known
    if nodes.all() and links.all():
        return graph, {}
    if not skip:
        raise ValueError(
            f"{(~nodes).sum():,} nodes have no time, such as {graph.ids[~nodes][:5].tolist()}. Put "
            f"their times in a node table, or {SKIP_REMEDY}."
        )
    kept = graph.keeping(nodes, links)
    left_out = {
        "nodes with no time": len(graph.ids) - len(kept.ids),
        "links with no time, or with an end that has none": len(links) - kept.ends.shape[1],
    }
    return kept, left_out


def _require_known(time: TimeColumn) -> None:
    lacking = ~time.times.known
    if lacking.any():
        raise ValueError(
            f"{time.table.where(int(lacking.argmax()))} has no time, or one such as 0 that stands "
            f"for unknown, as {lacking.sum():,} in all do. Give each a time, or {SKIP_REMEDY}."
        )


def _at_first_link(graph: Graph, times: Times) -> Times:
    """A node's time is that of the first link at which it is seen."""
    known = times.known
    codes, distinct = pd.factorize(times.start[known], sort=True)
    sources, targets = (first_seen(ends[known], codes, len(graph.ids)) for ends in graph.ends)
    first = np.minimum(sources, targets)
    if graph.link_times is None and written_links_before(graph) is not None:
        # Their order is known, so a citation of a later node, as in a ring, must not backdate it.
        first = np.where(np.isfinite(sources), sources, targets)
    seen = np.isfinite(first)
    if not seen.any():
        raise ValueError("No link has a time. Name another column with time= (--time).")
    start = distinct[np.where(seen, first, 0).astype(int)]
    return Times(start, start, seen)
