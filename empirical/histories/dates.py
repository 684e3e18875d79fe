"""The nodes' times as plain numbers, in years wherever they are on the calendar."""

from typing import NamedTuple

import numpy as np

from ...simulate import Network

YEARS = "years"
UNKNOWN_UNIT = "units of time"

_FIRST_YEAR, _END_YEAR = 1400, 2100  # as in the reader: any other number is more likely a step
# Unix times are believed only from 1980 to 2100. That is a range of under 1 to 1,000, so seconds
# cannot be taken for milliseconds, and no count of steps starts so high.
_UNIX_SECONDS = 315_532_800, 4_102_444_800
_UNIX_TICKS_PER_SECOND = 1, 1000
_COMPACT_DIGITS = 6, 8, 10, 12, 14  # from 200402 to 20040228235959
_DAY_DIGITS = 8


class Dates(NamedTuple):
    """When the nodes came.

    Attributes
    ----------
    times : ndarray of float
        By node, never falling.
    unit : str
        ``"years"``, or ``"units of time"`` if the times do not show their unit.
    """

    times: np.ndarray
    unit: str


def node_times(network: Network) -> Dates | None:
    r"""The times of a network's nodes, or None if it has none.

    A date becomes :math:`\text{year} + (\text{month} - 1 + f)/12`, where f is the share of its
    month that has passed. So yearly and monthly dates are whole multiples of one step. Compact
    dates such as 200402 and 20040228 count as dates, and so do Unix times in seconds or
    milliseconds from 1980 to 2100. Other numbers stay as they are.

    Raises
    ------
    ValueError
        If all nodes have one date, or the times are not numbers or dates in order.

    Examples
    --------
    >>> import pandas as pd
    >>> from netgrowth import empirical
    >>> from netgrowth.empirical.histories import node_times
    >>> links = pd.DataFrame({"citing": ["b", "c"], "cited": ["a", "a"]})
    >>> node_times(empirical.read(links, {"a": 200401, "b": 200407, "c": 200510}))
    Dates(times=array([2004.  , 2004.5 , 2005.75]), unit='years')
    """
    times = network.node_times
    if times is None:
        return None
    if times[0] == times[-1]:
        raise ValueError(
            f"All nodes have one time, {times[0]}, so none is older than another. Give finer "
            "times, or read with time=False (--time none) if the ids or the rows are in order."
        )
    if times.dtype.kind == "M":
        return Dates(_in_years(times), YEARS)
    numbers = times.astype(float)
    if _are_years(numbers):
        return Dates(numbers, YEARS)
    for as_dates in (_compact_dates, _unix_dates):
        if (dates := as_dates(numbers)) is not None:
            return Dates(_in_years(dates), YEARS)
    return Dates(numbers, UNKNOWN_UNIT)


def _in_years(dates: np.ndarray) -> np.ndarray:
    dates = dates.astype("datetime64[us]")  # fine enough for a float, and wide enough for any year
    months = dates.astype("datetime64[M]")
    start = months.astype(dates.dtype)
    end = (months + 1).astype(dates.dtype)
    months_since_1970 = months.astype(np.int64) + (dates - start) / (end - start)
    return 1970 + months_since_1970 / 12


def _are_years(numbers: np.ndarray) -> bool:
    return bool(numbers.min() >= _FIRST_YEAR and numbers.max() < _END_YEAR)


def _unix_dates(numbers: np.ndarray) -> np.ndarray | None:
    earliest, latest = _UNIX_SECONDS
    for ticks_per_second in _UNIX_TICKS_PER_SECOND:
        seconds = numbers / ticks_per_second
        if earliest <= seconds[0] and seconds[-1] < latest:
            return np.rint(seconds * 1e6).astype(np.int64).astype("datetime64[us]")
    return None


def _compact_dates(numbers: np.ndarray) -> np.ndarray | None:
    """The dates that whole numbers spell, from the year down, or None unless all of them do."""
    digits = len(f"{numbers[-1]:.0f}")
    if digits not in _COMPACT_DIGITS or (numbers != np.floor(numbers)).any() or numbers[0] < 0:
        return None
    spelt = numbers.astype(np.int64) * 10 ** (_COMPACT_DIGITS[-1] - digits)
    year = spelt // 10**10
    month, day, hour, minute, second = (spelt // 10**power % 100 for power in (8, 6, 4, 2, 0))
    if digits == _DAY_DIGITS:  # databases write 20040000 or 20040200 where they know no more
        month = np.where((month == 0) & (day == 0), 1, month)
    if digits <= _DAY_DIGITS:
        day = np.maximum(day, 1)
    is_date = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    is_time_of_day = (hour < 24) & (minute < 60) & (second < 60)
    if not (_are_years(year) and is_date.all() and is_time_of_day.all()):
        return None

    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    seconds_into_month = (((day - 1) * 24 + hour) * 60 + minute) * 60 + second
    dates = months + seconds_into_month.astype("timedelta64[s]")
    overflows = dates.astype(months.dtype) != months
    if overflows.any():
        raise ValueError(
            f"The times look like dates, but {numbers[overflows][0]:.0f} is no day of the "
            "calendar. Correct it."
        )
    return dates
