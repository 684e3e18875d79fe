"""The additive, multiplicative and kernel models as a `Family`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import sympy

from ....models import Additive, Curve, Law, Model, Multiplicative, Preferential
from ....models.laws import Fixed
from ...histories import Citations
from ...inference import Interval, LogLikelihood, Parameter, State, Values
from ..growth import GrowthFamily, Hidden, require_known, with_fitted
from ..stated import Beside, Constants, Formula, FreeLaw, JointPrior, Prior, StatedPrior
from .likelihood import RateLikelihood, Term
from .lives import Lives

RateModel = Additive | Multiplicative | Preferential

COUNT = Formula(frozenset(), lambda _, counts: counts.astype(float))
ONE = Formula(frozenset(), lambda _, counts: np.ones(len(counts)))
CERTAIN = StatedPrior(Fixed(sympy.S.One))


class Rate(NamedTuple):
    """A model's rate, in the parts that its likelihood takes.

    Attributes
    ----------
    kernel : Formula or None
        None means ζr + η, where the prior is that of both.
    counts_own_links : bool
        Whether the kernel is in the degree k, or else in the links received.
    prior : Prior
    hidden : tuple
        For each of the prior's values, the name of its law, or None if all nodes have the same.
    recency, ageing : Formula or None
    """

    kernel: Formula | None
    counts_own_links: bool
    prior: Prior
    hidden: tuple[str | None, ...]
    recency: Formula | None = None
    ageing: Formula | None = None

    @classmethod
    def of(cls, model: RateModel) -> Self:
        """That of a stated model. An unknown law of fitness starts as a lognormal one."""
        if isinstance(model, Preferential):
            curves = (curve and Formula.of(curve) for curve in (model.recency, model.ageing))
            is_in_degree = model.kernel.argument == "k"
            fitness = _factor("fitness", model.fitness)
            return cls(Formula.of(model.kernel), is_in_degree, *fitness, *curves)
        if model.eta is None:
            return cls(COUNT, True, *_factor("zeta", model.fields["zeta"]))

        zeta: Law = model.fields.get("zeta", CERTAIN.law)
        eta: Law = model.eta
        require_known(model)
        if not isinstance(zeta, Fixed):
            hidden = "zeta", None if isinstance(eta, Fixed) else "eta"
            return cls(None, False, JointPrior(zeta, eta, "zeta"), hidden)
        if isinstance(model, Multiplicative):
            eta = eta.bind({"zeta": zeta.value})
        if not isinstance(eta, Fixed):
            return cls(None, False, Beside(zeta, eta), (None, "eta"))
        kernel = Curve("received", zeta.value * sympy.Symbol("received") + eta.value)
        return cls(Formula.of(kernel), False, CERTAIN, (None,))


def _factor(name: str, law: Law) -> tuple[Prior, tuple[str | None]]:
    """The prior of a fitness that multiplies the whole rate, and its name if it varies."""
    prior = FreeLaw.lognormal() if law.unknown else StatedPrior(law)
    return prior, (None if isinstance(law, Fixed) else name,)


@dataclass(frozen=True, eq=False)
class RateFamily(GrowthFamily):
    """The models that a text makes, where newcomers choose in proportion to rates.

    Attributes
    ----------
    history : Citations
    stated : Model
        With its constants free.
    rate : Rate
    constants : list of Parameter
        Those of the text.
    start : dict
    window : float or None
    window_interval : (float, float) or None
        If the window was fitted.
    forms : dict
        Its `labels`, if it is one of those that a fit compares.
    """

    history: Citations
    stated: RateModel
    rate: Rate
    constants: Sequence[Parameter]
    start: Values
    window: float | None = None
    window_interval: Interval | None = None
    forms: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, history: Citations, model: RateModel, window: float | None) -> Self:
        """The family of a user's model, at one window if it has recent links."""
        family = cls(history, model, Rate.of(model), [], {}, window)
        prior = family.rate.prior
        curves = [curve for term in family.terms() if term.is_whole for curve in term.curves]
        found = Constants(model, curves, [] if isinstance(prior, FreeLaw) else [prior])
        return replace(family, constants=found.parameters, start=found.start)

    @property
    def free_law(self) -> FreeLaw | None:
        """Its prior, if that has no formula."""
        return self.rate.prior if isinstance(self.rate.prior, FreeLaw) else None

    @property
    def parameters(self) -> list[Parameter]:
        return [*self.constants, *(self.free_law.parameters if self.free_law else [])]

    @property
    def reported(self) -> list[str]:
        is_lognormal = self.free_law and self.free_law.parts == 1 and self.forms
        return [each.name for each in (self.parameters if is_lognormal else self.constants)]

    @property
    def scanned(self) -> dict[str, tuple[float, Interval]]:
        if self.window is None or self.window_interval is None:
            return {}
        return {str(self.stated.fields["window"]): (self.window, self.window_interval)}

    @property
    def labels(self) -> dict[str, str]:
        return {"family": self.stated.word, **self.forms}

    def with_law(self, law: FreeLaw, values: Values) -> Self:
        """The same curves under a free law, starting from these values."""
        rate = self.rate._replace(prior=law, hidden=(next(iter(self.stated.laws)),))
        return replace(self.with_rate(rate), start=values)

    def with_rate(self, rate: Rate) -> Self:
        """With another rate, and only those of its constants that the new curves still have."""
        curves = [curve for curve in (rate.kernel, rate.recency, rate.ageing) if curve]
        names = {name for curve in curves for name in curve.names}
        kept = [constant for constant in self.constants if constant.name in names]
        return replace(self, rate=rate, constants=kept)

    def terms(self) -> list[Term]:
        """The rate along the history. Cutting the lives takes as long as a few passes do."""
        history = self.history
        rate = self.rate
        degree = history.outdegree if rate.counts_own_links else np.zeros(history.n, np.int64)
        window = None if self.window is None else history.calendar.widest_gap(self.window)
        lives = Lives(history.side, degree, rate.ageing is not None, window)
        if rate.kernel is None:
            return [Term(lives, COUNT, is_whole=False), Term(lives, ONE, is_whole=False)]
        return [Term(lives, rate.kernel, rate.recency, rate.ageing)]

    def likelihood(self) -> RateLikelihood:
        return RateLikelihood(self.terms(), self.rate.prior, self.parameters)

    def starts(self, likelihood: LogLikelihood) -> list[Values]:
        return [{**self.start, **(self.free_law.start if self.free_law else {})}]

    def hidden(self, likelihood: LogLikelihood, values: Values, state: State) -> list[Hidden]:
        assert isinstance(likelihood, RateLikelihood)
        return [likelihood.hidden(values, state, self.rate.hidden)]

    def model(self, values: Values) -> Model:
        model = self.stated
        if self.free_law:
            model = replace(model, **{str(self.rate.hidden[0]): self.free_law.law(values)})
        return with_fitted(model, self.numbers(values))
