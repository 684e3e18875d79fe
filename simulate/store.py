"""The SQLite file in which a sweep keeps its finished rows."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..models.results import package_version
from .files import replacing
from .streams import STREAM_VERSION, Seed, seed_of

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
_APPLICATION = b"NGRW"
_SCHEMA = f"""
    PRAGMA application_id = {int.from_bytes(_APPLICATION)};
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


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    with path.open("rb") as file:
        header = file.read(72)
    if not header.startswith(b"SQLite format 3\0") or header[68:] != _APPLICATION:
        raise ValueError(f"{path} is not a netgrowth store, and was left alone. Name another file.")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                raise ValueError(f"{path} has the newer format {version}. Upgrade netgrowth.")
            yield database
    except sqlite3.Error as error:
        raise OSError(
            f"The store {path} failed: {error}. If the disk is full, free some space and run the "
            "same command; finished rows are kept."
        ) from None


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
def open_store(
    name: str | PathLike[str], model: str, n: int, measure: str, rng: Any
) -> Iterator[Store]:
    """Create a store, or open it if it holds this experiment. With no `rng` its seed is used."""
    path = Path(name).expanduser()
    wanted = {"model": model, "n": n, "measure": measure, "seed": _encoded(seed_of(rng))}
    if not path.exists() or not path.stat().st_size:
        facts = wanted | {"version": package_version(), "streams": STREAM_VERSION}
        try:
            with replacing(path) as draft, closing(sqlite3.connect(draft)) as database, database:
                database.executescript(_SCHEMA)
                rows = [(key, json.dumps(value)) for key, value in facts.items()]
                database.executemany("INSERT INTO experiment VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise OSError(f"Cannot create the store {path}: {error}. Free some space.") from None
    with _connected(path) as database:
        held = _experiment(database)
        for key, value in wanted.items():
            if held[key] != value and not (key == "seed" and rng is None):
                raise ValueError(
                    f"{path} holds another experiment: its {key} is {held[key]}, not {value}. It "
                    "was left alone. Use that one, or name another store."
                )
        if held["streams"] != STREAM_VERSION:
            raise ValueError(
                f"{path} was made by netgrowth {held['version']}, whose seeds give other networks, "
                "so it cannot be extended. Read it with simulate.read_store, or name another store."
            )
        yield Store(database, _decoded(held["seed"]))


def read_store(path: str | PathLike[str]) -> "pd.DataFrame":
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
    with _connected(Path(path).expanduser()) as database:
        rows, facts = (
            database.execute(f"{query} ORDER BY id, replicate").fetchall(),
            _experiment(database),
        )
    points = pd.DataFrame([{"model": row[0]} | json.loads(row[1]) for row in rows])
    frame = points.join(pd.DataFrame([{"replicate": row[2]} | json.loads(row[3]) for row in rows]))
    frame.attrs = facts | {"seed": _decoded(facts["seed"])}
    return frame
