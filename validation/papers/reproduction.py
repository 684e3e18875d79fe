"""Writing the papers' figures and tables, each with its data."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING

from ...models import suggest, whole_number
from ...models.output import render
from ...simulate import default_workers, progress, seed_of
from ...simulate.io import FileName, check_outputs, replacing
from .provenance import Provenance

if TYPE_CHECKING:  # they import pandas and Matplotlib, which the other verbs can do without
    from .panels import Drawn
    from .runs import Runs

Draw = Callable[["Runs"], "Drawn"]


def captions() -> dict[str, str]:
    """What `reproduce` can write, by name."""
    from .figures import FIGURES

    return {name: entry.caption for name, entry in FIGURES.items()}


def _chosen(names: Sequence[str], supplied: Mapping[str, Draw]) -> dict[str, Draw]:
    """How to draw each of the figures that are asked for, or all that can be drawn."""
    from .figures import FIGURES

    draws = {name: supplied.get(name, entry.draw) for name, entry in FIGURES.items()}
    asked = [name.lower() for name in ([names] if isinstance(names, str) else names)]
    chosen = {}
    for name in asked or [name for name, draw in draws.items() if draw]:
        if name not in draws:
            raise ValueError(f"There is no figure {name!r}. {suggest(name, draws)}")
        draw = draws[name]
        if draw is None:
            raise ValueError(f"{name} needs an observed network. Give an edge file with --network.")
        chosen[name] = draw
    return chosen


def reproduce(
    names: Sequence[str] = (),
    out: FileName = "results",
    quick: bool = False,
    rng: int = 1,
    workers: int | None = None,
    executor: Executor | None = None,
    supplied: Mapping[str, Draw] | None = None,
    inputs: Sequence[FileName | None] = (),
) -> list[Path]:
    """Write figures of Ergün and Rodgers and of Zhang et al. as PNG, with their data as CSV.

    Networks are kept in a store in `out`, so an interrupted run carries on, and a full run builds
    on a quick one. Each CSV ends with the columns `seed` and `quick`. A full run's results are
    replaced only by a full run with the same seed, and any other is refused before it starts.

    Parameters
    ----------
    names : list of str
        Such as ``"zhang-2"``. By default everything.
    out : path
    quick : bool
        Use a fortieth of the papers' replicates.
    rng : int
    workers, executor
        As for `sweep`.
    supplied : dict, optional
        What draws ``"zhang-6"``, which needs an observed network. The command supplies it.
    inputs : list of paths, optional
        The files that `supplied` has read, which no result may replace.

    Examples
    --------
    >>> from netgrowth import validation
    >>> [path.name for path in validation.reproduce(["ergun-1"])]
    ['ergun-1.csv', 'ergun-1.png']
    """
    from .runs import Runs

    chosen = _chosen(names, supplied or {})
    run = Provenance(whole_number("the seed", seed_of(rng), 0), bool(quick))
    folder = Path(os.path.expanduser(out))
    folder.mkdir(parents=True, exist_ok=True)
    store = run.store_in(folder)
    files = {name: (folder / f"{name}.csv", folder / f"{name}.png") for name in chosen}
    check_outputs([path for pair in files.values() for path in pair], [*inputs, store])
    for table, picture in files.values():
        run.check_may_replace(table, picture)

    runs = Runs(store, run.seed, run.quick, executor, workers)
    written = []
    for name, (table, picture) in files.items():
        # With an executor, `workers` counts its workers and not the threads here.
        with progress(name, None), default_workers(None if executor else workers):
            data, figure = chosen[name](runs)
        run.check_may_replace(table, picture)  # another run may have finished meanwhile
        marked = data.assign(**run._asdict())
        rows = [dict(zip(marked.columns, row, strict=True)) for row in marked.itertuples(False)]
        with replacing(table) as draft:
            draft.write_text(render(rows, "csv") + "\n", encoding="utf-8")
        written.append(table)
        if figure is not None:
            figure.suptitle(captions()[name] + (" (quick run)" if quick else ""))
            with replacing(picture) as draft:
                figure.savefig(draft, format="png", dpi=100)
            written.append(picture)
    return written
