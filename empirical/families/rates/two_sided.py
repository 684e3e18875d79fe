"""The directed models, whose links arrive between old nodes, as a `Family`.

Given when the nodes came, the targets and the sources are two sets of choices by rates. When they
came is a third part of ln L. It is counted from its greatest possible value, so that two models
are compared by their choices alone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import sympy
from scipy import special

from ....models import Bollobas, Curve, Directed, Model
from ....models.laws import Fixed
from ....models.text import exact
from ...histories import Messages
from ...inference import (
    IMPOSSIBLE,
    Evaluation,
    Invalid,
    Logit,
    LogLikelihood,
    Parameter,
    Part,
    State,
    Tolerance,
    Values,
    finely,
    summed,
)
from ..growth import GrowthFamily, Hidden, require_known, with_fitted
from ..stated import Constants, Formula, JointPrior, Prior, StatedPrior, number
from .likelihood import RateLikelihood, Term
from .lives import Lives
from .newcomers import CERTAIN

TwoSidedModel = Directed | Bollobas

_UNSEEN = 0.5  # the count of a kind of step that never happened, which keeps its chance above 0


class _Choosing(NamedTuple):
    """One or both ends of the links, with hidden values that depend on no others."""

    terms: list[Term]
    prior: Prior
    hidden: tuple[str | None, ...]


class _Likelihood:
    """The sum of the parts of ln L. Its state has a row for each end."""

    def __init__(
        self, parts: Sequence[_Choosing], arrivals: Part, parameters: Sequence[Parameter]
    ) -> None:
        self._names = [part.hidden for part in parts]
        self._parts = [RateLikelihood(part.terms, part.prior, parameters) for part in parts]
        self._arrivals = arrivals
        self._parameters = parameters

    def __call__(
        self, values: Values, state: State = None, tolerance: Tolerance = finely
    ) -> Evaluation:
        try:
            arrivals = self._arrivals.linearised(values, self._parameters)
        except Invalid:
            return IMPOSSIBLE
        pairs = zip(self._parts, self._states(state), strict=True)
        found = [likelihood(values, rows, tolerance) for likelihood, rows in pairs]
        states = [each.state for each in found if each.state is not None]
        if len(states) < len(found):
            return IMPOSSIBLE
        return Evaluation(
            float(arrivals.array) + sum(each.log_likelihood for each in found),
            summed([arrivals.chain(1.0), *(each.gradient for each in found)]),
            sum(each.error for each in found),
            np.vstack(states),
        )

    def hidden(self, values: Values, state: State) -> list[Hidden]:
        parts = zip(self._parts, self._states(state), self._names, strict=True)
        return [likelihood.hidden(values, rows, names) for likelihood, rows, names in parts]

    def _states(self, state: State) -> Sequence[State]:
        return [None] * len(self._parts) if state is None else np.vsplit(state, len(self._parts))


@dataclass(frozen=True, eq=False)
class TwoSidedFamily(GrowthFamily):
    """The models that a text of `Directed` or `Bollobas` makes."""

    history: Messages
    stated: TwoSidedModel
    constants: Sequence[Parameter]
    start: Values
    forms: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, history: Messages, model: TwoSidedModel) -> Self:
        """The family of a model with free constants."""
        require_known(model)
        family = cls(history, model, [], {})
        parts = family._choosing()
        curves = [term.curves[0] for part in parts for term in part.terms]
        priors = [part.prior for part in parts]
        chances, counts = family._steps()
        found = Constants(model, curves, priors, [family._arrivals()])
        shares = zip(chances, counts / counts.sum(), strict=True)
        known = {chance.name: share for chance, share in shares if isinstance(chance, sympy.Symbol)}
        # The domain of one chance depends on the others, so each may go anywhere from 0 to 1.
        constants = [
            _chance(each.name) if each.name in known else each for each in found.parameters
        ]
        return replace(family, constants=constants, start={**found.start, **known})

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self.constants

    @property
    def labels(self) -> dict[str, str]:
        return {"family": self.stated.word, **self.forms}

    def likelihood(self) -> _Likelihood:
        return _Likelihood(self._choosing(), self._arrivals(), self.parameters)

    def starts(self, likelihood: LogLikelihood) -> list[Values]:
        return [self.start]

    def hidden(self, likelihood: LogLikelihood, values: Values, state: State) -> list[Hidden]:
        assert isinstance(likelihood, _Likelihood)
        return likelihood.hidden(values, state)

    def model(self, values: Values) -> Model:
        return with_fitted(self.stated, values)

    def _choosing(self) -> list[_Choosing]:
        model = self.stated
        offsets = (model.delta_in, model.delta_out) if isinstance(model, Bollobas) else (1, 1)
        terms = []
        for end, offset in zip(self.history.ends, offsets, strict=True):
            kernel = Formula.of(Curve("k", sympy.Symbol("k") + exact(offset)))
            terms.append(Term(Lives(end.side, end.degree, has_ageing=False), kernel))
        if isinstance(model, Bollobas):
            return [_Choosing([term], CERTAIN, (None,)) for term in terms]

        laws = model.laws
        hidden = [None if isinstance(law, Fixed) else name for name, law in laws.items()]
        if "alpha" not in model.beta.names:
            parts = zip(terms, laws.values(), hidden, strict=True)
            return [_Choosing([term], StatedPrior(law), (name,)) for term, law, name in parts]
        return [_Choosing(terms, JointPrior(model.alpha, model.beta, "alpha"), tuple(hidden))]

    def _steps(self) -> tuple[list[sympy.Expr], np.ndarray]:
        """The chance of each kind of step that the model has, and how many there were."""
        model = self.stated
        entries = self.history.entries
        if isinstance(model, Directed):
            chances = [exact(model.p), 1 - exact(model.p)]
            counts = [self.history.arrivals, sum(entries)]
        else:
            chances = [exact(model.a), exact(model.b), model.c]
            counts = list(entries)
        kinds = list(zip(chances, counts, strict=True))
        if any(chance == 0 and count for chance, count in kinds):
            raise ValueError(
                f"{model} gives no chance to a kind of link that this network has: {entries}. "
                "Leave a and b free."
            )
        possible = [(chance, count or _UNSEEN) for chance, count in kinds if chance != 0]
        return [chance for chance, _ in possible], np.array([count for _, count in possible])

    def _arrivals(self) -> Part:
        expressions, counts = self._steps()
        chances = [number(expression) for expression in expressions]
        greatest = special.xlogy(counts, counts / counts.sum()).sum()

        def at(values: Values) -> np.ndarray:
            found = np.array([chance.at(values) for chance in chances])
            if not (found > 0).all():
                raise Invalid
            return np.array(counts @ np.log(found) - greatest)

        return Part({name for chance in chances for name in chance.names}, at)


def _chance(name: str) -> Parameter:
    """A probability that is never quite 0 or 1."""
    return Parameter(name, (1e-9, 1 - 1e-9), scale=Logit(0, 1), domain=(0, 1))
