"""Fitting the window of recent links. ln L jumps as it moves, so values are tried in turn."""

import math
from dataclasses import replace

import numpy as np

from ....simulate import run_all
from ...inference import Estimate, climb
from .newcomers import RateFamily

_FIRST_RATIO = 4  # between the windows that are tried first
_SHORTEST_IN_NODES = 3
_NEXT_RATIO = 2  # to the next window, where none has been tried beyond the last
_FINEST_RATIO = 1.005
_ROOM = 0.1  # of a tick, so that a window of 4/12 years still holds four months once it is rounded
_FIRST_PRECISION = 1.0  # in ln L
_PRECISION = 0.2
# The fall in ln L at the ends of a 95% interval for a change point (Hansen, Econometrica, 2000).
_FALL = 7.35 / 2

Trials = dict[int, Estimate[RateFamily]]  # by the widest gap that is recent


def try_windows(
    family: RateFamily,
    near: Estimate[RateFamily] | None,
    likeliest: float | None = None,
    bar: float = -math.inf,
) -> Trials:
    """Estimates at a few windows from a few nodes to half of all time, or only at the likeliest."""
    history = family.history
    if likeliest is not None:
        return _tried(family, [history.calendar.widest_gap(likeliest)], near, _PRECISION, bar)
    span = int(history.calendar.ticks[-1])
    shortest = max(_SHORTEST_IN_NODES * span / history.n, 1)
    longest = max(span / 2, shortest)
    count = 1 + math.ceil(math.log(longest / shortest, _FIRST_RATIO))
    gaps = np.unique(np.geomspace(shortest, longest, count).round().astype(int)).tolist()
    return _tried(family, gaps, near, _FIRST_PRECISION, bar)


def best_window(trials: Trials) -> Estimate[RateFamily]:
    """Close in on the best of some trials. Its family has the window's interval."""
    trials = dict(trials)
    while True:
        best = max(trials, key=lambda gap: trials[gap].log_likelihood)
        lead = trials[best]
        gaps = sorted(trials)
        least = lead.log_likelihood - _FALL
        accepted = [gap for gap in gaps if trials[gap].log_likelihood >= least]
        below = max((gap for gap in gaps if gap < accepted[0]), default=0)
        above = min((gap for gap in gaps if gap > accepted[-1]), default=math.inf)
        # An end is known well enough once its doubt is small beside the interval itself.
        enough = max(math.sqrt(accepted[-1] / accepted[0]), _FINEST_RATIO)
        span = int(lead.family.history.calendar.ticks[-1])
        wanted = []
        if accepted[0] > enough * below:
            wanted.append(math.sqrt(below * accepted[0]) if below else accepted[0] / _NEXT_RATIO)
        if above > enough * accepted[-1]:
            between = math.sqrt(accepted[-1] * above)
            wanted.append(min(between, accepted[-1] * _NEXT_RATIO, span))
        wanted = sorted({round(gap) for gap in wanted} - {0, *trials})
        if not wanted:
            tick = lead.family.history.calendar.tick
            ends = below + 1, above - 1 if tick.is_integer() else above
            interval = float(f"{ends[0] * tick:.5g}"), float(f"{ends[1] * tick:.5g}")
            return replace(lead, family=replace(lead.family, window_interval=interval))
        trials |= _tried(lead.family, wanted, lead, _PRECISION, lead.log_likelihood)


def _tried(
    family: RateFamily,
    gaps: list[int],
    near: Estimate[RateFamily] | None,
    precision: float,
    bar: float,
) -> Trials:
    tick = family.history.calendar.tick

    def at(gap: int) -> Estimate[RateFamily]:
        window = gap * tick if tick.is_integer() else (gap + _ROOM) * tick
        at_window = replace(family, window=window, window_interval=(0, math.inf))
        return climb(at_window, near, precision, bar)

    return dict(zip(gaps, run_all(at, gaps, "Trying windows"), strict=True))
