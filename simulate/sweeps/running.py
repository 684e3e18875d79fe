"""A model over a grid of parameters, with replicates."""

from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from os import PathLike
from typing import TYPE_CHECKING, Any

from ...models import MAX_NODES, Model, as_model, grid, whole_number
from ...models.output import package_version
from ...models.text import identities, identity
from .. import parallel
from ..measures import summary_measures
from ..samplers import stream_version
from ..streams import seed_of
from .batches import run_in_batches
from .jobs import Job, Measure, describe, with_digests
from .points import Point, table_of
from .store import Experiment, Store, open_store

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 100_000_000  # a longer table would not fit in memory


def sweep(
    model: Model | str,
    n: int,
    vary: Mapping[str, Any] | None = None,
    replicates: int = 10,
    rng: Any = None,
    measure: Measure | None = None,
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
    base = as_model(model)
    n = whole_number("n", n, 1, MAX_NODES)
    measure = measure or summary_measures
    workers = parallel.worker_count(workers)
    combinations = grid(vary)
    replicates = whole_number("replicates", replicates, 1, MAX_ROWS // len(combinations))
    points = [Point(base, n, values) for values in combinations]
    valid = _valid_points(points)
    for point in points:
        if point.problem is not None:
            point.fail(dict.fromkeys(range(replicates), describe(point.problem)), point.problem)

    with ExitStack() as stack:
        kept = None
        point_ids = []
        if store is not None:
            names = list(identities(point.model for point in valid))
            experiment = Experiment(identity(base), n, identity(measure), stream_version(base))
            kept = stack.enter_context(open_store(store, experiment, rng))
            point_ids = _resume(kept, valid, names, replicates)

        seed = kept.seed if kept else seed_of(rng)
        jobs = [Job(point.model, point.n, seed, measure) for point in valid]
        if kept and executor:  # rows must come from the code under whose identity they are kept
            jobs = with_digests(jobs)
        missing = [point.missing(replicates) for point in valid]

        pool = executor or stack.enter_context(parallel.threads(workers))
        advance = stack.enter_context(parallel.progress("Sweeping", sum(map(len, missing))))
        batches = stack.enter_context(closing(run_in_batches(pool, workers, jobs, missing)))
        for index, batch in batches:
            if kept:
                kept.add(point_ids[index], batch.rows)
            valid[index].rows |= batch.rows
            valid[index].fail(batch.errors, batch.cause)
            advance(len(batch.rows) + len(batch.errors))

    if not any(point.rows for point in points):
        raise ValueError(f"Every network failed. At {valid[0]}: {valid[0].errors[0]}")
    table = table_of(points, replicates)
    table.attrs = {"model": str(base), "n": n, "seed": seed, "version": package_version()}
    return table


def _valid_points(points: list[Point]) -> list[Point]:
    """The points that have a model. A grid with none, or with a point twice, is refused."""
    distinct = {tuple(point.labels.values()) for point in points}
    if len(distinct) < len(points):
        raise ValueError(
            "vary lists a value twice, or two with one name. Use models.named on each."
        )
    problems = [point.problem for point in points if point.problem is not None]
    if len(problems) == len(points):
        raise problems[0]
    return [point for point in points if point.problem is None]


def _resume(store: Store, points: list[Point], names: list[str], replicates: int) -> list[int]:
    """Give each point the rows that the store has under its model's name. Return their ids."""
    point_ids = store.register(zip(names, points, strict=True))
    for point, point_id in zip(points, point_ids, strict=True):
        point.rows = store.finished(point_id, replicates)
    return point_ids
