"""Which run wrote a result, and which later runs may replace it."""

import csv
from pathlib import Path
from typing import NamedTuple

_STORE_NAME = "networks-seed-{}.db"


class Provenance(NamedTuple):
    """What sets one run of `reproduce` apart. The fields are the last columns of its tables."""

    seed: int
    quick: bool

    def store_in(self, folder: Path) -> Path:
        """The file for this run's networks, which a quick and a full run share."""
        return folder / _STORE_NAME.format(self.seed)

    def check_may_replace(self, table: Path, picture: Path) -> None:
        """Refuse to replace a full run's result, except by running just that again."""
        existing = [path for path in (table, picture) if path.exists()]
        marks = _first_row(table)
        if not existing or marks.get("quick") == "True":
            return
        if self.quick:
            problem = "is not marked as quick, so a quick run does not replace it"
        elif "seed" in marks and marks["seed"] != str(self.seed):
            problem = f"is from a full run with seed {marks['seed']}, not {self.seed}"
        elif "seed" not in marks and self._other_seeds_ran(table.parent):
            problem = f"may be from a run with another seed than {self.seed}"
        else:
            return
        raise ValueError(f"{existing[0]} {problem}. Name another folder with --out, or move it.")

    def _other_seeds_ran(self, folder: Path) -> bool:
        """A table without marks does not give its seed, but the stores beside it do."""
        stores = folder.glob(_STORE_NAME.format("*"))
        return any(store != self.store_in(folder) for store in stores)


def _first_row(table: Path) -> dict[str, str]:
    """A table's first row, or nothing if the file is missing or is no table."""
    try:
        with table.open(encoding="utf-8", errors="replace", newline="") as file:
            return next(csv.DictReader(file), {})
    except (FileNotFoundError, csv.Error):
        return {}
