"""What makes a fit less sure, in sentences."""

import math

from ...models import Model
from ..families import GrowthFamily
from ..families.ranking import RankingFamily
from ..histories import FIRST_STEP, Citations, History
from ..inference import Estimate, Interval

_COARSE_SHARE = 0.05  # of the links within a date, above which the exponent can be off by 0.1
_VAST = 1e4  # the ratio of an interval's ends


def notes_on_climb(best: Estimate[GrowthFamily], intervals: dict[str, Interval]) -> list[str]:
    """On a climb that did not end, and on parameters that the data did not fix."""
    notes = []
    is_ranking = isinstance(best.family, RankingFamily)  # whose spread and ageing have no intervals
    if not best.converged:
        notes.append("The fit did not converge, so its numbers are rough. The model may not suit.")
    for parameter in best.family.parameters:
        name = parameter.name
        value = best.values[name]
        if intervals.get(name) == (parameter.domain or parameter.bounds):
            notes.append(f"The data do not determine {name}. Its value means nothing.")
        elif parameter.is_at_bound(value) and (name in intervals or is_ranking):
            notes.append(f"{name} is at its bound of {round(value, 5):.4g}.")
        elif name in intervals and _is_vast(*intervals[name]):
            notes.append(f"The data hardly bound {name}, so its value says little.")
    return notes


def _is_vast(low: float, high: float) -> bool:
    return math.isinf(high - low) or 0 < _VAST * low < high


def notes_on_links(history: History, model: Model) -> list[str]:
    """On what the data do not show, or the likelihood could not take."""
    if history.hides_nodes_of(model):
        return ["The data show a node only from its first link. The estimates allow for the rest."]
    if not isinstance(history, Citations):
        return []
    notes = []
    is_late = history.calendar.present >= FIRST_STEP
    if unused := int(history.outdegree[is_late & ~history.side.usable].sum()):
        notes.append(
            f"{unused:,} links count only in the degrees and the ranking: their source linked to "
            "most of the nodes in its reach, or its ranking's top places were tied."
        )
    if history.simultaneous_share > _COARSE_SHARE:
        notes.append(
            f"The dates are coarse: {history.simultaneous_share:.0%} of the links fall within one. "
            "Any attachment within a date passes for fitness, so the kernel may be too flat."
        )
    return notes
