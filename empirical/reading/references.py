"""Cells that hold a list of references, matched to the papers of the same table."""

import re

import numpy as np
import pandas as pd

from .tables import EMPTY, LIST_SEPARATOR, Table

# Ids may hold any of these, as old DOIs hold ';'. The one that finds most papers is used.
_SPLITTERS = [re.compile(p) for p in (LIST_SEPARATOR, r";\s+", ";", r"\|", r",\s+", ",", r"\s+")]
_WRAPPING = " \t\n'\"[]{}"  # of a list that Python, JSON or a database has printed
_ADDRESS = re.compile(r"^(https?://(dx\.)?(doi|openalex)\.org/|doi:? ?)")
_SAMPLE = 2000  # cells, spread over the table, on which a splitter is chosen


def _plain(identifier: str) -> str:
    """An id without the letter case and the web address that vary between columns."""
    return _ADDRESS.sub("", identifier.casefold())


class _Papers:
    """The rows of a table by their ids."""

    def __init__(self, table: Table, key: int) -> None:
        codes, rows = np.unique(table.cells.column(key), return_index=True)
        self._exact = dict(zip(table.cells.texts[codes], rows.tolist(), strict=True))
        self._exact.pop("", None)
        self._plain = {_plain(identifier): row for identifier, row in self._exact.items()}

    def rows(self, cell: str, splitter: re.Pattern[str]) -> list[int]:
        """The row of each reference in a cell, or −1 for one that is not in the table."""
        if cell in self._exact:
            return [self._exact[cell]]
        items = filter(None, (item.strip(_WRAPPING) for item in splitter.split(cell)))
        return [self._row(item) for item in items]

    def _row(self, item: str) -> int:
        row = self._exact.get(item)
        return self._plain.get(_plain(item), -1) if row is None else row

    def best_splitter(self, cells: np.ndarray) -> tuple[int, re.Pattern[str]]:
        """The splitter that finds most papers in some cells, with their number first."""
        counts = [
            sum(row >= 0 for cell in cells for row in self.rows(cell, splitter))
            for splitter in _SPLITTERS
        ]
        # Of those that do equally well, the first that splits anything counts the rest rightly.
        best = [s for s, count in zip(_SPLITTERS, counts, strict=True) if count == max(counts)]
        return max(counts), next((s for s in best if any(map(s.search, cells))), best[0])


def _sample(table: Table, column: int) -> np.ndarray:
    codes = table.cells.column(column)
    codes = codes[codes != EMPTY]
    return table.cells.texts[codes[:: 1 + len(codes) // _SAMPLE]]


def _has_one_row_each(table: Table, key: int) -> bool:
    codes = table.cells.column(key)
    return table.cells.among(codes).sum() == np.count_nonzero(codes)


def holds_lists(table: Table, key: int, column: int) -> bool:
    """Whether a column that should hold one id a cell lists several of those in `key`."""
    cells = [cell for cell in _sample(table, column) if re.search(r"[\x1f;|,\s\[]", cell)]
    if not cells:
        return False
    if any(LIST_SEPARATOR in cell or cell.startswith(("['", '["', "[]")) for cell in cells):
        return True
    papers = _Papers(table, key)
    splitter = papers.best_splitter(np.array(cells, object))[1]
    if any(map(splitter.search, _sample(table, key))):  # so it is part of the ids
        return False
    found = [papers.rows(cell, splitter) for cell in cells]
    lists = sum(len(rows) > 1 and max(rows) >= 0 for rows in found)
    # A name such as "Smith, J" can hold another's id by chance, but then few cells do.
    return lists > (0 if _has_one_row_each(table, key) else max(len(found) / 2, 1))


def is_one_link_a_row(table: Table, key: int, lists: int) -> bool:
    """Whether a table with a column that is named for references is a plain edge list."""
    only_links = table.width == 2 and table.cells.column(lists).all()
    papers_repeat = not _has_one_row_each(table, key)
    return bool(only_links or papers_repeat) and not holds_lists(table, key, lists)


def best_key(table: Table, keys: list[int], lists: int) -> int:
    """Of some columns of ids, the one that the references use."""
    cells = _sample(table, lists)
    return max(keys, key=lambda key: _Papers(table, key).best_splitter(cells)[0])


def resolve(table: Table, key: int, lists: int) -> tuple[np.ndarray, int]:
    """The rows at the two ends of each reference, and the number that lead outside the table."""
    papers = _Papers(table, key)
    splitter = papers.best_splitter(_sample(table, lists))[1]
    found = [papers.rows(cell, splitter) for cell in table.text(lists)]
    sources = np.repeat(np.arange(len(found)), [len(rows) for rows in found])
    targets = np.fromiter((row for rows in found for row in rows), int, len(sources))
    inside = targets >= 0
    if not inside.any():
        examples = pd.unique(_sample(table, lists))[:1].tolist()
        raise ValueError(
            f"In {table.origin} no reference in {table.label(lists)}, such as "
            f"{str(examples)[:80]}, is an id in {table.label(key)}. Export the references as ids, "
            "and name the two columns with source= and target= (--source, --target)."
        )
    return np.array([sources[inside], targets[inside]], np.int32), int((~inside).sum())
