"""The replay of the models in which each newcomer links to distinct older nodes."""

import math
from abc import abstractmethod
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...models import Additive, Law, Multiplicative
from ...models.laws import law
from ..streams import Purpose, loop_state
from .choices import Choices, Rates
from .clocks import Clock
from .contract import Fault, Hidden, Kind, Replay, faults_among, loops_and_repeats, replay_of
from .links import Side, tally_links
from .tallies import Tally


class _Links(NamedTuple):
    """The newcomers' links, in order of arrival. The start's come apart, as two rows."""

    in_start: np.ndarray
    newer: np.ndarray
    older: np.ndarray
    points_forward: np.ndarray


class NewcomerReplay(Replay[Kind]):
    """What all such models share: a step for each newcomer, with no loops or repeats."""

    def _find_faults(self) -> list[Fault]:
        newer = self._links.newer
        faults = []
        if self.network.start_size is None:  # a guessed start must not hide what it likes
            faults += loops_and_repeats(self._links.in_start.T, allowed=self.start)
        for what, is_faulty in self._faulty_links.items():
            faults += faults_among(what, newer[is_faulty])
        miscounted = np.flatnonzero(~self._has_right_count()) + self.start
        return faults + faults_among("nodes with the wrong number of links", miscounted)

    @cached_property
    def choices(self) -> Choices:
        """A step for each newcomer. Links that the model cannot make are left out."""
        n = self.network.n
        _, newer, older, _ = self._links
        is_faulty = np.logical_or.reduce(list(self._faulty_links.values()))
        if is_faulty.any():
            newer = newer[~is_faulty]
            older = older[~is_faulty]
        starts = np.bincount(newer, minlength=n).cumsum()[self.start - 1 :]
        return Choices(n, starts, older, np.arange(self.start, n))

    @cached_property
    def wanted(self) -> np.ndarray:
        """By node: ℓ, the links that it was to make."""
        shown = self._shown_values
        links = shown["links"] if "links" in shown else int(self.model.fields["links"])
        return np.broadcast_to(links, self.network.n).astype(np.int64)

    @cached_property
    def _links(self) -> _Links:
        sources, targets = self.network.edges.T.astype(np.int32, order="C")
        newer = np.maximum(sources, targets)
        if (newer[1:] < newer[:-1]).any():
            order = np.argsort(newer, kind="stable")
            sources, targets, newer = sources[order], targets[order], newer[order]
        count = np.searchsorted(newer, self.start)
        in_start = np.array([sources[:count], targets[:count]])
        sources, targets = sources[count:], targets[count:]
        return _Links(in_start, newer[count:], np.minimum(sources, targets), sources < targets)

    @cached_property
    def _faulty_links(self) -> dict[str, np.ndarray]:
        """Which of the newcomers' links have each fault."""
        from ..compiled.replay import mark_repeats

        _, newer, older, points_forward = self._links
        is_repeat = np.empty(len(newer), bool)
        mark_repeats(newer, older, np.full(self.network.n, -1, np.int32), is_repeat)
        faulty = {"self-loops": newer == older, "repeated links": is_repeat}
        if self.model.directed:
            faulty["links to a later node"] = points_forward
        return faulty

    @cached_property
    def _made(self) -> np.ndarray:
        """By node: the links that it came with."""
        newer = np.append(self._links.in_start.max(axis=0), self._links.newer)
        return np.bincount(newer, minlength=self.network.n)

    def _has_right_count(self) -> np.ndarray:
        """By newcomer: whether it made its links, or one to every node that it could."""
        possible = np.minimum(self.wanted, np.arange(self.network.n))
        return (self._made == possible)[self.start :]

    def _likely_start(self) -> int:
        links = float(law(self.model.fields["links"]).mean)
        return max(super()._likely_start(), 2 * math.ceil(links) + 1)

    @cached_property
    def _shown_values(self) -> dict[str, np.ndarray]:
        shown = super()._shown_values
        if isinstance(self.model.fields["links"], Law) and not self.is_own:
            return shown | {"links": self._made}
        return shown


class RateReplay(NewcomerReplay[Kind]):
    """Newcomers choose in proportion to rates."""

    def _find_faults(self) -> list[Fault]:
        faults = super()._find_faults()
        with suppress(Hidden):
            step = self.choices.step[self._clock.link_rates == 0]
            had_others = self.choices.counts[step] <= self._linkable[step]
            faults += faults_among("links to a node whose rate is 0", self.start + step[had_others])
        return faults

    @property
    def links(self) -> list[Tally]:
        return tally_links(self._clock, self._side, loop_state(self.seed, Purpose.TARGETS))

    @property
    def _side(self) -> Side:
        least = int(min(law(self.model.fields["links"]).lows))
        return Side("links", "degree", least, self.node_keys(*self.model.laws))

    @property
    def clocks(self) -> dict[str, Clock]:
        return {"degree": self._clock}

    @cached_property
    def _clock(self) -> Clock:
        start = self.start
        degree = self.wanted.copy()
        degree[:start] = np.bincount(self._links.in_start.ravel(), minlength=start)
        rates = self._rates(degree)
        if self.network.start_size is None:
            # Another generator's start may be too sparse for this rule to give its nodes a rate.
            # Those are then taken for newcomers.
            (idle,) = np.nonzero(rates.at(0)[:start] == 0)
            if len(idle):
                degree[idle] = np.maximum(degree, self.wanted)[idle]
                rates = self._rates(degree)
        return Clock(self.choices, rates)

    @abstractmethod
    def _rates(self, degree: np.ndarray) -> Rates:
        """For nodes that have these degrees before any choice."""

    @cached_property
    def _linkable(self) -> np.ndarray:
        """By newcomer: the older nodes that came with a positive rate."""
        return np.cumsum(self._clock.changes.joining > 0)[self.start - 1 : -1]

    def _has_right_count(self) -> np.ndarray:
        is_right = super()._has_right_count()
        if self.is_own and "links" in self.model.laws:  # nodes with no rate are passed over
            is_right |= self._made[self.start :] == self._linkable
        return is_right


class LinearReplay(RateReplay[Additive | Multiplicative]):
    """The rates are ζr + η."""

    def _rates(self, degree: np.ndarray) -> Rates:
        zeta = self.values.get("zeta", np.broadcast_to(1.0, len(degree)))
        eta = np.maximum(self.values["eta"] + zeta * (degree - self.wanted), 0)
        return Rates(degree, zeta, eta)


replay_of.register(Additive, LinearReplay)
replay_of.register(Multiplicative, LinearReplay)
