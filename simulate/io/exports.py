"""A network in other libraries' types, and in files."""

import importlib
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...models.output import FORMULA, inert
from .files import FileName, check_outputs, replacing

if TYPE_CHECKING:
    from ..network import Network

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " "}


def optional(module: str, extra: str) -> Any:
    """Import a module that comes with an extra."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ImportError(
            f"This needs {module}. Run `pip install {module}`, or install netgrowth's [{extra}] "
            "extra."
        ) from None


def _named_ends(network: "Network") -> np.ndarray:
    """The sources and the targets, by the user's ids if there are any."""
    ids = network.values.get("id")
    return network.edges.T if ids is None else ids[network.edges.T]


def to_networkx(network: "Network") -> Any:
    """See `Network.to_networkx`."""
    networkx, nodes = optional("networkx", "graphs"), network.nodes
    repeats = getattr(network.model, "repeats", False) or to_scipy(network).max() > 1
    graph = getattr(
        networkx, "Multi" * int(repeats) + ("DiGraph" if network.directed else "Graph")
    )()
    graph.add_nodes_from(zip(nodes.get("id", nodes.index), nodes.to_dict("records"), strict=True))
    graph.add_edges_from(zip(*_named_ends(network).tolist(), strict=True))
    return graph


def to_igraph(network: "Network") -> Any:
    """See `Network.to_igraph`."""
    graph = optional("igraph", "graphs").Graph(n=network.n, directed=network.directed)
    graph.add_edges(zip(*network.edges.T.tolist(), strict=True))
    for name, column in network.nodes.items():
        graph.vs[name] = column.tolist()
    return graph


def to_scipy(network: "Network") -> Any:
    """See `Network.to_scipy`."""
    from scipy import sparse

    ones = np.ones(len(network.edges), np.int64)
    matrix = sparse.csr_array((ones, tuple(network.edges.T)), shape=(network.n, network.n))
    return matrix if network.directed else matrix + matrix.T


def table_format(path: FileName) -> dict[str, Any]:
    """DuckDB's options for the format that a file's name asks for; none for Parquet."""
    name = Path(path).name.lower()
    separator = _SEPARATORS.get(Path(name.removesuffix(".gz")).suffix)
    if separator:
        return {"sep": separator, "compression": "gzip" if name.endswith(".gz") else "none"}
    if not name.endswith(".parquet"):
        raise ValueError(
            f"Cannot tell a format from the name {path}. End it in .csv, .tsv, .txt, any of those "
            "with .gz, or .parquet."
        )
    return {}


def check_table_names(*paths: FileName | None) -> None:
    """Refuse, before a long run, a name that asks for no format. None is a file not asked for."""
    for path in paths:
        if path is not None:
            table_format(path)


def write(
    network: "Network", path: FileName, nodes: FileName | None, inputs: Iterable[FileName] = ()
) -> None:
    """See `Network.write`. `inputs` are the files that the network was read from."""
    import pandas as pd

    check_table_names(path, nodes)
    check_outputs([path, nodes], inputs)
    tables = [
        (path, pd.DataFrame(_named_ends(network).T, columns=["source", "target"], copy=False))
    ]
    if nodes:
        tables.append((nodes, network.nodes.reset_index(drop="id" in network.values)))
    write_tables(tables)


def _inert(relation: Any) -> Any:
    """Quote text that a spreadsheet would run as a formula. `empirical.read` undoes this."""
    pattern, cells = FORMULA.replace("'", "''"), []
    for i, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        guarded = f"CASE WHEN regexp_matches(#{i}, '^{pattern}') THEN chr(39) || #{i} ELSE #{i} END"
        heading = inert(name).replace('"', '""')
        cells.append(f'{guarded if str(kind) == "VARCHAR" else f"#{i}"} AS "{heading}"')
    return relation.project(", ".join(cells))


def write_tables(tables: list[tuple[Any, Any]]) -> None:
    """Save (path, DataFrame) pairs, all of them or none."""
    import duckdb

    with ExitStack() as stack, duckdb.connect() as database:
        for name, table in tables:
            draft, options = str(stack.enter_context(replacing(name))), table_format(name)
            relation = database.from_df(table)
            try:
                save = _inert(relation).write_csv if options else relation.write_parquet
                save(draft, use_tmp_file=False, **options)
            except duckdb.IOException as error:
                raise OSError(f"Cannot write {name}: {error}") from None
