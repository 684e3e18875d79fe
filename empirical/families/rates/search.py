"""Which models of rates a fit tries.

There are too many recipes to try all. So one mechanism's form is changed at a time, for as long as
any change is better. At the end, the best recipe has been tried without each of its mechanisms.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import sympy

from ....models import Additive, Bollobas, Directed
from ....simulate import run_all
from ...histories import Citations, Messages
from ...inference import Estimate, climb, penalised
from ..growth import NONE
from ..stated import FreeLaw
from .newcomers import RateFamily, RateModel
from .recipes import FamilyMaker, Recipe
from .two_sided import TwoSidedFamily
from .windows import best_window, try_windows

PRECISION = 0.3  # in ln L: small beside the penalty for a parameter
_MOST_PARTS = 4  # of a free law. More have not been seen to move any estimate.
_MAY_CATCH_UP = 8.0  # in ln L, which closing in on a window might still gain
_OUT_OF_REACH = 100.0  # in ln L, beyond twice the gain of the last round
_HEAD_START = "gamma(shape, scale)"  # the law of η in the additive model
_NO_ATTACHMENT = 1e9  # an offset beside which no degree matters


class RateSearch:
    """The models that have been tried on a history, and the best so far.

    It starts by finding the form of ageing alone, which gives a first ln L for rivals to beat.
    """

    def __init__(self, history: Citations) -> None:
        self.history = history
        self._maker = FamilyMaker(history)
        self._laws = {1: FreeLaw.lognormal()}  # by parts, each as it was last fitted
        self._best = Recipe(self._maker.kernels[1], 1, NONE)
        self._rival = -math.inf
        self._likeliest_window: float | None = None
        self._windows_known_for: set[Recipe] = set()
        first = self._maker.family(self._best, self._laws[1], {})
        self._tried = {self._best: climb(first, None, PRECISION)}
        self._improve(self._ageings)

    @property
    def bar(self) -> float:
        """The best ln L so far."""
        return max(self._lead.log_likelihood, self._rival)

    def finish(self, rival: float) -> list[Estimate[RateFamily]]:
        """Change one mechanism after another, while that gains and might beat a rival's ln L."""
        self._rival = rival
        while True:
            before = self._lead
            for options in (self._parts, self._kernels):
                self._improve(options)
            self._try_recency()
            self._improve(self._ageings)
            gain = penalised(self._lead) - penalised(before)
            if not gain or rival - self._lead.log_likelihood > _OUT_OF_REACH + 2 * gain:
                break
        additive = RateFamily.of(self.history, Additive(_HEAD_START, self.history.links), None)
        additive = replace(additive, forms={"kernel": "received + eta", "prior": "gamma"})
        return [*self._tried.values(), climb(additive, None, PRECISION, self.bar)]

    @property
    def _lead(self) -> Estimate[RateFamily]:
        return self._tried[self._best]

    def _ageings(self) -> list[Recipe]:
        forms = [NONE, "exponential", "power"]
        if self._best.ageing != NONE:
            forms.append("delayed")
        return [self._best._replace(ageing=form) for form in forms]

    def _parts(self) -> list[Recipe]:
        parts = self._best.parts
        counts = {0, max(parts - 1, 0), min(parts + 1, _MOST_PARTS)}
        return [self._best._replace(parts=count) for count in sorted(counts)]

    def _kernels(self) -> list[Recipe]:
        return [self._best._replace(kernel=kernel) for kernel in self._maker.kernels]

    def _improve(self, options: Callable[[], list[Recipe]]) -> None:
        while untried := [recipe for recipe in options() if recipe not in self._tried]:
            families = [self._family(recipe) for recipe in untried]
            climb_one = partial(climb, near=self._lead, precision=PRECISION, bar=self.bar)
            self._note(zip(untried, run_all(climb_one, families, "Fitting"), strict=True))

    def _try_recency(self) -> None:
        """Try the best recipe without a window and with one. The first time, all are tried."""
        self._improve(lambda: [self._best._replace(window=None)])
        recipe = self._best._replace(window=None)
        if recipe in self._windows_known_for:
            return
        self._windows_known_for.add(recipe)
        family = self._family(recipe._replace(window=1.0))
        trials = try_windows(family, self._lead, self._likeliest_window, self.bar)
        found = max(trials.values(), key=penalised)
        to_beat = max(penalised(self._tried[recipe]) + _penalty(found), self._rival)
        if found.log_likelihood > to_beat - _MAY_CATCH_UP:
            found = best_window(trials)
        self._likeliest_window = found.family.window
        self._note([(recipe._replace(window=found.family.window), found)])

    def _family(self, recipe: Recipe) -> RateFamily:
        lead = self._lead
        law = self._laws.get(recipe.parts)
        if lead.family.free_law and recipe.parts > self._best.parts:
            law = lead.family.free_law.richer(lead.values)
        family = self._maker.family(recipe, law, lead.values)
        if recipe.window is not None and recipe.window == self._best.window:
            return replace(family, window_interval=lead.family.window_interval)
        return family

    def _note(self, found: Iterable[tuple[Recipe, Estimate[RateFamily]]]) -> None:
        for recipe, estimate in found:
            self._tried[recipe] = estimate
            if law := estimate.family.free_law:
                self._laws[law.parts] = law.at(estimate.values)
        self._best = max(self._tried, key=lambda recipe: penalised(self._tried[recipe]))


def _penalty(estimate: Estimate[RateFamily]) -> float:
    return estimate.log_likelihood - penalised(estimate)


def usual_two_sided(history: Messages) -> list[Estimate[TwoSidedFamily]]:
    """A rough estimate for each directed model that can have made a history."""
    unequal = Directed("p", "lognormal(0, spread_in)", "lognormal(0, spread_out)")
    models: list[tuple[Directed | Bollobas, str, str]] = [
        (unequal, "degree + 1", "lognormal"),
        (Directed("p", 1, 1), "degree + 1", NONE),
    ]
    if not history.shows_arrivals:  # Bollobás' nodes come with their first link
        models.append((Bollobas("a", "b", "delta_in", "delta_out"), "degree + delta", NONE))
        models.append((Bollobas("a", "b", _NO_ATTACHMENT, _NO_ATTACHMENT), NONE, NONE))
    families = [
        replace(TwoSidedFamily.of(history, model), forms={"kernel": kernel, "prior": prior})
        for model, kernel, prior in models
    ]
    return run_all(lambda family: climb(family, None, PRECISION), families, "Fitting")


def stated_two_sided(history: Messages, model: Directed | Bollobas) -> Estimate[TwoSidedFamily]:
    """A rough estimate of a user's model."""
    return climb(TwoSidedFamily.of(history, model), None, PRECISION)


def stated_rates(history: Citations, model: RateModel) -> Estimate[RateFamily]:
    """A rough estimate of a user's model. An unknown law gets as many parts as the data need."""
    history = history.from_the_start()
    window = model.fields.get("window")
    is_free = window is not None and not isinstance(window, float)
    if is_free and not isinstance(window, sympy.Symbol):
        raise ValueError(f"The window must be a number or one free constant, but is {window}.")
    half_the_time = history.calendar.ages[-1] / 2
    family = RateFamily.of(history, model, half_the_time if is_free else window)
    best = best_window(try_windows(family, None)) if is_free else climb(family, None, PRECISION)
    while best.family.free_law and (found := with_richer_law(best)):
        if penalised(found) < penalised(best):
            break
        best = found
    return best


def on_all_steps(compared: Estimate[RateFamily]) -> Estimate[RateFamily]:
    """A comparison's winner, fitted again with the steps that a ranking cannot take."""
    family = replace(compared.family, history=compared.family.history.from_the_start())
    return climb(family, compared, PRECISION)


def with_richer_law(estimate: Estimate[RateFamily]) -> Estimate[RateFamily] | None:
    """The same curves with a freer law of fitness, if the fitness multiplies the whole rate."""
    family = estimate.family
    values = estimate.values
    if family.stated.fields.get("eta") is not None:
        return None
    law = family.free_law
    if law is None:
        width = family.rate.prior.width(values)
        law = FreeLaw.lognormal(width or FreeLaw.NARROW)
        if not width:
            return climb(family.with_law(law, values), estimate, PRECISION)
        values = {**values, **law.start}
    if law.parts > _MOST_PARTS:
        return None
    return climb(family.with_law(law.richer(values), values), estimate, PRECISION)
