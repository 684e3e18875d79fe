"""The three verdicts, and the statistics behind them."""

from collections.abc import Collection
from typing import Literal

import numpy as np

Verdict = Literal["agrees", "disagrees", "inconclusive"]
FALSE_ALARM = 0.005  # over all the points of one judgement together


def critical_t(replicates: int, points: int) -> float:
    """The two-sided Student t beyond which any of `points` means is an alarm (Bonferroni)."""
    from scipy.special import stdtrit

    return float(stdtrit(replicates - 1, 1 - FALSE_ALARM / (2 * max(points, 1))))


def mean_and_error(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean over replicates, which run along the first axis, and its standard error."""
    return samples.mean(axis=0), samples.std(axis=0, ddof=1) / np.sqrt(len(samples))


def worst(verdicts: Collection[Verdict]) -> Verdict:
    """The verdict on several checks together."""
    if "disagrees" in verdicts:
        return "disagrees"
    return "inconclusive" if "inconclusive" in verdicts else "agrees"
