"""Saving tables as delimited text or Parquet, in the format that a file's name asks for."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...models.output import FORMULA, inert
from .files import FileName, replacing

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyRelation

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": " "}


class _TextFormat(NamedTuple):
    separator: str
    compression: str  # as DuckDB names it


def check_table_names(*paths: FileName | None) -> None:
    """Refuse, before a long run, a name that asks for no format. None is a file not asked for."""
    for path in paths:
        if path is not None:
            _text_format(path)


def write_tables(tables: "Iterable[tuple[FileName, pd.DataFrame]]") -> None:
    """Save (path, DataFrame) pairs, all of them or none."""
    import duckdb

    with ExitStack() as stack, duckdb.connect() as database:
        for path, table in tables:
            draft = str(stack.enter_context(replacing(path)))
            text = _text_format(path)
            relation = database.from_df(table)
            try:
                if text:
                    _without_formulas(relation).write_csv(
                        draft, use_tmp_file=False, sep=text.separator, compression=text.compression
                    )
                else:
                    relation.write_parquet(draft, use_tmp_file=False)
            except duckdb.IOException as error:
                raise OSError(f"Cannot write {path}: {error}") from None


def _text_format(path: FileName) -> _TextFormat | None:
    """The format that a file's name asks for, or None for Parquet."""
    name = Path(path).name.lower()
    ending = Path(name.removesuffix(".gz")).suffix
    if ending in _SEPARATORS:
        return _TextFormat(_SEPARATORS[ending], "gzip" if name.endswith(".gz") else "none")
    if name.endswith(".parquet"):
        return None
    raise ValueError(
        f"Cannot tell a format from the name {path}. End it in .csv, .tsv, .txt, any of those "
        "with .gz, or .parquet."
    )


def _without_formulas(relation: "DuckDBPyRelation") -> "DuckDBPyRelation":
    """Quote text that a spreadsheet would run as a formula. `empirical.read` undoes this."""
    pattern = FORMULA.replace("'", "''")
    selected = []
    for number, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        column = f"#{number}"
        if str(kind) == "VARCHAR":
            is_formula = f"regexp_matches({column}, '^{pattern}')"
            column = f"CASE WHEN {is_formula} THEN chr(39) || {column} ELSE {column} END"
        heading = inert(name).replace('"', '""')
        selected.append(f'{column} AS "{heading}"')
    return relation.project(", ".join(selected))
