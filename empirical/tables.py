"""A user's table, from a file or a DataFrame, as columns of text in DuckDB."""

import csv
import gzip
import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..models.checks import suggest
from ..models.formats import FORMULA

ROLES = {
    "source": "citing source from src fromnodeid fromnode sourceid fromid citingid citer",
    "target": "cited target to dst tonodeid tonode targetid toid citedid reference dest",
    "time": "time date timestamp year datetime published publicationdate publicationyear pubyear",
    "id": "id node nodeid paperid caseid paper vertex doi name",
}
_NUMBER = re.compile(r"[+-]?[\d.]*\d")
_RULE = re.compile(r"[-=+:]{2,}")  # under a header, as databases and Markdown print one


def _key(name: Any) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())


class Layout(NamedTuple):
    """The lines before the table, its separator (None for runs of blanks), and its first rows."""

    skip: int
    separator: str | None
    rows: list[list[str]]


def _split(line: str, separator: str | None) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator), []) if separator else line.split()
    return [cell.strip() for cell in cells]


def layout(lines: list[str], known: set[str]) -> Layout:
    """Find an edge list under its comments and title, and what separates its columns."""
    marked = [line.lstrip().startswith(("#", "%")) for line in lines]
    body = [line for line, mark in zip(lines, marked, strict=True) if line.strip() and not mark]
    sample, blank = (body or lines)[-50:], " " if '"' in "".join(lines[-50:]) else None
    # The separator is the first of these that splits most rows, unless another finds a header.
    splitting = [
        s
        for s in (*"\t;|,", blank)
        if sum(len(_split(line, s)) > 1 for line in sample) * 2 > len(sample)
    ]
    for separator in splitting or [","]:
        width = max(sum(map(bool, _split(line, separator))) for line in sample)
        for skip, line in enumerate(lines[:40]):
            row = _split(line.lstrip("#% \t") if marked[skip] else line, separator)
            named, cells = sum(_key(cell) in known for cell in row), sum(map(bool, row))
            if named >= min(2, width) and not (marked[skip] and cells > width + 1):
                return Layout(
                    skip, separator, [row, *(_split(x, separator) for x in lines[skip + 1 :])]
                )
    separator = (splitting or [","])[0]
    rows = [_split(line, separator) for line in lines]
    for skip, (line, row) in enumerate(zip(lines, rows, strict=True)):
        filled = [cell for cell in row if cell]
        spaced = separator in (None, " ") or line.lstrip()[1:2].isspace()
        comment = marked[skip] and (spaced or len(filled) < 2)
        title = (
            len(filled) == 1
            and splitting
            and not _NUMBER.fullmatch(filled[0])
            and len(filled[0]) > 3
        )
        if filled and not comment and not title:
            return Layout(skip, separator, rows[skip:])
    return Layout(len(lines), separator, [])


def _first_lines(path: Path) -> list[str]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            lines = [line.rstrip("\n") for line in itertools.islice(file, 400)]
    except (UnicodeDecodeError, gzip.BadGzipFile, EOFError) as error:
        raise ValueError(
            f"Cannot read {path} as UTF-8 text ({error}). Save it as CSV UTF-8."
        ) from None
    if not any(line.strip() for line in lines):
        raise ValueError(f"{path} is empty. Give a file with a row for each link.")
    return lines


class Table:
    """The DuckDB table `name`, with text columns c0, c1, ... Blank cells are NULL.

    Attributes
    ----------
    names : list of str or None
        The user's names for the columns, if there was a header.
    """

    def __init__(
        self, database: Any, name: str, data: Any, wanted: Iterable[Any], header: bool | None
    ) -> None:
        import duckdb

        self.database, self.name, self.names = database, name, None
        self.origin = str(data) if isinstance(data, Path) else f"the {name} table"
        try:
            if not isinstance(data, Path):
                self._typed(database.from_df(data.rename(columns=str)))
            elif data.suffix.lower() == ".parquet":
                self._typed(database.read_parquet(_literal(data)))
            else:
                roles = ("source", "target", "time") if name == "edges" else ("id", "time")
                known = {word for role in roles for word in ROLES[role].split()}
                self._text(data, known | {_key(w) for w in wanted if isinstance(w, str)}, header)
        except duckdb.Error as error:
            problem = " ".join(str(error).split("Possible")[0].split())[:300]
            raise ValueError(
                f"Cannot read {self.origin}. {problem} Check that it is a UTF-8 table."
            ) from None

    def _create(self, relation: Any, cells: list[str]) -> None:
        self.width = len(cells)
        relation = relation.project(", ".join(f"{cell} AS c{i}" for i, cell in enumerate(cells)))
        relation.filter(
            f"coalesce({', '.join(f'c{i}' for i in range(self.width))}) IS NOT NULL"
        ).create(self.name)

    def _typed(self, relation: Any) -> None:
        self.names, cells = list(relation.columns), []
        for i, kind in enumerate(relation.types, 1):
            whole = f"CASE WHEN #{i} = floor(#{i}) THEN TRY_CAST(#{i} AS BIGINT)::VARCHAR END"
            cells.append(
                f"coalesce({whole}, #{i}::VARCHAR)"
                if str(kind) in ("DOUBLE", "FLOAT")
                else f"#{i}::VARCHAR"
            )
        self._create(relation, cells)

    def _text(self, path: Path, known: set[str], header: bool | None) -> None:
        skip, separator, rows = layout(_first_lines(path), known)
        if not rows:
            raise ValueError(f"{path} has only comments. Give a file with a row for each link.")
        width = max(
            len(row) for row in rows if row == rows[0] or not "".join(row).startswith(("#", "%"))
        )
        relation = self.database.read_csv(
            _literal(path),
            auto_detect=False,
            header=False,
            skiprows=skip,
            sep=separator or "\x1f",
            quotechar='"' if separator else "",
            escapechar='"' if separator else "",
            columns={f"c{i}": "VARCHAR" for i in range(width + 1 if separator else 1)},
            null_padding=True,
            strict_mode=False,
            parallel=not any('"' in cell for row in rows for cell in row) and width < 5,
        )
        if separator:  # one column to spare shows a row that is too long
            cells = [_cleaned(f"c{i}") for i in range(width + 1)]
        else:
            blanks = "replace(c0, chr(9), ' ')"
            relation = relation.project(
                f"list_filter(string_split({blanks}, ' '), lambda x: x != '') AS c"
            )
            cells = [_cleaned(f"c[{i + 1}]") for i in range(width + 1)]
        start = "c0" if separator else "c[1]"
        comment = f"coalesce({start} < '&' AND regexp_matches({start}, '^[#%]( |$)'), false)"
        self._create(relation.filter(f"NOT {comment}"), cells)
        self.width, first = width, rows[0]
        if header or (header is None and self._looks_like_header(rows, known)):
            self.names = [*first, *[""] * (width - len(first))]
            ruled = [row for row in rows[1:2] if _RULE.fullmatch("".join(row))]
            for start, *rest in (first, *ruled):  # plain equality on the rest spares a full scan
                same = "".join(f"c{i} = ? AND " for i, cell in enumerate(rest, 1) if cell)
                self.database.execute(
                    f"DELETE FROM {self.name} WHERE {same}ltrim(coalesce(c0, ''), '#%') = ?",
                    [*filter(None, rest), start.lstrip("#%")],
                )
        used = len(first) if self.names else width
        long = self.one(f"WHERE c{used} IS NOT NULL")
        if long:
            raise ValueError(
                f"In {path} the row {long} has more than {used} cells. Put quotes round a cell "
                "that holds the separator."
            )

    def _looks_like_header(self, rows: list[list[str]], known: set[str]) -> bool:
        first, rest = [cell for cell in rows[0] if cell], [row for row in rows[1:] if any(row)]
        if any(_key(cell) in known for cell in first):
            return True
        if any(map(_NUMBER.fullmatch, first)) or not rest:
            return False
        if any(all(map(_NUMBER.fullmatch, column)) for column in zip(*rest, strict=False)):
            return True
        seen = "SELECT count(*) FROM edges WHERE list_contains(?, c0) OR list_contains(?, c1)"
        if self.database.execute(seen, [first, first]).fetchone()[0] > (self.name == "edges"):
            return False
        raise ValueError(
            f"The first row of {self.origin}, {first}, may be a header or data. Say which with "
            "header=True or False (--header or --no-header)."
        )

    def one(self, condition: str) -> list[str] | None:
        """The first row that meets a condition."""
        row = self.database.execute(f"SELECT * FROM {self.name} {condition} LIMIT 1").fetchone()
        return row and [cell for cell in row if cell is not None]

    def column(self, role: str, chosen: str | int | None) -> int | None:
        """The column that the user chose for a role, or the one whose name says so."""
        keys = [_key(name) for name in self.names or ()]
        if chosen is not None:
            if self.names and chosen in self.names:
                return self.names.index(str(chosen))
            if _key(chosen) in keys:
                return keys.index(_key(chosen))
            if str(chosen).isdecimal() and int(chosen) < self.width:
                return int(chosen)
            known = self.names or map(str, range(self.width))
            raise ValueError(
                f"{self.origin} has no column {chosen!r}. {suggest(str(chosen), known)}"
            )
        words = ROLES[role].split()
        found = [i for i, key in enumerate(keys) if key in words]
        if not found and role in ("source", "target"):
            found = [
                i
                for i, key in enumerate(keys)
                if words[0] in key and not re.search("year|date|time", key)
            ]
        if not found and role == "time":
            found = [
                i
                for i, key in enumerate(keys)
                if re.search("^(year|date|time)|(year|date|time)$", key)
            ]
        if len(found) > 1 and role != "id":
            names = [(self.names or [])[i] for i in found]
            raise ValueError(
                f"In {self.origin} any of {names} could be the {role}. Name one with {role}= "
                f"(--{role})."
            )
        return (
            min(found, key=lambda i: words.index(keys[i]))
            if len(found) > 1
            else next(iter(found), None)
        )


def _literal(path: Path) -> str:
    """DuckDB reads a path as a pattern."""
    path.stat()
    return re.sub(r"[\[*?]", r"[\g<0>]", str(path.resolve()))


def _cleaned(cell: str) -> str:
    """A cell without blanks round it, or the quote that keeps a spreadsheet from running it."""
    pattern = FORMULA.replace("'", "''")
    plain = f"{cell} >= '0' AND NOT suffix({cell}, ' ') AND NOT suffix({cell}, chr(160))"
    unquoted = (
        f"CASE WHEN regexp_matches({cell}, '^''{pattern}') THEN {cell}[2:] ELSE trim({cell}) END"
    )
    return f"CASE WHEN {plain} THEN {cell} ELSE nullif({unquoted}, '') END"
