"""The *store*: the file in which a sweep keeps its finished rows, for one experiment only."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...models.output import package_version
from ...models.text import AUTOMATIC_NAME
from ..io import FileName
from ..streams import Seed, seed_of
from .database import connected, create, format_version, read_facts
from .jobs import Row
from .points import Point, beside

if TYPE_CHECKING:
    import pandas as pd


class Experiment(NamedTuple):
    """What all the rows of a store have in common, besides the seed."""

    model: str  # the identity of the model before anything is varied
    n: int
    measure: str  # its identity
    stream_version: int  # of the model's sampler


class Store:
    """An open store. A row is known by its point's model, its n and its replicate."""

    def __init__(self, database: sqlite3.Connection, seed: Seed) -> None:
        self._database = database
        self.seed = seed

    def register(self, points: Iterable[tuple[str, Point]]) -> list[int]:
        """The ids of some points, each with its model's identity. New ones are added."""
        find = "SELECT id FROM points WHERE model = ? AND n = ?"
        add = "INSERT OR IGNORE INTO points VALUES (NULL, ?, ?, ?)"
        point_ids = []
        with self._database as database:
            for model, point in points:
                if not database.execute(find, (model, point.n)).fetchone():
                    database.execute(add, (model, point.n, json.dumps(point.labels)))
                (point_id,) = database.execute(find, (model, point.n)).fetchone()
                point_ids.append(point_id)
        return point_ids

    def finished(self, point_id: int, replicates: int) -> dict[int, Row]:
        """What was measured at a point, by replicate."""
        query = "SELECT replicate, measured FROM rows WHERE point = ? AND replicate < ?"
        found = self._database.execute(query, (point_id, replicates))
        return {replicate: json.loads(measured) for replicate, measured in found}

    def add(self, point_id: int, rows: dict[int, Row]) -> None:
        """Keep some rows, all or none."""
        try:
            encoded = [(point_id, replicate, json.dumps(row)) for replicate, row in rows.items()]
        except TypeError as error:
            raise TypeError(f"A store holds numbers, text and lists of them. {error}.") from None
        with self._database as database:
            database.executemany("INSERT OR IGNORE INTO rows VALUES (?, ?, ?)", encoded)


@contextmanager
def open_store(name: FileName, experiment: Experiment, rng: Any) -> Iterator[Store]:
    """Create a store, or open it if it holds this experiment. With no `rng` its seed is used."""
    path = Path(os.path.expanduser(name))
    wanted = {
        "model": experiment.model,
        "n": experiment.n,
        "measure": experiment.measure,
        "seed": _encoded(seed_of(rng)),
    }
    with connected(path) as database:
        if not format_version(database):
            made_by = {"version": package_version(), "streams": experiment.stream_version}
            create(database, wanted | made_by)
        held = read_facts(database)
        if rng is None:
            wanted["seed"] = held["seed"]
        for key, value in wanted.items():
            if held[key] != value:
                raise _another_experiment(path, key, str(held[key]), str(value))
        if held["streams"] != experiment.stream_version:
            raise ValueError(
                f"{path} was made by netgrowth {held['version']}, whose seeds give other networks, "
                "so it cannot be extended. Read it with simulate.read_store, or name another store."
            )
        yield Store(database, _decoded(held["seed"]))


def read_store(path: FileName) -> "pd.DataFrame":
    """Read every row in a sweep's store, even while the sweep runs.

    Parameters
    ----------
    path : path

    Returns
    -------
    DataFrame
        As from `sweep`, with each point's `model` too. `attrs` has the experiment.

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
    with connected(path) as database:
        if not format_version(database):  # a sweep is just starting
            return pd.DataFrame()
        found = database.execute(f"{query} ORDER BY id, replicate").fetchall()
        facts = read_facts(database)

    points = []
    replicates = []
    rows = []
    for model, labels, replicate, measured in found:
        points.append({"model": model} | json.loads(labels))
        replicates.append(replicate)
        rows.append(json.loads(measured))
    keys = pd.DataFrame(points)
    keys["replicate"] = replicates
    table = beside(keys, pd.DataFrame(rows))
    table.attrs = {**facts, "seed": _decoded(facts["seed"])}
    return table


def _encoded(seed: Seed) -> int | dict[str, Any]:
    """A seed as it comes back from JSON, so that it can be compared with a stored one."""
    if isinstance(seed, int):
        return seed
    entropy = np.array(seed.entropy, object).tolist()
    text = json.dumps({"entropy": entropy, "spawn_key": seed.spawn_key}, default=int)
    return json.loads(text)


def _decoded(seed: int | dict[str, Any]) -> Seed:
    return seed if isinstance(seed, int) else np.random.SeedSequence(**seed)


def _another_experiment(path: Path, key: str, held: str, wanted: str) -> ValueError:
    """The refusal of a store in which one fact differs.

    An automatic name is a function's own name and a digest of its code. If only digests differ,
    the user is told how to carry on.
    """
    message = f"{path} holds another experiment: its {key} is {held}, not {wanted}."
    same_but_for_digests = AUTOMATIC_NAME.sub(r"\1", held) == AUTOMATIC_NAME.sub(r"\1", wanted)
    changed = [name for name in AUTOMATIC_NAME.finditer(held) if name[0] not in wanted]
    if not (same_but_for_digests and changed):
        return ValueError(f"{message} It was left alone. Use that one, or name another store.")
    calls = " and ".join(f"models.named({name[0]!r}, {name[1]})" for name in changed)
    return ValueError(
        f"{message} It was left alone. The code or something that it reads has changed, or another "
        "version of netgrowth or Python made the store. Name another store. Or, if you are sure "
        f"that the results are the same, carry on by passing {calls}."
    )
