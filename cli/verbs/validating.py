"""The commands `validate` and `audit`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from .. import status
from ..options import Count, Digits, Flag, Format, ModelText, Plot, Seed, Whole, Width
from ..output import FormatName, digits_or, show
from ..pictures import check_picture_name, save_picture
from ..reading import Reading, observed

if TYPE_CHECKING:
    import pandas as pd


def validate(
    model: ModelText,
    /,
    *,
    n: Count = None,
    replicates: Count = None,
    seed: Seed = None,
    against: str | None = None,
    table: Flag = False,
    plot: Plot = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> int:
    """Simulate a model and say whether it follows its rule and its theory.

    The exit status is 0 for agrees, 1 for disagrees and 3 for inconclusive. Examples:

      netgrowth validate "multiplicative(zeta=uniform(0,1))" --plot check.png
      netgrowth validate "additive(eta=1)" --against "additive(eta=1.05)"

    Parameters
    ----------
    n
        The number of nodes: by default 1e5, or 1e4 for the ranking model.
    replicates
        The number of networks: by default 20, or 100 for δ-fits that have a theory.
    against
        Hold the networks to this model instead.
    table
        Show the ccdf degree by degree, and any δ-fits. Any other --format does so too.
    """
    from ... import validation
    from ...simulate.io import check_outputs

    check_picture_name(plot, width)
    digits = digits_or(digits)
    check_outputs([plot])
    results = validation.checks(model, n, replicates, seed, against)
    save_picture(
        plot, *(result.plot for result in results), inches=validation.COMPARISON_INCHES, width=width
    )
    tables = []
    for result in results:
        rows = result.table
        if "compared" in rows and rows.compared.any():
            rows = rows[rows.compared].drop(columns="compared")
        tables.append(rows.assign(verdict=result.verdict) if format in ("csv", "json") else rows)
    _report(results[0], tables, table, format, digits)
    return status.OF_VERDICT[results[0].verdict]


def audit(
    edges: Annotated[Path, Parameter(help="The network's links.")],
    /,
    model: ModelText,
    *,
    start: Count = None,
    reading: Reading | None = None,
    seed: Whole = 0,
    table: Flag = False,
    plot: Plot = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> int:
    """Test whether one network was grown by a model's rule, link by link.

    The node table must have any values that the model draws, such as zeta. The exit status is 0
    for agrees, 1 for disagrees and 3 for inconclusive. Examples:

      netgrowth audit edges.csv "additive(eta=2, links=2)" --plot audit.png
      netgrowth audit edges.csv "multiplicative(zeta=uniform(0,1))" --nodes nodes.csv --table

    Parameters
    ----------
    start
        The nodes that the network grew from, which are not tested: by default up to 100.
    seed
        For expected counts that are found by drawing.
    table
        Show the observed and expected counts, class by class. Any other --format does so too.
    """
    from ... import models, validation
    from ...simulate.io import check_outputs

    reading = reading or Reading()
    check_picture_name(plot, width)
    digits = digits_or(digits)
    check_outputs([plot], inputs=[edges, *reading.files])
    rule = models.parse(model)
    network = observed(edges, reading, undirected=not rule.directed)
    result = validation.audit(network, rule, start=start, rng=seed)
    save_picture(plot, result.plot, inches=validation.tally_inches(result.table), width=width)
    _report(result, [result.table], table, format, digits)
    return status.OF_VERDICT[result.verdict]


def _report(
    summary: object, tables: "list[pd.DataFrame]", wanted: bool, format: FormatName, digits: int
) -> None:
    """Lead with the verdict. Where the tables are for a program, they alone go to stdout."""
    print(summary, file=sys.stdout if format == "table" else sys.stderr)
    if format in ("csv", "json"):
        rows = [row for table in tables for row in table.to_dict("records")]
        if rows:
            show(rows, format)
    elif wanted or format != "table":
        for table in filter(len, tables):
            print()
            show(table, format, digits)
