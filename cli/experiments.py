"""The commands that run many networks."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any

from cyclopts import Parameter

from . import status
from .observed import Reading, observed
from .options import Count, Flag, Format, ModelText, Plot, Seed, Vary, Whole, picture, show, varied
from .output import tell

Workers = Annotated[
    Count,
    Parameter(help="Threads to use; by default one for each core, or all that a cluster has."),
]
Scheduler = Annotated[str | None, Parameter(help="Run sweeps on the Dask cluster at this address.")]

_USUAL_NODES = 10_000


@contextmanager
def _failed_points_told() -> Iterator[None]:
    """Show each warning in one line. If a fault of ours failed a point, raise it at the end."""
    from ..simulate import FailedPoint

    faults: list[BaseException] = []

    def show_warning(warning: Warning | str, *_: object) -> None:
        tell(warning)
        cause = warning.__cause__ if isinstance(warning, FailedPoint) else None
        if cause and not status.is_bad_input(cause):
            faults.append(cause)

    with warnings.catch_warnings(action="always", category=FailedPoint):
        warnings.showwarning = show_warning
        try:
            yield
        finally:
            if faults:
                raise faults[0]


@contextmanager
def _pool(workers: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    if scheduler is None:
        yield {"workers": workers}
        return
    from ..simulate.io import optional

    distributed = optional("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=10)
    except ValueError as error:
        raise ValueError(f"--scheduler is an address such as tcp://HOST:8786. {error}") from None
    with client:
        if workers is None:
            workers = max(sum(client.nthreads().values()), 1)
        yield {"workers": workers, "executor": client.get_executor(pure=False)}


def sweep(
    model: ModelText,
    /,
    *,
    vary: Vary = None,
    n: Count = None,
    replicates: Whole = 10,
    seed: Seed = None,
    store: Path | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    rows: Flag = False,
    plot: Plot = None,
    show_measure: Annotated[str | None, Parameter(name="--measure")] = None,
    format: Format = "table",
) -> int:
    """Grow a model over a grid, and measure each network.

    Examples:

      netgrowth sweep "ranking(1, 0.7)" --vary alpha=0.25:2:0.25 --vary ranker=indegree,rescaled
      netgrowth sweep "additive(a)" --vary a=1:5:1 --store runs.db --format csv

    Parameters
    ----------
    n
        The number of nodes, such as 5000 or 1e6; by default 1e4.
    replicates
        The networks at each point.
    store
        Keep finished rows in this file, so that the same command carries on after a stop.
    rows
        Show a row for each network, not means and errors. CSV and JSON always do.
    show_measure
        The column that --plot draws; by default the first.
    """
    from .. import simulate
    from ..models import parse, suggest
    from ..simulate.io import check_outputs
    from ..simulate.sweeps import columns_of

    grid = varied(vary)
    save = picture(plot)
    check_outputs([plot], inputs=[store])
    if plot and len(grid) not in (1, 2):
        raise ValueError("--plot draws over one or two names. Give --vary once or twice.")
    if show_measure is not None and not plot:
        raise ValueError("--measure chooses the column to draw. Give --plot as well.")
    size_varies = "n" in grid and "n" not in parse(model).names
    if size_varies and n is not None:
        tell("--vary n sets the sizes, in place of --n.")
    n = _USUAL_NODES if n is None else n

    with _failed_points_told():
        with _pool(workers, scheduler) as pool:
            table = simulate.sweep(model, n, grid, replicates, seed, store=store, **pool)
        show(table if rows or format in ("csv", "json") else simulate.summarise(table), format, 5)
    size = "each size" if size_varies else f"{n:,} nodes"
    print(f"{replicates} replicates of {size}, seed {table.attrs['seed']}", file=sys.stderr)

    def draw(ax: Any) -> None:
        names, measures = columns_of(table)
        value = measures[0] if show_measure is None else show_measure
        if value not in measures:
            raise ValueError(f"There is no measure {value!r}. {suggest(value, measures)}")
        if len(names) == 2 and all(table[name].dtype.kind in "if" for name in names):
            simulate.plot_heat_map(table, names[0], names[1], value, ax)
        else:
            x, *by = sorted(names, key=lambda name: table[name].dtype.kind not in "if")
            simulate.plot_curve(table, x, value, by[0] if by else None, ax)

    save(SimpleNamespace(plot=draw))
    return status.BAD_INPUT if "error" in table else status.DONE


def reproduce(
    *names: str,
    out: Path = Path("results"),
    quick: Flag = False,
    list_names: Annotated[Flag, Parameter(name="--list")] = False,
    seed: Whole = 1,
    network: Path | None = None,
    reading: Reading | None = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Write the two papers' figures and tables, with their data and a scorecard.

    Examples:

      netgrowth reproduce --quick
      netgrowth reproduce zhang-2 zhang-table-s1 --out results

    Parameters
    ----------
    names
        What to write; by default everything.
    out
        The folder. A run that is stopped carries on from what is there.
    quick
        Use a fortieth of the papers' replicates. It never replaces a full run's results.
    list_names
        Only list the names, and write nothing.
    seed
        The seed of every simulation. Full runs with different seeds need different folders.
    network
        An edge file, for which to draw zhang-6. The paper's own data are not public.
    """
    from ..validation.papers import reproduction

    if reading not in (None, Reading()) and not network:
        raise ValueError("Options such as --nodes say how to read --network. Give that as well.")
    if network and names and "zhang-6" not in map(str.lower, names):
        raise ValueError("--network serves only zhang-6. Add that name, or leave --network out.")
    if list_names:
        if names or network:
            raise ValueError("--list shows every name, and draws nothing. Give it alone.")
        figures = reproduction.catalogue().items()
        show([{"name": name, "shows": figure.caption} for name, figure in figures], "table")
        return
    supplied = {}
    if network:
        from .. import empirical
        from ..empirical import figure_6

        data = observed(network, reading)
        supplied["zhang-6"] = lambda runs: figure_6(
            data, empirical.fit(data, rng=seed), runs.count(100)
        )
    inputs = [network, *(reading.files if reading else ())]
    with _failed_points_told(), _pool(workers, scheduler) as pool:
        written = reproduction.reproduce(
            names, out, quick, seed, supplied=supplied, inputs=inputs, **pool
        )
    print(*written, sep="\n")
