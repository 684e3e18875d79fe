"""The command `scores`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ..options import Digits, Format, Plot, Whole, Width
from ..output import digits_or, show, tell
from ..pictures import check_picture_name, save_picture
from ..reading import Reading, observed

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from ...simulate import Network


def scores(
    edges: Annotated[
        Path, Parameter(help="The links: a table, an adjacency list, a matrix or a graph file.")
    ],
    /,
    *,
    reading: Reading | None = None,
    ranker: str = "rescaled",
    top: Whole = 20,
    output: Path | None = None,
    plot: Plot = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> None:
    """Rank the nodes of an observed network, and measure that ranking's bias by age.

    Examples:

      netgrowth scores citations.csv --nodes papers.csv --output scores.csv
      netgrowth scores citations.csv --ranker indegree --top 10 --plot bias.png

    Parameters
    ----------
    ranker
        Such as indegree or "rescaled(window=1000)".
    top
        How many nodes to show. The bias is always that of the top 1%.
    output
        Save every node's row here: .csv, .tsv, .txt, any of those with .gz, or .parquet.
    """
    from ... import simulate
    from ...models import whole_number
    from ...simulate.io import check_outputs, check_table_names, write_tables
    from ...simulate.rankers import as_ranker

    reading = reading or Reading()
    chosen = as_ranker(ranker)
    whole_number("top", top, 1)
    check_picture_name(plot, width)
    digits = digits_or(digits)
    check_table_names(output)
    check_outputs([output, plot], inputs=[edges, *reading.files])
    network = observed(edges, reading, as_result=format == "table")
    values = simulate.scores(network, chosen)
    table = _ranked(network, values)
    if output:
        write_tables([(output, table)])
    show(_with_plain_times(table.head(top)), format, digits)

    try:
        bias = simulate.age_bias(network, values)
    except ValueError as reason:  # as where all nodes have one time
        if plot:
            raise
        tell(reason)
        return
    save_picture(plot, bias.plot, width=width)
    print(f"\n{bias}", file=sys.stdout if format == "table" else sys.stderr)


def _ranked(network: "Network", values: "np.ndarray") -> "pd.DataFrame":
    """The active nodes from the best. Equal scores share a rank."""
    table = network.nodes.filter(["id", "time"]).assign(indegree=network.indegree, score=values)
    table = table.dropna(subset="score").sort_values("score", ascending=False, kind="stable")
    table.insert(0, "rank", table.score.rank(method="min", ascending=False).astype(int))
    return table.reset_index(drop=True)


def _with_plain_times(table: "pd.DataFrame") -> "pd.DataFrame":
    """Dates and fractional times as text, so that they are not rounded as figures are."""
    if "time" in table and table.time.dtype.kind in "fM":
        return table.assign(time=table.time.astype(str))
    return table
