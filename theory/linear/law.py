"""The degree law under the rate ζr + η."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...models import AccuracyError
from ...models.laws import Fixed, Observed
from ...models.text import to_float
from ..degrees import UNDERFLOW, DegreeLaw, interpolated
from ..population import (
    Cell,
    Sample,
    Side,
    cells,
    column,
    log_mean,
    log_survival,
    scaled_fitness,
    tails,
)
from .moment import Equation, Root


class LinearLaw(DegreeLaw):
    r"""The limit law under the rate ζr + η, for k = r + `least`.

    .. math:: P(R \ge r) = E\left[\frac{(\eta/\zeta)_r}{((\eta+\mu)/\zeta)_r}\right]
    """

    def __init__(self, side: Side, root: Root, least: int) -> None:
        self.side, self.root, self.mu, self.least = side, root, root.mu, least
        self.links = to_float(side.links)
        self.idle = side.second == Fixed(0)  # such nodes are never linked to

    @property
    def mean(self) -> float:
        below = self.root.top - to_float(self.side.top)  # a class may lie below the network's top
        log_gap = np.logaddexp(self.root.log_gap, math.log(below) if below else -math.inf)
        return self.least + self.links * Equation(self.side).load(float(log_gap))

    @cached_property
    def cells(self) -> list[Cell]:
        """The parts of the joint law."""
        return cells(self.side)

    def _log_values(self, r: np.ndarray, cumulative: bool) -> np.ndarray:
        def logs(at: Sample, r: np.ndarray) -> np.ndarray:
            eta, zeta = scaled_fitness(at, self.mu)
            survival = log_survival(eta, zeta, r)
            return survival if cumulative else survival - np.log1p(zeta * r + eta)

        laws = self.side.first, self.side.second
        atoms = [len(law.values) for law in laws if isinstance(law, Observed)]
        size = 100 if max(atoms, default=0) < 1000 else 4  # bounds the memory that a call takes
        return np.concatenate(
            [
                log_mean(self.cells, lambda at, i=i: logs(at, column(r[i : i + size])), UNDERFLOW)
                for i in range(0, len(r), size)
            ]
        )

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        return np.exp(interpolated(lambda r: self._log_values(r, cumulative), k - self.least))

    @cached_property
    def tail(self) -> tails.Tail:
        """The exponent, logarithmic correction and constant at large k."""
        return tails.tail(self.side, self.cells, self.mu)

    def mean_by_age(self, n: float, arrival: Any) -> Any:
        r"""The mean degree, among n nodes, of the node that arrived `arrival`-th (from 1).

        .. math:: \bar r = E[(\eta/\zeta)((n/i)^{\zeta/\mu} - 1)]

        This is the large-network form, so it holds for arrivals well after the start.
        """
        arrival = np.asarray(arrival, float)
        if not np.all((arrival >= 1) & (arrival <= n)):
            raise ValueError(f"arrival must lie between 1 and n = {n:g}.")
        ages = column(np.log(n / arrival))

        def received(at: Sample) -> np.ndarray:
            zeta = scaled_fitness(at, self.mu)[1]
            return at.eta - math.log(self.mu) + np.log(np.expm1(zeta * ages) / zeta)

        return (self.least + np.exp(log_mean(self.cells, received)).reshape(arrival.shape))[()]


class MixedLaw(DegreeLaw):
    """The law where nodes arrive with different degrees. It may leave those out."""

    def __init__(self, side: Side, root: Root, counted: bool) -> None:
        self.links, self.mu, shared = to_float(side.links), root.mu, {}
        self._side = side
        self._classes = [
            (
                to_float(weight),
                int(offset) * counted,
                shared.setdefault(own.second, LinearLaw(own, root, 0)),
            )
            for weight, offset, own in side.classes()
        ]
        self.least = min(offset for _, offset, _ in self._classes)
        self.extra_start = sum(w * (offset - self.least) for w, offset, _ in self._classes)

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        total = np.zeros(len(k))
        for law in dict.fromkeys(law for _, _, law in self._classes):
            weights, offsets = np.array([own[:2] for own in self._classes if own[2] is law]).T
            received = k - offsets[:, None]
            idle = (received <= 0) if cumulative else (received == 0)
            total += weights @ (idle if law.idle else law._lookup(received, cumulative))
        return total

    @property
    def mean(self) -> float:
        return sum(w * (offset + (0 if law.idle else law.mean)) for w, offset, law in self._classes)

    @property
    def tail(self) -> tails.Tail:
        """The exponent, logarithmic correction and constant at large k."""
        own = [(weight, law.tail) for weight, _, law in self._classes if not law.idle]
        if tails.power_tail(self._side.offsets).power + 1 <= own[0][1].exponent < math.inf:
            raise AccuracyError(
                "The tail of links sets the exponent, and its constant is not known. Use the "
                "solution's exponent."
            )
        return replace(own[0][1], constant=sum(weight * tail.constant for weight, tail in own))

    def mean_by_age(self, n: float, arrival: Any) -> Any:
        """As `LinearLaw.mean_by_age`."""
        return sum(w * (offset + law.mean_by_age(n, arrival)) for w, offset, law in self._classes)


def degree_law(side: Side, root: Root, counted: bool = True) -> Any:
    """A side's law, counting the links that a node arrives with or only those that it receives."""
    if isinstance(side.offsets, Fixed):
        return LinearLaw(side, root, int(side.offsets.value) * counted)
    return MixedLaw(side, root, counted)
