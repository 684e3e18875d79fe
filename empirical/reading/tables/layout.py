"""What separates the cells of a text, and which of its rows is the header."""

import re

import numpy as np

from . import roles
from .cells import Cells

BLANKS = " "
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", BLANKS: "blank"}
NUMBER = re.compile(r"[+-]?\.?\d[\d.,:/ TZeE+-]*")  # or a date
HEAD_ROWS = 400  # enough to judge a table by
_HEADER_WITHIN = 40  # rows
_MOST_TITLES = 5  # rows above a header that have as many cells as a row of data
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"(?![^\n\t;|, ])')


def find_separator(head: str, chosen: list[str]) -> str:
    """The separator that shows a header, or else splits most lines. Blanks come last."""
    head = _QUOTED.sub(lambda cell: roles.key(cell[0]) or "_", head)
    lines = [line for line in head.split("\n")[:HEAD_ROWS] if line.strip()]
    body = [line for line in lines if not line.lstrip().startswith(("#", "%"))] or lines

    def merit(separator: str) -> tuple[bool, bool, bool, float]:
        def cells(line: str) -> list[str]:
            return line.split(None if separator == BLANKS else separator)

        rows = [cells(line) for line in body]
        # A first cell such as "2 1" shows that the line has been split at a decimal comma.
        share = np.mean([len(row) > 1 and not re.match(r"\s*\d+\s+\d", row[0]) for row in rows])
        has_header = any(_names_roles(cells(line), chosen) for line in lines[:_HEADER_WITHIN])
        return bool(share > 0.5), has_header, separator != BLANKS, float(share)

    return max(SEPARATORS, key=merit)


def _names_roles(cells: list[str], chosen: list[str]) -> bool:
    return sum(roles.is_known(cell, chosen) for cell in cells if cell) >= 2


def uncommented(cells: list[str]) -> list[str]:
    """A header without the comment mark that it may stand behind."""
    first = cells[0].lstrip("#% ")
    return [first, *cells[1:]] if first or not cells[0] else cells[1:]


def find_header(rows: Cells, marked: np.ndarray, chosen: list[str]) -> int | None:
    """The first row with two names that we know, if what is above it could be titles."""
    width = int(np.median(rows.filled[:HEAD_ROWS][~marked[:HEAD_ROWS]])) if not marked.all() else 2
    titles = 0
    for index in range(min(len(rows), _HEADER_WITHIN)):
        cells = [cell for cell in uncommented(rows.row(index)) if cell]
        fits = len(cells) <= max(width, 2) or not marked[index]  # unlike a comment in prose
        if fits and _names_roles(cells, chosen):
            return index
        if not marked[index] and len(cells) >= max(width, 2):
            titles += 1
            if titles > _MOST_TITLES or all(map(NUMBER.fullmatch, cells[:2])):
                break
    return None


def is_title(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row of one cell is a title, and not a node or a link that lacks an end."""
    filled = [cell for cell in cells if cell]
    if len(filled) != 1 or NUMBER.fullmatch(filled[0]):
        return False
    above_numbers = any(NUMBER.fullmatch(row[0]) for row in below)
    return above_numbers or " " in filled[0] or filled[0].startswith("sep=")


def is_header(rows: Cells, chosen: list[str], origin: str) -> bool:
    """Whether the first row holds names, where they are not ones that we know."""
    first = [cell for cell in rows.row(0) if cell]
    below = [rows.row(index) for index in range(1, min(len(rows), HEAD_ROWS))]
    if any(map(NUMBER.fullmatch, first)):
        return False
    if any(all(map(NUMBER.fullmatch, column)) for column in zip(*below, strict=False)):
        return True
    later = rows.among(rows.rows(slice(1, None)).flat()[1])
    if later[rows.rows(slice(1)).flat()[1]].any():
        return False
    if any(roles.is_known(cell, chosen) for cell in first):
        return True
    if not below:
        return False
    raise ValueError(
        f"The first row of {origin}, {first}, may be a header or data. Say which with header=True "
        "or False (--header or --no-header)."
    )
