"""The contract that a family of models meets in order to be fitted."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from ...models import Model
from .parameters import Parameter, Values

# Some likelihoods are found by iteration. A *state* is where one ended, and is handed back to it as
# a start at nearby values. None means a cold start.
State = np.ndarray | None


class Evaluation(NamedTuple):
    """ln L at some values. A likelihood in closed form gives only the first two attributes.

    Attributes
    ----------
    log_likelihood : float
    gradient : dict
        The derivative of ln L in each parameter, by name. One that is missing is 0.
    error : float
        About how much further iteration would add to ln L.
    state : ndarray or None
    """

    log_likelihood: float
    gradient: Values
    error: float = 0.0
    state: State = None


# What a likelihood gives at values that make no model, or under which the data cannot occur.
IMPOSSIBLE = Evaluation(-math.inf, {})

# The error that is allowed, given the evaluation so far. Far from the top a rough one will do.
Tolerance = Callable[[Evaluation], float]

# A likelihood in closed form ignores its state and its tolerance.
LogLikelihood = Callable[[Values, State, Tolerance], Evaluation]


class Family(ABC):
    """The models that differ only in the values of some parameters, and the data to fit them to.

    A subclass supplies the abstract members. `Surface` can then maximise its likelihood, `explore`
    and `refine` compare it with other families, and `bootstrap` give its intervals.

    Every estimate keeps its family, and threads share it. So a family stays small and does not
    change, and working arrays belong to what `likelihood` returns.

    Examples
    --------
    The chance p of an event that was seen 30 times in 100. It is only maximised here, so it does
    without a model.

    >>> from math import log
    >>> from netgrowth.empirical.inference import Evaluation, Family, Parameter, explore, refine
    >>> def binomial(values, state, tolerance):
    ...     p = values["p"]
    ...     return Evaluation(30 * log(p) + 70 * log(1 - p), {"p": 30 / p - 70 / (1 - p)})
    >>> class Coin(Family):
    ...     parameters = [Parameter("p", bounds=(0.01, 0.99), stride=0.02)]
    ...     observations = 100
    ...     model = regrown = None
    ...     def likelihood(self):
    ...         return binomial
    ...     def starts(self, likelihood):
    ...         return [{"p": 0.5}]
    >>> (best,) = refine(explore([Coin()]))
    >>> round(best.values["p"], 2), best.converged
    (0.3, True)
    """

    @property
    @abstractmethod
    def parameters(self) -> Sequence[Parameter]:
        """What is to be fitted."""

    @property
    @abstractmethod
    def observations(self) -> int:
        """How many terms ln L has, such as links. It sets the first guess at the curvature."""

    @abstractmethod
    def likelihood(self) -> LogLikelihood:
        """A function that gives ln L and its gradient, for the use of one thread."""

    @abstractmethod
    def starts(self, likelihood: LogLikelihood) -> Sequence[Values]:
        """One or more places to climb from. The `likelihood` may be used to find them."""

    @abstractmethod
    def model(self, values: Values) -> Model:
        """The member of the family that has these values."""

    @abstractmethod
    def regrown(self, model: Model, seed: np.random.SeedSequence) -> Self:
        """The same family, with data like its own that are drawn from one of its models."""

    @property
    def sample_size(self) -> int:
        """The size of the data, for comparing families. It must be the same for all rivals."""
        return self.observations

    @property
    def size(self) -> int:
        """How many numbers were fitted, which counts against it in a comparison."""
        return len(self.parameters)

    def restarts(self, peak: Values) -> Sequence[Values]:
        """Where to climb from again, if the peak that was found may not be the highest."""
        return []

    def is_worth_trying(self, simpler: Values) -> bool:
        """Whether to fit this family at all, given the best values of one that it contains."""
        return True
