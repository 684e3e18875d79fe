"""Where the times of the nodes and of the links come from."""

import io
import re
from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .files import open_file
from .links import Kind, Links
from .options import Options
from .ordering import NEARLY_ALL, come_with
from .tables import EMPTY, Table, roles
from .times import Times, parse_times, years_of

_NO_TIME = ", or say that there is none with time=False (--time none)"
_SOURCE, _TARGET = 0, 1  # the rows of the ends


class TimeColumn(NamedTuple):
    """The times in one column of a table."""

    table: Table
    column: int
    times: Times

    def __str__(self) -> str:
        return f"{self.table.label(self.column)} of {self.table.origin}"


def is_plain_times(value: Any) -> bool:
    """Whether the user has given just times: a dict, an array or a Pajek partition."""
    if isinstance(value, str | PathLike):
        return re.search(r"\.(clu|vec)(\.gz)?$", str(value), re.IGNORECASE) is not None
    return isinstance(value, Mapping) or (
        np.ndim(value) > 0 and not isinstance(value, pd.DataFrame)
    )


def times_by_id(times: Any, links: Links, in_order: np.ndarray | None) -> pd.DataFrame:
    """A node table from just times. `in_order` is the ids that an array follows, if any."""
    if isinstance(times, Mapping | pd.Series):
        return pd.Series(times).rename_axis("id").reset_index(name="time")
    times = _partition(times) if isinstance(times, str | PathLike) else np.asarray(times)
    if in_order is None and times.ndim == 1:
        numbers = pd.to_numeric(links.ids, errors="coerce")
        if np.isfinite(numbers).all() and (numbers.min() == 0 or numbers.max() == len(times)):
            in_order = np.arange(len(times)) + (numbers.min() > 0)
        elif np.isfinite(numbers).all():
            in_order = links.ids[np.argsort(numbers)]
    if in_order is None or times.shape != in_order.shape:
        raise ValueError(
            f"Cannot match {times.size} times to the nodes. Give a dict or a table from id to time."
        )
    return pd.DataFrame({"id": in_order, "time": times})


def _partition(name: str | PathLike[str]) -> np.ndarray:
    text = open_file(name).text(None)[0]
    try:
        return np.loadtxt(io.StringIO(text), comments=["*", "%"], ndmin=1)
    except ValueError as error:
        raise ValueError(f"{name} must hold one number a line. {error}") from None


def find_time(tables: list[Table], links: Links, options: Options) -> TimeColumn | None:
    """The column of times, in the first of some tables of nodes that has one, or in the links."""
    if options.time is False:
        return None
    tables = tables + ([links.rows] if links.rows else [])
    if options.time is not None:
        if not tables:
            raise ValueError(f"{links.account.name} has no times. Give them with nodes= (--nodes).")
        table = next((table for table in tables if table.has(options.time)), tables[0])
        return _read(table, table.chosen(options.time), options)
    for table in tables:
        if table is not links.rows and not table.names and table.width > 1:
            if table.width > 2:
                raise table.unsure("time", list(range(table.width)), _NO_TIME)
            return _read(table, 1, options)
        if columns := table.named("time"):
            return _finest(table, columns, options)
    for table in tables:
        doubtful = [i for i, name in enumerate(table.names or ()) if roles.suggests_time(name)]
        doubtful = [column for column in doubtful if table.cells.column(column).any()]
        if doubtful:
            listed = ", ".join(map(table.label, doubtful))
            raise ValueError(
                f"In {table.origin} no name surely means a node's arrival, though {listed} may "
                f"be times. Its columns are {table.names}. Name one with time= (--time){_NO_TIME}."
            )
    return None


def find_link_time(
    links: Links, node_time: TimeColumn | None, options: Options, as_written: bool
) -> TimeColumn | None:
    """The column of the links' own times, if they do not just come with their nodes.

    `as_written` says that netgrowth wrote the tables, which it does with no needless column.
    """
    rows = links.rows
    if node_time is None or rows is None:
        return None
    if node_time.table is rows:
        times = node_time.times
        return None if _come_with_end(links, _SOURCE, times.start, times.known) else node_time

    name = str(options.time)
    is_chosen = name in options.column_names and rows.has(name)
    columns = [rows.chosen(name)] if is_chosen else rows.named("time")
    if not columns:
        return None
    # A column that only repeats the times of either end is not parsed, so it need not be readable.
    cells = rows.cells.column(columns[0])
    filled = cells != EMPTY
    repeats_nodes = any(_come_with_end(links, end, cells, filled) for end in (_SOURCE, _TARGET))
    return None if repeats_nodes and not as_written else _finest(rows, columns, options)


def _come_with_end(links: Links, end: int, times: np.ndarray, known: np.ndarray) -> bool:
    """Whether each node's links at that end have one time. Known citations may have a few slips."""
    if links.kind is Kind.MESSAGES:
        return False
    share = NEARLY_ALL if links.kind is Kind.CITATIONS else 1
    return come_with(links.ends[end][known], times[known].astype(float), share)


def _read(table: Table, column: int, options: Options) -> TimeColumn:
    codes, distinct = pd.factorize(table.cells.column(column))
    try:
        times = parse_times(table.cells.texts[distinct], options.dayfirst)
    except ValueError as error:
        raise ValueError(f"In {table.label(column)} of {table.origin}: {error}") from None
    return TimeColumn(table, column, times.at(codes))


def _finest(table: Table, columns: list[int], options: Options) -> TimeColumn:
    """The only column, or of a year and a date that agree, the fuller and then the finer."""
    if len(columns) == 1:
        return _read(table, columns[0], options)
    try:
        found = [_read(table, column, options) for column in columns]
    except ValueError:
        raise table.unsure("time", columns, _NO_TIME) from None
    known = np.all([each.times.known for each in found], axis=0)
    years = np.array([years_of(each.times)[known] for each in found])
    dated = [each for each in found if each.times.start.dtype.kind == "M"]
    if len(dated) > 1 or not (years == years[0]).all():
        raise table.unsure("time", columns, _NO_TIME)
    return max(dated + found, key=lambda each: each.times.known.sum())
