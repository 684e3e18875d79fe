"""The commands that run many networks."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any

from cyclopts import Parameter

from .observed import Reading, observed
from .options import Flag, Format, ModelText, Nodes, Plot, Seed, Vary, picture, show, varied

Workers = Annotated[int | None, Parameter(help="Threads to use; by default one for each core.")]
Scheduler = Annotated[str | None, Parameter(help="Run on the Dask cluster at this address.")]


@contextmanager
def _pool(workers: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    if scheduler is None:
        yield {"workers": workers}
        return
    from ..simulate.exports import optional

    with optional("distributed", "dask").Client(scheduler, timeout=10) as client:
        threads = max(sum(client.nthreads().values()), 1)
        yield {"workers": workers or threads, "executor": client.get_executor(pure=False)}


def sweep(
    model: ModelText,
    /,
    *,
    vary: Vary = None,
    n: Nodes = 10_000,
    replicates: Nodes = 10,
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
    replicates
        The networks at each point.
    store
        Keep finished rows in this file, so that the same command carries on after a stop.
    rows
        Show a row for each network, not means and errors. CSV and JSON always do.
    show_measure
        The column to plot; by default the first.
    """
    from .. import simulate
    from ..simulate.summaries import columns_of

    grid, save = varied(vary), picture(plot)
    if plot and len(grid) not in (1, 2):
        raise ValueError("--plot draws over one or two names. Give --vary once or twice.")
    with _pool(workers, scheduler) as pool, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print("netgrowth:", message, file=sys.stderr)
        table = simulate.sweep(model, n, grid, replicates, seed, store=store, **pool)
    show(table if rows or format in ("csv", "json") else simulate.summarise(table), format, 5)
    print(f"{replicates} replicates of {n:,} nodes, seed {table.attrs['seed']}", file=sys.stderr)

    def draw(ax: Any) -> None:
        names, measures = columns_of(table)
        value = show_measure or measures[0]
        if len(names) == 2 and all(table[name].dtype.kind in "if" for name in names):
            simulate.plot_heat_map(table, names[0], names[1], value, ax)
        else:
            x, *by = sorted(names, key=lambda name: table[name].dtype.kind not in "if")
            simulate.plot_curve(table, x, value, by[0] if by else None, ax)

    save(SimpleNamespace(plot=draw))
    return 2 if "error" in table else 0


def reproduce(
    *names: str,
    out: Path = Path("results"),
    quick: Flag = False,
    list_names: Annotated[Flag, Parameter(name="--list")] = False,
    seed: int = 1,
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
        Use a fortieth of the papers' replicates.
    list_names
        Only list the names.
    network
        An edge file, for which to draw zhang-6. The paper's own data are not public.
    """
    from ..validation import reproduction

    if list_names:
        show(
            [
                {"name": name, "shows": own.caption}
                for name, own in reproduction.catalogue().items()
            ],
            "table",
        )
        return
    own = {}
    if network:
        from .. import empirical
        from ..empirical.counterfactuals import figure_6

        data = observed(network, reading)
        own["zhang-6"] = lambda runs: figure_6(data, empirical.fit(data, rng=seed), runs.count(100))
    with _pool(workers, scheduler) as pool:
        print(*reproduction.reproduce(names, out, quick, seed, supplied=own, **pool), sep="\n")
