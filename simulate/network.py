"""A network with its history."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from textwrap import indent
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..models import Model, whole_number
from ..models.output import CCDF, COLOURS, Result, new_axes, plain
from .degrees import plot_ccdf
from .io import exports, never_falling
from .origin import Origin
from .streams import Seed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from scipy.sparse import csr_array

# By node: the links before it arrived, and the links after the step that added it.
Timing = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class Network(Result):
    """Nodes numbered from 0 in order of arrival, and the links between them.

    Attributes
    ----------
    model : Model or None
        None for an observed network.
    n : int
        The number of nodes.
    edges : ndarray
        A (source, target) row for each link in order of arrival, the start graph first. In an
        undirected model the source is the newer node.
    values : dict of ndarray
        The nodes' values by name. An array with one entry stands for all nodes.
    seed : int, SeedSequence or None
        Passing it as `rng` grows this network again.
    timing : pair of ndarray, or None
        See `link_counts`. It is needed only if links do not all come with their newer node.
    removed_at : ndarray or None
        For each node, the nodes that had arrived when it was removed, or infinity.
    scorer : function or None
        Gives the ranker's scores of the active nodes, on this network or an earlier stage of it.
    origin : Origin or None
        How an observed network was read: the format, the rows, the ends, the time and the order.
    directed : bool
        Whether links have a direction.
    repeats : bool
        Whether the process lets two links join the same nodes, even if none happen to.
    start_size : int or None
        The nodes that growth started from, if that is known.
    given : tuple of str
        The names of the values that the user gave, in place of draws.
    link_times : ndarray or None
        By link, never falling: numbers or dates. Only observed links that have times of their own,
        such as messages, have them. A citation has its source's time.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> network = simulate.grow("multiplicative(zeta=uniform(0, 1))", 1000, rng=1)
    >>> list(network.nodes.columns), len(network.at(100).edges)
    (['zeta', 'eta', 'links_before'], 99)
    """

    model: Model | None
    n: int
    edges: np.ndarray
    values: dict[str, np.ndarray] = field(default_factory=dict)
    seed: Seed | None = None
    timing: Timing | None = None
    removed_at: np.ndarray | None = None
    scorer: "Callable[[Network], np.ndarray] | None" = None
    origin: Origin | None = None
    directed: bool = True
    repeats: bool = False
    start_size: int | None = None
    given: tuple[str, ...] = ()
    link_times: np.ndarray | None = None

    def __post_init__(self) -> None:
        self.edges.flags.writeable = False  # the degrees are computed from it only once

    def _count(self, ends: np.ndarray) -> np.ndarray:
        counts = np.zeros(self.n, np.int64)
        np.add.at(counts, ends, 1)
        counts.flags.writeable = False
        return counts

    @cached_property
    def outdegree(self) -> np.ndarray:
        """The links that each node has made."""
        return self._count(self.edges[:, 0])

    @cached_property
    def indegree(self) -> np.ndarray:
        """The links that each node has received."""
        return self._count(self.edges[:, 1])

    @cached_property
    def degree(self) -> np.ndarray:
        """The sum of indegree and outdegree."""
        return self.indegree + self.outdegree

    @cached_property
    def link_counts(self) -> Timing:
        """The links before each node arrived, and after the step that added it."""
        if self.timing is not None:
            return self.timing
        newer = np.maximum(self.edges[:, 0], self.edges[:, 1])
        counts = np.append(0, np.bincount(newer, minlength=self.n).cumsum())
        return counts[:-1], counts[1:].copy()

    @property
    def links_before(self) -> np.ndarray:
        """The links that were present when each node arrived."""
        before, _ = self.link_counts
        return before

    @cached_property
    def node_times(self) -> np.ndarray | None:
        """The nodes' times as numbers or dates that never fall, or None if they have none.

        A bare year among full dates is given as its start, but its node comes after any that it
        links to in that year. Here it takes the latest of their dates.
        """
        if "time" not in self.values:
            return None
        times = never_falling(self.value("time"))
        times.flags.writeable = False
        return times

    @property
    def active(self) -> np.ndarray:
        """Which nodes have not been removed."""
        if self.removed_at is None:
            return np.ones(self.n, bool)
        return self.removed_at[: self.n] >= self.n

    @property
    def active_age(self) -> np.ndarray:
        """Each active node's age counting from 1, and 0 for a removed one."""
        return np.where(self.active, np.arange(self.n, 0, -1), 0)

    def value(self, name: str) -> np.ndarray:
        """One column of `nodes`, as an array."""
        return np.broadcast_to(self.values[name], self.n)

    @property
    def columns(self) -> dict[str, np.ndarray]:
        """The nodes' values by name, with any that follow from the others."""
        columns = {name: self.value(name) for name in self.values}
        return self.model.complete(columns) if self.model else columns

    @cached_property
    def nodes(self) -> "pd.DataFrame":
        """A row for each node: the value of each of the model's laws, and `links_before`.

        With removal, `removed_at` is the number of nodes that had arrived by then, or NaN.
        """
        import pandas as pd

        frame = pd.DataFrame(self.columns | {"links_before": self.links_before})
        if self.removed_at is not None:
            frame["removed_at"] = np.where(self.active, np.nan, self.removed_at[: self.n])
        return frame.rename_axis("node")

    def at(self, t: int) -> "Network":
        """The network as it stood at `t` nodes."""
        t = whole_number("t", t, 1, self.n)
        before, after = self.link_counts
        values = {name: column[:t] for name, column in self.values.items()}
        edges = self.edges[: after[t - 1]]
        if edges.max(initial=0) >= t:
            raise ValueError(f"t = {t} is inside the start graph. Use a larger t.")
        timing = before[:t], after[:t]
        link_times = None if self.link_times is None else self.link_times[: len(edges)]
        return replace(self, n=t, edges=edges, values=values, timing=timing, link_times=link_times)

    def history(self, nodes: ArrayLike, points: int = 200) -> "pd.DataFrame":
        """Each chosen `node`'s `degree`, or indegree if links have a direction, at sizes `t`."""
        import pandas as pd

        counted_ends = self.edges[:, 1:] if self.directed else self.edges
        _, links_after = self.link_counts
        tables = []
        for node in np.atleast_1d(nodes).tolist():
            node = whole_number("a node's number", node, 0, self.n - 1)
            t = np.unique(np.geomspace(node + 1, self.n, points).round().astype(int))
            its_links, _ = np.nonzero(counted_ends == node)
            degree = np.searchsorted(its_links, links_after[t - 1])
            tables.append(pd.DataFrame({"node": node, "t": t, "degree": degree}))
        return pd.concat(tables, ignore_index=True)

    def to_networkx(self) -> Any:
        """A networkx graph with the nodes' values. It is a multigraph where links can repeat."""
        return exports.to_networkx(self)

    def to_igraph(self) -> Any:
        """An igraph graph with the nodes' values."""
        return exports.to_igraph(self)

    def to_scipy(self) -> "csr_array":
        """The adjacency matrix as a CSR array of link counts, symmetric for an undirected model."""
        return exports.to_scipy(self)

    def write(self, path: str | PathLike[str], nodes: str | PathLike[str] | None = None) -> None:
        """Save the edges with any `link_times`, and the node table if `nodes` names a file for it.

        The name's ending gives the format: .csv, .tsv, .txt, any of those with .gz, or .parquet.
        A file is written whole or not at all, and never over one that the network was read from.
        """
        inputs = self.origin.paths if self.origin else ()
        exports.write(self, path, nodes, inputs)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ccdf of the degrees on log-log axes, and return the axes."""
        axes: Axes = ax or new_axes()
        if self.directed:
            curves = {"indegree": self.indegree, "outdegree": self.outdegree}
        else:
            curves = {"degree": self.degree}
        for (name, degrees), colour in zip(curves.items(), COLOURS, strict=False):
            plot_ccdf(axes, degrees, ".", color=colour, label=name)
        axes.set(xlabel="$k$", ylabel=CCDF, title=plain(self.model or ""))
        axes.legend()
        return axes

    def row(self) -> dict[str, object]:
        """Its model, seed and size, for a table."""
        size = {"nodes": self.n, "links": len(self.edges)}
        return {"model": self.model, "seed": self.seed, **size}

    def summary(self) -> str:
        size = f"{self.n:,} nodes, {len(self.edges):,} links"
        if self.model:
            return f"{self.model}: {size}, seed {self.seed}"
        how_read = indent(str(self.origin or ""), "  ")
        return f"Observed: {size}\n{how_read}".rstrip()
