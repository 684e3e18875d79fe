"""A row of the scorecard, and the ways in which a paper's claim is tested."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ... import simulate
from ..verdicts import FALSE_ALARM, critical_t

STANDARD_ERRORS = 3  # by which a number may differ from the paper's
_VAGUE = 0.1  # a relative error beyond which a match says little


class Claim(NamedTuple):
    """One row of the scorecard. `holds` is None where our run cannot tell."""

    claim: str
    theirs: str
    ours: str
    holds: bool | None


def number(claim: str, theirs: str, ours: float, error: float = 0) -> Claim:
    """A number holds within three standard errors and one unit of its last digit."""
    decimals = len(theirs.partition(".")[2])
    unit = 10.0**-decimals
    shown = f"{ours:.4g} ± {error:.2g}" if error else f"{ours:.10g}"
    holds = bool(abs(ours - float(theirs)) <= unit + STANDARD_ERRORS * error)
    vague = error > max(unit, _VAGUE * abs(ours))
    return Claim(claim, theirs, shown, None if holds and vague else holds)


def _ordered(
    claim: str,
    table: pd.DataFrame,
    name: str,
    pairs: Sequence[tuple[object, object]],
    measures: Sequence[str],
) -> Claim:
    """That each pair's first is above its second. One significant point against is a failure."""
    contrasts = [simulate.contrast(table, name, first, second) for first, second in pairs]
    z = np.concatenate(
        [
            points[measure] / points[f"{measure}_error"]
            for points in contrasts
            for measure in measures
        ]
    )
    alarm = critical_t(FALSE_ALARM, len(z), table.replicate.nunique())
    above = int((z > alarm).sum())
    below = int((z < -alarm).sum())
    ours = f"{above} points for, {below} against, {len(z) - above - below} within error"
    if below:
        return Claim(claim, "yes", ours, False)
    return Claim(claim, "yes", ours, True if above >= len(z) / 2 else None)


def beats(
    claim: str, table: pd.DataFrame, ranker: str, others: Sequence[str], *measures: str
) -> Claim:
    """That one ranker is above some others at every point."""
    return _ordered(claim, table, "ranker", [(ranker, other) for other in others], measures)


def trend(claim: str, table: pd.DataFrame, name: str, measure: str, rises: bool = False) -> Claim:
    """That a measure falls, or rises, at every step of a parameter."""
    values = sorted(table[name].unique().tolist(), reverse=rises)
    return _ordered(claim, table, name, list(itertools.pairwise(values)), [measure])


def much_the_same(
    claim: str, ratios: pd.DataFrame, measures: Sequence[str], theirs: str, share: float
) -> Claim:
    """That two results hardly differ, read as within `share` beyond three standard errors."""
    values = ratios[list(measures)].to_numpy()
    errors = ratios[[f"{measure}_error" for measure in measures]].to_numpy()
    ours = f"ratios {values.min():.2f} to {values.max():.2f}, errors up to {errors.max():.2f}"
    holds = bool((np.abs(values - 1) <= share + STANDARD_ERRORS * errors).all())
    return Claim(claim, f"{theirs} (read as {share:.0%})", ours, holds)
