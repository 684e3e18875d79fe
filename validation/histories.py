"""The degrees of chosen nodes over time, beside the theory's mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import simulate, theory
from ..models.output import COLOURS, Result, new_axes, plain

if TYPE_CHECKING:
    import pandas as pd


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

    model: Any
    seed: Any
    table: "pd.DataFrame"
    note: str

    def summary(self) -> str:
        last = self.table.groupby("node").last().to_string()
        return f"{self.model}, seed {self.seed}\n{last}\n{self.note}".strip()

    def plot(self, ax: Any = None) -> Any:
        """Draw each history on log-log axes, with the theory's mean dashed."""
        ax = ax or new_axes()
        for index, (node, rows) in enumerate(self.table.groupby("node")):
            colour = COLOURS[index % len(COLOURS)]
            ax.step(
                rows.t,
                rows.degree.where(rows.degree > 0),
                where="post",
                color=colour,
                label=f"node {node}",
            )
            ax.plot(rows.t, rows.theory.where(rows.theory > 0.5), "--", color=colour, lw=1)
        ax.set(xscale="log", yscale="log", xlabel="nodes t", title=plain(self.model or ""))
        ax.set_ylabel("indegree" if self.model is None or self.model.directed else "degree")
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
    table, note = network.history(nodes).assign(theory=np.nan), ""
    try:
        if network.model is None:
            raise theory.NoStationaryLaw("An observed network has no theory.")
        solution = theory.solve(network.model)
        for node, rows in table.groupby("node"):
            own = {name: network.value(name)[node].item() for name in network.values}
            table.loc[rows.index, "theory"] = solution.mean_history(
                own, node + 1, rows.t.to_numpy()
            )
    except (theory.NoStationaryLaw, theory.AccuracyError) as error:
        note = str(error)
    return History(network.model, network.seed, table, note)
