"""The options that say how to read an observed network."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import Parameter

from .options import Flag

if TYPE_CHECKING:
    from ..empirical import Options
    from ..simulate import Network


@Parameter(name="*")
@dataclass
class TableReading:
    """How to read one file, where the order of arrival does not matter.

    Parameters
    ----------
    source
        The column of the citing node, by name or by number from 0.
    target
        The column of the cited node.
    swap
        Exchange source and target, or say that they are right.
    header
        Whether the file's first row holds names.
    comments
        Whether a row such as #a,b is a comment.
    encoding
        That of text files, such as cp1250, if it is not found.
    skip_incomplete
        Leave out and count rows that lack a cell that is needed.
    """

    source: str | None = None
    target: str | None = None
    swap: bool | None = None
    header: bool | None = None
    comments: bool | None = None
    encoding: str | None = None
    skip_incomplete: Flag = False

    @property
    def options(self) -> "Options":
        """The same, as the reader takes them."""
        from ..empirical import Options

        return Options(**asdict(self))


@Parameter(name="*")
@dataclass
class Reading:
    """How to read an edge file, and put its nodes in order.

    Parameters
    ----------
    nodes
        A table with each node's id and time.
    time
        The column of times, in the node table or else in the edges; a Pajek .clu file; or none.
    id
        The node table's column of ids.
    dayfirst
        Whether 01/02/2004 is in February.
    """

    nodes: Path | None = None
    time: str | None = None
    id: str | None = None
    dayfirst: bool | None = None
    cells: TableReading | None = None

    @property
    def files(self) -> list[Path]:
        """The inputs that these options name."""
        times = [Path(self.time)] if self.time and Path(self.time).is_file() else []
        return [self.nodes, *times] if self.nodes else times


def observed(
    edges: Path, reading: Reading, as_result: bool = False, undirected: bool = False
) -> "Network":
    """The network in a file. How it was read is printed, with the results or apart from them."""
    from .. import empirical

    options = asdict(reading)
    options |= options.pop("cells") or {}
    if (options["time"] or "").lower() == "none":
        options["time"] = False
    network = empirical.read(edges, **options, undirected=undirected)
    print(network, end="\n\n", file=sys.stdout if as_result else sys.stderr, flush=True)
    return network
