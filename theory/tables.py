"""Solutions over a grid of parameters."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from ..models import Model, as_model, grid, label
from ..models.output import package_version
from .errors import NoLimit, NoStationaryLaw
from .verbs import solve

if TYPE_CHECKING:
    import pandas as pd


def rows(
    model: Model | str,
    vary: Mapping[str, Any] | None,
    n: int | None = None,
    digits: int | None = None,
) -> list[dict[str, Any]]:
    """The rows of `table`, without pandas, which takes longer to import than they do to solve."""
    model = as_model(model)
    points = grid(vary)
    results: list[dict[str, float | str] | NoStationaryLaw] = []
    for point in points:
        try:
            results.append(solve(model.with_values(**point), n, digits).row())
        except NoStationaryLaw as error:
            results.append(error)

    solved = [result for result in results if isinstance(result, dict)]
    if not solved:
        raise cast(NoStationaryLaw, results[-1])
    columns = dict.fromkeys(name for result in solved for name in result)
    table = []
    for point, result in zip(points, results, strict=True):
        phase = "none" if isinstance(result, NoLimit) else "unknown"
        absent = {name: phase if name.startswith("phase") else math.nan for name in columns}
        labels = {name: label(value) for name, value in point.items()}
        table.append(labels | absent | (result if isinstance(result, dict) else {}))
    return table


def table(
    model: Model | str,
    vary: Mapping[str, Any] | None = None,
    n: int | None = None,
    digits: int | None = None,
) -> "pd.DataFrame":
    """Solve a model at every point of a grid.

    Parameters
    ----------
    model : Model or str
    vary : dict
        Values for fields of the model or for free constants in it.
    n, digits : int, optional
        As for `solve`.

    Returns
    -------
    DataFrame
        A row for each point. One that is not solved has NaN, and the phase ``"none"`` if it has no
        stationary law or ``"unknown"`` if we have no theory for it.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.table("multiplicative(zeta=beta(1, b))", vary={"b": [1, 2, 3]}).round(3)
       b  reduced_moment  exponent      phase  condensate
    0  1           1.255     2.255    regular         0.0
    1  2           1.000     2.000   critical         0.0
    2  3           1.000     2.000  condensed         0.5
    """
    import pandas as pd

    frame = pd.DataFrame(rows(model, vary, n, digits))
    frame.attrs = {"model": str(as_model(model)), "seed": None, "version": package_version()}
    return frame
