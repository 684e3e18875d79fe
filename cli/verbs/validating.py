"""The command `validate`."""

import sys

from .. import status
from ..options import Count, Format, ModelText, Plot, Seed
from ..output import MEASURED_DIGITS, show
from ..pictures import check_picture_name, save_picture


def validate(
    model: ModelText,
    /,
    *,
    n: Count = None,
    replicates: Count = None,
    seed: Seed = None,
    against: str | None = None,
    plot: Plot = None,
    format: Format = "table",
) -> int:
    """Simulate a model and say whether it follows its theory.

    The exit status is 0 for agrees, 1 for disagrees and 3 for inconclusive. Examples:

      netgrowth validate "multiplicative(zeta=uniform(0,1))" --plot check.png
      netgrowth validate "additive(eta=1)" --against "additive(eta=1.05)"

    Parameters
    ----------
    n
        The number of nodes: by default 1e5, or 1e4 for the ranking model.
    replicates
        The number of networks: by default 20, and 100 for the ranking model's δ-fit.
    against
        Take the theory from this model instead.
    """
    from ... import validation
    from ...simulate.io import check_outputs

    check_picture_name(plot)
    check_outputs([plot])
    results = validation.checks(model, n, replicates, seed, against)
    save_picture(plot, *(result.plot for result in results))
    rows = []
    for result in results:
        table = result.table
        if "compared" in table:
            table = table[table.compared].drop(columns="compared")
        if format == "table":
            show(table, format, MEASURED_DIGITS)
            print(f"\n{result}\n")
        else:
            rows += table.assign(verdict=result.verdict).to_dict("records")
            print(result, file=sys.stderr)
    if rows:
        show(rows, format)
    return status.OF_VERDICT[validation.worst([result.verdict for result in results])]
