"""From the estimates that a search found to a `Fit`: intervals, qualities and warnings."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ...models import Directed, Model, Ranking
from ...simulate import Network, Seed
from ..families import GrowthFamily
from ..families.ranking import ALPHA, BETA, RankingFamily, is_steep
from ..families.rates import RateFamily, on_all_steps, with_richer_law
from ..histories import FIRST_STEP, Citations, History, Messages
from ..inference import Estimate, Interval, Uncertainty, bootstrap, penalised, without_bias
from .fit import Fit
from .resemblance import Portrait, networks_to_regrow, regrown_portraits
from .verdict import shows_ranking, table_of

# With more links, a second fit would double a long wait, and resampling would take an hour.
_MOST_LINKS_TO_REFIT = 2_000_000
_FEW_LINKS = 20_000  # with fewer, resampling a ranking is quick, and its bias can matter
# A fit's bias over its error goes as √n over the age of the young targets. It was seen to be small
# unless this share of the links go to nodes that are younger than √n.
_YOUNG_SHARE = 0.2
_COARSE_SHARE = 0.05  # of the links within a date, above which the exponent can be off by 0.1
_VAST = 1e4  # the ratio of an interval's ends
_DIGITS = 5


def report(
    network: Network, best_first: Sequence[Estimate[GrowthFamily]], seed: Seed, is_comparison: bool
) -> Fit:
    """The fit of the first of some estimates."""
    best = best_first[0]
    if is_comparison and isinstance(best.family, RateFamily):
        best = on_all_steps(cast("Estimate[RateFamily]", best))
    uncertainty = Uncertainty(best)
    best = uncertainty.estimate
    family = best.family
    history = family.history
    model = family.model(best.values)
    intervals = {name: uncertainty.interval(name) for name in family.reported}
    notes = _notes_on_climb(best, intervals) + _notes_on_links(history, model)
    hidden = family.hidden(uncertainty.likelihood, best.values, best.state)

    can_refit = family.sample_size <= _MOST_LINKS_TO_REFIT
    if isinstance(family, RateFamily) and can_refit:
        notes += _allow_for_law(cast("Estimate[RateFamily]", best), intervals)
    resample = None
    has_fitness = any(group.means for group in hidden)
    if _hides_arrivals(history, model) or (
        has_fitness and _has_short_memory(history) and can_refit
    ):
        resample = without_bias
    if _ties_may_bias(model, family.sample_size, is_comparison) and can_refit:
        resample = bootstrap
    regrown = None
    if resample and intervals:
        count = networks_to_regrow(history)
        found = resample(
            uncertainty, intervals, count, seed, lambda each: Portrait.of(each.history)
        )
        values, intervals, regrown, _ = found
        best = replace(best, values=values)
        model = family.model(values)
    del uncertainty  # its likelihood takes as much memory as regrowing does

    parameters = {name: best.values[name] for name in family.reported}
    if isinstance(family, RankingFamily):
        parameters = {each.name: model.fields[each.name] for each in (ALPHA, BETA)}
        if family.ranker is None:  # then the data rule out no α or β
            intervals = {each.name: each.domain or each.bounds for each in (ALPHA, BETA)}
    for name, (value, interval) in family.scanned.items():
        parameters[name] = value
        intervals[name] = interval

    if is_comparison:  # its ln L must be on the same links as its rivals'
        best = replace(best, log_likelihood=best_first[0].log_likelihood)
    estimates = [best, *best_first[1:]]
    table = table_of(estimates, is_comparison)
    return Fit(
        model=model,
        seed=seed,
        method="likelihood",
        parameters={name: float(f"{value:.{_DIGITS}g}") for name, value in parameters.items()},
        intervals=intervals,
        table=table,
        effect=shows_ranking(table) if is_comparison else None,
        notes=notes,
        converged=best.converged,
        network=network,
        history=history,
        hidden=hidden,
        regrown=regrown or regrown_portraits(history, model, seed, {}),
        estimates=estimates,
    )


def _ties_may_bias(model: Model, links: int, is_comparison: bool) -> bool:
    """Ties hide part of a ranking, so its estimates have a bias that only resampling shows.

    That is far below their error in a large network, unless the ranking is steep. A comparison
    takes so long that it always looks.
    """
    if not (isinstance(model, Ranking) and model.alpha):
        return False
    return is_comparison or links < _FEW_LINKS or is_steep(model)


def _has_short_memory(history: History) -> bool:
    """Whether so few nodes compete for a link that their mean fitness varies from time to time.

    The likelihood puts that down to the clock, so the fitnesses seem more alike than they are, and
    attachment stronger.
    """
    return bool(np.mean(history.target_ages < math.sqrt(history.n)) > _YOUNG_SHARE)


def _hides_arrivals(history: History, model: Model) -> bool:
    """Whether the model has nodes that the data would not show, as they have no link yet."""
    return (
        isinstance(model, Directed) and isinstance(history, Messages) and not history.shows_arrivals
    )


def _allow_for_law(best: Estimate[RateFamily], intervals: dict[str, Interval]) -> list[str]:
    """Fit again with a freer law of fitness, since a wrong law passes for another kernel.

    Where the law was ours to choose, the `intervals` are widened to cover that fit's. Where the
    user stated it, they are told if the data reject it.
    """
    family = best.family
    is_ours = bool(family.forms or family.free_law)
    has_fitness = any(family.rate.hidden)
    richer = with_richer_law(best) if is_ours or has_fitness else None
    if richer is None:
        return []
    shared = [name for name in intervals if name in richer.family.reported]
    if is_ours:
        uncertainty = Uncertainty(richer)
        for name in shared:
            ends = (*intervals[name], *uncertainty.interval(name))
            intervals[name] = min(ends), max(ends)
        return []

    gain = penalised(richer) - penalised(best)
    if gain <= 0:
        return []
    moved = ", ".join(f"{name} = {richer.values[name]:.3g}" for name in shared)
    return [
        f"The data reject this law of fitness, so the intervals do not hold. A freer one is better "
        f"by {gain:,.0f} in ln L{f', and gives {moved}' if moved else ''}. To fit that, write "
        "unknown() for the law."
    ]


def _notes_on_climb(best: Estimate[GrowthFamily], intervals: dict[str, Interval]) -> list[str]:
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


def _notes_on_links(history: History, model: Model) -> list[str]:
    if _hides_arrivals(history, model):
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
