"""`read`: an observed network from the forms in which people have one."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from ..simulate import Network
from . import graphs
from .ordering import arrival_ranks, first_seen
from .tables import Table
from .times import parse_times


def _source(data: Any) -> Any:
    if isinstance(data, str | PathLike):
        path = Path(os.path.expanduser(data))
        if not path.is_file():
            raise FileNotFoundError(f"There is no file {path}. Check its name and folder.")
        return path
    return data


def _end_columns(edges: Table, source: Any, target: Any) -> tuple[int, int]:
    first, second = edges.column("source", source), edges.column("target", target)
    if edges.width < 2:
        raise ValueError(
            f"{edges.origin} has one column. It needs a source and a target on each row."
        )
    named = [name for name in edges.names or () if name]
    if (first is None or second is None) and len(named) > 2:
        raise ValueError(
            f"Cannot tell which of {named} are the ends of a link. Name them with source= and "
            "target= (--source, --target)."
        )
    free = [
        i
        for i in range(edges.width)
        if i not in (first, second) and (not edges.names or edges.names[i])
    ]
    if first is None or second is None:
        free = [i for i in free if not edges.names or i != edges.column("time", None)]
    if len(free) < [first, second].count(None):
        raise ValueError(f"{edges.origin} needs a source and a target, but has only {named}.")
    first, second = (free.pop(0) if own is None else own for own in (first, second))
    if first == second:
        raise ValueError("source and target are the same column. Name two columns.")
    if row := edges.one(f"WHERE c{first} IS NULL OR c{second} IS NULL"):
        raise ValueError(
            f"In {edges.origin} the row {row} lacks one end of its link. Complete or remove it."
        )
    return first, second


def _times_table(times: Any, own: Any, linked: Any) -> Any:
    """A node table from times by id, or from a plain array of them."""
    if isinstance(times, Mapping | pd.Series):
        return pd.Series(times).rename_axis("id").reset_index(name="time")
    times = np.asarray(times)
    if own is not None and times.shape == (len(own),):
        return own.assign(time=times)
    numbers = pd.to_numeric(linked(), errors="coerce")
    if own is None and times.ndim == 1 and np.isfinite(numbers).all():
        if numbers.min() == 0 or numbers.max() == len(times):
            return pd.DataFrame({"id": np.arange(len(times)) + (numbers.min() > 0), "time": times})
        if len(numbers) == len(times):
            return pd.DataFrame({"id": np.sort(numbers), "time": times})
    raise ValueError(
        f"Cannot match {times.size} times to the nodes. Give a dict or a table from id to time."
    )


def _with_index(nodes: Any) -> Any:
    """A DataFrame's ids may be in its index."""
    if isinstance(nodes, Path) or (nodes.index.dtype.kind == "i" and nodes.index.name is None):
        return nodes
    frame: Any = nodes
    return (
        frame if frame.index.name in frame else frame.reset_index(names=frame.index.name or "node")
    )


def _values(text: Any) -> np.ndarray:
    """A column as numbers if nothing is lost by that, and otherwise as text."""
    known = text.dropna()
    if known.str.fullmatch(r"-?(0|[1-9]\d{0,14})").all() and len(known) == len(text):
        return text.to_numpy().astype(np.int64)
    numeric = known.str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[+-]?\d+)?|-?inf").all()
    return text.fillna("nan").to_numpy().astype(float) if numeric else text.to_numpy(object)


def _parsed(text: Any, dayfirst: bool | None) -> np.ndarray:
    codes, distinct = pd.factorize(text)
    return parse_times(np.asarray(distinct, object), dayfirst)[codes]


def _node_columns(table: Table, id: Any, time: Any, dayfirst: bool | None) -> dict[str, np.ndarray]:
    key, when = table.column("id", id) or 0, table.column("time", time)
    if when is None and not table.names and table.width > 1:
        if table.width > 2:
            raise ValueError(
                f"{table.origin} has no header. Say which column is the time with time= "
                "(--time), from 0."
            )
        when = 1
    rows = table.database.table("nodes").df()
    ids = rows[f"c{key}"]
    for wrong, problem in ((ids.isna(), "a row without an id"), (ids.duplicated(), "an id twice")):
        if wrong.any():
            raise ValueError(
                f"{table.origin} has {problem}: {rows[wrong].iloc[0].dropna().tolist()}. Mend "
                "that row."
            )
    columns = {"id": ids.to_numpy(object)}
    if when is not None:
        if len(missing := ids[rows[f"c{when}"].isna()]):
            raise ValueError(
                f"{len(missing)} nodes have no time, such as {missing[:5].tolist()}. Give each a "
                "time."
            )
        columns["time"] = _parsed(rows[f"c{when}"], dayfirst)
    for i, name in enumerate(table.names or ()):
        if name and i not in (key, when):
            columns[f"{name}_" if name in columns else name] = _values(rows[f"c{i}"].astype(object))
    return columns


def _numbered_ends(edges: Table, ends: tuple[int, ...], ids: np.ndarray) -> np.ndarray:
    """Each link's two ends as rows of the node table, in the order of the file."""
    edges.database.register(
        "ids", pd.DataFrame({"id": ids, "number": np.arange(len(ids), dtype=np.int32)})
    )
    query = "SELECT edges.rowid AS row, coalesce(number, -1) AS number "
    query += "FROM edges LEFT JOIN ids ON id = c{}"
    numbered = []
    for column in ends:
        found = edges.database.execute(query.format(column)).fetchnumpy()
        spread = np.full(found["row"].max() + 1, -2, np.int32)  # a deleted header leaves a gap
        spread[found["row"]] = found["number"]
        numbered.append(spread[spread > -2])
    return np.array(numbered)


def read(
    edges: Any,
    nodes: Any = None,
    *,
    source: str | int | None = None,
    target: str | int | None = None,
    time: str | int | None = None,
    id: str | int | None = None,
    swap: bool | None = None,
    dayfirst: bool | None = None,
    header: bool | None = None,
) -> Network:
    """Read an observed network. Every link is kept, and ids stay text.

    Parameters
    ----------
    edges : path, DataFrame, networkx graph or igraph graph
        A file may be delimited UTF-8 text, gzip of that, Parquet, Pajek, GraphML or GML.
    nodes : path, DataFrame, dict or array, optional
        A table with a row for each node, or just their times. Nodes without links are kept.
    source, target : str or int, optional
        The columns of the citing and the cited node, by name or by number from 0.
    time : str or int, optional
        The column of years, dates or timestamps, in the node table if there is one and otherwise in
        the edges. Without times, the ids or the rows must be in order of arrival.
    id : str or int, optional
        The node table's column of ids.
    swap : bool, optional
        True exchanges source and target. False says that they are right as they are.
    dayfirst : bool, optional
        Whether 01/02/2004 is in February, where the dates themselves do not show it.
    header : bool, optional
        Whether the edge file's first row holds names, where it does not show it.

    Returns
    -------
    Network
        Its nodes are numbered in order of arrival, and `nodes` has their `id` and `time`.

    Examples
    --------
    >>> import pandas as pd
    >>> from netgrowth import empirical
    >>> links = pd.DataFrame({"citing": ["007", "NA", "NA"], "cited": ["C#", "C#", "007"]})
    >>> network = empirical.read(links)
    >>> network.nodes.id.tolist(), network.indegree.tolist()
    (['C#', '007', 'NA'], [2, 1, 0])
    """
    edges, nodes, own, directed = _source(edges), _source(nodes), None, True
    sources = tuple(data.resolve() for data in (edges, nodes) if isinstance(data, Path))
    if graph := graphs.as_tables(edges):
        edges, own, directed = graph
    elif not isinstance(edges, Path | pd.DataFrame):
        if np.ndim(edges) != 2:
            raise TypeError(
                f"edges must be a file, a table or a graph, but got {type(edges).__name__}."
            )
        edges = pd.DataFrame(edges).rename(columns={0: "source", 1: "target"})
    if isinstance(nodes, Path) and nodes.suffix.lower() in (".clu", ".vec"):
        try:
            nodes = np.loadtxt(nodes, comments=["*", "%"], encoding="utf-8-sig", ndmin=1)
        except ValueError as error:
            raise ValueError(f"{nodes} must hold one number a line. {error}") from None

    with duckdb.connect(config={"temp_directory": ""}) as database:
        database.execute("SET enable_progress_bar = false")
        links = Table(database, "edges", edges, (source, target, time), header)
        if not links.one(""):
            raise ValueError(f"{links.origin} has no links. Give a row for each link.")
        ends = _end_columns(links, source, target)[:: -1 if swap else 1]

        def linked() -> np.ndarray:
            query = (
                f"SELECT c{ends[0]} AS id FROM edges UNION SELECT c{ends[1]} FROM edges ORDER BY 1"
            )
            return database.execute(query).fetchnumpy()["id"]

        if nodes is not None and not isinstance(nodes, Path | pd.DataFrame):
            nodes, time = _times_table(nodes, own, linked), "time"
        nodes = own if nodes is None else _with_index(nodes)
        in_edges = time in (links.names or ()) and (
            nodes is None or (nodes is own and time not in nodes)
        )
        columns: dict[str, Any] = {"id": linked()} if nodes is None else {}
        if nodes is not None:
            table = Table(database, "nodes", nodes, (id, time), None)
            columns = _node_columns(table, id, None if in_edges else time, dayfirst)
        numbered = _numbered_ends(links, ends, columns["id"])
        if (numbered < 0).any():
            missing = sorted(set(linked()) - set(columns["id"]))
            raise ValueError(
                f"The node table misses {len(missing):,} linked nodes, such as {missing[:5]}. Add "
                "them, or name its column of ids with id= (--id)."
            )
        if nodes is None:
            _check_spelling(numbered, columns["id"])
        when = None if "time" in columns else links.column("time", time)
        if when is not None and when not in ends:
            columns["time"] = _times_of_links(links, when, numbered, len(columns["id"]), dayfirst)
        by_name = "citing" in str((links.names or [""] * links.width)[ends[0]]).lower()
    network = _arranged(numbered, columns, nodes is not None, directed, by_name or swap is not None)
    return replace(network, sources=sources)


def _check_spelling(numbered: np.ndarray, ids: np.ndarray) -> None:
    """Refuse ids that a program has respelt, which would split one node or merge several."""
    remedy = "Ids are text. If these are meant, list the nodes in a table with nodes= (--nodes)."
    if rounded := re.search(r"\n(\d[.,]\d+[eE]\+\d+)\n", "\n".join(["", *ids, ""])):
        raise ValueError(
            f"The id {rounded[1]!r} looks like a number that a spreadsheet has rounded. Save the "
            f"column as text. {remedy}"
        )
    cites, cited = (np.bincount(ends, minlength=len(ids)) > 0 for ends in numbered)
    if (cites & cited).any():
        return
    text = pd.Series(ids, dtype=object)
    alike = text.str.casefold().str.replace(r"^0+(?=\d)|(?<=\d)[.,]0+$", "", regex=True)
    if len(twice := alike[cites & alike.isin(alike[cited])]):
        pair = text[alike == twice.iloc[0]].tolist()
        raise ValueError(
            "The sources and the targets share no id, and seem to be spelt in two ways, as "
            f"{pair}. Write both columns alike. {remedy}"
        )


def _times_of_links(
    links: Table, when: int, numbered: np.ndarray, n: int, dayfirst: bool | None
) -> np.ndarray:
    """A node's time is that of the first link at which it is seen."""
    if row := links.one(f"WHERE c{when} IS NULL"):
        raise ValueError(f"In {links.origin} the row {row} has no time. Give each link one.")
    text = links.database.execute(f"SELECT c{when} AS time FROM edges").fetchnumpy()["time"]
    distinct, codes = np.unique(_parsed(text, dayfirst), return_inverse=True)
    first = np.minimum(*(first_seen(ends, codes, n) for ends in numbered))
    if np.isinf(first).any():
        raise ValueError(
            "Nodes without links get no time from the links. Put times in the node table."
        )
    return distinct[first.astype(int)]


def _as_written(numbered: np.ndarray, columns: dict[str, Any], before: np.ndarray) -> Network:
    """A network that `Network.write` saved, whose node table records the order."""
    n, removed = len(before), columns.pop("removed_at", None)
    removed = None if removed is None else np.nan_to_num(removed.astype(float), nan=np.inf)
    after = np.append(before[1:], numbered.shape[1])
    return Network(None, n, numbered.T, columns, None, (before, after), removed)


def _arranged(
    numbered: np.ndarray, columns: dict[str, Any], listed: bool, directed: bool, trusted: bool
) -> Network:
    """Number the nodes in order of arrival, and put the links in that order too."""
    n, before = len(columns["id"]), columns.pop("links_before", None)
    if before is not None and before.dtype.kind == "i" and (np.diff(before) >= 0).all():
        return _as_written(numbered, columns, before)
    orders = {}
    if pd.Series(columns["id"][:100], dtype=object).str.fullmatch(r"-?\d+").all():
        with suppress(ValueError):
            if np.isfinite(numbers := columns["id"].astype(float)).all():
                orders["the ids"] = numbers
    if listed:
        orders["the node table's order"] = np.arange(n)
    time = np.unique(columns["time"], return_inverse=True)[1] if "time" in columns else None
    if not directed:
        if time is None and not orders:
            raise ValueError("An undirected graph needs times. Give them with nodes=.")
        key = next(iter(orders.values())) if time is None else time
        numbered = np.where(key[numbered[0]] >= key[numbered[1]], numbered, numbered[::-1])
    ranks = arrival_ranks(numbered[0], numbered[1], n, time, orders, trusted)
    numbered, order = ranks[numbered], np.argsort(ranks)
    newer = np.maximum(*numbered)
    if (newer[1:] < newer[:-1]).any():
        numbered = numbered[
            :, np.sort(newer.astype(np.int64) << 32 | np.arange(len(newer))) & (2**32 - 1)
        ]
    return Network(None, n, numbered.T, {name: values[order] for name, values in columns.items()})
