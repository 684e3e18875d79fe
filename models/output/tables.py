"""Rows of results as a plain table, JSON, CSV, Markdown or LaTeX. Text in a cell stays text."""

import csv
import io
import json
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..checks import MAX_DIGITS, whole_number
from .booktabs import Column, booktabs
from .cells import Cell, Entry, cell, error_columns, header, is_missing

Format = Literal["table", "json", "csv", "markdown", "latex"]

# What a spreadsheet would run, or a reader take for a comment, after any quotes already added.
FORMULA = r"'*(?:[=@\t\r]|[#%](?: |$)|[+-](?:$|.*[^0-9.eE+-]|.*[0-9.][+-]))"
# Markdown's marks. An underscore within a word is not one.
_MARKDOWN_MARK = r"[\\`*\[\]<>|$&~]|(?<!\w)_|_(?!\w)"


class _Layout(NamedTuple):
    """A table for people to read: its text, and which columns hold numbers, to be set right."""

    head: list[str]
    body: list[list[str]]
    numeric: list[bool]


def inert(text: str) -> str:
    """Text with the leading quote that stops a spreadsheet from running it."""
    return f"'{text}" if re.match(FORMULA, text) else text


def render(rows: Sequence[Mapping[str, Any]], format: Format, digits: int = 10) -> str:
    """The rows in a format. JSON and CSV keep every digit; the others show `digits`."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    entries = [[_entry(row.get(name)) for name in names] for row in rows]
    if format == "json":
        return _json(names, entries)
    if format == "csv":
        return _csv(names, entries)

    numeric = [all(_is_number(row.get(name)) for row in rows) for name in names]
    if format == "latex":
        return booktabs(_for_a_paper(names, entries, numeric, digits))
    if format == "markdown":
        return _markdown(_for_a_paper(names, entries, numeric, digits))
    body = [[_shown(entry, digits) for entry in row] for row in entries]
    return _aligned(_Layout(names, body, numeric))


def to_markdown(table: Any, digits: int = 10) -> str:
    """A DataFrame, or a list of dicts, as the commands print it with ``--format markdown``.

    Heads are symbols where they have one. A value and its error share a cell, and end at the
    error's second digit, or at the value's last of `digits` if that comes first.

    Examples
    --------
    >>> from netgrowth import models
    >>> print(models.to_markdown([{"exponent": 2.2493, "exponent_error": 0.0134}]))
    | γ |
    |--:|
    | 2.249 ± 0.013 |
    """
    return render(records(table), "markdown", whole_number("digits", digits, 1, MAX_DIGITS))


def to_latex(table: Any, digits: int = 10) -> str:
    r"""The same as `to_markdown`, in LaTeX for a document that loads booktabs.

    It fits the page of a plain article: long text wraps, and what is left goes on in more tables.

    Examples
    --------
    >>> from netgrowth import models, theory
    >>> table = theory.table("additive(eta)", {"eta": [1, 2]})[["eta", "exponent"]]
    >>> print(models.to_latex(table).splitlines()[2])
    $\eta$ & $\gamma$ \\
    """
    return render(records(table), "latex", whole_number("digits", digits, 1, MAX_DIGITS))


def records(table: Any) -> list[dict[str, Any]]:
    """The rows of a DataFrame or of a list of dicts. An index that has a name is a column too."""
    if hasattr(table, "to_dict"):
        table = table.reset_index(drop=not any(table.index.names)).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in table]


def _is_number(value: object) -> bool:
    return value is None or isinstance(value, numbers.Number)


def _entry(value: Any) -> Entry:
    """A Python number or text. An mpmath number becomes text, so that it keeps its digits."""
    if hasattr(value, "item"):  # one of NumPy's
        value = value.item()
    return value if value is None or isinstance(value, int | float) else str(value)


def _shown(entry: Entry, digits: int) -> str:
    if is_missing(entry):
        return ""
    return f"{entry:.{digits}g}" if isinstance(entry, float) else str(entry)


def _json(names: list[str], entries: list[list[Entry]]) -> str:
    def valid(entry: Entry) -> Entry:
        """JSON has neither NaN nor infinity."""
        if is_missing(entry):
            return None
        return str(entry) if entry in (math.inf, -math.inf) else entry

    records = [dict(zip(names, map(valid, row), strict=True)) for row in entries]
    return json.dumps(records, indent=2)


def _csv(names: list[str], entries: list[list[Entry]]) -> str:
    def safe(entry: Entry) -> Entry:
        if isinstance(entry, str):
            return inert(entry)
        return "" if is_missing(entry) else entry

    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerows(map(safe, row) for row in [names, *entries])
    return buffer.getvalue().rstrip("\n")


def _for_a_paper(
    names: list[str], entries: list[list[Entry]], numeric: list[bool], digits: int
) -> list[Column]:
    """The columns, with each one's errors in its own cells."""
    by_name = {name: [row[index] for row in entries] for index, name in enumerate(names)}
    errors = error_columns(
        [name for name, is_number in zip(names, numeric, strict=True) if is_number]
    )
    columns = []
    for name, is_number in zip(names, numeric, strict=True):
        if name not in errors.values():
            its_errors = by_name[errors[name]] if name in errors else [None] * len(entries)
            pairs = zip(by_name[name], its_errors, strict=True)
            cells = [cell(entry, digits, error) for entry, error in pairs]
            columns.append(Column(header(name), cells, is_number))
    return columns


def _markdown(columns: list[Column]) -> str:
    def escaped(text: str) -> str:
        one_line = " ".join(text.split())
        return re.sub(_MARKDOWN_MARK, r"\\\g<0>", one_line)

    def line(cells: Iterable[Cell]) -> str:
        return "| " + " | ".join(escaped(cell.text) for cell in cells) + " |"

    rule = "|" + "".join("--:|" if column.numeric else "---|" for column in columns)
    rows = zip(*(column.cells for column in columns), strict=True)
    return "\n".join([line(column.head for column in columns), rule, *map(line, rows)])


def _aligned(layout: _Layout) -> str:
    rows = [layout.head, *layout.body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(texts: list[str]) -> str:
        padded = [
            text.rjust(width) if numeric else text.ljust(width)
            for text, width, numeric in zip(texts, widths, layout.numeric, strict=True)
        ]
        return "  ".join(padded).rstrip()

    return "\n".join(map(line, rows))
