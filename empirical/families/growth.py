"""What a family of models of growth supplies, beyond what any `Family` does."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import sympy

from ...models import Curve, Law, Model
from ...models.text import free_names
from ..histories import Citations, History
from ..inference import Family, Interval, LogLikelihood, State, Values

# Each mechanism, and the label that says which form of it a family has.
MECHANISMS = {
    "attachment": "kernel",
    "fitness": "prior",
    "ageing": "fading",
    "recent links": "recency",
    "a ranking": "ranker",
}
NONE = "none"  # the label of a mechanism that a family lacks

_DRAWS = 101  # a prime, so that evenly spaced levels do not keep step with a grid
_SHORT_FRACTION = 100  # one with no larger part, such as 1/3, is the user's own
_DIGITS = 5, 8, 17  # of a fitted constant: the fewest that still make a valid model

ModelT = TypeVar("ModelT", bound=Model)


class Hidden(NamedTuple):
    """What the links say of some hidden values of each node, on the scale of the model's laws.

    Attributes
    ----------
    means : dict
        Posterior means by node, under the name of each law that varies.
    quantiles : function
        From a level for each node to a dict like that.
    """

    means: Mapping[str, np.ndarray]
    quantiles: Callable[[np.ndarray], Mapping[str, np.ndarray]]

    def marginal(self, name: str, level: float) -> np.ndarray:
        """One value's quantile, by node. The second of two is found from draws of both."""
        n = len(self.means[name])
        if name == next(iter(self.means)):
            return self.quantiles(np.full(n, level))[name]
        levels = (np.arange(_DRAWS) + 0.5) / _DRAWS
        return np.quantile(
            [self.quantiles(np.full(n, each))[name] for each in levels], level, axis=0
        )


class GrowthFamily(Family):
    """Models of growth that differ only in some constants, and the history to fit them to.

    Attributes
    ----------
    history : History
    """

    history: Any  # each subclass has its own kind

    @property
    @abstractmethod
    def labels(self) -> Mapping[str, str]:
        """Its ``family``, which is the model's word, and the form of each of its `MECHANISMS`."""

    @property
    def observations(self) -> int:
        return self.history.usable_count

    @property
    def sample_size(self) -> int:
        return len(self.history.targets)

    @property
    def scanned(self) -> dict[str, tuple[float, Interval]]:
        """The value and interval of any constant that was fitted by trying values in turn."""
        return {}

    @property
    def reported(self) -> list[str]:
        """The parameters that a user is shown, with intervals."""
        return [parameter.name for parameter in self.parameters]

    @property
    def size(self) -> int:
        return len(self.parameters) + len(self.scanned)

    @abstractmethod
    def hidden(self, likelihood: LogLikelihood, values: Values, state: State) -> Sequence[Hidden]:
        """The nodes' hidden values, in groups that are independent, by one of its likelihoods."""

    def numbers(self, values: Values) -> dict[str, float]:
        """What a table of families shows of some values."""
        scanned = {name: value for name, (value, _) in self.scanned.items()}
        return {name: values[name] for name in self.reported} | scanned

    def regrown(self, model: Model, seed: np.random.SeedSequence) -> Self:
        history: History = self.history
        regrown = history.like(history.regrow(model, seed, {}))
        return replace(self, history=regrown)  # pyright: ignore[reportArgumentType]


def with_links_of(history: Citations, model: ModelT) -> ModelT:
    """A model whose `links` are the data's, unless the user gave them a law."""
    links = model.fields["links"]
    if isinstance(links, Law) and links.names:
        raise ValueError(
            f"A fit takes each node's outdegree as it is, so it cannot fit {links}. Leave "
            "links out."
        )
    if isinstance(links, Law):
        return model
    constants = dict.fromkeys(free_names(links), history.links)
    return replace(model.with_values(**constants), links=history.links)  # pyright: ignore[reportCallIssue]


def with_fitted(model: ModelT, values: Values) -> ModelT:
    """A model with its free constants at these values, rounded."""

    def rounded(digits: int) -> ModelT:
        bound = model.with_values(**{name: f"{values[name]:.{digits}g}" for name in model.names})
        curves = {name: each for name, each in bound.fields.items() if isinstance(each, Curve)}
        return bound.with_values(**{name: _in_decimals(c, digits) for name, c in curves.items()})

    for digits in _DIGITS[:-1]:
        try:
            return rounded(digits)
        except ValueError:  # rounding crossed a limit, such as a + b = 1
            continue
    return rounded(_DIGITS[-1])


def _in_decimals(curve: Curve, digits: int) -> Curve:
    """A curve in which age/26.823 reads as 0.037281*age, and not as 1000*age/26823."""
    if curve.unnamed is not None:
        return curve
    fractions = curve.function.atoms(sympy.Rational)
    long = [each for each in fractions if each.q > 1 and max(abs(each.p), each.q) > _SHORT_FRACTION]
    decimals = {each: sympy.Rational(f"{float(each):.{digits}g}") for each in long}
    return Curve(curve.argument, curve.function.xreplace(decimals))


def require_known(model: Model) -> None:
    """Refuse a law that is left open where it cannot be fitted."""
    if any(law.unknown for law in model.laws.values()):
        raise ValueError(
            f"{model} leaves a law unknown, which can be fitted only for the fitness of "
            "preferential, or for zeta with no eta. Give a law with constants, such as gamma(a, b)."
        )
