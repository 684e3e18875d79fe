"""The chance of each link, and the time that has passed on each node's clock.

The *clock* advances by 1/M at each draw, where M is the total rate of the nodes that it could have
chosen. A node is expected to get its rate times the time that passes. Under ageing, each node's own
clock runs at the speed of the ageing function.
"""

import math
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .choices import Choices, Rates

if TYPE_CHECKING:
    from ..compiled.replay import Changes

# Under ageing the old nodes' total is found at the ends of intervals, and the young nodes' at
# every step.
_LEAST_INTERVAL = 256  # steps
_YOUNG_INTERVALS = 4  # a node is old after this many, so that its rate moves little within one
_NODES_PER_WORK = 100  # adding up this many rates takes about as long as one link


class _Race(NamedTuple):
    shares: np.ndarray
    ticks: np.ndarray


class _AgedTotals(NamedTuple):
    totals: np.ndarray  # by step
    probed: np.ndarray  # some steps at which the true total was found as well
    errors: np.ndarray  # at those


class Clock:
    """Some choices, timed by some rates. All is worked out when it is first asked for."""

    def __init__(self, choices: Choices, rates: Rates) -> None:
        self.choices = choices
        self.rates = rates

    @cached_property
    def changes(self) -> "Changes":
        """The rates before ageing, along the choices."""
        return self.rates.along(self.choices)

    @cached_property
    def link_rates(self) -> np.ndarray:
        """By link: the rate that its node had."""
        if self.rates.ageing is None:
            return self.changes.before
        return self.changes.before * self.rates.ageing[self.choices.ages(self.choices.chosen)]

    @property
    def totals(self) -> np.ndarray:
        """By step: M, before its first draw."""
        return self._passed_over + self._taken

    @property
    def shares(self) -> np.ndarray:
        """By link: its node's chance in that step, as `compiled.replay.orders` defines it."""
        return self._race.shares

    @property
    def ticks(self) -> np.ndarray:
        """By step: the clock's advance."""
        return self._race.ticks

    @property
    def roughness(self) -> float:
        """The mean relative error of the ticks, which are exact unless there is ageing."""
        if self.rates.ageing is None or not self.choices.steps:
            return 0.0
        _, steps, errors = self._aged
        rest = self._passed_over[steps]
        return float(np.mean(errors / np.maximum(np.maximum(errors, rest), np.finfo(float).tiny)))

    @cached_property
    def to_come(self) -> np.ndarray:
        """By step, and for one more: the time that is still to pass."""
        # From the end backwards, since the first ticks can be 1e100.
        return np.append(np.cumsum(self.ticks[::-1])[::-1], 0)

    @cached_property
    def times(self) -> np.ndarray:
        """By node: the time on its own clock at the end."""
        ageing = self.rates.ageing
        if ageing is None:
            return self.to_come[self.choices.joins[:-1]]
        n = self.choices.n
        by_newest = np.bincount(self.choices.present - 1, self.ticks, n)
        times = np.zeros(n)
        # A transform spreads its rounding over all its nodes, so early ticks are kept to their own.
        for octave in range(n.bit_length()):
            low = 2**octave - 1
            high = min(2 * low + 1, n)
            backwards = by_newest[low:high][::-1]
            size = 4 * 2**octave  # room for the whole convolution
            spectrum = np.fft.rfft(backwards, size) * np.fft.rfft(ageing[:high], size)
            times[:high] += np.fft.irfft(spectrum)[:high][::-1]
        return np.maximum(times, 0)

    @cached_property
    def _taken(self) -> np.ndarray:
        """By step: the total rate of the nodes that it chose."""
        return np.bincount(self.choices.step, self.link_rates, self.choices.steps)

    @cached_property
    def _passed_over(self) -> np.ndarray:
        """By step: the total rate of the other nodes."""
        from ..compiled.replay import TOTAL_STATE, passed_over
        from ..compiled.tree import new_tree

        if self.rates.ageing is not None:
            return np.maximum(self._aged.totals - self._taken, 0)
        tree = new_tree(self.changes.joining, np.zeros(0))
        states = np.zeros(1, TOTAL_STATE)
        rest = np.empty(self.choices.steps)
        for begin, stop in self.choices.stretches():
            passed_over(tuple(self.changes), tuple(tree), states, rest, begin, stop)
        return rest

    @cached_property
    def _aged(self) -> _AgedTotals:
        """M by step, usually to 0.1%. That serves a degree law, but not an exact test."""
        from ..compiled.replay import aged_totals

        steps = self.choices.steps
        interval = max(_LEAST_INTERVAL, math.isqrt(steps) // 2)
        young = _YOUNG_INTERVALS * interval
        firsts = np.arange(0, steps, interval)
        sampled = np.union1d(firsts, np.minimum(firsts + interval, steps) - 1)
        of_young = np.empty(steps)
        of_old = np.full(steps, np.nan)
        probed = np.minimum(firsts + interval // 2, steps - 1)
        of_old[sampled] = of_old[probed] = 0
        rates = self.changes.joining.copy()
        changes = tuple(self.changes)
        assert self.rates.ageing is not None
        fading = self.rates.ageing[::-1].copy()
        for begin, stop in self.choices.stretches(2 * young // _NODES_PER_WORK):
            aged_totals(changes, fading, young, interval, rates, of_young, of_old, begin, stop)
        between = np.interp(np.arange(steps), sampled, of_old[sampled]) if steps else of_old
        return _AgedTotals(of_young + between, probed, abs(between - of_old)[probed])

    @cached_property
    def _race(self) -> _Race:
        from ..compiled.replay import new_room, sum_over_orders

        choices = self.choices
        race = _Race(np.empty(len(choices.chosen)), np.empty(choices.steps))
        room = new_room(choices.counts.max(initial=1))
        rates = self.link_rates
        for begin, stop in choices.stretches():
            sum_over_orders(choices.starts, rates, self._passed_over, *race, room, begin, stop)
        return race
