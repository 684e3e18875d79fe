"""A user's table as rows of text, with an account of all the rows that it came with."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ....models import suggest
from ....simulate import Account
from . import roles
from .cells import EMPTY, Cells

SKIP_REMEDY = "leave out such rows with skip_incomplete=True (--skip-incomplete)"


@dataclass(frozen=True)
class Table:
    """The rows that hold data.

    Attributes
    ----------
    origin : str
        What to call the table in a message.
    names : list of str or None
        The user's names for the columns, if there was a header.
    lines : ndarray
        Each row's line in the file, or its row in the DataFrame, from 1.
    others : Counter
        The rows that hold no data, by kind.
    typed : bool
        Whether the cells were numbers before they were text.
    """

    origin: str
    format: str
    names: list[str] | None
    cells: Cells
    lines: np.ndarray
    others: Counter[str]
    typed: bool = False
    path: Path | None = None

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.names) if self.names else int(self.cells.sizes.max(initial=0))

    def account(self, kind: str) -> Account:
        """What became of every row, where those with data are of this kind."""
        return Account(self.origin, self.format, {kind: len(self.cells), **self.others}, self.path)

    def label(self, column: int) -> str:
        """What to call a column."""
        named = self.names and self.names[column]
        return repr(named) if named else f"column {column}"

    def where(self, row: int) -> str:
        """A row's place and content, to start a message with."""
        cells = [cell[:40] for cell in self.cells.row(row)[:8]]
        return f"{'Row' if self.typed else 'Line'} {self.lines[row]:,} of {self.origin}, {cells},"

    def text(self, column: int) -> np.ndarray:
        """A column's cells. A blank one is empty text."""
        return self.cells.texts[self.cells.column(column)]

    def chosen(self, column: str | int) -> int:
        """The column that the user gave, by name or by number."""
        names = self.names or []
        if isinstance(column, str):
            if column in names:
                return names.index(column)
            if roles.key(column) and roles.key(column) in (keys := list(map(roles.key, names))):
                return keys.index(roles.key(column))
        if str(column).isdecimal() and int(column) < self.width:
            return int(column)
        known = self.names or map(str, range(self.width))
        raise ValueError(f"{self.origin} has no column {column!r}. {suggest(str(column), known)}")

    def has(self, column: str | int) -> bool:
        """Whether the user may mean a column of this table."""
        return str(column).isdecimal() or roles.key(column) in map(roles.key, self.names or ())

    def named(self, role: str) -> list[int]:
        """The columns whose names stand for a role."""
        return [i for i, name in enumerate(self.names or ()) if roles.means(name, role)]

    def unsure(self, role: str, columns: list[int], more: str = "") -> ValueError:
        """The error for a role that some columns might have."""
        listed = ", ".join(map(self.label, columns))
        return ValueError(
            f"In {self.origin} it is not clear which of {listed} is the {role}. Name it with "
            f"{role}= (--{role}){more}."
        )

    def complete(self, columns: list[int], lack: str, skip: bool) -> "Table":
        """The table with no blank in some columns. `lack` says what such a row lacks."""
        blank = np.any([self.cells.column(column) == EMPTY for column in columns], axis=0)
        if blank.any() and not skip:
            raise ValueError(
                f"{self.where(int(blank.argmax()))} lacks {lack}, as {blank.sum():,} in all do. "
                f"Complete it, or {SKIP_REMEDY}."
            )
        return self.without(blank, "skipped")

    def respelt(self, texts: np.ndarray) -> "Table":
        """With each distinct text replaced."""
        return replace(self, cells=self.cells.respelt(texts))

    def without(self, rows: np.ndarray, kind: str) -> "Table":
        """The table less some rows, which are counted as of this kind."""
        if not rows.any():
            return self
        others = self.others + Counter({kind: int(rows.sum())})
        return replace(self, cells=self.cells.rows(~rows), lines=self.lines[~rows], others=others)
