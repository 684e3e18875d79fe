"""A table in LaTeX's booktabs style that fits the page of a plain article.

Long text wraps. Columns that still do not fit go on in another table below, which repeats those
that tell the rows apart. Too many rows go on in another table too.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .cells import Cell
from .latex import TEXT_WIDTH, breakable, text_width

_PADDING = 12.0  # points, for each column
_WIDEST_TEXT = 150.0  # a column of text that is wider than this wraps
_NARROWEST_WRAP = 75.0  # so that a piece of a broken word fits
_MOST_KEY_SHARE = 0.75  # of the page, for the columns that are repeated
_LINES_ON_PAGE = 38


class Column(NamedTuple):
    """A column's head and cells, and whether they are numbers, to be set right."""

    head: Cell
    cells: list[Cell]
    numeric: bool

    @property
    def width(self) -> float:
        """The points that it gets, without padding. A head wraps between its words."""
        body = max((cell.width for cell in self.cells), default=0)
        body = body if self.numeric and body < 2 * _WIDEST_TEXT else min(body, _WIDEST_TEXT)
        if self.head.formula is not None:
            return max(body, self.head.width)
        longest_word = max(map(text_width, self.head.text.split()), default=0)
        return max(body, min(longest_word, _NARROWEST_WRAP))


def booktabs(columns: list[Column]) -> str:
    """One `tabular`, or several in paragraphs of their own."""
    tables = []
    for block in _blocks(columns):
        widths = [column.width for column in block]
        rows = list(zip(*(column.cells for column in block), strict=True))
        for page in _pages(rows, widths):
            tables.append(_tabular(block, widths, page))
    return "\n\n\\medskip\n".join(tables)


def _blocks(columns: list[Column]) -> Iterator[list[Column]]:
    """The columns in groups that each fit the page."""
    keys = _keys(columns)
    block = list(keys)
    for column in columns[len(keys) :]:
        if _total_width([*block, column]) > TEXT_WIDTH and block:
            if len(block) > len(keys) or not keys:
                yield block
            block = list(keys) if _total_width([*keys, column]) <= TEXT_WIDTH else []
        block.append(column)
    yield block


def _keys(columns: list[Column]) -> list[Column]:
    """The first few columns, which tell the rows apart as far as there is room."""
    keys: list[Column] = []
    for column in columns:
        rows = set(zip(*(key.cells for key in keys), strict=True))
        is_enough = max(len(rows), 1) >= len(column.cells)
        if is_enough or _total_width([*keys, column]) > _MOST_KEY_SHARE * TEXT_WIDTH:
            break
        keys.append(column)
    return keys


def _total_width(columns: list[Column]) -> float:
    return sum(column.width + _PADDING for column in columns)


def _pages(rows: list[tuple[Cell, ...]], widths: list[float]) -> Iterator[list[tuple[Cell, ...]]]:
    page: list[tuple[Cell, ...]] = []
    lines = 0.0
    for row in rows:
        wrapped = [1.3 * c.width / w + 1 for c, w in zip(row, widths, strict=True) if c.width > w]
        height = max(wrapped, default=1)
        if page and lines + height > _LINES_ON_PAGE:
            yield page
            page = []
            lines = 0
        page.append(row)
        lines += height
    yield page


def _tabular(block: list[Column], widths: list[float], rows: list[tuple[Cell, ...]]) -> str:
    def line(cells: tuple[Cell, ...], anchor: str) -> str:
        texts = []
        for cell, column, width in zip(cells, block, widths, strict=True):
            align = r"\raggedleft" if column.numeric else r"\raggedright"
            box = rf"\parbox[{anchor}]{{{width:.0f}pt}}{{{align} {breakable(cell.text)}\strut}}"
            texts.append(box if cell.width > width else cell.latex)
        return " & ".join(texts) + r" \\"

    kinds = "".join("r" if column.numeric else "l" for column in block)
    lines = [
        r"\noindent\begin{tabular}{" + kinds + "}",
        r"\toprule",
        line(tuple(column.head for column in block), "b"),
        r"\midrule",
        *(line(row, "t") for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines)
