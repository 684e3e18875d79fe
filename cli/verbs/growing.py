"""The command `grow`."""

from pathlib import Path

from ..options import Digits, Format, ModelText, Nodes, Plot, Seed, Width
from ..output import digits_or, show
from ..pictures import check_picture_name, save_picture


def grow(
    model: ModelText,
    /,
    *,
    n: Nodes = 10_000,
    seed: Seed = None,
    out: Path | None = None,
    nodes: Path | None = None,
    plot: Plot = None,
    width: Width = None,
    digits: Digits = None,
    format: Format = "table",
) -> None:
    """Grow one network, summarise it, and save it.

    Examples:

      netgrowth grow "additive(eta=2, links=2)" --n 1e6 --seed 1 --out edges.parquet
      netgrowth grow "directed(p=0.2, alpha=power(2), beta=1)" --out edges.csv --nodes nodes.csv

    Parameters
    ----------
    out
        Save the edges here: .csv, .tsv, .txt, any of those with .gz, or .parquet.
    nodes
        Save the node table here too. It needs --out.
    """
    from ... import simulate
    from ...simulate.io import check_outputs, check_table_names

    if nodes and not out:
        raise ValueError("--nodes saves the node table beside the edges. Give --out as well.")
    check_table_names(out, nodes)
    check_picture_name(plot, width)
    digits = digits_or(digits)
    check_outputs([out, nodes, plot])
    network = simulate.grow(model, n, seed)
    if out:
        network.write(out, nodes)
    save_picture(plot, network.plot, width=width)
    show([{**network.row(), **simulate.summary_measures(network)}], format, digits)
