"""Which ranking families a fit compares, and the table of how they fared."""

import itertools
import math
from collections.abc import Sequence

import pandas as pd

from ....simulate import run_all
from ...history import History
from ...inference import Estimate, explore, penalised, refine
from .ageing import memory, power
from .family import AGEING_FORMS, RankingFamily
from .priors import PRIORS

_RANKERS = ("indegree", "rescaled", None)
NO_RANKER = "none"  # how the table shows None

# Above both of these, the top places take so many links that their ties bias α.
_STEEP_ALPHA = 1.2
_HIGH_BETA = 0.6
# Leaving out the steps with such ties must leave enough links, and be worth a second search.
_LEAST_SHARP_LINKS = 1000
_MOST_SHARP_SHARE = 0.98


def estimates(history: History) -> list[Estimate[RankingFamily]]:
    """Each family's best model, the best first. Those far behind are fitted only roughly.

    The families' own `history` may be a sharpened copy of this one.
    """
    rough = _explore_all(history)
    sharpened = _sharpened_if_needed(max(rough, key=penalised))
    if sharpened is not None:
        rough = _explore_all(sharpened)
    return refine(rough)


def _explore_all(history: History) -> list[Estimate[RankingFamily]]:
    nests = [
        [RankingFamily(history, ranker, prior, ageing) for ageing in AGEING_FORMS]
        for ranker, prior in itertools.product(_RANKERS, PRIORS.values())
    ]
    return list(itertools.chain.from_iterable(run_all(explore, nests, "Fitting")))


def _sharpened_if_needed(lead: Estimate[RankingFamily]) -> History | None:
    """The history without its blurred steps, if they would bias the leading estimate.

    How a tie at the top was broken is hidden, and the mean weight over it makes a steep ranking
    look flatter. Such steps can be told before their links are drawn, so leaving them out is fair.
    """
    is_steep = lead.values.get("alpha", 0.0) > _STEEP_ALPHA
    if not (is_steep and lead.values["beta"] > _HIGH_BETA):
        return None
    history = lead.family.history
    sharpened = history.sharpened(lead.family.ranker)
    if _LEAST_SHARP_LINKS <= sharpened.usable_count < _MOST_SHARP_SHARE * history.usable_count:
        return sharpened
    return None


def table(best_first: Sequence[Estimate[RankingFamily]]) -> pd.DataFrame:
    """A row for each estimate, with how far it is `behind` the first in penalised ln L."""
    best = penalised(best_first[0])
    rows = []
    for estimate in best_first:
        family = estimate.family
        values = estimate.values
        rows.append(
            {
                "ranker": family.ranker or NO_RANKER,
                "prior": family.prior.name,
                "ageing": family.ageing != "none",
                "alpha": values.get("alpha", math.nan),
                "beta": round(values["beta"], 5),
                "shape": family.prior.shape(values["spread"]),
                "memory": memory(values, family.history.n),
                "power": power(values),
                "log_likelihood": estimate.log_likelihood,
                "behind": best - penalised(estimate),
            }
        )
    return pd.DataFrame(rows)
