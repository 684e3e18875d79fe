"""The calendar of a network: which nodes each newcomer can see, and how old they are."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

# Times that share no coarser unit are rounded to this many ticks, or to so many for each node.
_LEAST_TICKS = 2**14
_TICKS_PER_NODE = 4
_ROUNDING = 1e-6  # of a tick: how far from whole a time can be, if it was meant to be whole


@dataclass(frozen=True, eq=False)
class Calendar:
    """When the nodes came. Nodes of one date are simultaneous, so none of them sees another.

    Time is counted in whole *ticks*, so that a function of age is a table. The *gap* from node j to
    newcomer t is ``ticks[t] - ticks[j]``. Without dates, each node has a tick of its own.

    Attributes
    ----------
    present : ndarray
        By node: how many nodes have an earlier date. Those are the ones that it can link to.
    ticks : ndarray
        By node, from 0.
    tick : float
        The length of a tick, in the unit of the times.
    times : ndarray or None
        By node, if there are dates.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth.simulate import Calendar
    >>> calendar = Calendar.of_times(np.array([2001, 2001, 2002, 2004]))
    >>> calendar.present.tolist(), calendar.ticks.tolist(), calendar.ages.tolist()
    ([0, 0, 2, 3], [0, 0, 1, 3], [0.0, 1.0, 2.0, 3.0])
    """

    present: np.ndarray
    ticks: np.ndarray
    tick: float
    times: np.ndarray | None

    @classmethod
    def undated(cls, n: int) -> Self:
        """That of n nodes which come one by one."""
        numbers = np.arange(n)
        return cls(numbers, numbers, 1.0, None)

    @classmethod
    def of_times(cls, times: np.ndarray) -> Self:
        """That of nodes with these times, which never fall."""
        times = np.asarray(times, float)
        elapsed = times - times[0]
        tick = _tick(np.unique(elapsed), max(_LEAST_TICKS, _TICKS_PER_NODE * len(times)))
        ticks = np.rint(elapsed / tick).astype(np.int64)
        return cls(np.searchsorted(times, times), ticks, tick, times)

    @property
    def is_dated(self) -> bool:
        """Whether it has times of its own."""
        return self.times is not None

    @cached_property
    def ages(self) -> np.ndarray:
        """The age at each gap. Without dates, the newest node has age 0."""
        gaps = np.arange(self.ticks[-1] + 1.0)
        return gaps * self.tick if self.is_dated else np.maximum(gaps - 1, 0)

    @cached_property
    def next_date(self) -> np.ndarray:
        """By node: the first node that can link to it, or else the number of nodes."""
        return np.searchsorted(self.present, self.present, side="right")

    @cached_property
    def tick_ends(self) -> tuple[np.ndarray, np.ndarray]:
        """By node: the first node of its tick, and the one after the last."""
        ticks = self.ticks
        return np.searchsorted(ticks, ticks), np.searchsorted(ticks, ticks, side="right")

    def widest_gap(self, window: float) -> int:
        """The greatest gap at which a link still counts as made within the last `window`."""
        return math.floor(min(window / self.tick + _ROUNDING, self.ticks[-1] + 1))

    def first_within(self, window: float) -> np.ndarray:
        """By node: the first node whose links are not too old to count within the last `window`."""
        return np.searchsorted(self.ticks, self.ticks - self.widest_gap(window))


def _tick(dates: np.ndarray, most: int) -> float:
    """The step between the nearest two dates if all keep to it, and else a small part of all."""
    if len(dates) == 1:
        return 1.0
    span = float(dates[-1])
    steps = round(span / np.diff(dates).min())
    if steps <= most:
        in_steps = dates / span * steps
        if np.abs(in_steps - np.rint(in_steps)).max() < _ROUNDING:
            return span / steps
    return span / most
