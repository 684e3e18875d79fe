"""The command `sweep`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from .. import status
from ..options import (
    Count,
    Digits,
    Flag,
    Format,
    ModelText,
    Plot,
    Scheduler,
    Seed,
    Vary,
    Whole,
    Width,
    Workers,
)
from ..output import digits_or, show, tell
from ..pictures import check_picture_name, save_picture
from ..pools import failed_points_told, pool
from ..varying import varied

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_USUAL_NODES = 10_000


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
    width: Width = None,
    show_measure: Annotated[str | None, Parameter(name="--measure")] = None,
    digits: Digits = None,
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
    from ... import models, simulate
    from ...simulate.io import check_outputs

    grid = varied(vary)
    check_picture_name(plot, width)
    digits = digits_or(digits)
    check_outputs([plot], inputs=[store])
    if plot and len(grid) not in (1, 2):
        raise ValueError("--plot draws over one or two names. Give --vary once or twice.")
    if show_measure is not None and not plot:
        raise ValueError("--measure chooses the column to draw. Give --plot as well.")
    size_varies = "n" in grid and "n" not in models.parse(model).names
    if size_varies and n is not None:
        tell("--vary n sets the sizes, in place of --n.")
    n = _USUAL_NODES if n is None else n

    with failed_points_told():
        with pool(workers, scheduler) as (count, executor):
            table = simulate.sweep(
                model, n, grid, replicates, seed, workers=count, executor=executor, store=store
            )
        every_row = rows or format in ("csv", "json")
        show(table if every_row else simulate.summarise(table), format, digits)
    size = "each size" if size_varies else f"{n:,} nodes"
    print(f"{replicates} replicates of {size}, seed {table.attrs['seed']}", file=sys.stderr)
    save_picture(plot, partial(_draw, table, show_measure), width=width)
    return status.BAD_INPUT if "error" in table else status.DONE


def _draw(table: "pd.DataFrame", measure: str | None, ax: "Axes") -> None:
    """A heat map over two numbers, and otherwise curves against a number if there is one."""
    from ... import models, simulate
    from ...simulate.sweeps import columns_of

    names, measures = columns_of(table)
    measure = measures[0] if measure is None else measure
    if measure not in measures:
        raise ValueError(f"There is no measure {measure!r}. {models.suggest(measure, measures)}")
    numeric = [name for name in names if table[name].dtype.kind in "if"]
    if len(numeric) == 2:
        simulate.plot_heat_map(table, numeric[0], numeric[1], measure, ax)
        return
    x = (numeric or names)[0]
    by = next((name for name in names if name != x), None)
    simulate.plot_curve(table, x, measure, by, ax)
