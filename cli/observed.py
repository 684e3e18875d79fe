"""The command that fits an observed network."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from .options import Flag, Format, Plot, Seed, picture, show

if TYPE_CHECKING:
    from ..simulate import Network

_DECIMALS = {
    "alpha": 3,
    "beta": 3,
    "shape": 2,
    "memory": 0,
    "power": 2,
    "log_likelihood": 0,
    "behind": 1,
}


@Parameter(name="*")
@dataclass
class Reading:
    """How to read an edge file.

    Parameters
    ----------
    nodes
        A table with each node's id and time.
    source
        The column of the citing node, by name or by number from 0.
    target
        The column of the cited node.
    time
        The column of times, in the node table or else in the edges; a Pajek .clu file; or none.
    id
        The node table's column of ids.
    swap
        Exchange source and target, or say that they are right.
    dayfirst
        Whether 01/02/2004 is in February.
    header
        Whether the edge file's first row holds names.
    comments
        Whether a row such as #a,b is a comment.
    encoding
        That of text files, such as cp1250, if it is not found.
    skip_incomplete
        Leave out and count rows that lack an end, an id or a time.
    """

    nodes: Path | None = None
    source: str | None = None
    target: str | None = None
    time: str | None = None
    id: str | None = None
    swap: bool | None = None
    dayfirst: bool | None = None
    header: bool | None = None
    comments: bool | None = None
    encoding: str | None = None
    skip_incomplete: Flag = False

    @property
    def files(self) -> list[Path]:
        """The inputs that these options name."""
        times = [Path(self.time)] if self.time and Path(self.time).is_file() else []
        return [self.nodes, *times] if self.nodes else times


def observed(edges: Path, reading: Reading | None, as_result: bool = False) -> "Network":
    """The network in a file. How it was read is printed, with the results or apart from them."""
    from .. import empirical

    options = asdict(reading or Reading())
    if (options["time"] or "").lower() == "none":
        options["time"] = False
    network = empirical.read(edges, **options)
    print(network, end="\n\n", file=sys.stdout if as_result else sys.stderr, flush=True)
    return network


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
    from .. import empirical
    from ..simulate.io import check_outputs, check_table_names, write_tables

    save = picture(plot)
    check_table_names(quality)
    check_outputs([quality, plot], inputs=[edges, *(reading.files if reading else ())])
    network = observed(edges, reading, as_result=format == "table")
    result = empirical.fit(network, method, seed)
    if quality:
        table = network.nodes.drop(columns="links_before").assign(fitted_quality=result.quality)
        write_tables([(quality, table)])
    save(result)
    tables = [
        result.table,
        *([empirical.counterfactual(network, result)] if counterfactual else []),
    ]
    if format in ("csv", "json"):
        print(result, file=sys.stderr)
        best = {
            f"{name}_{end}": x
            for name, interval in result.intervals.items()
            for end, x in zip(("low", "high"), interval, strict=True)
        }
        rows = [row for table in tables for row in table.to_dict("records")]
        show(
            [rows[0] | best | {"effect": result.effect, "resembles": result.resembles}, *rows[1:]],
            format,
        )
        return
    print(result)
    for table in tables:
        print()
        show(table.round(_DECIMALS), format, 7 if "behind" in table else 4)
