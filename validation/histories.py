"""The degrees of chosen nodes over time, beside the theory's mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from .. import simulate, theory
from ..models import Model
from ..models.output import COLOURS, Result, new_axes, plain

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_LOWEST_DRAWN = 0.5  # a mean that starts from 0 would stretch the logarithmic axis


@dataclass(frozen=True, repr=False)
class History(Result):
    """The outcome of `history`.

    Attributes
    ----------
    table : DataFrame
        For each `node` and size `t`, its `degree` and the mean in `theory`, or NaN for that.
    note : str
        Why there is no theory, if there is none.
    """

    model: Model | None
    seed: simulate.Seed | None
    table: "pd.DataFrame"
    note: str
    directed: bool

    def summary(self) -> str:
        last = self.table.groupby("node").last().to_string()
        return f"{self.model}, seed {self.seed}\n{last}\n{self.note}".strip()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each history on log-log axes, with the theory's mean dashed."""
        ax = ax or new_axes()
        for (node, rows), colour in zip(self.table.groupby("node"), cycle(COLOURS)):
            degree = rows.degree.where(rows.degree > 0)
            ax.step(rows.t, degree, where="post", color=colour, label=f"node {node}")
            mean = rows.theory.where(rows.theory > _LOWEST_DRAWN)
            ax.plot(rows.t, mean, "--", color=colour, lw=1)
        ax.set(xscale="log", yscale="log", xlabel="nodes $t$", title=plain(self.model or ""))
        ax.set_ylabel("indegree" if self.directed else "degree")
        ax.legend(title=None if self.note else "dashed: mean in theory")
        return ax


def history(network: simulate.Network, nodes: Sequence[int]) -> History:
    """Follow some nodes' degrees, or in a directed network their indegrees, as it grew.

    The theory's mean is for a node of the same arrival and fitness in a large network, so it is
    rough for the first few nodes. One node's path scatters widely about it.

    Examples
    --------
    >>> from netgrowth import simulate, validation
    >>> table = validation.history(simulate.grow("additive(1)", 10_000, rng=1), [99]).table
    >>> round(float(table.theory.iloc[-1]), 6)
    10.0
    """
    table = network.history(nodes).assign(theory=np.nan)
    note = ""
    try:
        if network.model is None:
            raise theory.NoTheory("An observed network has no theory.")
        if "time" in network.given:
            raise theory.NoTheory("A network that was grown with given times has no theory.")
        solution = theory.solve(network.model)
        for node in table.node.unique().tolist():
            rows = table.node == node
            values = {name: network.value(name)[node].item() for name in network.values}
            sizes = table.t[rows].to_numpy()
            table.loc[rows, "theory"] = solution.mean_history(values, node + 1, sizes)
    except (theory.NoStationaryLaw, theory.AccuracyError) as error:
        note = str(error)
    return History(network.model, network.seed, table, note, network.directed)
