"""From the estimates that a search found to a `Fit`: intervals, qualities and warnings."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ...models import Model, Ranking
from ...simulate import Network, Seed
from ..families import GrowthFamily
from ..families.ranking import ALPHA, BETA, RankingFamily, is_steep
from ..families.rates import RateFamily, on_all_steps, with_richer_law
from ..histories import History
from ..inference import (
    Bootstrap,
    Estimate,
    Interval,
    Uncertainty,
    bootstrap,
    penalised,
    without_bias,
)
from .fit import Fit
from .notes import notes_on_climb, notes_on_links
from .resemblance import Portrait, networks_to_regrow, regrown_portraits
from .verdict import shows_ranking, table_of

# With more links, a second fit would double a long wait, and resampling would take an hour.
_MOST_LINKS_TO_REFIT = 2_000_000
_FEW_LINKS = 20_000  # with fewer, resampling a ranking is quick, and its bias can matter
# A fit's bias over its error goes as √n over the age of the young targets. It was seen to be small
# unless this share of the links go to nodes that are younger than √n.
_YOUNG_SHARE = 0.2
_MOST_UNCONVERGED = 0.2  # of the refits. A few cannot move their mean or their spread far.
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
    notes = notes_on_climb(best, intervals) + notes_on_links(history, model)
    hidden = family.hidden(uncertainty.likelihood, best.values, best.state)
    if isinstance(family, RateFamily) and family.sample_size <= _MOST_LINKS_TO_REFIT:
        notes += _allow_for_law(cast("Estimate[RateFamily]", best), intervals)

    regrown = None
    has_fitness = any(group.means for group in hidden)
    if intervals and (resample := _resampling(history, model, has_fitness, is_comparison)):
        count = networks_to_regrow(history)
        found = resample(uncertainty, intervals, count, seed, _portrait)
        intervals = found.intervals
        regrown = found.measures
        best = replace(best, values=found.values)
        model = family.model(found.values)
        if found.unconverged > _MOST_UNCONVERGED * count:
            notes.append(
                f"{found.unconverged} of {count} refits did not converge. Doubt the intervals."
            )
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


def _portrait(family: GrowthFamily) -> Portrait:
    return Portrait.of(family.history)


def _resampling(
    history: History, model: Model, has_fitness: bool, is_comparison: bool
) -> Callable[..., Bootstrap[Portrait]] | None:
    """How to allow for a bias that only resampling can show, if the estimate may have one."""
    links = len(history.targets)
    if history.hides_nodes_of(model):
        return without_bias
    if links > _MOST_LINKS_TO_REFIT:
        return None
    # Ties hide part of a ranking. In a large network that matters only if the ranking is steep,
    # but a comparison takes so long that it always looks.
    is_worth_a_look = is_comparison or links < _FEW_LINKS
    if isinstance(model, Ranking) and model.alpha and (is_worth_a_look or is_steep(model)):
        return bootstrap
    return without_bias if has_fitness and _has_short_memory(history) else None


def _has_short_memory(history: History) -> bool:
    """Whether so few nodes compete for a link that their mean fitness varies from time to time.

    The likelihood puts that down to the clock, so the fitnesses seem more alike than they are, and
    attachment stronger.
    """
    return bool(np.mean(history.target_ages < math.sqrt(history.n)) > _YOUNG_SHARE)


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
