"""The SQLite file in which a sweep keeps its finished rows."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...models.output import package_version
from ...models.text import AUTOMATIC_NAME
from ..io import STORE_MARK, FileName, is_store
from ..streams import STREAM_VERSION, Seed, seed_of

if TYPE_CHECKING:
    import pandas as pd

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


def _encoded(seed: Seed) -> Any:
    if isinstance(seed, int):
        return seed
    entropy = np.array(seed.entropy, object).tolist()
    return json.loads(json.dumps({"entropy": entropy, "spawn_key": seed.spawn_key}, default=int))


def _decoded(seed: Any) -> Seed:
    return seed if isinstance(seed, int) else np.random.SeedSequence(**seed)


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
    matching = (remedy for kind, remedy in remedies.items() if code.startswith(kind))
    return next(matching, "It may be damaged. Restore it from a copy, or name another store.")


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to a store, or to a missing or empty file that may become one."""
    is_blank = not path.exists() or (path.is_file() and not path.stat().st_size)
    if not (is_blank or is_store(path)):
        raise ValueError(f"{path} is not a netgrowth store, and was left alone. Name another file.")
    try:
        # An absolute path, since SQLite gives some names, such as :memory:, another meaning.
        with closing(sqlite3.connect(path.absolute(), timeout=_PATIENCE_SECONDS)) as database:
            if (version := _format_version(database)) > FORMAT_VERSION:
                raise ValueError(f"{path} has the newer format {version}. Upgrade netgrowth.")
            yield database
    except sqlite3.Error as error:
        raise OSError(f"The store {path} failed: {error}. {_remedy(error)}") from None


def _format_version(database: sqlite3.Connection) -> int:
    """The store's format, or 0 if it has not been created yet."""
    return database.execute("PRAGMA user_version").fetchone()[0]


def _create(database: sqlite3.Connection, facts: dict[str, Any]) -> None:
    """Make the tables in one transaction, unless another job does so first."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        if _format_version(database):
            return
        for statement in _SCHEMA.split(";"):  # executescript would end the transaction
            database.execute(statement)
        rows = [(key, json.dumps(value)) for key, value in facts.items()]
        database.executemany("INSERT INTO experiment VALUES (?, ?)", rows)


def _another_experiment(path: Path, key: str, held: object, wanted: object) -> ValueError:
    """The refusal of a store in which one fact differs."""
    message = f"{path} holds another experiment: its {key} is {held}, not {wanted}."
    held_text, wanted_text = (AUTOMATIC_NAME.sub(r"\1", str(fact)) for fact in (held, wanted))
    changed = [found for found in AUTOMATIC_NAME.finditer(str(held)) if found[0] not in str(wanted)]
    if held_text != wanted_text or not changed:
        return ValueError(f"{message} It was left alone. Use that one, or name another store.")
    calls = " and ".join(f"models.named({found[0]!r}, {found[1]})" for found in changed)
    return ValueError(
        f"{message} It was left alone. The code or something that it reads has changed, or another "
        "version of netgrowth or Python made the store. Name another store. Or, if you are sure "
        f"that the results are the same, carry on by passing {calls}."
    )


def _experiment(database: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in database.execute("SELECT * FROM experiment")}


class Store:
    """An open store. A row is known by its point's model, its n and its replicate."""

    def __init__(self, database: sqlite3.Connection, seed: Seed) -> None:
        self._database, self.seed = database, seed

    def register(self, points: Iterable[tuple[str, int, dict[str, Any]]]) -> list[int]:
        """The ids of some (model, n, labels), which are added if they are new."""
        ids = []
        with self._database as database:
            for model, n, labels in points:
                find = "SELECT id FROM points WHERE model = ? AND n = ?"
                if not database.execute(find, (model, n)).fetchone():
                    add = "INSERT OR IGNORE INTO points VALUES (NULL, ?, ?, ?)"
                    database.execute(add, (model, n, json.dumps(labels)))
                ids.append(database.execute(find, (model, n)).fetchone()[0])
        return ids

    def finished(self, point: int, replicates: int) -> dict[int, dict[str, Any]]:
        """What was measured at a point, by replicate."""
        query = "SELECT replicate, measured FROM rows WHERE point = ? AND replicate < ?"
        return {
            r: json.loads(text) for r, text in self._database.execute(query, (point, replicates))
        }

    def add(self, point: int, rows: dict[int, dict[str, Any]]) -> None:
        """Keep some rows, all or none."""
        try:
            encoded = [(point, replicate, json.dumps(row)) for replicate, row in rows.items()]
        except TypeError as error:
            raise TypeError(f"A store holds numbers, text and lists of them. {error}.") from None
        with self._database as database:
            database.executemany("INSERT OR IGNORE INTO rows VALUES (?, ?, ?)", encoded)


@contextmanager
def open_store(name: FileName, model: str, n: int, measure: str, rng: Any) -> Iterator[Store]:
    """Create a store, or open it if it holds this experiment. With no `rng` its seed is used."""
    path = Path(os.path.expanduser(name))
    wanted = {"model": model, "n": n, "measure": measure, "seed": _encoded(seed_of(rng))}
    with _connected(path) as database:
        if not _format_version(database):
            _create(database, wanted | {"version": package_version(), "streams": STREAM_VERSION})
        held = _experiment(database)
        for key, value in wanted.items():
            if held[key] != value and not (key == "seed" and rng is None):
                raise _another_experiment(path, key, held[key], value)
        if held["streams"] != STREAM_VERSION:
            raise ValueError(
                f"{path} was made by netgrowth {held['version']}, whose seeds give other networks, "
                "so it cannot be extended. Read it with simulate.read_store, or name another store."
            )
        yield Store(database, _decoded(held["seed"]))


def beside(keys: "pd.DataFrame", measured: "pd.DataFrame") -> "pd.DataFrame":
    """Rows' keys, then their measures. A measure with a key's name becomes ``NAME_measured``."""
    return keys.join(measured.rename(columns={name: f"{name}_measured" for name in keys}))


def read_store(path: FileName) -> "pd.DataFrame":
    """Every row in a sweep's store, with its point's `model`. `attrs` has the experiment.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> _ = simulate.sweep("additive(1)", 100, replicates=3, rng=1, store="runs.db")
    >>> simulate.read_store("runs.db").replicate.tolist()
    [0, 1, 2]
    """
    import pandas as pd

    query = "SELECT model, labels, replicate, measured FROM rows JOIN points ON id = point"
    path = Path(os.path.expanduser(path))
    path.stat()  # SQLite would create a missing file
    with _connected(path) as database:
        if not _format_version(database):  # a sweep is just starting
            return pd.DataFrame()
        rows = database.execute(f"{query} ORDER BY id, replicate").fetchall()
        facts = _experiment(database)
    keys = pd.DataFrame([{"model": model} | json.loads(labels) for model, labels, _, _ in rows])
    keys["replicate"] = [replicate for _, _, replicate, _ in rows]
    frame = beside(keys, pd.DataFrame([json.loads(measured) for *_, measured in rows]))
    frame.attrs = facts | {"seed": _decoded(facts["seed"])}
    return frame
