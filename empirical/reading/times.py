"""Years, dates and timestamps as people write them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

_DAY_AND_MONTH = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})(?!\d)"
_YEAR = r"(?:1[4-9]|20)\d\d"  # a smaller number is more likely a step
_MONTH = r"(?:0[1-9]|1[0-2])"
_CALENDAR = rf"{_YEAR}(?:\.0+|{_MONTH}(?:[0-3]\d)?)?"  # 2004, 200402 or 20040228
_PLACEHOLDER = r"0+(?:\.0+)?|-1|9999|0000-00-00.*"  # what stands for an unknown year
_MISSING = r"(?i)|na|n/a|nan|nat|null|none|unknown|n\.d\.|\?|-"


class Times(NamedTuple):
    """Numbers, or dates in UTC. A bare year among dates lasts from `start` to `end`."""

    start: np.ndarray
    end: np.ndarray
    known: np.ndarray

    def at(self, places: np.ndarray) -> "Times":
        """Those at some places."""
        return Times(*(column[places] for column in self))


def parse_times(texts: np.ndarray, dayfirst: bool | None) -> Times:
    """Numbers if all are numbers of one kind, and otherwise dates. The texts are distinct."""
    text = pd.Series(texts, dtype=object)
    numbers = pd.to_numeric(text, errors="coerce")
    if np.isfinite(numbers).all() and not _may_be_calendar(numbers):
        return Times(numbers.to_numpy(), numbers.to_numpy(), np.ones(len(text), bool))

    known = ~text.str.fullmatch(_MISSING)
    placeholder = text.str.fullmatch(_PLACEHOLDER)
    real = known & ~placeholder
    on_calendar = real.any() and (text.str.fullmatch(_CALENDAR) | numbers.isna())[real].all()
    if on_calendar:
        known = real
    one_precision = np.floor(np.log10(numbers[known].abs() + 1)).nunique() <= 1
    if np.isfinite(numbers[known]).all() and (one_precision or not on_calendar):
        values = pd.to_numeric(text.where(known, "0")).to_numpy()
        return Times(values, values, known.to_numpy(bool))
    start, end = _dates(text[known], dayfirst)
    start, end = (dates.reindex(text.index).to_numpy() for dates in (start, end))
    return Times(start, end, known.to_numpy(bool))


def _may_be_calendar(numbers: pd.Series) -> bool:
    """Whether there are few and small enough for years and compact dates. It saves time."""
    return len(numbers) < 300_000 and numbers.max() < 1e8


def _dates(text: pd.Series, dayfirst: bool | None) -> tuple[pd.Series, pd.Series]:
    """The start and the end of the year, month or instant that each text names."""
    text = text.str.replace(rf"^({_YEAR})\.0+$", r"\1", regex=True)
    text = text.str.replace(rf"^({_YEAR})({_MONTH})$", r"\1-\2", regex=True)
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    if len(parts):
        text = _as_iso(text, parts, dayfirst)
    with_year = text.str.contains(r"\d{4}") & ~text.str.fullmatch(r"[\d,.' ]*[,' ]\d+|\d{5,7}")
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
    rest = dates.isna() & with_year
    dates[rest] = pd.to_datetime(text[rest], format="mixed", errors="coerce", utc=True)
    bad = text[dates.isna() | ~with_year]
    if len(bad):
        example = bad[pd.to_numeric(bad, errors="coerce").isna()].tolist() or bad.tolist()
        raise ValueError(
            f"Cannot read the time {example[0]!r}. Write all times as plain numbers, or all as "
            "dates with four-digit years, such as 2004-02-28."
        )
    start = dates.dt.tz_localize(None)
    end = start.mask(text.str.fullmatch(r"\d{4}"), start + pd.offsets.YearEnd())
    return start, end.mask(text.str.fullmatch(r"\d{4}-\d\d"), start + pd.offsets.MonthEnd())


def _as_iso(text: pd.Series, parts: pd.DataFrame, dayfirst: bool | None) -> pd.Series:
    short_years = parts.index[parts[2].str.len() == 2]
    if len(short_years):
        example = text[short_years[0]]
        raise ValueError(f"The date {example!r} does not give its century. Use four-digit years.")
    first, second = parts[0].astype(int), parts[1].astype(int)
    if dayfirst is None:
        dayfirst = bool((first > 12).any())
        if dayfirst == (second > 12).any() and (first != second).any():
            example = text[parts.index[first != second][0]]
            raise ValueError(
                f"A date such as {example!r} could be day-first or "
                "month-first. Say which with dayfirst=True or False (--dayfirst or --no-dayfirst)."
            )
    day, month = (1, 2) if dayfirst else (2, 1)
    return text.str.replace(
        _DAY_AND_MONTH, lambda m: f"{m[3]}-{m[month]:0>2}-{m[day]:0>2}", regex=True
    )


def years_of(times: Times) -> np.ndarray:
    """The year of each date, or each number as it is."""
    is_date = times.start.dtype.kind == "M"
    return times.start.astype("datetime64[Y]").astype(int) + 1970 if is_date else times.start
