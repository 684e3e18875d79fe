"""A user's own ranking model, with free constants, as a `Family`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import sympy

from ....models import Indegree, Random, Ranking, Rescaled
from ....models.laws import Fixed
from ....models.text import free_names
from ...histories import Citations
from ...inference import LogLikelihood, Parameter, Part, State, Surface, Values
from ..growth import GrowthFamily, Hidden, require_known, with_fitted
from ..stated import Constants, Formula, number
from .ageing import GREATEST_FADING
from .family import ALPHA, BETA, START_PRECISION, USUAL_START, other_peaks
from .likelihood import Likelihood, Shape
from .priors import EQUAL, StatedQuality


@dataclass(frozen=True, eq=False)
class StatedRanking(GrowthFamily):
    """The models that a text of `Ranking` makes."""

    history: Citations
    stated: Ranking
    constants: Sequence[Parameter]
    start: Values

    @classmethod
    def of(cls, history: Citations, model: Ranking) -> Self:
        """The family of a model with free constants."""
        _require_replayable(model)
        require_known(model)
        family = cls(history, model, [], {})
        shape = family._shape()
        curves = [family._ageing()] if model.ageing else []
        prior = StatedQuality(model.quality).stated
        found = Constants(model, curves, [prior], [shape.alpha, shape.beta])
        usual = {
            family._names[each.name]: replace(each, name=family._names[each.name])
            for each in (ALPHA, BETA)
            if each.name in family._names
        }
        constants = [usual.get(each.name, each) for each in found.parameters]
        return replace(family, constants=constants, start=found.start | family._named(USUAL_START))

    @property
    def labels(self) -> dict[str, str]:
        return {"family": Ranking.word}

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self.constants

    @property
    def ranked_by(self) -> Ranking:
        """A model with its ranker."""
        return self.stated

    def likelihood(self) -> Likelihood:
        return Likelihood(self.history, self._shape(), self.parameters)

    def starts(self, likelihood: LogLikelihood) -> list[Values]:
        """With equal qualities first, so that the ranking explains all that it can."""
        shape = self._shape()._replace(prior=EQUAL)
        with_equal_qualities = Likelihood(self.history, shape, self.parameters)
        surface = Surface(self, with_equal_qualities, held=self._start_of_quality)
        return [surface.maximise(self.start, START_PRECISION).values]

    def restarts(self, peak: Values) -> list[Values]:
        shape = self._shape()
        others = other_peaks(float(shape.alpha.at(peak)), float(shape.beta.at(peak)))
        return [{**peak, **self._start_of_quality, **self._named(other)} for other in others]

    def hidden(self, likelihood: LogLikelihood, values: Values, state: State) -> list[Hidden]:
        assert isinstance(likelihood, Likelihood)
        is_equal = isinstance(self.stated.quality, Fixed)
        return [] if is_equal else [likelihood.hidden(values, state)]

    def model(self, values: Values) -> Ranking:
        return with_fitted(self.stated, values)

    @property
    def _start_of_quality(self) -> dict[str, float]:
        return {name: self.start[name] for name in self.stated.quality.names}

    @property
    def _names(self) -> dict[str, str]:
        """The user's names for α and β, where each is just a free constant."""
        fields = {name: self.stated.fields[name] for name in USUAL_START}
        return {
            name: field.name for name, field in fields.items() if isinstance(field, sympy.Symbol)
        }

    def _named(self, values: Values) -> dict[str, float]:
        return {theirs: values[ours] for ours, theirs in self._names.items() if ours in values}

    def _ageing(self) -> Part:
        formula = Formula.of(self.stated.ageing)
        return Part(formula.names, partial(formula.at, points=self.history.calendar.ages))

    def _shape(self) -> Shape:
        model = self.stated
        log_ageing = Part((), lambda _: np.zeros(0))
        if model.ageing:
            ageing = self._ageing()
            log_ageing = Part(ageing.names, lambda values: _relative_logs(ageing.at(values)))
        alpha, beta = (number(model.fields[name], model.bounds[name]) for name in USUAL_START)
        return Shape(model, alpha, beta, StatedQuality(model.quality), log_ageing)


def _relative_logs(ageing: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(ageing / ageing.max(), np.exp(-GREATEST_FADING)))


def _require_replayable(model: Ranking) -> None:
    if not isinstance(model.ranker, Indegree | Rescaled | Random):
        raise ValueError(
            f"A network does not show where the ranker {model.ranker} put each node, so it cannot "
            "be fitted. Use indegree, rescaled or random."
        )
    if model.removal != 0:
        raise ValueError("fit does not model removal. Leave it out of the model.")
    if names := sorted(free_names((model.ranker, model.refresh))):
        raise ValueError(
            f"{names[0]} changes every place at once, so it cannot be fitted. Give it a number, "
            "and compare the log_likelihood of a few."
        )
