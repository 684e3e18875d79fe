"""The ranking models that a fit compares, as families."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ....models import Ranking
from ...histories import Citations
from ...inference import ROUGH, Logit, LogLikelihood, Parameter, Part, State, Surface, Values
from ..growth import NONE, GrowthFamily, Hidden
from . import fading
from .likelihood import BETA_BOUNDS, Likelihood, Shape
from .priors import EQUAL, UsualPrior

AgeingForm = Literal["none", "exponential", "power"]
AGEING_FORMS: tuple[AgeingForm, ...] = ("none", "exponential", "power")  # each contains the last

ALPHA = Parameter("alpha", bounds=(0, 6), stride=0.5, domain=(0.0, math.inf))
BETA = Parameter("beta", BETA_BOUNDS, scale=Logit(-0.01, 1.05), domain=(0.0, 1.0))
USUAL_START = {"alpha": 1.0, "beta": 0.7}
START_PRECISION = 10 * ROUGH  # in ln L, for a climb that only finds where to start

_BEND = Parameter("bend", bounds=(0, 4), stride=0.4)
_LEAST_DECAY_TO_BEND = 0.3  # with less, even the oldest node keeps 70% of its quality


def other_peaks(alpha: float, beta: float) -> list[Values]:
    """ln L can have two peaks, so a climb that ends at one extreme is tried from the other."""
    restarts: list[Values] = []
    if alpha < 0.7 or beta < 0.01:
        # A steep ranking that few follow can pass for a flat one, or for hubs of high quality.
        restarts.append({"alpha": 1.3, "beta": 0.04})
    if alpha < 1.3 and beta > 0.92:
        # So few links are left to quality here that ln L is flat in the spread.
        restarts.append({"beta": 0.6, "spread": 0.8})
    return restarts


@dataclass(frozen=True)
class RankingFamily(GrowthFamily):
    """The ranking models with one ranker, one prior and one form of ageing.

    Every family has the parameter ``beta``. A ranker adds ``alpha``, a prior its ``spread``,
    exponential ageing the ``decay``, and a power of age the ``bend`` too (see `fading`).

    Attributes
    ----------
    history : Citations
    ranker : str or None
        None means α = 0, so that places do not matter.
    prior : UsualPrior or None
        None means that all qualities are equal.
    ageing : {"none", "exponential", "power"}
    """

    history: Citations
    ranker: str | None
    prior: UsualPrior | None
    ageing: AgeingForm

    @property
    def labels(self) -> dict[str, str]:
        prior = self.prior.name if self.prior else NONE
        ranker = self.ranker or NONE
        return {"family": Ranking.word, "ranker": ranker, "prior": prior, "fading": self.ageing}

    @property
    def parameters(self) -> list[Parameter]:
        parameters = [ALPHA, BETA] if self.ranker else [BETA]
        if self.prior:
            parameters.append(Parameter("spread", self.prior.spreads, stride=0.25))
        if self.ageing != "none":
            parameters.append(Parameter("decay", (0, fading.greatest_decay(self.history.calendar))))
        if self.ageing == "power":
            parameters.append(_BEND)
        return parameters

    @property
    def reported(self) -> list[str]:
        return ["alpha", "beta"] if self.ranker else ["beta"]

    @property
    def ranked_by(self) -> Ranking | None:
        """A model with its ranker. α and β do not affect the places."""
        return Ranking(1, 1, ranker=self.ranker) if self.ranker else None

    def likelihood(self) -> Likelihood:
        shape = Shape(
            self.ranked_by,
            Part({"alpha"}, lambda values: np.array(values.get("alpha", 0.0))),
            Part({"beta"}, lambda values: np.array(values["beta"])),
            self.prior or EQUAL,
            fading.log_ageing(self.history.calendar),
        )
        return Likelihood(self.history, shape, self.parameters)

    def starts(self, likelihood: LogLikelihood) -> list[Values]:
        if self.ranker is None or self.prior is None:
            return [{"alpha": 1, "beta": 0.05, "spread": 0.7}]
        # With nearly equal qualities first, so that the ranking explains all that it can.
        equal_qualities = Surface(self, likelihood, held={"spread": self.prior.spreads[0]})
        peak = equal_qualities.maximise(USUAL_START, START_PRECISION)
        return [{**peak.values, "spread": 0.4}]

    def restarts(self, peak: Values) -> list[Values]:
        if self.ranker:
            return [{**peak, **other} for other in other_peaks(peak["alpha"], peak["beta"])]
        # Many uniform links, with very unequal qualities, can pass for few.
        return [{**peak, "beta": 0.5, "spread": 1.2}] if peak["beta"] < 0.3 else []

    def is_worth_trying(self, simpler: Values) -> bool:
        return self.ageing != "power" or simpler["decay"] > _LEAST_DECAY_TO_BEND

    def hidden(self, likelihood: LogLikelihood, values: Values, state: State) -> list[Hidden]:
        assert isinstance(likelihood, Likelihood)
        return [likelihood.hidden(values, state)] if self.prior else []

    def numbers(self, values: Values) -> dict[str, float]:
        return {
            "alpha": values.get("alpha", math.nan),
            "beta": round(values["beta"], 5),
            "shape": self.prior.shape(values["spread"]) if self.prior else math.nan,
            "memory": fading.memory(values, self.history.calendar),
            "power": fading.power(values),
        }

    def model(self, values: Values) -> Ranking:
        return Ranking(
            alpha=_rounded(values.get("alpha", 0.0)),
            beta=_rounded(values["beta"]),
            links=self.history.links,
            ranker=self.ranker or "indegree",
            quality=self.prior.text(_rounded(values["spread"])) if self.prior else 1,
            ageing=fading.ageing_text(values, self.history.calendar),
        )


def _rounded(value: float) -> float:
    """To four figures and at most five decimals, so that a β at its bound reads as 0 or 1."""
    return float(f"{round(value, 5):.4g}")
