"""Sums over the nodes that are weighted by their ageing. They are convolutions over the ticks."""

import numpy as np
from scipy import fft

from ....simulate import Calendar

GREATEST_FADING = 150  # of −ln a, so that no node's chance underflows
_ROUNDING = 1e-14  # a transform's error, beside its greatest sum


class Ageing:
    """An ageing a, along a calendar. Below, a(t, i) is that of node i at step t, or 0 if unseen.

    Parameters
    ----------
    calendar : Calendar
    logs : ndarray
        ln a by gap, or nothing for no ageing.

    Attributes
    ----------
    by_gap : ndarray
        a itself.
    """

    def __init__(self, calendar: Calendar, logs: np.ndarray) -> None:
        self._calendar = calendar
        self._size = size = calendar.ticks[-1] + 1
        self._spectrum = None
        self.by_gap = np.exp(logs) if len(logs) else np.ones(size)
        if len(logs):
            self._padded = fft.next_fast_len(2 * size, real=True)  # so that no sum wraps round
            self._spectrum = fft.rfft(np.append(0, self.by_gap[1:]), self._padded)

    def totals(self, quality: np.ndarray) -> np.ndarray:
        """Each step's total aged quality, Q_t = Σ_i quality[i]·a(t, i). With no nodes it is 1."""
        present = self._calendar.present
        ticks = self._calendar.ticks
        if self._spectrum is None:
            totals = np.append(0, quality.cumsum())[present]
        else:
            totals = self._convolved(self._transformed(quality) * self._spectrum)[ticks]
            totals += self.by_gap[0] * self._within_tick(quality)
            # No total is under the newest node's part, though a transform's rounding may say so.
            newest = quality[present - 1] * self.by_gap[np.maximum(ticks - ticks[present - 1], 0)]
            totals = np.maximum(totals, np.maximum(newest, _ROUNDING * totals.max()))
        totals[present == 0] = 1
        return totals

    def sums_after(self, row: np.ndarray) -> np.ndarray:
        """Σ_t row[t]·a(t, i) for each node i."""
        calendar = self._calendar
        if self._spectrum is None:
            return _sums_from(row)[calendar.next_date]
        sums = self._convolved(self._transformed(row) * self._spectrum.conj())[calendar.ticks]
        if calendar.is_dated:
            to_come = _sums_from(row)
            sums += self.by_gap[0] * (to_come[calendar.next_date] - to_come[calendar.tick_ends[1]])
        return sums

    def sums_by_gap(self, row: np.ndarray, quality: np.ndarray) -> np.ndarray:
        """Σ row[t]·quality[i]·a(t, i) over the steps and nodes at each gap."""
        sums = self._convolved(self._transformed(row) * self._transformed(quality).conj())
        sums[0] = (row * self._within_tick(quality)).sum()
        return sums * self.by_gap

    def _within_tick(self, quality: np.ndarray) -> np.ndarray | float:
        """By step: the quality of earlier dates that were rounded to the same tick."""
        if not self._calendar.is_dated:
            return 0.0
        before = np.append(0, quality.cumsum())
        return before[self._calendar.present] - before[self._calendar.tick_ends[0]]

    def _transformed(self, by_node: np.ndarray) -> np.ndarray:
        calendar = self._calendar
        by_tick = np.bincount(calendar.ticks, by_node) if calendar.is_dated else by_node
        return fft.rfft(by_tick, self._padded)

    def _convolved(self, product: np.ndarray) -> np.ndarray:
        return fft.irfft(product, self._padded)[: self._size]


def _sums_from(row: np.ndarray) -> np.ndarray:
    """The sums from each entry to the end, and then 0."""
    return np.append(np.flip(np.flip(row).cumsum()), 0)
