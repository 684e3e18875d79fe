"""Rows of text cells, with each distinct text held once."""

import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

EMPTY = 0  # the code of a blank cell


@dataclass(frozen=True)
class Cells:
    """Row i has the cells ``texts[codes[starts[i]:starts[i] + sizes[i]]]``."""

    texts: np.ndarray
    codes: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def row(self, index: int) -> list[str]:
        """One row's cells."""
        start = self.starts[index]
        return self.texts[self.codes[start : start + self.sizes[index]]].tolist()

    def column(self, index: int) -> np.ndarray:
        """The code at one place in each row. It is `EMPTY` where the row is shorter."""
        return self.codes.take(self.starts + index, mode="clip") * (self.sizes > index)

    def rows(self, chosen: np.ndarray | slice) -> "Cells":
        """Some of the rows."""
        return replace(self, starts=self.starts[chosen], sizes=self.sizes[chosen])

    def flat(self, first: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The row and the code of each cell that is not blank, from some column on."""
        counts = np.maximum(self.sizes - first, 0)
        rows = np.repeat(np.arange(len(self)), counts)
        places = np.arange(len(rows)) + (self.starts + first - counts.cumsum() + counts)[rows]
        codes = self.codes[places]
        return rows[codes != EMPTY], codes[codes != EMPTY]

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells of each row are not blank."""
        blanks = np.flatnonzero(self.codes == EMPTY)
        rows = np.searchsorted(self.starts, blanks, "right") - 1
        inside = (rows >= 0) & (blanks < (self.starts + self.sizes)[rows]) if len(self) else []
        return self.sizes - np.bincount(rows[inside], minlength=len(self))

    def among(self, codes: np.ndarray) -> np.ndarray:
        """For each text, whether it is one of these codes and not blank."""
        flags = np.zeros(len(self.texts), bool)
        flags[codes] = True
        flags[EMPTY] = False
        return flags

    def respelt(self, texts: np.ndarray) -> "Cells":
        """With each text replaced. Those that become the same get one code."""
        merged, distinct = pd.factorize(texts)
        return replace(self, texts=np.asarray(distinct, object), codes=merged[self.codes])


def split(text: str, separator: str, unusual: str) -> tuple[Cells, list[int]]:
    """Split each line at every separator. Also gives the codes of the texts that match `unusual`.

    DuckDB finds the distinct texts, several times as fast as Python would. It is given one cell a
    line, so that it has nothing to interpret, and the count is checked.
    """
    data = text.encode()
    characters = np.frombuffer(data, np.uint8)
    cell_ends = characters[(characters == ord(separator)) | (characters == ord("\n"))]
    row_ends = np.flatnonzero(cell_ends == ord("\n")) + 1
    sizes = np.diff(row_ends, prepend=0)

    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        path = Path(folder) / "cells"
        path.write_bytes(data.replace(separator.encode(), b"\n"))
        database.execute("SET enable_progress_bar = false; SET temp_directory = ''")
        database.read_csv(
            str(path),
            auto_detect=False,
            header=False,
            columns={"text": "VARCHAR"},
            sep=separator,
            quotechar="",
            escapechar="",
            max_line_size=_longest_line(data),
        ).create("cells")
        database.execute(  # in a fixed order, so that nothing later depends on the threads
            "CREATE TABLE texts AS SELECT text FROM cells WHERE text NOT NULL "
            "GROUP BY text ORDER BY min(rowid)"
        )
        pairs = database.execute(
            "SELECT cells.rowid AS cell, texts.rowid::INTEGER + 1 AS code "
            "FROM cells JOIN texts USING (text)"
        ).fetchnumpy()
        distinct = database.execute(
            "SELECT text, regexp_matches(text, ?) AS unusual FROM texts", [unusual]
        ).fetchnumpy()
        if database.execute("SELECT count(*) FROM cells").fetchall() != [(len(cell_ends),)]:
            raise RuntimeError(f"DuckDB {duckdb.__version__} has not kept every cell.")

    codes = np.full(len(cell_ends), EMPTY, np.int32)
    codes[pairs["cell"]] = pairs["code"]
    texts = np.append(np.array([""], object), distinct["text"])
    matching = np.flatnonzero(distinct["unusual"]) + 1
    return Cells(texts, codes, row_ends - sizes, sizes), matching.tolist()


def _longest_line(data: bytes) -> int:
    """A bound on the longest line. DuckDB's buffers grow with it, so it starts low."""
    step = 1 << 19
    while any(data.find(b"\n", at, at + step) < 0 for at in range(0, len(data), step)):
        step *= 2
    return 4 * step
