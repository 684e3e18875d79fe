"""Rows of results as a plain table, JSON, CSV, Markdown or LaTeX. Text in a cell stays text."""

import csv
import io
import json
import math
import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from .latex import latex_text

Format = Literal["table", "json", "csv", "markdown", "latex"]
Entry = int | float | str | None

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

    body = [[_shown(entry, digits) for entry in row] for row in entries]
    numeric = [all(isinstance(row.get(name), numbers.Number) for row in rows) for name in names]
    layout = _Layout(names, body, numeric)
    if format == "latex":
        return _latex(layout)
    if format == "markdown":
        return _markdown(layout)
    return _aligned(layout)


def _entry(value: Any) -> Entry:
    """A Python number or text. An mpmath number becomes text, so that it keeps its digits."""
    if hasattr(value, "item"):  # one of NumPy's
        value = value.item()
    return value if value is None or isinstance(value, int | float) else str(value)


def _is_missing(entry: Entry) -> bool:
    return entry is None or (isinstance(entry, float) and math.isnan(entry))


def _shown(entry: Entry, digits: int) -> str:
    if _is_missing(entry):
        return ""
    return f"{entry:.{digits}g}" if isinstance(entry, float) else str(entry)


def _json(names: list[str], entries: list[list[Entry]]) -> str:
    def valid(entry: Entry) -> Entry:
        """JSON has neither NaN nor infinity."""
        if _is_missing(entry):
            return None
        return str(entry) if entry in (math.inf, -math.inf) else entry

    records = [dict(zip(names, map(valid, row), strict=True)) for row in entries]
    return json.dumps(records, indent=2)


def _csv(names: list[str], entries: list[list[Entry]]) -> str:
    def safe(entry: Entry) -> Entry:
        if isinstance(entry, str):
            return inert(entry)
        return "" if _is_missing(entry) else entry

    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerows(map(safe, row) for row in [names, *entries])
    return buffer.getvalue().rstrip("\n")


def _latex(layout: _Layout) -> str:
    def line(texts: list[str]) -> str:
        return " & ".join(map(latex_text, texts)) + r" \\"

    columns = "".join("r" if numeric else "l" for numeric in layout.numeric)
    lines = [
        r"\begin{tabular}{" + columns + "}",
        r"\hline",
        line(layout.head),
        r"\hline",
        *map(line, layout.body),
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _markdown(layout: _Layout) -> str:
    def escaped(text: str) -> str:
        one_line = " ".join(text.split())
        return re.sub(_MARKDOWN_MARK, r"\\\g<0>", one_line)

    def line(texts: list[str]) -> str:
        return "| " + " | ".join(map(escaped, texts)) + " |"

    rule = "|" + "".join("--:|" if numeric else "---|" for numeric in layout.numeric)
    return "\n".join([line(layout.head), rule, *map(line, layout.body)])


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
