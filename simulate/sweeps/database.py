"""A store as an SQLite file: its tables, opening and creating it, and what its errors mean."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..io import STORE_MARK, is_store

FORMAT_VERSION = 1
_PATIENCE_SECONDS = 60  # for a lock, which other jobs hold only while they write a batch
_SCHEMA = f"""
    PRAGMA application_id = {STORE_MARK};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE experiment (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE points (
        id INTEGER PRIMARY KEY, model TEXT NOT NULL, n INTEGER NOT NULL, labels TEXT NOT NULL,
        UNIQUE (model, n)
    );
    CREATE TABLE rows (
        point INTEGER NOT NULL REFERENCES points, replicate INTEGER NOT NULL,
        measured TEXT NOT NULL, PRIMARY KEY (point, replicate)
    ) WITHOUT ROWID;
"""


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to a store, or to a missing or empty file that may become one."""
    is_blank = not path.exists() or (path.is_file() and not path.stat().st_size)
    if not (is_blank or is_store(path)):
        raise ValueError(f"{path} is not a netgrowth store, and was left alone. Name another file.")
    try:
        # An absolute path, since SQLite gives some names, such as :memory:, another meaning.
        with closing(sqlite3.connect(path.absolute(), timeout=_PATIENCE_SECONDS)) as database:
            if (version := format_version(database)) > FORMAT_VERSION:
                raise ValueError(f"{path} has the newer format {version}. Upgrade netgrowth.")
            yield database
    except sqlite3.Error as error:
        raise OSError(f"The store {path} failed: {error}. {_remedy(error)}") from None


def format_version(database: sqlite3.Connection) -> int:
    """The store's format, or 0 if it has not been created yet."""
    return database.execute("PRAGMA user_version").fetchone()[0]


def create(database: sqlite3.Connection, facts: Mapping[str, object]) -> None:
    """Make the tables in one transaction, unless another job does so first."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        if format_version(database):
            return
        for statement in _SCHEMA.split(";"):  # executescript would end the transaction
            database.execute(statement)
        rows = [(key, json.dumps(value)) for key, value in facts.items()]
        database.executemany("INSERT INTO experiment VALUES (?, ?)", rows)


def read_facts(database: sqlite3.Connection) -> dict[str, Any]:
    """The facts that the store was created with."""
    rows = database.execute("SELECT * FROM experiment")
    return {name: json.loads(value) for name, value in rows}


def _remedy(error: sqlite3.Error) -> str:
    """What the user can do about one of SQLite's errors."""
    carry_on = "run the same command; finished rows are kept."
    remedies = {
        "SQLITE_FULL": f"Free some space and {carry_on}",
        "SQLITE_IOERR": f"Check the drive and any quota, and {carry_on}",
        "SQLITE_BUSY": f"Another program holds it. Close that, and {carry_on}",
        "SQLITE_CANTOPEN": "Name a file in a folder that exists and is writable.",
        "SQLITE_READONLY": "Make it and its folder writable, or work on a copy.",
    }
    code = getattr(error, "sqlite_errorname", "")
    for kind, remedy in remedies.items():
        if code.startswith(kind):
            return remedy
    return "It may be damaged. Restore it from a copy, or name another store."
