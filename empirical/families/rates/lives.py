"""The nodes' lives, cut into *pieces* within which a rate is simple.

A piece ends where its node gains a link, where one of its links stops being recent, or where it
leaves a *class* of age. Within a class the ageing is replaced by its best straight line. Then any
sum of a rate over time is a difference of two running sums, and takes one look at each piece.
"""

from typing import NamedTuple

import numpy as np
from scipy import signal

from ...compiled import lives as loops
from ...histories import Side

# Each class of age is this much wider than the last. Its line is then within about 1% of a power
# or an exponential, and the errors cancel along a life. A line is exact on the first two gaps.
_CLASS_RATIO = 1.3
_NARROWEST_CLASS = 2
_LEAST_AGEING = 1e-300  # so that a link whose ageing underflows still has a logarithm


class AgeClasses:
    """The classes of age, and the straight line in each that is nearest to a curve.

    Attributes
    ----------
    ages : ndarray
        Those at which some node could have been linked to.
    ends : ndarray
        By class: the least gap beyond it.
    """

    def __init__(self, side: Side, link_gaps: np.ndarray) -> None:
        size = side.step_ticks[-1] + 1
        links = np.bincount(side.step_ticks, side.choices.counts * side.usable, size)
        nodes = np.bincount(side.calendar.ticks, minlength=size)
        pairs = np.rint(signal.correlate(links, nodes, method="fft")[len(nodes) - 1 :])
        gaps = np.flatnonzero(pairs > 0)
        self.ages = side.calendar.ages[gaps]
        self._links = np.bincount(link_gaps, minlength=size)[gaps]

        ends = [_NARROWEST_CLASS]
        while ends[-1] < size:
            ends.append(max(round(ends[-1] * _CLASS_RATIO), ends[-1] + _NARROWEST_CLASS))
        self.ends = np.array(ends)
        self._class = np.searchsorted(self.ends, gaps, side="right")

        # Least squares, where a gap weighs as much as the pairs of a link and a node that it has.
        weights = pairs[gaps]
        self._for_mean = weights / self._sums(weights)[self._class]
        self._centres = self._sums(self._for_mean * gaps)
        offsets = gaps - self._centres[self._class]
        variances = self._sums(self._for_mean * offsets**2)[self._class]
        is_wide = np.bincount(self._class)[self._class] > 1
        self._for_slope = self._for_mean * offsets / np.where(is_wide, variances, np.inf)

    def summary(self, ageing: np.ndarray) -> np.ndarray:
        """Σ ln a over the links, then each line's level at gap 0, and then each line's slope."""
        at_links = (self._links * np.log(np.maximum(ageing, _LEAST_AGEING))).sum()
        slopes = self._sums(self._for_slope * ageing)
        levels = self._sums(self._for_mean * ageing) - slopes * self._centres
        return np.concatenate([[at_links], levels, slopes])

    def _sums(self, by_gap: np.ndarray) -> np.ndarray:
        return np.bincount(self._class, by_gap, len(self.ends))


class Counted(NamedTuple):
    """The values that a count took in any piece, and how many usable links were made at each."""

    values: np.ndarray
    links: np.ndarray

    @classmethod
    def among(cls, of_pieces: np.ndarray, of_links: np.ndarray) -> "Counted":
        """From the count at each piece and at each link. With no counts, all are 0."""
        is_seen = np.zeros(of_pieces.max(initial=0) + 1, bool)
        is_seen[of_pieces if len(of_pieces) else 0] = True
        return cls(np.flatnonzero(is_seen), np.bincount(of_links, minlength=len(is_seen))[is_seen])

    def spread(self, table: np.ndarray) -> np.ndarray:
        """A table by count, from one by these values."""
        by_count = np.zeros(self.values[-1] + 1)
        by_count[self.values] = table
        return by_count


class Lives:
    """The pieces of a side's nodes, and its usable links.

    Parameters
    ----------
    side : Side
    degree : ndarray
        By node, before any of the choices.
    has_ageing : bool
    window : int, optional
        The widest gap at which a link is recent.

    Attributes
    ----------
    pieces : Pieces
    of_pieces, of_links : States
    starts, chosen, gaps : ndarray
        The usable links: where each step's start, their nodes, and those nodes' ages in ticks.
    degrees, recents : Counted
    classes : AgeClasses or None
    """

    def __init__(
        self, side: Side, degree: np.ndarray, has_ageing: bool, window: int | None = None
    ) -> None:
        choices = side.choices
        self.step_ticks = side.step_ticks
        is_usable = side.usable[choices.step]
        self.starts = np.append(0, (choices.counts * side.usable).cumsum())
        self.chosen = choices.chosen[is_usable]
        gaps = side.step_ticks[choices.step[is_usable]] - side.calendar.ticks[self.chosen]
        self.gaps = gaps.astype(np.int32)
        self.classes = AgeClasses(side, self.gaps) if has_ageing else None

        of_all_links = self._cut(side, degree, window)
        self.of_links = loops.States(
            *(column[is_usable] if len(column) else column for column in of_all_links)
        )
        self.degrees = Counted.among(self.of_pieces.degree, self.of_links.degree)
        self.recents = Counted.among(self.of_pieces.recent, self.of_links.recent)

    def _cut(self, side: Side, degree: np.ndarray, window: int | None) -> loops.States:
        """Set the pieces, and give the state at every link."""
        choices = side.choices
        class_ends = self.classes.ends if self.classes else side.step_ticks[-1:] + 1
        stale_from = np.full(choices.steps, choices.steps)
        if window is not None:
            stale_from = np.searchsorted(side.step_ticks, side.step_ticks + window, side="right")

        slots = np.append(0, choices.received.cumsum())
        links = np.empty(len(choices.chosen), np.int32)
        links[slots[choices.chosen] + choices.received_before] = np.arange(len(links))

        def states(size: int) -> loops.States:
            recent = np.empty(0 if window is None else size, np.int32)
            return loops.States(np.empty(size, np.int32), recent, np.empty(size, np.uint8))

        cuts_per_link = 1 if window is None else 2
        room = choices.n * len(class_ends) + cuts_per_link * len(links)
        firsts = np.empty(choices.n + 1, np.int64)
        joins = np.maximum(choices.joins, side.first_step)
        ends = np.empty(room, np.int32)
        pieces = loops.Pieces(joins, side.calendar.ticks, firsts, ends)
        of_pieces = states(room)
        of_links = states(len(links))  # those before the lives begin get the first piece's
        loops.cut(
            tuple(pieces),
            tuple(of_pieces),
            tuple(of_links),
            degree,
            slots,
            links,
            choices.step[links],
            side.step_ticks,
            side.counts_from,
            stale_from,
            class_ends,
            np.zeros(len(class_ends), np.int64),
        )
        self.pieces = pieces
        self.of_pieces = loops.States(*(column[: firsts[-1]] for column in of_pieces))
        return of_links
