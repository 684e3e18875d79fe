"""Discrete laws from SciPy, as lists of their values."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ...checks import AccuracyError
from ...numerics import NODES, NOTHING, TINY, WEIGHTS, Decay, Given, decay
from ..base import AtomTable, Law
from ..discrete import FEW_VALUES, Observed
from ..mixtures import mixture_of_values
from .scipy_frozen import family_of, is_frozen, parameters

_MOST_VALUES = 1_000_000  # that are listed, as every mean over the law visits each
_LOOK_AHEAD = 100  # values past the last listed one, to see whether the law goes on
_NEVER_DRAWN = 1e-40  # a value of an unbounded law that is less likely than this is not listed
_MASS_TOLERANCE = 1e-7  # SciPy's pmf loses this much for a mean in the millions

# The far tail is summed as far as this, and then integrated over panels of ln k. They widen from
# one that resolves a light tail, and go on past any degree that can be asked for.
_SUMMED_UNTIL = 20_000
_PANEL_WIDTHS = np.minimum(1e-3 * 1.3 ** np.arange(200), 0.25)


@dataclass(frozen=True, eq=False, repr=False)
class Endless(Observed):
    """A law on an unbounded support, listed as far as a value could ever be drawn.

    The far tail of a degree law can still come from the rest, so means include that. `whole` is
    the SciPy distribution on the whole numbers, and the values are those plus `shift`.
    """

    whole: Any
    shift: float

    @property
    def highs(self) -> list[Expr]:
        return [sympy.oo]

    def _log_pmf(self, k: np.ndarray) -> np.ndarray:
        """ln pmf, as a power of k between whole numbers."""
        below = np.floor(k)
        with np.errstate(all="ignore"):
            lower, upper = self.whole.logpmf([below, below + 1])
            share = np.log1p((k - below) / below) / np.log1p(1 / below)
            logs = lower + share * (upper - lower)
        return np.where(np.isnan(logs), -np.inf, logs)

    @property
    def tail_decay(self) -> Decay:
        """How the mass per unit of ln k falls."""
        return decay(lambda s: self._log_pmf(np.exp(s)) + s, math.inf)

    @cached_property
    def _unlisted(self) -> AtomTable:
        """Weights and values that stand for the rest of the law in a mean."""
        first = round(self.values[-1] - self.shift) + 1
        summed = np.arange(first, _SUMMED_UNTIL, dtype=float)

        # A sum over k is an integral from half a step before its first term.
        log_start = math.log(max(first, _SUMMED_UNTIL) - 0.5)
        widths = _PANEL_WIDTHS[:, None]
        panel_starts = log_start + widths.cumsum(axis=0) - widths
        log_k = (panel_starts + widths * (NODES + 1) / 2).ravel()
        log_spans = log_k + np.log(widths * WEIGHTS / 2).ravel()  # how many k a node stands for

        k = np.append(summed, np.exp(log_k))
        log_weights = self._log_pmf(k) + np.append(np.zeros(len(summed)), log_spans)
        kept = log_weights > math.log(TINY)
        return AtomTable(log_weights[kept], np.log(k[kept] + self.shift))

    def mean_table(self, given: Given = NOTHING) -> AtomTable:
        listed = self.atom_table()
        return AtomTable(
            np.append(listed.log_weights, self._unlisted.log_weights),
            np.append(listed.log_values, self._unlisted.log_values),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Underflowing(Observed):
    """A bounded law whose top values are too unlikely for a float to hold their probability."""

    @property
    def highs(self) -> list[Expr]:
        raise AccuracyError(
            f"This needs the top of the law {self}, but its values above {self.values[-1]:g} are "
            "too unlikely to compute with. Cut it with truncate, or give an array of draws."
        )


def _unshifted(distribution: Any) -> tuple[Any, float]:
    """The distribution on the whole numbers, and its `loc`.

    SciPy's pmf is 0 unless k − loc is exactly whole, which rounding spoils.
    """
    if not is_frozen(distribution):
        return distribution, 0.0
    shapes = parameters(distribution)
    del shapes["scale"]
    shift = float(shapes.pop("loc"))
    return distribution.dist(**shapes), shift


def _candidates(whole: Any) -> np.ndarray:
    """The whole numbers that may hold the law's mass, with room for a peak far from 0."""
    low, high = whole.support()
    first = max(low, min(whole.median(), high) - _MOST_VALUES // 2)
    return np.arange(first, min(high, first + _MOST_VALUES) + 1)


def _listing(whole: Any) -> tuple[np.ndarray, np.ndarray]:
    """Values that hold all of a law's probability, and the probability of each."""
    family = family_of(whole)
    _, high = whole.support()
    if hasattr(family, "xk"):  # it was made from a table
        values, weights = family.xk, family.pk
    else:
        values = _candidates(whole)
        weights = whole.pmf(values)
    goes_on = high > values[-1] and weights[-1] > _NEVER_DRAWN
    if goes_on or not abs(weights.sum() - 1) < _MASS_TOLERANCE:
        raise ValueError(
            f"A discrete law is limited to {_MOST_VALUES:,} values that hold all its probability, "
            "and this one has no such range. Give a bounded law, such as scipy.stats.zipfian, or "
            "an array of draws."
        )
    return values, weights


def discrete_law(distribution: Any) -> Law:
    """List the values of a discrete SciPy distribution."""
    whole, shift = _unshifted(distribution)
    _, high = whole.support()
    bounded = high < math.inf
    values, weights = _listing(whole)

    kept = weights > (0 if bounded else _NEVER_DRAWN)
    values = values[kept]
    weights = weights[kept]
    fades_out = high > values[-1] and _fades(whole, values[-1], weights[-1])
    values = values + shift
    weights = weights / weights.sum()

    if fades_out:
        return Underflowing(values, weights) if bounded else Endless(values, weights, whole, shift)
    if bounded and len(values) <= FEW_VALUES:
        return mixture_of_values(zip(values.tolist(), weights.tolist(), strict=True))
    return Observed(values, weights)


def listed_power_law(whole: Any, shift: float) -> Law:
    """List the head of a SciPy law on 1, 2, 3, ... whose tail is too long to list.

    Means take in the rest. The list must not be drawn from.
    """
    values = np.arange(1.0, _SUMMED_UNTIL)
    weights = whole.pmf(values)
    kept = weights > _NEVER_DRAWN
    return Endless(values[kept] + shift, weights[kept], whole, shift)


def _fades(whole: Any, last: float, last_weight: float) -> bool:
    """Whether a law goes on past its last listed value, or really stops there."""
    return bool(last_weight < _NEVER_DRAWN or whole.pmf(last + np.arange(1, _LOOK_AHEAD)).any())
