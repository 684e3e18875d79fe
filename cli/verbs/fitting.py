"""The command `fit`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from ..options import Digits, Flag, Format, Plot, Seed, Width
from ..output import Row, digits_or, show
from ..pictures import check_picture_name, save_picture
from ..reading import Reading, observed

if TYPE_CHECKING:
    import pandas as pd

    from ...empirical import Fit

_DECIMALS = {
    "alpha": 3,
    "beta": 3,
    "shape": 2,
    "memory": 0,
    "power": 2,
    "log_likelihood": 0,
    "behind": 1,
}
_LIKELIHOOD_DIGITS = 7  # enough for ln L to show its units
_OTHER_DIGITS = 4


def fit(
    edges: Annotated[
        Path, Parameter(help="The links: a table, an adjacency list, a matrix or a graph file.")
    ],
    /,
    *,
    reading: Reading | None = None,
    method: Literal["likelihood", "paper"] = "likelihood",
    seed: Seed = None,
    counterfactual: Flag = False,
    quality: Path | None = None,
    plot: Plot = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> None:
    """Fit the ranking model to an observed network.

    Examples:

      netgrowth fit citations.csv --nodes papers.csv
      netgrowth fit citations.csv --time year --counterfactual --plot fit.png

    Parameters
    ----------
    method
        The marginal likelihood, or the paper's biased grid search.
    counterfactual
        Also regrow the network under each ranker.
    quality
        Save the node table here, with each node's estimated quality.
    """
    from ... import empirical
    from ...simulate.io import check_outputs, check_table_names, write_tables

    reading = reading or Reading()
    check_picture_name(plot, width)
    digits_or(digits)
    check_table_names(quality)
    check_outputs([quality, plot], inputs=[edges, *reading.files])
    network = observed(edges, reading, as_result=format == "table")
    result = empirical.fit(network, method, seed)
    if quality:
        table = network.nodes.drop(columns="links_before").assign(fitted_quality=result.quality)
        write_tables([(quality, table)])
    save_picture(plot, result.plot, width=width)

    tables = [result.table]
    if counterfactual:
        tables.append(empirical.counterfactual(network, result))
    if format in ("csv", "json"):
        print(result, file=sys.stderr)
        show(_one_table(result, tables), format)
        return
    print(result, file=sys.stdout if format == "table" else sys.stderr)
    for table in tables:
        print()
        usual = _LIKELIHOOD_DIGITS if "behind" in table else _OTHER_DIGITS
        show(table if digits else table.round(_DECIMALS), format, digits or usual)


def _one_table(result: "Fit", tables: list["pd.DataFrame"]) -> list[Row]:
    """Every row, with what only the summary has added to the first."""
    best, *rest = (row for table in tables for row in table.to_dict("records"))
    for name, (low, high) in result.intervals.items():
        best |= {f"{name}_low": low, f"{name}_high": high}
    best |= {"effect": result.effect, "resembles": result.resembles}
    return [best, *rest]
