"""The fit of mean indegree to A·q^δ within age groups of the ranking model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import simulate, theory
from ..models import MAX_NODES, Law, Model, Ranking, as_model, whole_number
from ..models.output import COLOURS, MARKERS, Result, new_axes, plain
from ..simulate import Purpose, generator, run_all, seed_of
from .comparison import compare
from .verdicts import critical_t

if TYPE_CHECKING:
    import pandas as pd

ALLOWANCE = 0.04  # in δ, for the approximation in the theory
_BINS, _LEAST_NODES, _RESAMPLES = 20, 10, 400
_COARSEST = 0.15


@dataclass(frozen=True, repr=False)
class DeltaFit(Result):
    """The outcome of `delta_fit`.

    Attributes
    ----------
    table : DataFrame
        A row for each age group: its `first` and `last` arrival, `A` and `delta`, their errors,
        and `A_theory` and `delta_theory`, which are NaN where there is no theory.
    bins : DataFrame
        The points that were fitted.
    quality_range : tuple of float
    verdict, reason : str
    """

    model: Ranking
    seed: Any
    n: int
    replicates: int
    quality_range: tuple[float, float]
    table: "pd.DataFrame"
    bins: "pd.DataFrame"
    verdict: str
    reason: str

    def summary(self) -> str:
        low, high = self.quality_range
        return (
            f"δ-fit over qualities {low:.3g} to {high:.3g} in {self.replicates} networks of "
            f"{self.n:,} nodes from {self.model}, seed {self.seed}.\n"
            f"Verdict: {self.verdict}. {self.reason}"
        )

    def plot(self, ax: Any = None) -> Any:
        """Draw mean indegree against quality, with the theory or else the fit as lines."""
        ax = ax or new_axes()
        for row, colour, marker in zip(self.table.itertuples(), COLOURS, MARKERS, strict=False):
            own = self.bins[self.bins["first"] == row.first]
            name = f"arrivals {row.first}–{row.last}: δ = {row.delta:.2f}"
            ax.loglog(own.quality, own.indegree, marker, color=colour, ms=4, mfc="none", label=name)
            line = own.theory.fillna(row.A * own.quality**row.delta)
            ax.loglog(own.quality, line, color=colour, lw=1)
        ax.set(xlabel="quality q", ylabel="mean indegree")
        ax.set_title(plain(self.model, 60), fontsize=10)
        ax.legend(
            title=f"lines: {'the fit' if self.bins.theory.isna().all() else 'theory'}", fontsize=8
        )
        return ax


def _line(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A, δ and the bins used, from the sums (nodes, quality, indegree) of each bin."""
    nodes, quality, indegree = sums
    used = (nodes >= _LEAST_NODES) & (indegree > 0)
    with np.errstate(all="ignore"):
        x, y = (np.where(used, np.log(total / nodes), 0) for total in (quality, indegree))
        count = np.where(used.sum(axis=-1) > 1, used.sum(axis=-1), np.nan)
        x_mean, y_mean = x.sum(axis=-1) / count, y.sum(axis=-1) / count
        centred = (x - x_mean[..., None]) * used
        delta = (centred * y).sum(axis=-1) / (centred**2).sum(axis=-1)
    return np.exp(y_mean - delta * x_mean), delta, used


def _quality_range(model: Ranking, quality: np.ndarray) -> tuple[float, float]:
    """Two decades at most, from the law's bottom, or its first percentile if that is 0."""
    positive = quality[quality > 0]
    if not len(positive) or positive.min() == positive.max():
        raise ValueError(f"A δ-fit needs qualities that vary, but got {model.quality}.")
    low = float(min(model.quality.lows, key=float)) or float(np.quantile(positive, 0.01))
    return low, min(100 * low, float(max(model.quality.highs, key=float)))


def _as_ranking(model: Model | str) -> Ranking:
    found = as_model(model)
    if not isinstance(found, Ranking):
        raise ValueError(
            f"A δ-fit, which is part of validating a ranking model, needs ranking models on both "
            f"sides, but got {found}. For the degrees alone, use validation.compare."
        )
    return found


def _predicted(model: Model, n: int, groups: Any, qualities: list[np.ndarray]) -> tuple[Any, str]:
    """The theory's mean indegree for each sampled node, or None and the reason."""
    try:
        solution = theory.solve(model, n)
        solution.indegree  # noqa: B018  (this raises under removal)
    except theory.NoStationaryLaw as error:
        return None, str(error)
    points = np.unique(
        np.quantile(np.concatenate(qualities, axis=None), 1 - np.geomspace(1e-7, 1, 600))
    )
    means = solution.mean_indegree(groups, points)
    why = solution.notes()[0] if solution.remote else ""
    return [np.interp(q, points, own) for q, own in zip(qualities, means, strict=True)], why


def _judge(table: Any, replicates: int) -> tuple[str, str]:
    margin = critical_t(replicates, len(table)) * table.delta_error
    gap = (table.delta - table.delta_theory).abs()
    allowed = f"{ALLOWANCE} beyond sampling error, as the theory is an approximation"
    if (gap > ALLOWANCE + margin).any():
        return "disagrees", f"δ is up to {gap.max():.3f} from the theory, and is allowed {allowed}."
    if not margin.min() <= _COARSEST:
        return "inconclusive", "The errors on δ are too large to tell. Use more replicates."
    return "agrees", f"δ is within {gap.max():.3f} of the theory, and is allowed {allowed}."


def delta_fit(
    model: Ranking | str,
    n: int = 10_000,
    replicates: int = 100,
    rng: Any = None,
    groups: Sequence[tuple[int, int]] | None = None,
    against: Ranking | str | None = None,
) -> DeltaFit:
    r"""Fit :math:`\bar k = A q^\delta` in each age group, and set it against the theory.

    The active nodes of a group are pooled over replicates and put into 20 bins equal in ln q. Bins
    of under 10 nodes or no links are dropped, and ln(mean k) is fitted to ln(mean q) by least
    squares. Errors come from resampling replicates.

    Parameters
    ----------
    model : Ranking or str
    n, replicates : int
    rng : int, SeedSequence or Generator, optional
    groups : list of (first, last), optional
        Arrivals, counting from 1. The default is Zhang et al.'s 51–550 to 1551–2050, scaled to n.
    against : Ranking or str, optional
        Take the theory from this model instead.

    Examples
    --------
    >>> from netgrowth import validation
    >>> validation.delta_fit("ranking(alpha=1, beta=0)", rng=1).table.delta.round(1).tolist()
    [1.0, 1.0, 1.0, 1.0]
    """
    import pandas as pd

    ranking = _as_ranking(model)
    predicting = _as_ranking(against or ranking)
    seed = seed_of(rng)
    n, replicates = whole_number("n", n, 20, MAX_NODES), whole_number("replicates", replicates, 2)
    groups = groups or [
        (n // 200 + n // 20 * i + 1, n // 200 + n // 20 * (i + 1)) for i in range(4)
    ]
    if not all(1 <= first <= last <= n for first, last in groups):
        raise ValueError(
            f"Each group must be (first, last) between 1 and n = {n}, but got {groups}."
        )

    def measure(replicate: int) -> list[np.ndarray]:
        network = simulate.grow(ranking, n, simulate.replicate_seed(seed, replicate))
        columns = np.array([network.value("quality") * network.active, network.indegree])
        return [columns[:, first - 1 : last].copy() for first, last in groups]

    samples = [
        np.stack(own, 1)
        for own in zip(*run_all(measure, range(replicates), "Growing"), strict=True)
    ]
    qualities = [own[0] for own in samples]
    low, high = _quality_range(ranking, np.concatenate(qualities, axis=None))
    predicted, why = _predicted(predicting, n, groups, qualities)
    draws = generator(seed, Purpose.SCHEDULE).multinomial(
        replicates, [1 / replicates] * replicates, _RESAMPLES
    )
    rows, bins = [], []
    for index, ((first, last), (quality, indegree)) in enumerate(zip(groups, samples, strict=True)):
        inside = (quality >= low) & (quality <= high)
        cell = np.minimum(
            np.log(quality[inside] / low) / np.log(high / low) * _BINS, _BINS - 1
        ).astype(int)
        cell += _BINS * np.nonzero(inside)[0]
        expected = predicted[index][inside] if predicted else quality[inside] * np.nan
        sums = np.array(
            [
                np.bincount(cell, w, replicates * _BINS)
                for w in (None, quality[inside], indegree[inside], expected)
            ]
        ).reshape(4, replicates, _BINS)
        pooled = sums.sum(axis=1)
        a, delta, used = _line(pooled[:3])
        a_theory, delta_theory, _ = _line(pooled[[0, 1, 3]] * used)
        a_error, delta_error = (pd.Series(x).std() for x in _line(draws @ sums[:3])[:2])
        rows.append((first, last, a, a_error, delta, delta_error, a_theory, delta_theory))
        bins += [
            (first, nodes, *totals / nodes)
            for nodes, totals in zip(pooled[0, used], pooled[1:, used].T, strict=True)
        ]
    names = ["first", "last", "A", "A_error", "delta", "delta_error", "A_theory", "delta_theory"]
    table = pd.DataFrame(rows, columns=names)
    points = pd.DataFrame(bins, columns=["first", "nodes", "quality", "indegree", "theory"])
    verdict = ("inconclusive", why) if why else _judge(table, replicates)
    return DeltaFit(ranking, seed, n, replicates, (low, high), table, points, *verdict)


def checks(
    model: Model | str,
    n: int | None = None,
    replicates: int | None = None,
    rng: Any = None,
    against: Model | str | None = None,
) -> list[Any]:
    """Every check that applies to a model: `compare`, and `delta_fit` where quality matters.

    Examples
    --------
    >>> from netgrowth import validation
    >>> [type(result).__name__ for result in validation.checks("ranking(0.5, 0.7)", 1000, 5)]
    ['Comparison', 'DeltaFit']
    """
    model, seed = as_model(model), seed_of(rng)
    sizes: dict[str, Any] = {"n": n, "replicates": replicates}
    options = {name: size for name, size in sizes.items() if size is not None}
    if not (isinstance(model, Ranking) and not model.removal and _varies(model.quality)):
        return [compare(model, rng=seed, against=against, **options)]
    predicting = _as_ranking(against or model)
    return [
        compare(model, rng=seed, against=predicting, **options),
        delta_fit(model, rng=seed, against=predicting, **options),
    ]


def _varies(quality: Law) -> bool:
    """Whether there is more than one positive quality."""
    positive = {end for end in (*quality.lows, *quality.highs) if end != 0}
    return len(positive) > 1 or bool(quality.pieces)
