"""Each kind of input, to the reader that it needs."""

import ast
import re
from dataclasses import replace
from functools import cache
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from . import graphs, links
from .files import File, open_file
from .links import Links
from .options import Options
from .tables import BLANKS, Table, read_frame, read_parquet, read_text, workbook_text

# A line of networkx's write_edgelist ends in a dict of attributes.
_ATTRIBUTES = re.compile(r"[ \t,;|](\{(?:['\"\d].*)?\})[ \t]*$", re.MULTILINE)
_FIRST_DATA_LINE = re.compile(r"^[^#%\s].*", re.MULTILINE)


def read_links(edges: Any, options: Options, listed: np.ndarray | None) -> Links:
    """The links in a file, a table or a graph. `listed` is the texts of any node table."""
    if isinstance(edges, str | PathLike):
        file = open_file(edges)
        if graph := graphs.from_file(file, options, listed):
            return graph
        if file.suffix == ".adjlist":
            table = _file_table(file, "edges", options._replace(header=False), listed, BLANKS)
            return links.adjacency_list(table)
        return links.from_table(_file_table(file, "edges", options, listed), options, listed)
    if graph := graphs.from_object(edges, options, listed):
        return graph
    if not isinstance(edges, pd.DataFrame) and np.ndim(edges) != 2:
        raise TypeError(
            f"edges must be a file, a table or a graph, but got {type(edges).__name__}."
        )
    return links.from_table(read_frame(pd.DataFrame(edges), "the edges table"), options, listed)


def read_node_table(nodes: Any, options: Options) -> Table:
    """The table of nodes in a file or a DataFrame."""
    if isinstance(nodes, str | PathLike):
        # A row that starts with # and has a node's cells is a node.
        options = options._replace(header=None, comments=bool(options.comments))
        return read_table(nodes, options)
    if not isinstance(nodes, pd.DataFrame):
        raise TypeError(f"nodes must be a file, a table or times, but got {type(nodes).__name__}.")
    index = nodes.index
    if (index.dtype.kind != "i" or index.name) and index.name not in nodes:  # it holds the ids
        nodes = nodes.reset_index(names=index.name or "node")
    return read_frame(nodes, "the nodes table")


def read_table(path: str | PathLike[str], options: Options) -> Table:
    """The table in a file that has a row for each node."""
    return _file_table(open_file(path), "nodes", options, None)


def _file_table(
    file: File, role: str, options: Options, listed: np.ndarray | None, separator: str | None = None
) -> Table:
    origin = str(file.path)
    if file.data.startswith(b"PAR1"):
        table = read_frame(read_parquet(file), origin, "Parquet")
    elif file.is_workbook:
        text, sheet = workbook_text(file, role)
        table = read_text(text, origin, options, listed, ",")
        table = replace(table, format=f"workbook, sheet {sheet!r}", typed=True)
    else:
        text, encoding = file.text(options.encoding)
        first = _FIRST_DATA_LINE.search(text)
        if first and _ATTRIBUTES.search(first[0]):
            table = _with_attributes(text, origin, options, listed)
        else:
            table = read_text(text, origin, options, listed, separator)
        table = replace(table, format=f"{table.format} ({encoding})")
    return replace(table, format=file.described(table.format), path=file.path.resolve())


def _with_attributes(text: str, origin: str, options: Options, listed: np.ndarray | None) -> Table:
    """An edge list from networkx, with a column for each attribute."""
    options = options._replace(header=False)
    ends = read_text(_ATTRIBUTES.sub("", text), origin, options, listed, None)
    wrong = ends.cells.filled != 2
    if wrong.any():
        raise ValueError(
            f"{ends.where(int(wrong.argmax()))} is not two ids and their attributes. If ids hold "
            "blanks, write the file with delimiter='\\t'."
        )

    @cache
    def parsed(attributes: str) -> dict[str, Any]:
        try:
            return dict(ast.literal_eval(re.sub(r"np\.\w+(?=\()", "", attributes)))
        except (ValueError, SyntaxError, TypeError):
            raise ValueError(
                f"Cannot read the attributes {attributes[:60]} in {origin}. Write the file with "
                "data=False."
            ) from None

    lines = text.split("\n")
    found = (_ATTRIBUTES.search(lines[line - 1]) for line in ends.lines.tolist())
    attributes = pd.DataFrame([parsed(match[1]) if match else {} for match in found], dtype=object)
    frame = graphs.with_ends(attributes, ends.text(0), ends.text(1))
    table = read_frame(frame, origin, "networkx edge list")
    return replace(table, lines=ends.lines, others=ends.others, typed=False)
