"""The command `fit`."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from ..options import Count, Digits, Flag, Format, Plot, Seed, Width
from ..output import FormatName, Row, digits_or, show
from ..pictures import check_picture_name, save_picture
from ..reading import Reading, observed

if TYPE_CHECKING:
    import pandas as pd

    from ...empirical import Fit

_NODES_SHOWN = 10  # of a forecast
_CURVES_INCHES = 6.4, 9.0
# A counterfactual's measures, in few enough letters for a terminal.
_SHORT_NAMES = {
    "promotion_r": "r(k, q)",
    "promotion_precision": "P(k, q)",
    "detection_r": "r(s, q)",
    "detection_precision": "P(s, q)",
    "effective_nodes": "N_eff",
    "top_age": "top age",
}


def fit(
    edges: Annotated[
        Path, Parameter(help="The links: a table, an adjacency list, a matrix or a graph file.")
    ],
    /,
    *,
    reading: Reading | None = None,
    model: str | None = None,
    method: Literal["likelihood", "paper"] = "likelihood",
    seed: Seed = None,
    counterfactual: Flag = False,
    forecast: Count = None,
    quality: Path | None = None,
    plot: Plot = None,
    curves: Path | None = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> None:
    """Find the model that best explains an observed network, or fit your own.

    Examples:

      netgrowth fit citations.csv --nodes papers.csv
      netgrowth fit citations.csv --model "preferential((k + c)**a, unknown())" --forecast 200
      netgrowth fit citations.csv --time year --counterfactual --plot fit.png

    Parameters
    ----------
    model
        A model with free constants. Without one, the families are compared.
    method
        The marginal likelihood, or the paper's biased grid search for a ranking.
    counterfactual
        Also regrow the network under each ranker.
    forecast
        Also give each node's links from so many more nodes. CSV and JSON then have only those.
    quality
        Save the node table here, with each node's indegree, estimated quality and any forecast.
    curves
        Save a picture here of the kernel, the ageing and the law of fitness as free curves.
    """
    from ... import empirical
    from ...models import parse, whole_number
    from ...simulate.io import check_outputs, check_table_names, write_tables

    reading = reading or Reading()
    stated = None if model is None else parse(model)
    is_for_program = format in ("csv", "json")
    if forecast is not None:
        whole_number("forecast", forecast, 1)
        if counterfactual and is_for_program:
            raise ValueError(f"One {format} table cannot hold both. Ask for each in its own run.")
    check_picture_name(plot or curves, width)
    check_picture_name(curves)
    shown_digits = digits_or(digits)
    check_table_names(quality)
    check_outputs([quality, plot, curves], inputs=[edges, *reading.files])

    network = observed(edges, reading, as_result=format == "table")
    result = empirical.fit(network, method, seed, model=stated)
    print(result, file=sys.stdout if format == "table" else sys.stderr)
    future = None if forecast is None else empirical.forecast(result, forecast)
    if quality:
        write_tables([(quality, _node_table(result, future))])
    save_picture(plot, result.plot, width=width)
    if curves:
        save_picture(curves, result.curves.plot, inches=_CURVES_INCHES, width=width)
    regrown = empirical.counterfactual(network, result) if counterfactual else None

    by_node = None if future is None else result.nodes[["id", "indegree"]].join(future)
    if is_for_program:
        rows = _one_table(result, regrown) if by_node is None else by_node.reset_index(drop=True)
        show(rows, format)
        return
    if result.effect is not None or method == "paper" or format != "table":
        _show_apart(result.brief(), format, shown_digits)
    if regrown is not None:
        _show_apart(_on_its_side(regrown) if format == "table" else regrown, format, shown_digits)
    if by_node is not None:
        top = by_node.nlargest(_NODES_SHOWN, "expected").reset_index(drop=True)
        _show_apart(top.round({"expected": 2}), format, shown_digits)


def _show_apart(table: "pd.DataFrame | list[Row]", format: FormatName, digits: int) -> None:
    print()
    show(table, format, digits)


def _node_table(result: "Fit", future: "pd.DataFrame | None") -> "pd.DataFrame":
    """The user's own columns and ours. One of theirs that has a name of ours gets a ``_``."""
    table = result.network.nodes.drop(columns="links_before")
    nodes = result.nodes
    ours = {} if "id" in table else {"id": nodes.id}
    ours["indegree"] = nodes.indegree
    ours |= {f"fitted_{name}": nodes[name] for name in nodes.loc[:, "quality":]}
    if future is not None:
        ours |= {f"forecast_{name}": future[name] for name in future}
    return table.rename(columns={name: f"{name}_" for name in ours}).assign(**ours)


def _one_table(result: "Fit", regrown: "pd.DataFrame | None") -> list[Row]:
    """Every row, with what only the summary has added to the first."""
    best, *rest = result.table.to_dict("records")
    for name, (low, high) in result.intervals.items():
        best |= {f"{name}_low": low, f"{name}_high": high}
    best |= {"model": str(result.model), "effect": result.effect, "resembles": result.resembles}
    return [best, *rest, *([] if regrown is None else regrown.to_dict("records"))]


def _on_its_side(regrown: "pd.DataFrame") -> list[Row]:
    """A counterfactual with a column for each ranker, and each error beside its value."""

    def cell(value: float, error: float) -> str:
        decimals = 3 if abs(value) <= 1 else 0
        parts = [f"{number:.{decimals}f}" for number in (value, error) if not math.isnan(number)]
        return "±".join(parts)

    names = [ranker.partition("(")[0] for ranker in regrown.ranker]
    rows: list[Row] = []
    for measure, short in _SHORT_NAMES.items():
        cells = map(cell, regrown[measure], regrown[f"{measure}_error"])
        rows.append({"measure": short, **dict(zip(names, cells, strict=True))})
    return rows
