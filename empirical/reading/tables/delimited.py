"""Delimited text as a `Table`. Each line is data, a header, a comment or blank."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....models.output import FORMULA
from ..options import Options
from . import layout, quotes
from .cells import Cells, split
from .ids import SPREADSHEET_ERRORS
from .layout import BLANKS, NUMBER
from .table import Table

_HEAD = 1_000_000  # characters
# The texts that need a closer look. The others are used as they stand.
_UNUSUAL = r"^[\s\pZ\x{feff}#%'(:=+-]|[\s\pZ]$|[\x1c-\x1f]"
_MARK = re.compile(rf"\s*(?!{'|'.join(map(re.escape, SPREADSHEET_ERRORS))})[#%]")
_RULE = re.compile(r"[-=+:]{2,}")  # round a header, as databases and Markdown print one
_ROW_COUNT = re.compile(r"\(\d+ rows?\)")  # what a database prints below
_INERT = re.compile(f"'{FORMULA}")
_DATA, _MARKED, _COMMENT, _CONTINUED, _RULED = range(5)  # what the start of a line says of it


def read_text(
    text: str, origin: str, options: Options, listed: np.ndarray | None, separator: str | None
) -> Table:
    """The table in some text.

    `listed` is the texts of a node table, if there is one, which show what an id may look like.
    """
    separator = separator or layout.find_separator(text[:_HEAD], options.column_names)
    text = quotes.unquoted(_padding_removed(text, separator), separator, origin)
    raw, unusual = split(text, separator, _UNUSUAL)

    def starts_with(pattern: re.Pattern[str]) -> np.ndarray:
        matching = [code for code in unusual if pattern.match(raw.texts[code])]
        return raw.among(np.array(matching, int))[raw.codes[raw.starts]]

    kinds = np.zeros(len(raw), np.int8)
    kinds[starts_with(_MARK)] = _MARKED
    kinds[starts_with(quotes.COMMENT) | starts_with(_ROW_COUNT)] = _COMMENT
    kinds[starts_with(re.compile(quotes.CONTINUED))] = _CONTINUED
    kinds[_rules(raw, unusual)] = _RULED
    cells = _cleaned(raw, unusual, separator)

    format = f"{layout.SEPARATORS[separator]}-separated text"
    table = Table(origin, format, None, cells, np.arange(1, len(cells) + 1), Counter())
    table = table.without(kinds == _CONTINUED, "rest of a quoted cell")
    table = table.without(table.cells.filled == 0, "blank")
    table = table.without(kinds[table.lines - 1] == _RULED, "header")
    if options.header is not False:
        table = _below_known_header(table, kinds[table.lines - 1] != _DATA, options)
    table = table.without(_comments(table, kinds[table.lines - 1], options, listed), "comment")
    if not table.names:
        table = _below_other_header(table, options)
    return _checked(table) if table.names else table


def _padding_removed(text: str, separator: str) -> str:
    """Where blanks separate, one for each run, unless the rows show that some cells are empty."""
    if separator != BLANKS or not any(padding in text for padding in ("\t", "  ", "\n ")):
        return text.removeprefix(" ") if separator == BLANKS else text
    head = [line.split(BLANKS) for line in text[:_HEAD].split("\n")[: layout.HEAD_ROWS][:-1]]
    aligned = all(len(row) == len(head[0]) and row[0] for row in head)
    has_empty_cells = aligned and all(head[0]) and not all(map(all, head))
    return text if has_empty_cells else _collapsed(text)


def _collapsed(text: str) -> str:
    if '"' in text:  # blanks within quotes are part of a cell
        return re.sub(r'((?<!\S)"(?:[^"\n]|"")*+")|[ \t]+', lambda m: m[1] or " ", text)
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").removeprefix(" ")


def _rules(raw: Cells, unusual: list[int]) -> np.ndarray:
    """The rows that are only a rule of dashes."""
    dashes = [code for code in unusual if _RULE.fullmatch(raw.texts[code].strip())]
    if not dashes:
        return np.zeros(len(raw), bool)
    counts = np.add.reduceat(raw.among(np.array(dashes))[raw.codes], raw.starts, dtype=int)
    return (counts > 0) & (counts == raw.filled)


def _cleaned(raw: Cells, unusual: list[int], separator: str) -> Cells:
    """Without blanks round a cell, or the quote that keeps a spreadsheet from running it."""
    texts = raw.texts.copy()
    for code in unusual:
        text = quotes.restore(texts[code], separator).replace("\ufeff", "")
        texts[code] = text[1:] if _INERT.match(text) else text.strip()
    return raw if np.array_equal(texts[unusual], raw.texts[unusual]) else raw.respelt(texts)


def _with_header(table: Table, row: int, is_comment: np.ndarray | bool = False) -> Table:
    """Take the names from a row. What is above it is titles and comments."""
    names = layout.uncommented(table.cells.row(row))
    above = np.arange(len(table.cells)) < row
    comments = above & is_comment
    table = table.without(comments, "comment")
    headers = (above | (np.arange(len(above)) == row))[~comments]
    return replace(table.without(headers, "header"), names=names)


def _below_known_header(table: Table, marked: np.ndarray, options: Options) -> Table:
    row = layout.find_header(table.cells, marked, options.column_names)
    return table if row is None else _with_header(table, row, marked)


def _below_other_header(table: Table, options: Options) -> Table:
    cells = table.cells
    head = [cells.row(index) for index in range(min(len(cells), layout.HEAD_ROWS))]
    titles = 0
    if any(len(row) > 1 for row in head):
        while titles < len(head) and layout.is_title(head[titles], head[titles + 1 :]):
            titles += 1
    elif head and NUMBER.fullmatch(head[-1][0]):  # one column, where a title is a phrase over text
        for above, below in pairwise(head):
            if " " not in above[0] or NUMBER.fullmatch(above[0]) or NUMBER.fullmatch(below[0]):
                break
            titles += 1
    table = table.without(np.arange(len(cells)) < titles, "header")
    if not len(table.cells):
        raise ValueError(f"{table.origin} has only comments. Give a row for each link or node.")
    header = options.header
    if header is None:
        header = layout.is_header(table.cells, options.column_names, table.origin)
    return _with_header(table, 0) if header else table


def _comments(
    table: Table, kinds: np.ndarray, options: Options, listed: np.ndarray | None
) -> np.ndarray:
    """The rows that are comments. One such as ``#ml,#ai`` may instead start with an id."""
    cells = table.cells
    marked = kinds == _MARKED
    doubtful = marked & (cells.filled >= min(2, table.width))
    if table.names:
        doubtful &= cells.filled <= table.width
    comments = (kinds == _COMMENT) | (marked & ~doubtful)
    if not doubtful.any() or options.comments is False:
        return comments
    if options.comments:
        return comments | doubtful
    if listed is not None:
        return comments | (doubtful & ~np.isin(cells.column(0), _codes_of(cells, listed)))

    plain = cells.rows(kinds == _DATA)
    known = plain.among(plain.flat()[1])
    first_cells = cells.texts[plain.column(0)[: layout.HEAD_ROWS]]
    if len(plain) and all(map(NUMBER.fullmatch, first_cells)):
        return comments | doubtful
    targets = cells.texts[cells.among(cells.rows(~comments).column(1))]
    if not len(plain) or any(text.startswith(("#", "%")) for text in targets):
        return comments
    links_on = known[cells.column(1)[doubtful]]
    unmarked = [text[1:] for text in cells.texts[cells.column(0)[doubtful]]]
    if links_on.all() and set(cells.texts[known]).isdisjoint(unmarked):
        return comments
    if not links_on.any() and table.format.startswith("blank"):
        return comments | doubtful
    raise ValueError(
        f"{table.where(int(doubtful.argmax()))} may be a comment or start with an id. Say which "
        "with comments=True or False (--comments or --no-comments)."
    )


def _codes_of(cells: Cells, texts: np.ndarray) -> list[int]:
    wanted = {text for text in texts if text.startswith(("#", "%"))}
    return [code for code, text in enumerate(cells.texts) if text in wanted]


def _checked(table: Table) -> Table:
    """Take out the header where it comes again, as in joined files, and refuse a long row."""
    cells, names = table.cells, table.names or []
    named = next(column for column, name in enumerate(names) if name)
    alike = (cells.texts == names[named])[cells.column(named)]
    for row in np.flatnonzero(alike).tolist():
        alike[row] = cells.row(row) == names
    table = table.without(alike, "header")

    long = np.flatnonzero(table.cells.sizes > len(names))
    rows, _ = table.cells.rows(long).flat(len(names))
    if len(rows):
        raise ValueError(
            f"{table.where(int(long[rows[0]]))} has more than {len(names)} cells. Put quotes "
            "round a cell that holds the separator, or name every column."
        )
    return table
