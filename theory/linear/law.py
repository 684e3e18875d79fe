"""The degree law under the rate ζr + η."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...models import MAX_NODES, AccuracyError
from ...models.laws import Fixed
from ...models.text import to_float
from ..degrees import DegreeLaw
from ..interpolation import UNDERFLOW, interpolated
from ..population import JointCell, JointSample, column, joint_cells, log_mean, power_tail
from ..values import Tail
from .moment import Equation, Root
from .side import Side
from .survival import log_survival, scaled_eta, scaled_zeta
from .tail import tail_of

# How many degrees are integrated together. It bounds the memory that a call takes.
_DEGREES_AT_ONCE = 100
_DEGREES_AT_ONCE_FOR_MANY = 4
_MANY_VALUES = 1000  # of an observed law
_SAME_MEAN = 0.01  # a relative difference that is within the error of the theory at a finite size


class LinearLaw(DegreeLaw):
    r"""The limit law under the rate ζr + η, where r counts the links that a node has received.

    .. math:: P(R \ge r) = E\left[\frac{(\eta/\zeta)_r}{((\eta+\mu)/\zeta)_r}\right]

    Examples
    --------
    >>> from netgrowth import theory
    >>> law = theory.solve("additive(eta=1)").degree
    >>> round(float(law.mean_by_age(10_000, 100)), 6)
    10.0
    """

    at_size: Callable[[int], Any] | None = None  # the same law at n nodes, which `finite` makes

    def __init__(self, side: Side, root: Root) -> None:
        self.side = side
        self.root = root
        self.mu = root.mu
        self.links = to_float(side.links)

    @property
    @abstractmethod
    def tail(self) -> Tail[float]:
        """The exponent, logarithmic correction and constant at large k."""

    def mean_by_age(self, n: float, arrival: ArrayLike) -> np.ndarray:
        r"""The mean degree, among n nodes, of the node that arrived `arrival`-th (from 1).

        Well after the start it is the large-network form

        .. math:: \bar r = E[(\eta/\zeta)((n/i)^{\zeta/\mu} - 1)]

        Where the theory at that size differs by over 1%, it is that theory's instead. The law of
        one class of nodes has only the form.
        """
        large = self.mean_in_the_limit(n, arrival)
        if self.at_size is None or n > MAX_NODES:
            return large
        size = round(n)
        finite = self.at_size(size).mean_by_age(size, np.minimum(arrival, size))
        return np.where(abs(large - finite) <= _SAME_MEAN * finite, large, finite)[()]

    @abstractmethod
    def mean_in_the_limit(self, n: float, arrival: ArrayLike) -> np.ndarray:
        """The large-network form of `mean_by_age`."""


class CohortLaw(LinearLaw):
    """The law of k = r + `least`, where all nodes arrive with the same degree."""

    def __init__(self, side: Side, root: Root, least: int) -> None:
        super().__init__(side, root)
        self.least = least
        self.idle = side.second == Fixed(0)  # such nodes are never linked to

    @property
    def mean(self) -> float:
        below_top = self.root.top - to_float(self.side.top)  # above 0 for one class of a network
        log_below_top = math.log(below_top) if below_top else -math.inf
        log_gap = float(np.logaddexp(self.root.log_gap, log_below_top))
        return self.least + self.links * Equation(self.side).load(log_gap)

    @cached_property
    def _cells(self) -> list[JointCell]:
        return joint_cells(self.side)

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        log_values = partial(self._log_values, cumulative=cumulative)
        return np.exp(interpolated(log_values, k - self.least))

    def _log_values(self, r: np.ndarray, cumulative: bool) -> np.ndarray:
        def log_shares(at: JointSample, r: np.ndarray) -> np.ndarray:
            eta = scaled_eta(at, self.mu)
            zeta = scaled_zeta(at, self.mu)
            survival = log_survival(eta, zeta, r)
            return survival if cumulative else survival - np.log1p(zeta * r + eta)

        laws = (self.side.first, self.side.second)
        many = any(law.listed_values >= _MANY_VALUES for law in laws)
        size = _DEGREES_AT_ONCE_FOR_MANY if many else _DEGREES_AT_ONCE
        batches = [column(r[start : start + size]) for start in range(0, len(r), size)]
        return np.concatenate(
            [log_mean(self._cells, partial(log_shares, r=batch), UNDERFLOW) for batch in batches]
        )

    @property
    def tail(self) -> Tail[float]:
        return self._tail

    @cached_property
    def _tail(self) -> Tail[float]:
        return tail_of(self.side, self._cells, self.mu)

    def mean_in_the_limit(self, n: float, arrival: ArrayLike) -> np.ndarray:
        arrival = np.asarray(arrival, float)
        if not np.all((arrival >= 1) & (arrival <= n)):
            raise ValueError(f"arrival must lie between 1 and n = {n:g}.")
        ages = column(np.log(n / arrival))

        def log_received(at: JointSample) -> np.ndarray:
            zeta = scaled_zeta(at, self.mu)
            return at.log_eta - math.log(self.mu) + np.log(np.expm1(zeta * ages) / zeta)

        received = np.exp(log_mean(self._cells, log_received)).reshape(arrival.shape)
        return (self.least + received)[()]


class _Component(NamedTuple):
    """A cohort's probability, the degree that it starts from, and the law of what it receives."""

    weight: float
    offset: int
    received: CohortLaw


class MixedLaw(LinearLaw):
    """The law where nodes arrive with different degrees, which it leaves out unless `counted`."""

    def __init__(self, side: Side, root: Root, counted: bool) -> None:
        super().__init__(side, root)
        self._components: list[_Component] = []
        by_eta = {}  # cohorts with the same η share one law
        for cohort in side.cohorts():
            received = by_eta.setdefault(cohort.side.second, CohortLaw(cohort.side, root, least=0))
            offset = int(cohort.offset) if counted else 0
            self._components.append(_Component(to_float(cohort.weight), offset, received))
        self._distinct_laws: list[CohortLaw] = list(by_eta.values())
        self.least = min(part.offset for part in self._components)
        self.extra_start = sum(
            part.weight * (part.offset - self.least) for part in self._components
        )

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        total = np.zeros(len(k))
        for law in self._distinct_laws:
            parts = [part for part in self._components if part.received is law]
            weights, offsets = np.array([(part.weight, part.offset) for part in parts]).T
            r = k - offsets[:, None]
            if law.idle:
                shares = r <= 0 if cumulative else r == 0
            else:
                shares = law.ccdf(r) if cumulative else law.pmf(r)
            total += weights @ shares
        return total

    @property
    def mean(self) -> float:
        return sum(
            weight * (offset + (0 if received.idle else received.mean))
            for weight, offset, received in self._components
        )

    @property
    def tail(self) -> Tail[float]:
        linked = [part for part in self._components if not part.received.idle]
        constant = sum(part.weight * part.received.tail.constant for part in linked)
        shape = linked[0].received.tail  # the cohorts differ only in the constant
        if power_tail(self.side.offsets).power + 1 <= shape.exponent < math.inf:
            raise AccuracyError(
                "The tail of links sets the exponent, and its constant is not known. Use the "
                "solution's exponent."
            )
        return replace(shape, constant=constant)

    def mean_in_the_limit(self, n: float, arrival: ArrayLike) -> np.ndarray:
        means = [
            weight * (offset + received.mean_in_the_limit(n, arrival))
            for weight, offset, received in self._components
        ]
        return sum(means[1:], start=means[0])


def degree_law(side: Side, root: Root, counted: bool) -> LinearLaw:
    """A side's law. The links that a node arrives with are left out unless `counted`."""
    if isinstance(side.offsets, Fixed):
        return CohortLaw(side, root, least=int(side.offsets.value) if counted else 0)
    return MixedLaw(side, root, counted)
