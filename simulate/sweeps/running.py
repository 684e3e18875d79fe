"""A model over a grid of parameters, with replicates."""

import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from os import PathLike
from typing import TYPE_CHECKING, Any

from ...models import MAX_NODES, Model, as_model, grid, label, whole_number
from ...models.output import package_version
from ...models.text import identities, identity
from .. import parallel
from ..measures import summary_measures
from ..streams import seed_of
from .batches import Job, describe, schedule, with_digests
from .store import beside, open_store

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 100_000_000


class FailedPoint(UserWarning):
    """Some networks of a sweep could not be grown or measured. `__cause__` has the error."""


class _Point:
    """One point of the grid, and what is known of its replicates."""

    def __init__(self, base: Model, n: int, values: dict[str, Any]) -> None:
        self.labels = {name: label(value) for name, value in values.items()}
        self.rows: dict[int, dict[str, Any]] = {}
        self.errors: dict[int, str] = {}
        self.model, self.n, self.problem = base, n, None
        try:
            if "n" in values and "n" not in base.names:
                self.n = whole_number("n", self.labels["n"], 1, MAX_NODES)
                values = {name: value for name, value in values.items() if name != "n"}
            self.model = base.with_values(**values)
            self.model.require_values()
        except (ValueError, TypeError) as error:
            self.problem = error

    def __str__(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.labels.items()) or str(
            self.model
        )

    def fail(self, errors: dict[int, str], cause: Exception | None) -> None:
        if errors and not self.errors:
            first = next(iter(errors.values()))
            warning = FailedPoint(f"The point {self} failed. {first}")
            warning.__cause__ = cause
            warnings.warn(warning, stacklevel=3)
        self.errors |= errors


def _table(points: list[_Point], replicates: int) -> "pd.DataFrame":
    import pandas as pd

    keys = pd.DataFrame([point.labels for point in points], index=range(len(points)))
    keys = keys.loc[keys.index.repeat(replicates)].reset_index(drop=True)
    keys["replicate"] = keys.index % replicates
    rows = pd.DataFrame([point.rows.get(r, {}) for point in points for r in range(replicates)])
    if any(point.errors for point in points):
        rows = rows.rename(columns={"error": "error_measured"})
        rows["error"] = [point.errors.get(r) for point in points for r in range(replicates)]
    return beside(keys, rows)


def sweep(
    model: Model | str,
    n: int,
    vary: Mapping[str, Any] | None = None,
    replicates: int = 10,
    rng: Any = None,
    measure: Callable[..., Any] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    store: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """Grow and measure networks at every point of a grid.

    Replicate i of every point grows from ``replicate_seed(seed, i)``. So the table does not depend
    on how or when it was computed, and all points meet the same nodes, which `contrast` uses.

    Parameters
    ----------
    model : Model or str
    n : int
        The number of nodes.
    vary : dict
        Values for fields of the model, for free constants in it, or for ``"n"``.
    replicates : int
    rng : int, SeedSequence, Generator or RandomState, optional
        By default a fresh seed, or the store's.
    measure : function, optional
        From a `Network` to a number or a dict. The default is `metrics` for the ranking model,
        and a summary of the degrees for the others.
    workers : int, optional
        The threads to use, by default one for each core; or the number that `executor` has.
    executor : concurrent.futures.Executor, optional
    store : path, optional
        A file that keeps finished rows. The same call, or a wider one, computes only what is new.
        It is refused if the measure, a function in the model, or a global that they read has
        changed; see `models.named`.

    Returns
    -------
    DataFrame
        A row for each point and replicate; `attrs` has the model, seed and version. A point that
        fails gives a warning, and its rows have the reason in an `error` column.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(eta=a)", 1000, {"a": [1, 9]}, replicates=2, rng=1)
    >>> table[["a", "replicate", "mean_degree"]].values.tolist()
    [[1.0, 0.0, 1.998], [1.0, 1.0, 1.998], [9.0, 0.0, 1.998], [9.0, 1.0, 1.998]]
    """
    base, n, measure = (
        as_model(model),
        whole_number("n", n, 1, MAX_NODES),
        measure or summary_measures,
    )
    workers = parallel.worker_count(workers)
    combinations = grid(vary)
    replicates = whole_number("replicates", replicates, 1, MAX_ROWS // len(combinations))
    points = [_Point(base, n, values) for values in combinations]
    if len({tuple(point.labels.values()) for point in points}) < len(points):
        raise ValueError(
            "vary lists a value twice, or two with one name. Use models.named on each."
        )
    valid = [point for point in points if point.problem is None]
    for point in points:
        if point.problem is not None:
            if not valid:
                raise point.problem
            point.fail(dict.fromkeys(range(replicates), describe(point.problem)), point.problem)

    with ExitStack() as stack:
        kept, ids = None, []
        if store is not None:
            names = identities(point.model for point in valid)
            known = [
                (name, point.n, point.labels) for name, point in zip(names, valid, strict=True)
            ]
            kept = stack.enter_context(open_store(store, identity(base), n, identity(measure), rng))
            ids = kept.register(known)
            for point, point_id in zip(valid, ids, strict=True):
                point.rows = kept.finished(point_id, replicates)
        seed = kept.seed if kept else seed_of(rng)
        jobs = [Job(point.model, point.n, seed, measure) for point in valid]
        if kept and executor:  # rows must come from the code under whose identity they are kept
            jobs = with_digests(jobs)
        missing = [[r for r in range(replicates) if r not in point.rows] for point in valid]
        pool = executor or stack.enter_context(parallel.threads(workers))
        advance = stack.enter_context(parallel.progress("Sweeping", sum(map(len, missing))))
        for index, batch in stack.enter_context(closing(schedule(pool, workers, jobs, missing))):
            if kept:
                kept.add(ids[index], batch.rows)
            valid[index].rows |= batch.rows
            valid[index].fail(batch.errors, batch.cause)
            advance(len(batch.rows) + len(batch.errors))

    if not any(point.rows for point in points):
        raise ValueError(f"Every network failed. At {valid[0]}: {valid[0].errors[0]}")
    table = _table(points, replicates)
    table.attrs = {"model": str(base), "n": n, "seed": seed, "version": package_version()}
    return table
