"""The ranking model as a `Family`: its parameters, where to start them, and the model they make."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from ....models import Model, Ranking
from ...history import History
from ...inference import ROUGH, Family, Logit, LogLikelihood, Parameter, Surface, Values
from .ageing import ageing_text, greatest_decay
from .likelihood import Likelihood
from .priors import Prior

AgeingForm = Literal["none", "exponential", "power"]
AGEING_FORMS: tuple[AgeingForm, ...] = ("none", "exponential", "power")  # each contains the last

# The parameters whose intervals a fit reports, and the values that they can have.
DOMAINS = {"alpha": (0.0, math.inf), "beta": (0.0, 1.0)}

_ALPHA = Parameter("alpha", bounds=(0, 6), stride=0.5, domain=DOMAINS["alpha"])
_BETA = Parameter(
    "beta",
    bounds=(1e-6, 1 - 1e-6),  # at 0 or 1, one kind of link would be impossible
    scale=Logit(-0.01, 1.05),
    domain=DOMAINS["beta"],
    penalised=False,
)
_BEND = Parameter("bend", bounds=(0, 4), stride=0.4)

_LEAST_DECAY_TO_BEND = 0.3  # with less, even the oldest node keeps 70% of its quality
_START_PRECISION = 10 * ROUGH  # in ln L, for a climb that only finds where to start


@dataclass(frozen=True)
class RankingFamily(Family):
    """The ranking models with one ranker, one prior and one form of ageing.

    Every family has the parameters ``beta`` and the prior's ``spread``. A ranker adds ``alpha``,
    exponential ageing adds the ``decay``, and a power of age adds the ``bend`` too (see `Ageing`).

    Attributes
    ----------
    history : History
    ranker : str or None
        None means α = 0, so that places do not matter.
    prior : Prior
    ageing : {"none", "exponential", "power"}
    """

    history: History
    ranker: str | None
    prior: Prior
    ageing: AgeingForm

    @property
    def parameters(self) -> list[Parameter]:
        parameters = [_ALPHA] if self.ranker else []
        parameters.append(_BETA)
        parameters.append(Parameter("spread", self.prior.spreads, stride=0.25, penalised=False))
        if self.ageing != "none":
            parameters.append(Parameter("decay", bounds=(0, greatest_decay(self.history.n))))
        if self.ageing == "power":
            parameters.append(_BEND)
        return parameters

    @property
    def observations(self) -> int:
        return self.history.usable_count

    @property
    def sample_size(self) -> int:
        return len(self.history.targets)

    def likelihood(self) -> Likelihood:
        return Likelihood(self.history, self.ranker, self.prior)

    def starts(self, likelihood: LogLikelihood) -> list[Values]:
        if self.ranker is None:
            return [{"beta": 0.05, "spread": 0.7}]
        # With nearly equal qualities first, so that the ranking explains all that it can.
        equal_qualities = Surface(self, likelihood, held={"spread": self.prior.spreads[0]})
        peak = equal_qualities.maximise({"alpha": 1, "beta": 0.7}, _START_PRECISION)
        return [{**peak.values, "spread": 0.4}]

    def restarts(self, peak: Values) -> list[Values]:
        """ln L can have two peaks, so a climb that ends at one extreme is tried from the other."""
        beta = peak["beta"]
        restarts: list[Values] = []
        if self.ranker is None:
            if beta < 0.3:
                # Many uniform links, with very unequal qualities, can pass for few.
                restarts.append({**peak, "beta": 0.5, "spread": 1.2})
            return restarts
        alpha = peak["alpha"]
        if alpha < 0.7 or beta < 0.01:
            # A steep ranking that few follow can pass for a flat one, or for hubs of high quality.
            restarts.append({**peak, "alpha": 1.3, "beta": 0.04})
        if alpha < 1.3 and beta > 0.92:
            # So few links are left to quality here that ln L is flat in the spread.
            restarts.append({**peak, "beta": 0.6, "spread": 0.8})
        return restarts

    def is_worth_trying(self, simpler: Values) -> bool:
        return self.ageing != "power" or simpler["decay"] > _LEAST_DECAY_TO_BEND

    def model(self, values: Values) -> Ranking:
        return Ranking(
            alpha=_rounded(values.get("alpha", 0.0)),
            beta=_rounded(values["beta"]),
            links=self.history.links,
            ranker=self.ranker or "indegree",
            quality=self.prior.text(_rounded(values["spread"])),
            ageing=ageing_text(values, self.history.n),
        )

    def regrown(self, model: Model, seed: np.random.SeedSequence) -> Self:
        network = self.history.regrow(model, seed)
        return replace(self, history=History(network, self.history.sharp))


def _rounded(value: float) -> float:
    """To four figures and at most five decimals, so that a β at its bound reads as 0 or 1."""
    return float(f"{round(value, 5):.4g}")
