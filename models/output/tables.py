"""Rows of results as a plain table, JSON, CSV, Markdown or LaTeX. Text in a cell stays text."""

import csv
import io
import json
import math
import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from .results import latex_text

Format = Literal["table", "json", "csv", "markdown", "latex"]
# What a spreadsheet would run, or a reader take for a comment, after any quotes already added.
FORMULA = r"'*(?:[=@\t\r]|[#%](?: |$)|[+-](?:$|.*[^0-9.eE+-]|.*[0-9.][+-]))"


def inert(text: str) -> str:
    """Text with the leading quote that stops a spreadsheet from running it."""
    return f"'{text}" if re.match(FORMULA, text) else text


def _native(value: Any) -> Any:
    """A Python number or text. An mpmath number becomes text, so that it keeps its digits."""
    value = value.item() if hasattr(value, "item") else value
    return value if value is None or isinstance(value, int | float) else str(value)


def _shown(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.{digits}g}"
    return "" if value is None else str(value)


def render(rows: Sequence[Mapping[str, Any]], format: Format, digits: int = 10) -> str:
    """The rows in a format. JSON and CSV keep every digit; the others show `digits`."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[_native(row.get(name)) for name in names] for row in rows]
    if format == "json":

        def valid(value: Any) -> Any:
            finite = not isinstance(value, float) or math.isfinite(value)
            return value if finite else (None if math.isnan(value) else str(value))

        return json.dumps(
            [dict(zip(names, map(valid, row), strict=True)) for row in cells], indent=2
        )
    if format == "csv":
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="\n").writerows(
            [inert(v) if isinstance(v, str) else (v if v == v else "") for v in row]
            for row in [names, *cells]
        )
        return buffer.getvalue().rstrip("\n")
    right = [all(isinstance(row.get(name), numbers.Number) for row in rows) for name in names]
    lines = [names, *([_shown(value, digits) for value in row] for row in cells)]
    if format == "latex":
        head, *body = (" & ".join(map(latex_text, line)) + r" \\" for line in lines)
        opening = rf"\begin{{tabular}}{{{''.join('lr'[own] for own in right)}}}"
        return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])
    if format == "markdown":
        head, *body = (f"| {' | '.join(map(_markdown_text, line))} |" for line in lines)
        return "\n".join([head, "|" + "".join("--:|" if own else "---|" for own in right), *body])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    pads = [str.rjust if own else str.ljust for own in right]
    return "\n".join(
        "  ".join(pad(cell, w) for pad, cell, w in zip(pads, line, widths, strict=True)).rstrip()
        for line in lines
    )


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|$&~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))
