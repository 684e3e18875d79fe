"""The *priors*: laws of hidden quality, tabulated for the trapezium rule."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from ....models import Law, law
from ...compiled.ranking_nodes import COARSE, TABLE, WINDOW
from ...inference import Interval, Part, Values
from ..stated import NEAR_KNEE, StatedPrior, Survey, normalised

_GREATEST_QUALITY = 1e18  # beside the mean, so that a product of 16 cannot overflow
_NO_WEIGHT = -700.0  # the logarithm of that of a table's unused entry


class Tabulated(NamedTuple):
    """A prior near some values of its constants.

    Attributes
    ----------
    table : Part
        Rows of q/mean and of ln(weight).
    mean : float
        Of the law as the model has it.
    is_smooth : bool
        As in `Posterior`.
    """

    table: Part
    mean: float
    is_smooth: bool = True


class Prior(ABC):
    """Laws of quality that differ in the values of some parameters."""

    @abstractmethod
    def tabulated(self, values: Values) -> Tabulated:
        """Its table, on points that suit these values."""


class StatedQuality(Prior):
    """A model's own law: one density, or a few values."""

    def __init__(self, law: Law) -> None:
        self.stated = StatedPrior(law)

    def tabulated(self, values: Values) -> Tabulated:
        pieces = self.stated.pieces(values)
        grids = []
        if len(pieces) == 1:
            survey = Survey(pieces[0], knee=NEAR_KNEE)
            grids = [survey.along(_even_points(*survey.range(links=0)))]

        def points_at(values: Values) -> np.ndarray:
            atoms, smooth = self.stated.points(values, grids * len(pieces))
            if len(pieces) == 1 and not atoms.size:
                return smooth[0][1]
            if pieces or atoms.shape[1] > WINDOW:
                raise self._unsupported()
            atoms = atoms[:, np.argsort(atoms[1])]
            points = np.array([[_NO_WEIGHT], atoms[1, -1:]]).repeat(TABLE, axis=1)
            points[:, : COARSE * atoms.shape[1] : COARSE] = atoms
            return points

        def at(values: Values) -> np.ndarray:
            log_weights, quality = points_at(values)
            log_weights = normalised(log_weights) - (0 if pieces else np.log(COARSE))
            relative = np.minimum(quality / _mean(log_weights, quality), _GREATEST_QUALITY)
            return np.array([relative, log_weights])

        if len(pieces) > 1:
            raise self._unsupported()
        return Tabulated(Part(self.stated.names, at), _mean(*points_at(values)), bool(pieces))

    def _unsupported(self) -> ValueError:
        return ValueError(
            f"A ranking's quality can be fitted if it has one smooth density or up to {WINDOW} "
            f"values, but {self.stated.law} has neither. Use such a law."
        )


def _mean(log_weights: np.ndarray, quality: np.ndarray) -> float:
    return float((special.softmax(log_weights) * quality).sum())


class UsualPrior(Prior):
    """Laws whose one parameter is the *spread*. Near 0, all q are equal.

    Under each of them ln q is linear in a *standard variable* x, whose own law is fixed. So the
    points and the weights of the rule are found once, for all spreads.

    Attributes
    ----------
    name : str
    spreads : (float, float)
        The bounds of the spread.
    """

    name: str
    spreads: Interval

    @abstractmethod
    def shape(self, spread: float) -> float:
        """The law's usual parameter."""

    @abstractmethod
    def text(self, spread: float) -> str:
        """The law as a model's text has it."""

    @abstractmethod
    def _standard_points(self) -> tuple[np.ndarray, np.ndarray]:
        """The table's values of x, and numbers in proportion to their weights."""

    @abstractmethod
    def _mean(self, spread: float) -> float:
        """That of exp(spread·x), which is the law's."""

    @cached_property
    def _rule(self) -> tuple[np.ndarray, np.ndarray]:
        x, weights = self._standard_points()
        return x, np.log(weights / weights.sum())

    def tabulated(self, values: Values) -> Tabulated:
        x, log_weights = self._rule

        def at(values: Values) -> np.ndarray:
            spread = values["spread"]
            return np.array([np.exp(spread * x) / self._mean(spread), log_weights])

        return Tabulated(Part({"spread"}, at), self._mean(values["spread"]))


class _Pareto(UsualPrior):
    """The spread is 1/shape, and x = −ln P(Q > q) is exponential."""

    name = "pareto"
    spreads = (0.02, 1 / 1.1)  # the mean is finite only for a shape above 1

    def shape(self, spread: float) -> float:
        return 1 / spread

    def text(self, spread: float) -> str:
        return f"pareto({self.shape(spread):.4g})"

    def _standard_points(self) -> tuple[np.ndarray, np.ndarray]:
        # The trapezium rule needs ends that fade, so the points crowd towards the hard one at 0.
        u = _even_points(-2.3, 12)
        crowded = u - np.exp(-u)
        x = np.logaddexp(0, crowded)
        return x, np.exp(-x) * special.expit(crowded) * (1 + np.exp(-u))  # the density times dx/du

    def _mean(self, spread: float) -> float:
        return 1 / (1 - spread)


class _Lognormal(UsualPrior):
    """The spread is σ, and x is normal."""

    name = "lognormal"
    spreads = (0.02, 3.0)

    def shape(self, spread: float) -> float:
        return spread

    def text(self, spread: float) -> str:
        return f"lognormal(0, {spread})"

    def _standard_points(self) -> tuple[np.ndarray, np.ndarray]:
        x = _even_points(-4.6, 5.6)
        return x, np.exp(-(x**2) / 2)

    def _mean(self, spread: float) -> float:
        return math.exp(spread**2 / 2)


PRIORS: dict[str, UsualPrior] = {prior.name: prior for prior in (_Pareto(), _Lognormal())}

EQUAL = StatedQuality(law(1))


def _even_points(low: float, high: float) -> np.ndarray:
    """The table's points. The usual window runs from `low` to `high`, and the rest lie beyond."""
    return low + (high - low) * np.arange(TABLE) / (COARSE * (WINDOW - 1))
