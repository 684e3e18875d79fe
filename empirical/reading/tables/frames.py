"""Tables whose cells have types: DataFrames, Parquet files and workbooks."""

import io
import tempfile
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from ..files import File
from . import roles
from .cells import Cells
from .table import Table

LIST_SEPARATOR = "\x1f"  # joins the items of a cell that was a list
_EXACT_UNTIL = {"float32": 2.0**24, "float64": 2.0**53}  # above this, whole numbers are rounded
_EXCEL_EXACT_UNTIL = 1e15
_NOTES = ("readme", "notes", "about", "info")
_SHEETS = {"edges": ("edges", "links", "citations"), "nodes": ("nodes", "papers", "vertices")}


def _text(value: object, exact_until: float) -> str:
    """A cell as text. A float too large to be exact gets a spelling that is refused as an id."""
    if isinstance(value, list | tuple | set | np.ndarray):
        return LIST_SEPARATOR.join(_text(item, exact_until) for item in value)
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value)) if abs(value) < exact_until else f"{value:.16e}"
    return str(value).strip()


def _factorised(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each cell's number among the distinct texts, and those texts."""
    exact_until = _EXACT_UNTIL.get(str(column.dtype).lower(), _EXACT_UNTIL["float64"])
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = pd.Series([_text(value, exact_until) for value in column], dtype=object)
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    if isinstance(distinct.dtype, np.dtype) and distinct.dtype.kind in "iu":
        return codes, list(map(str, distinct.tolist()))
    values = distinct.to_numpy() if distinct.dtype.kind == "f" else distinct
    return codes, [_text(value, exact_until) for value in values]


def read_frame(frame: pd.DataFrame, origin: str, format: str = "DataFrame") -> Table:
    """The table in a DataFrame."""
    rows, width = frame.shape
    texts = [""]
    codes = np.empty((rows, width), np.int64)
    for index in range(width):
        numbers, distinct = _factorised(frame.iloc[:, index])
        codes[:, index] = numbers + len(texts)
        texts += distinct
    unmerged = np.array(texts, object)
    cells = Cells(unmerged, codes.ravel(), np.arange(rows) * width, np.full(rows, width))
    numbered = frame.columns.equals(pd.RangeIndex(width))
    names = None if numbered else [str(name) for name in frame.columns]
    lines = np.arange(1, rows + 1)
    table = Table(origin, format, names, cells.respelt(unmerged), lines, Counter(), typed=True)
    return table.without(table.cells.filled == 0, "blank")


def read_parquet(file: File) -> pd.DataFrame:
    """The content of a Parquet file."""
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        copy = Path(folder) / "table.parquet"  # DuckDB would take the user's name for a pattern
        copy.write_bytes(file.data)
        try:
            return database.read_parquet(str(copy)).df()
        except duckdb.Error as error:
            problem = str(error).replace(str(copy), str(file.path))
            raise ValueError(f"Cannot read {file.path} as Parquet: {problem}") from None


def workbook_text(file: File, role: str) -> tuple[str, str]:
    """The only sheet, or the one named for the `role`, as comma-separated text; and its name."""
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(
            io.BytesIO(file.data),
            sheet_name=None,
            header=None,
            dtype=object,
            na_filter=False,
            engine="calamine",
        )
    except CalamineError as error:
        raise ValueError(f"Cannot read the workbook {file.path}: {error}. Save it again.") from None
    used = [name for name, sheet in sheets.items() if sheet.shape[1] > 1] or list(sheets)
    used = [name for name in used if roles.key(name) not in _NOTES] or used
    names = used if len(used) == 1 else [n for n in used if roles.key(n) in _SHEETS[role]]
    if len(names) != 1:
        raise ValueError(
            f"{file.path} has the sheets {used}. Keep one, or call the right one {role!r}."
        )

    def text(value: object) -> str:
        return _text(float(value) if type(value) is int else value, _EXCEL_EXACT_UNTIL)

    sheet = sheets[names[0]].map(text)
    return sheet.to_csv(header=False, index=False, lineterminator="\n"), str(names[0])
