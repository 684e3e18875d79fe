"""A file's degrees: counted from its links, or listed in one of its columns.

Degrees need no order of arrival, so this reads files that `read` would refuse for lack of one.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...simulate import Network, Origin
from . import sources
from .links import Links, OneColumn
from .options import Options
from .tables import Table, check_spelling, roles

_NAMES_OF_DEGREES = {"degree", "degrees", "indegree", "outdegree", "k"}
_NAMES_OF_COUNTS = {"count", "counts", "frequency", "freq", "n", "nodes"}


class Degrees(NamedTuple):
    """A network with its nodes in no order, or else a number for each node; and how it was read."""

    content: Network | np.ndarray
    account: str


def read_degrees(path: Path, column: str | None, options: Options) -> Degrees:
    """The numbers in a file's only column or in a chosen one, or else the links in the file."""
    if column is not None:
        return _listed(path, column, options)
    try:
        links = sources.read_links(path, options, None)
    except OneColumn:
        return _listed(path, 0, options)
    if options.source is None and options.target is None:
        _refuse_degrees_as_ends(links)
    links = links.swapped() if options.swap else links
    check_spelling(links.ids, links.ends, links.typed, listed=links.nodes is not None)
    origin = Origin((links.account,), links.direction, None, "not needed", links.left_out)
    network = Network(None, len(links.ids), links.ends.T, origin=origin, directed=links.directed)
    return Degrees(network, str(network))


def _refuse_degrees_as_ends(links: Links) -> None:
    table = links.rows
    if not table or not table.names:
        return
    for column in links.end_columns:
        if roles.key(table.names[column]) in _NAMES_OF_DEGREES:
            raise ValueError(
                f"{table.origin} seems to list degrees, in {table.label(column)}, and not links. "
                "Name that column with --column, or the links' ends with --source and --target."
            )


def _listed(path: Path, column: str | int, options: Options) -> Degrees:
    # As a known name, the column shows which row is the header.
    table = sources.read_table(path, options._replace(id=column))
    index = table.chosen(column)
    table = table.complete([index], "its degree", options.skip_incomplete)
    numbers = pd.to_numeric(pd.Series(table.text(index)), errors="coerce").to_numpy(float)
    is_degree = (numbers >= 0) & (numbers == np.floor(numbers))
    if not is_degree.all():
        raise ValueError(
            f"{table.where(int(is_degree.argmin()))} has no whole number of at least 0 in "
            f"{table.label(index)}. Mend or delete it."
        )
    if not table.names and np.ptp(table.cells.filled):
        raise ValueError(
            f"{table.where(int(table.cells.filled.argmax()))} has more cells than other rows. "
            "Write numbers without separators for their thousands, or add a header."
        )
    if len(numbers) > 2 and numbers[-1] == numbers[:-1].sum() > 0:
        raise ValueError(f"{table.where(len(numbers) - 1)} is the total of the others. Delete it.")
    _refuse_histogram(table, index, numbers)
    return Degrees(numbers, f"Read {table.label(index)} of {table.account('node')}")


def _refuse_histogram(table: Table, index: int, numbers: np.ndarray) -> None:
    names = [name for column, name in enumerate(table.names or ()) if column != index]
    counts = [name for name in names if roles.key(name) in _NAMES_OF_COUNTS]
    if counts and len(np.unique(numbers)) == len(numbers):
        raise ValueError(
            f"{table.origin} seems to be a histogram, with its counts in {counts[0]!r}. Give a row "
            "for each node, or pass numpy.repeat(degrees, counts) to empirical.tail."
        )
