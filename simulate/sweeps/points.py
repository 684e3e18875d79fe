"""The points of a sweep's grid, and the table that their rows make."""

import warnings
from typing import TYPE_CHECKING, Any

from ...models import MAX_NODES, Model, label, whole_number
from .jobs import Row

if TYPE_CHECKING:
    import pandas as pd


class FailedPoint(UserWarning):
    """Some networks of a sweep could not be grown or measured. `__cause__` has the error."""


class Point:
    """One combination of the varied values, and what is known of its replicates.

    Attributes
    ----------
    labels : dict
        The varied values, as they stand in a table.
    model : Model
    n : int
    problem : Exception or None
        Why these values give no model, if they do not.
    rows, errors : dict
        By replicate: what was measured, or why nothing was.
    """

    def __init__(self, base: Model, n: int, values: dict[str, Any]) -> None:
        self.labels = {name: label(value) for name, value in values.items()}
        self.model = base
        self.n = n
        self.problem: Exception | None = None
        self.rows: dict[int, Row] = {}
        self.errors: dict[int, str] = {}
        try:
            if "n" in values and "n" not in base.names:
                self.n = whole_number("n", self.labels["n"], 1, MAX_NODES)
                values = {name: value for name, value in values.items() if name != "n"}
            self.model = base.with_values(**values)
            self.model.require_values()
        except (ValueError, TypeError) as error:
            self.problem = error

    def __str__(self) -> str:
        varied = ", ".join(f"{name}={value}" for name, value in self.labels.items())
        return varied or str(self.model)

    def missing(self, replicates: int) -> list[int]:
        """The replicates that have no row yet."""
        return [replicate for replicate in range(replicates) if replicate not in self.rows]

    def fail(self, errors: dict[int, str], cause: Exception | None) -> None:
        """Note some replicates' errors, and warn of the point's first. `sweep` calls this."""
        if errors and not self.errors:
            first = next(iter(errors.values()))
            warning = FailedPoint(f"The point {self} failed. {first}")
            warning.__cause__ = cause
            warnings.warn(warning, stacklevel=3)  # at the user's call of `sweep`
        self.errors |= errors


def table_of(points: list[Point], replicates: int) -> "pd.DataFrame":
    """A row for each point and replicate, with an `error` column if any failed."""
    import pandas as pd

    labels = pd.DataFrame([point.labels for point in points], index=range(len(points)))
    keys = labels.loc[labels.index.repeat(replicates)].reset_index(drop=True)
    keys["replicate"] = keys.index % replicates

    rows = []
    errors = []
    for point in points:
        for replicate in range(replicates):
            rows.append(point.rows.get(replicate, {}))
            errors.append(point.errors.get(replicate))
    measured = pd.DataFrame(rows)
    if any(point.errors for point in points):
        measured = measured.rename(columns={"error": "error_measured"})
        measured["error"] = errors
    return beside(keys, measured)


def beside(keys: "pd.DataFrame", measured: "pd.DataFrame") -> "pd.DataFrame":
    """Rows' keys, then their measures. A measure with a key's name becomes ``NAME_measured``."""
    return keys.join(measured.rename(columns={name: f"{name}_measured" for name in keys}))
