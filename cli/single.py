"""The commands on one model. Each imports only what it needs, so that it starts quickly."""

import sys
from pathlib import Path

from . import status
from .options import Count, Format, ModelText, Nodes, Plot, Seed, Vary, picture, show, varied
from .output import print_as


def solve(
    model: ModelText,
    /,
    *,
    vary: Vary = None,
    n: Count = None,
    digits: Count = None,
    format: Format = "table",
) -> None:
    """Solve a model's theory: its reduced moment, exponent and phase.

    Examples:

      netgrowth solve "multiplicative(zeta=uniform(0,1))"
      netgrowth solve "multiplicative(zeta=power(a))" --vary a=0.5,1,2 --format latex

    Parameters
    ----------
    n
        The number of nodes, for a model that has a finite-size theory.
    digits
        Significant digits, up to 500.
    """
    from .. import theory
    from ..theory import rows

    if vary or format != "table":
        show(rows(model, varied(vary), n, digits), format)
    else:
        print(theory.solve(model, n, digits))


def derive(model: ModelText, /, *, format: Format = "table") -> None:
    """Derive a model's theory in symbols, step by step.

    Examples:

      netgrowth derive "additive(eta=eta, links=l)"
      netgrowth derive "multiplicative(zeta=beta(1,b))" --format latex
    """
    from .. import theory

    derivation = theory.derive(model)
    if format in ("json", "csv"):
        rows = [
            {"step": step.title, "left": equation.lhs, "right": equation.rhs}
            for step in derivation.steps
            for equation in step.equations
        ]
        show(rows, format)
    else:
        print_as(str(derivation) if format == "table" else getattr(derivation, format)(), format)


def grow(
    model: ModelText,
    /,
    *,
    n: Nodes = 10_000,
    seed: Seed = None,
    out: Path | None = None,
    nodes: Path | None = None,
    plot: Plot = None,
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
    from .. import simulate
    from ..simulate import summary_measures
    from ..simulate.io import check_outputs, check_table_names

    if nodes and not out:
        raise ValueError("--nodes saves the node table beside the edges. Give --out as well.")
    check_table_names(out, nodes)
    save = picture(plot)
    check_outputs([out, nodes, plot])
    network = simulate.grow(model, n, seed)
    if out:
        network.write(out, nodes)
    save(network)
    row = {"model": network.model, "seed": network.seed, "nodes": network.n}
    show([row | {"links": len(network.edges)} | summary_measures(network)], format, 5)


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
    from .. import validation
    from ..simulate.io import check_outputs
    from ..validation import worst

    save = picture(plot)
    check_outputs([plot])
    results = validation.checks(model, n, replicates, seed, against)
    save(*results)
    rows = []
    for result in results:
        table = result.table
        table = table[table.pop("compared")] if "compared" in table else table
        if format == "table":
            show(table, format, 5)
            print(f"\n{result}\n")
        else:
            rows += table.assign(verdict=result.verdict).to_dict("records")
            print(result, file=sys.stderr)
    if rows:
        show(rows, format)
    return status.OF_VERDICT[worst(*(result.verdict for result in results))]
