"""How mean indegree rises with quality, as A·q^δ, within age groups of the ranking model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...models import Ranking
from ...theory import RankingSolution
from ..judge import Check, Finding
from ..replicates import Replicate
from ..verdicts import Verdict, critical_t

if TYPE_CHECKING:
    import pandas as pd

ALLOWANCE = 0.04  # in δ, for the approximation in the theory
_COARSEST = 0.15  # the margin on δ beyond which an agreement says nothing
_BINS = 20
_LEAST_NODES = 10  # in a bin, for its mean to be fitted
_RESAMPLES = 400
_WIDEST_RANGE = 100  # the factor between the highest and the lowest quality, as in the paper
_LOWEST_QUANTILE = 0.01  # where the range starts if the law starts at 0
_THEORY_QUANTILES = 1 - np.geomspace(1e-7, 1, 600)  # of quality, between which it is interpolated

Group = tuple[int, int]  # the first and the last arrival, from 1


class Response(NamedTuple):
    """A row for each age group, the points that were fitted, and their range of quality."""

    table: "pd.DataFrame"
    bins: "pd.DataFrame"
    quality_range: tuple[float, float]


class _Line(NamedTuple):
    """A·q^δ through some bins, and which of them it used."""

    factor: np.ndarray
    delta: np.ndarray
    used: np.ndarray


class QualityResponseCheck(Check[np.ndarray, Response]):
    """δ in each age group. Errors come from resampling the replicates with `rng`.

    Without a theory the fit is still made, and `obstacle` says why there is no verdict.
    """

    name = "δ-fits"

    def __init__(
        self,
        model: Ranking,
        theory: RankingSolution | None,
        groups: Sequence[Group],
        rng: np.random.Generator,
        obstacle: str,
    ) -> None:
        self.model = model
        self.theory = theory
        self.groups = groups
        self.rng = rng
        self.obstacle = obstacle

    def measure(self, replicate: Replicate) -> np.ndarray:
        """The quality of each node of the groups in turn, or 0 if removed, over its indegree."""
        network = replicate.network
        nodes = np.concatenate([np.arange(first - 1, last) for first, last in self.groups])
        quality = network.value("quality") if network.model else replicate.replay.values["quality"]
        return np.array([(quality * network.active)[nodes], network.indegree[nodes]])

    def assess(self, measured: list[np.ndarray], false_alarm: float) -> Finding[Response]:
        stacked = np.array(measured)
        qualities = stacked[:, 0]
        if qualities.min(where=qualities > 0, initial=np.inf) >= qualities.max():
            reason = f"A δ-fit needs qualities that vary, but got {self.model.quality}."
            return Finding("inconclusive", reason)
        response = self._response(self.theory, stacked)
        if self.obstacle:
            return Finding("inconclusive", self.obstacle, response)
        alarm = critical_t(false_alarm, len(self.groups), len(measured))
        return Finding(*_verdict(response.table, alarm), response)

    def _response(self, theory: RankingSolution | None, measured: np.ndarray) -> Response:
        import pandas as pd

        replicates = len(measured)
        ends = np.cumsum([last - first + 1 for first, last in self.groups])[:-1]
        qualities = np.split(measured[:, 0], ends, axis=1)
        indegrees = np.split(measured[:, 1], ends, axis=1)
        quality_range = self._quality_range(measured[:, 0])
        expected = self._expected(theory, qualities)
        resamples = self.rng.multinomial(replicates, [1 / replicates] * replicates, _RESAMPLES)

        rows = []
        bins = []
        for (first, last), *nodes in zip(self.groups, qualities, indegrees, expected, strict=True):
            sums = _sums_by_bin(quality_range, *nodes)
            count, quality, indegree, predicted = sums.sum(axis=1)
            line = _line(count, quality, indegree)
            in_theory = _line(count * line.used, quality * line.used, predicted * line.used)
            resampled = _line(*(resamples @ sums[:3]))
            rows.append(
                {
                    "first": first,
                    "last": last,
                    "A": line.factor,
                    "A_error": pd.Series(resampled.factor).std(),
                    "delta": line.delta,
                    "delta_error": pd.Series(resampled.delta).std(),
                    "A_theory": in_theory.factor,
                    "delta_theory": in_theory.delta,
                }
            )
            for i in np.flatnonzero(line.used):
                means = np.array([quality[i], indegree[i], predicted[i]]) / count[i]
                bins.append((first, count[i], *means))
        names = ["first", "nodes", "quality", "indegree", "theory"]
        return Response(pd.DataFrame(rows), pd.DataFrame(bins, columns=names), quality_range)

    def _quality_range(self, quality: np.ndarray) -> tuple[float, float]:
        law = self.model.quality
        positive = quality[quality > 0]
        low = float(min(law.lows, key=float)) or float(np.quantile(positive, _LOWEST_QUANTILE))
        return low, min(_WIDEST_RANGE * low, float(max(law.highs, key=float)))

    def _expected(
        self, theory: RankingSolution | None, qualities: list[np.ndarray]
    ) -> list[np.ndarray]:
        """The theory's mean indegree for each node of each group, or NaN."""
        if theory is None:
            return [np.full(quality.shape, np.nan) for quality in qualities]
        knots = np.unique(np.quantile(np.concatenate(qualities, axis=None), _THEORY_QUANTILES))
        means = theory.mean_indegree(self.groups, knots)
        return [np.interp(q, knots, mean) for q, mean in zip(qualities, means, strict=True)]


def _sums_by_bin(
    quality_range: tuple[float, float],
    quality: np.ndarray,
    indegree: np.ndarray,
    expected: np.ndarray,
) -> np.ndarray:
    """The nodes, and the sums of the three arrays, by replicate and by bin equal in ln q."""
    low, high = quality_range
    replicates = len(quality)
    inside = (quality >= low) & (quality <= high)
    place = np.log(quality[inside] / low) / np.log(high / low) * _BINS
    replicate, _ = np.nonzero(inside)
    slot = replicate * _BINS + np.minimum(place, _BINS - 1).astype(int)
    weights = None, quality[inside], indegree[inside], expected[inside]
    sums = [np.bincount(slot, weight, replicates * _BINS) for weight in weights]
    return np.reshape(sums, (len(weights), replicates, _BINS))


def _line(count: np.ndarray, quality: np.ndarray, indegree: np.ndarray) -> _Line:
    """Least squares of ln(mean indegree) on ln(mean quality), from sums by bin on the last axis."""
    used = (count >= _LEAST_NODES) & (indegree > 0)
    with np.errstate(all="ignore"):
        x = np.where(used, np.log(quality / count), 0)
        y = np.where(used, np.log(indegree / count), 0)
        bins = np.where(used.sum(axis=-1) > 1, used.sum(axis=-1), np.nan)
        x_mean = x.sum(axis=-1) / bins
        y_mean = y.sum(axis=-1) / bins
        centred = (x - x_mean[..., None]) * used
        delta = (centred * y).sum(axis=-1) / (centred**2).sum(axis=-1)
    return _Line(np.exp(y_mean - delta * x_mean), delta, used)


def _verdict(table: "pd.DataFrame", alarm: float) -> tuple[Verdict, str]:
    margin = alarm * table.delta_error
    gap = (table.delta - table.delta_theory).abs()
    allowed = f"{ALLOWANCE} beyond sampling error, as the theory is an approximation"
    if (gap > ALLOWANCE + margin).any():
        return "disagrees", f"δ is up to {gap.max():.3f} from the theory, and is allowed {allowed}."
    if not margin.min() <= _COARSEST:
        return "inconclusive", "The errors on δ are too large to tell. Use more replicates."
    return "agrees", f"δ is within {gap.max():.3f} of the theory, and is allowed {allowed}."
