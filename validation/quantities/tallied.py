"""The exact tests: observed against expected counts, of the links and of the nodes."""

from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from ...simulate.replay import Shadows, Tally, pooled
from ..judge import Check, Finding
from ..replicates import Replicate
from ..verdicts import critical_z

if TYPE_CHECKING:
    import pandas as pd

_LEAST_OCCASIONS = 50  # no z can be above the root of their number
TALLY_COLUMNS = ["events", "key", "low", "high", "observed", "expected", "error", "z"]


class _TalliedCheck(Check[list[Tally], "pd.DataFrame"]):
    """Each class is tested alone, and with all the classes above it, which shows a trend."""

    def __init__(self, least_events: int) -> None:
        """With fewer than `least_events` in all the networks, it cannot agree."""
        self.least_events = least_events

    @abstractmethod
    def _agreement(self, tallies: list[Tally]) -> str:
        """What was found to be right, as the start of a sentence."""

    def assess(self, measured: list[list[Tally]], false_alarm: float) -> Finding["pd.DataFrame"]:
        tallies = pooled(measured)
        if not tallies:
            return Finding("inconclusive", "Not checked. The network does not give their values.")
        table = _table(tallies)
        alarm = critical_z(false_alarm, points=2 * len(table))
        worst = max(tallies, key=lambda tally: abs(tally.z).max())
        largest = abs(worst.z).max()
        if largest > alarm:
            return Finding("disagrees", _departure(worst), table)

        drawn = [tally for tally in tallies if tally.occasions]  # a model may never draw one end
        events = min((tally.observed.sum() for tally in drawn), default=0)
        occasions = min((tally.occasions for tally in drawn), default=0)
        if events < self.least_events or occasions < _LEAST_OCCASIONS:
            return Finding("inconclusive", "There are too few to tell. Use a larger n.", table)
        reason = f"{self._agreement(tallies)} (largest z {largest:.1f}, allowed {alarm:.1f})."
        return Finding("agrees", reason, table)


class RuleCheck(_TalliedCheck):
    """Whether each link chose its node as the model's rule would."""

    name = "rule"

    def measure(self, replicate: Replicate) -> list[Tally]:
        return replicate.replay.links

    def _agreement(self, tallies: list[Tally]) -> str:
        totals = {tally.events: tally.observed.sum() for tally in tallies}
        counted = " and ".join(f"{total:,.0f} {events}" for events, total in totals.items())
        drawn = ", against draws by our own sampler" if isinstance(tallies[0], Shadows) else ""
        return f"{counted} follow it{drawn}"


class NodesCheck(_TalliedCheck):
    """Whether the nodes' values, arrivals and removals follow the model's laws."""

    name = "nodes"
    confirms = False

    def measure(self, replicate: Replicate) -> list[Tally]:
        return replicate.replay.nodes

    def _agreement(self, tallies: list[Tally]) -> str:
        names = (tally.key if "nodes" in tally.events else tally.events for tally in tallies)
        return f"They follow the model in {', '.join(dict.fromkeys(names))}"


def _table(tallies: list[Tally]) -> "pd.DataFrame":
    """A row for each class that had or expected anything. It runs from `low` to below `high`."""
    import pandas as pd

    parts = []
    for tally in tallies:
        highs = np.append(tally.edges[1:], np.inf)
        cells = [tally.edges, highs, tally.observed, tally.expected, tally.error[0], tally.z[0]]
        part = pd.DataFrame(
            dict(zip(TALLY_COLUMNS, [tally.events, tally.key, *cells], strict=True))
        )
        parts.append(part[(part.observed > 0) | (part.expected > 0)])
    return pd.concat(parts, ignore_index=True).astype({"observed": int, "low": float})


def _departure(tally: Tally) -> str:
    """Where a tally is furthest from the model, in a sentence."""
    with_above, index = np.unravel_index(abs(tally.z).argmax(), tally.z.shape)
    low = tally.edges[index]
    classes = slice(index, None if with_above else index + 1)
    is_most = tally.expected[classes].sum() > tally.expected.sum() / 2
    is_split = np.isclose(tally.observed.sum(), tally.expected.sum())
    if with_above and is_most and is_split:  # the smaller side shows the same excess more plainly
        classes = slice(index)
        where = f"below {low:.5g}"
    elif with_above or index + 1 == len(tally.edges):
        where = f"{low:.5g} or more"
    elif tally.edges.dtype.kind == "i":
        last = tally.edges[index + 1] - 1
        where = f"{low}" if last == low else f"{low} to {last}"
    else:
        where = f"{low:.5g} to {tally.edges[index + 1]:.5g}"
    observed = tally.observed[classes].sum()
    expected = tally.expected[classes].sum()
    z = np.copysign(tally.z[with_above, index], observed - expected)
    return (
        f"Where {tally.key} is {where}, there are {observed:,.0f} {tally.events} and the model "
        f"expects {expected:,.1f} (z = {z:.1f})."
    )
