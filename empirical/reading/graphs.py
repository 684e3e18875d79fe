"""The links in graph objects, graph files and matrices."""

import io
import re
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...simulate import Account
from ...simulate.io import GraphParts, graph_parts, optional
from .files import File
from .links import Links
from .options import Options
from .tables import read_frame


class _Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    opening: bytes  # a pattern for the start of such a file, whatever its name


_PAJEK = _Format("Pajek", (".net", ".pajek"), rb"(?i)\*(network|vertices)")
_GML = _Format("GML", (".gml",), rb"(Creator .*\s+)?(Version .*\s+)?graph\s*\[")
_GRAPHML = _Format("GraphML", (".graphml",), rb"(<\?xml.*?>\s*)?<graphml")
_MATRIX = _Format("Matrix Market", (".mtx", ".mm"), rb"%%? ?MatrixMarket")
_OTHER_MARKUP = rb"<\?xml|<!DOCTYPE|<html|[\[{]\s*[\[{\"]|(strict )?(di)?graph\b.*\{|FN .*\s+VR "
_PAJEK_LINKS = re.compile(r"^[ \t]*\*(arcs|edges).*\n((?:(?![ \t]*\*).*\n)*)", re.I | re.M)
_ID_ATTRIBUTES = ("name", "label", "id")


def from_file(file: File, options: Options, listed: np.ndarray | None) -> Links | None:
    """The links in a graph file, or None if it is not one."""
    start = file.data[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    formats = (_PAJEK, _GML, _GRAPHML, _MATRIX)
    found = [format for format in formats if re.match(format.opening, start)]
    found += [format for format in formats if file.suffix in format.suffixes]
    if not found:
        if re.match(_OTHER_MARKUP, start):
            raise ValueError(
                f"{file.path} is JSON, XML or other markup, not a table. Load it with pandas or "
                "networkx, and give read the DataFrame or the graph."
            )
        return None
    format = found[0]
    parts = _matrix(file, options) if format is _MATRIX else _by_igraph(file, format, options)
    links = _links(parts, str(file.path), file.described(format.name), listed)
    return replace(links, account=replace(links.account, path=file.path.resolve()))


def from_object(graph: Any, options: Options, listed: np.ndarray | None) -> Links | None:
    """The links in a networkx, igraph or NetworKit graph, or None if it is not one."""
    parts = graph_parts(graph, link_attributes=True)
    if parts is None:
        return None
    library = type(graph).__module__.partition(".")[0]
    return _links(parts, "the graph", f"{library} graph", listed)


def with_ends(attributes: pd.DataFrame, sources: ArrayLike, targets: ArrayLike) -> pd.DataFrame:
    """A table of links, with their ends in the first two columns."""
    ends = pd.DataFrame({"source": sources, "target": targets})
    return ends.join(attributes.drop(columns=list(ends), errors="ignore"))


def _by_igraph(file: File, format: _Format, options: Options) -> GraphParts:
    igraph = optional("igraph", "graphs")
    if format is _GRAPHML:  # which declares its own encoding
        data = file.data
        _require_one_direction(file, set(re.findall(rb"<edge\b[^>]*\sdirected=.(\w+)", data)))
    else:
        text = file.text(options.encoding)[0]
        data = (_one_kind_of_link(text, file) if format is _PAJEK else text).encode()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        copy = Path(folder) / "graph"
        copy.write_bytes(data)
        try:
            graph = igraph.Graph.Read(str(copy), format=format.name.lower())
        except igraph.InternalError as error:
            raise ValueError(f"Cannot read {file.path} as {format.name}: {error}.") from None
    parts = graph_parts(graph, link_attributes=True)
    assert parts
    # Pajek's labels often repeat, and its other files refer to nodes by number.
    return parts._replace(names=list(range(1, parts.n + 1))) if format is _PAJEK else parts


def _require_one_direction(file: File, marks: set[bytes]) -> None:
    default = b"true" if re.search(rb"edgedefault=.directed", file.data) else b"false"
    if marks - {default}:
        raise _mixed(file)


def _one_kind_of_link(text: str, file: File) -> str:
    """Pajek text without its empty sections. igraph would let the last one set all directions."""
    sections = list(_PAJEK_LINKS.finditer(text))
    used = [section for section in sections if re.search(r"^\s*\d", section[2], re.MULTILINE)]
    if len({section[1].lower() for section in used}) > 1:
        raise _mixed(file)
    for section in reversed(sections):
        if section not in used:
            text = text[: section.start()] + text[section.end() :]
    return text


def _mixed(file: File) -> ValueError:
    return ValueError(
        f"{file.path} has links both with and without a direction (*Arcs and *Edges in Pajek). "
        "Save it with one kind."
    )


def _matrix(file: File, options: Options) -> GraphParts:
    """Entry (i, j) is a link from i to j. A symmetric matrix has no direction."""
    from scipy import sparse
    from scipy.io import mminfo, mmread

    text = file.text(options.encoding)[0].lstrip()
    data = re.sub(r"^%+ ?", "%%", text).encode()  # some collections write one %
    try:
        symmetry = mminfo(io.BytesIO(data))[-1]
        matrix = sparse.coo_array(mmread(io.BytesIO(data)))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"Cannot read {file.path} as Matrix Market: {error}") from None
    rows, columns = matrix.shape
    if rows != columns:
        raise ValueError(f"{file.path} is {rows} by {columns}. A network's matrix is square.")
    directed = symmetry == "general"
    linked = (matrix.data != 0) & (directed | (matrix.row >= matrix.col))
    edges = np.stack([matrix.row[linked], matrix.col[linked]], axis=1)
    return GraphParts(rows, edges, directed, {}, {}, list(range(1, rows + 1)))


def _links(parts: GraphParts, origin: str, format: str, listed: np.ndarray | None) -> Links:
    attributes = {str(name): column for name, column in parts.node_attributes.items()}
    positions = {"node": parts.names or list(range(parts.n))}
    if parts.names:  # as text, so that a tuple is one id
        positions["node"] = [str(n) if isinstance(n, tuple) else n for n in parts.names]
    frame = pd.DataFrame(attributes | positions, dtype=object)
    nodes = read_frame(frame, origin, format)
    names = list(frame.columns)

    def is_key(column: int) -> bool:
        return nodes.cells.among(nodes.cells.column(column)).sum() == parts.n

    labels = [names.index(name) for name in _ID_ATTRIBUTES if name in names]
    labels = [column for column in labels if is_key(column)]
    position = names.index("node")
    keys = [position] if parts.names else [*labels, position]
    if listed is not None:  # then the ids are those that the node table uses
        known = set(listed)
        tried = [position, *labels] if format.startswith("networkx") else [*labels, position]
        keys = [column for column in tried if known.issuperset(nodes.text(column))] or keys
    key = keys[0]

    ends = np.array(parts.edges, np.int32).reshape(-1, 2).T
    if not ends.size:
        raise ValueError(f"{origin} has no links. Give a graph that has some.")
    others = pd.DataFrame(parts.link_attributes, index=range(ends.shape[1]), dtype=object)
    rows = read_frame(with_ends(others, *ends), origin, format) if others.size else None
    described = format if key == position else f"{format}, with nodes known by {nodes.label(key)}"
    return Links(
        nodes.text(key),
        ends,
        Account(origin, described, {"node": parts.n, "link": ends.shape[1]}),
        "the graph's own" if parts.directed else "none, so each link runs from its newer node",
        parts.directed,
        rows=rows,
        nodes=nodes,
        id_column=key,
        end_columns=() if key == position else (position,),
    )
