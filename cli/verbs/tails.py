"""The command `tail`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from ..options import Count, Digits, Format, Plot, Seed, Whole, Width
from ..output import digits_or, show, tell
from ..pictures import check_picture_name, save_picture
from ..reading import TableReading

if TYPE_CHECKING:
    import numpy as np

    from ...simulate import Network

Kind = Literal["degree", "indegree", "outdegree"]


def tail(
    file: Annotated[
        Path, Parameter(help="A network's links, or a table with a row for each node.")
    ],
    /,
    *,
    kind: Kind | None = None,
    column: str | None = None,
    xmin: Count = None,
    resamples: Whole = 1000,
    reading: TableReading | None = None,
    seed: Seed = None,
    plot: Plot = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> None:
    """Fit a power law to the tail of the degrees, and test it.

    Examples:

      netgrowth tail citations.csv --kind indegree --plot tail.png
      netgrowth tail citations.csv --xmin 10 --format json

    Parameters
    ----------
    kind
        The degrees to fit. By default all three are, unless the file says that it is undirected.
    column
        The column that lists the degrees, by name or by number from 0, if there are several.
    xmin
        Where the tail starts, if it is not to be chosen.
    resamples
        For the errors, and as many for the p-value.
    """
    from ... import empirical
    from ...simulate import seed_of
    from ...simulate.io import check_outputs

    check_picture_name(plot, width)
    as_table = digits is not None  # the sentences round each figure by its error
    digits = digits_or(digits)
    check_outputs([plot], inputs=[file])
    degrees = empirical.read_degrees(file, column, (reading or TableReading()).options)
    print(degrees.account, file=sys.stdout if format == "table" else sys.stderr, flush=True)

    rng = seed_of(seed)
    kinds: list[Kind | None] = [kind] if kind else _kinds_in(degrees.content)
    fits = [empirical.tail(degrees.content, kind=kinds[0], xmin=xmin, resamples=resamples, rng=rng)]
    for other in kinds[1:]:
        try:
            fit = empirical.tail(
                degrees.content, kind=other, xmin=xmin, resamples=resamples, rng=rng
            )
        except ValueError as reason:  # as where every node makes the same number of links
            tell(reason)
        else:
            fits.append(fit)

    save_picture(plot, *(fit.plot for fit in fits), width=width)
    if format != "table" or as_table:
        show([fit.row() for fit in fits], format, digits)
        return
    for fit in fits:
        print(f"\n{fit}")


def _kinds_in(content: "Network | np.ndarray") -> list[Kind | None]:
    """An edge list does not say whether its links have a direction, so none is assumed."""
    from ...simulate import Network

    if isinstance(content, Network) and content.directed:
        return ["degree", "indegree", "outdegree"]
    return [None]
