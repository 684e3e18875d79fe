"""The three verdicts, and the statistics behind them."""

from typing import Literal

import numpy as np

Verdict = Literal["agrees", "disagrees", "inconclusive"]
FALSE_ALARM = 0.005  # over all the checks of one judgement together
MORE_DATA = "Use a larger n or more replicates."


def critical_t(false_alarm: float, points: int, replicates: int) -> float:
    """The two-sided Student t beyond which any of `points` means is an alarm (Bonferroni)."""
    from scipy.special import stdtrit

    return float(-stdtrit(replicates - 1, false_alarm / (2 * max(points, 1))))


def critical_z(false_alarm: float, points: int) -> float:
    """The same for standard normal deviates."""
    from scipy.special import ndtri

    return float(-ndtri(false_alarm / (2 * max(points, 1))))


def mean_and_error(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean over replicates, which run along the first axis, and its standard error."""
    return samples.mean(axis=0), samples.std(axis=0, ddof=1) / np.sqrt(len(samples))
