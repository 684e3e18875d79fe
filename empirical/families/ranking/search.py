"""Which ranking families a fit compares, and which steps their likelihoods take."""

import itertools
import math
from dataclasses import replace
from functools import partial

from ....models import Ranking
from ....simulate import run_all
from ...histories import Citations
from ...inference import ROUGH, Estimate, climb, explore, penalised
from .family import AGEING_FORMS, RankingFamily
from .priors import PRIORS
from .stated import StatedRanking

_RANKERS = ("indegree", "rescaled", None)

_STEEP_ALPHA = 1.2
_HIGH_BETA = 0.6
# Leaving out the steps with such ties must leave enough links, and be worth a second search.
_LEAST_SHARP_LINKS = 1000
_MOST_SHARP_SHARE = 0.98


def is_steep(model: Ranking) -> bool:
    """Whether its top places take so many links that their ties bias α."""
    return model.alpha > _STEEP_ALPHA and model.beta > _HIGH_BETA


def usual_rankings(history: Citations, bar: float = -math.inf) -> list[Estimate[RankingFamily]]:
    """A rough estimate for each family. Their `history` may be a sharpened copy of this one.

    Those that are far below the ln L of a rival, the `bar`, are rougher still.
    """
    rough = _explore_all(history, bar)
    lead = max(rough, key=penalised)
    sharpened = _sharpened_if_needed(lead)
    if sharpened is not None:
        rough = _explore_all(sharpened, -math.inf)
        lead = max(rough, key=penalised)
    return [*rough, climb(replace(lead.family, prior=None), lead, ROUGH, lead.log_likelihood)]


def stated_ranking(history: Citations, model: Ranking) -> Estimate[StatedRanking]:
    """A rough estimate of a user's model. Its `history` may be a sharpened copy of this one."""
    (rough,) = explore([StatedRanking.of(history, model)])
    sharpened = _sharpened_if_needed(rough)
    if sharpened is None:
        return rough
    return climb(replace(rough.family, history=sharpened, start=rough.values), rough, ROUGH)


def _explore_all(history: Citations, bar: float) -> list[Estimate[RankingFamily]]:
    nests = [
        [RankingFamily(history, ranker, prior, ageing) for ageing in AGEING_FORMS]
        for ranker, prior in itertools.product(_RANKERS, PRIORS.values())
    ]
    by_nest = run_all(partial(explore, bar=bar), nests, "Fitting rankings")
    return list(itertools.chain.from_iterable(by_nest))


def _sharpened_if_needed(
    lead: Estimate[RankingFamily] | Estimate[StatedRanking],
) -> Citations | None:
    """The history without its blurred steps, if they would bias the leading estimate.

    How a tie at the top was broken is hidden, and the mean weight over it makes a steep ranking
    look flatter. Such steps can be told before their links are drawn, so leaving them out is fair.
    """
    if not is_steep(lead.family.model(lead.values)):
        return None
    history = lead.family.history
    sharpened = history.sharpened(lead.family.ranked_by)
    if _LEAST_SHARP_LINKS <= sharpened.usable_count < _MOST_SHARP_SHARE * history.usable_count:
        return sharpened
    return None
