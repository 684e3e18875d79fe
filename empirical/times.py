"""Years, dates and timestamps as people write them."""

from typing import Any

import numpy as np
import pandas as pd

_DAY_AND_MONTH = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})(?!\d)"


def parse_times(text: Any, dayfirst: bool | None) -> np.ndarray:
    """Numbers if all are numbers, and otherwise dates in UTC. The text must be distinct values."""
    text = pd.Series(text, dtype=object).str.strip()
    numbers = pd.to_numeric(text, errors="coerce")
    if np.isfinite(numbers).all():
        return numbers.to_numpy()
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    if len(parts):
        text = _as_iso(text, parts, dayfirst)
    with_year = text.str.contains(r"\d{4}") & ~text.str.fullmatch(r"[\d,.' ]*[,' ]\d+|\d{5,7}")
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
    rest = dates.isna() & with_year
    dates[rest] = pd.to_datetime(text[rest], format="mixed", errors="coerce", utc=True)
    bad = text[dates.isna() | ~with_year]
    if len(bad):
        example = bad[numbers[bad.index].isna()].tolist() or bad.tolist()
        raise ValueError(
            f"Cannot read the time {example[0]!r}. Write all times as plain numbers, or all as "
            "dates with four-digit years, such as 2004-02-28."
        )
    return dates.dt.tz_localize(None).to_numpy()


def _as_iso(text: Any, parts: Any, dayfirst: bool | None) -> Any:
    if (parts[2].str.len() == 2).any():
        example = text[parts.index[parts[2].str.len() == 2][0]]
        raise ValueError(f"The date {example!r} does not give its century. Use four-digit years.")
    first, second = parts[0].astype(int), parts[1].astype(int)
    if dayfirst is None:
        dayfirst = bool((first > 12).any())
        if dayfirst == (second > 12).any() and (first != second).any():
            raise ValueError(
                f"A date such as {text[(first != second).idxmax()]!r} could be day-first or "
                "month-first. Say which with dayfirst=True or False (--dayfirst or --no-dayfirst)."
            )
    day, month = (1, 2) if dayfirst else (2, 1)
    return text.str.replace(
        _DAY_AND_MONTH, lambda m: f"{m[3]}-{m[month]:0>2}-{m[day]:0>2}", regex=True
    )
