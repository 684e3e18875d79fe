"""The fit of mean indegree to A·q^δ within age groups of the ranking model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..models import MAX_NODES, Model, Ranking, as_model, whole_number
from ..models.output import COLOURS, MARKERS, Result, new_axes, plain
from ..simulate import Purpose, Seed, generator, seed_of
from ..theory import RankingSolution, Solution
from .judge import Finding, judge
from .quantities import QualityResponseCheck, Response, theory_at
from .replicates import Replicates
from .verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_GROUPS = 4
_LEAST_NODES = 20  # so that each default group has one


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
    seed: Seed
    n: int
    replicates: int
    quality_range: tuple[float, float]
    table: "pd.DataFrame"
    bins: "pd.DataFrame"
    verdict: Verdict
    reason: str

    def summary(self) -> str:
        low, high = self.quality_range
        return (
            f"δ-fit over qualities {low:.3g} to {high:.3g} in {self.replicates} networks of "
            f"{self.n:,} nodes from {self.model}, seed {self.seed}.\n"
            f"Verdict: {self.verdict}. {self.reason}"
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw mean indegree against quality, with the theory or else the fit as lines."""
        ax = ax or new_axes()
        groups = self.table.to_dict("records")
        for group, colour, marker in zip(groups, COLOURS, MARKERS, strict=False):
            bins = self.bins[self.bins["first"] == group["first"]]
            name = f"arrivals {group['first']}–{group['last']}: δ = {group['delta']:.2f}"
            ax.loglog(
                bins.quality, bins.indegree, marker, color=colour, ms=4, mfc="none", label=name
            )
            fitted = group["A"] * bins.quality ** group["delta"]
            ax.loglog(bins.quality, bins.theory.fillna(fitted), color=colour, lw=1)
        ax.set(xlabel="quality $q$", ylabel="mean indegree")
        ax.set_title(plain(self.model, 60), fontsize=10)
        lines = "the fit" if self.bins.theory.isna().all() else "theory"
        ax.legend(title=f"lines: {lines}", fontsize=8)
        return ax


def _as_ranking(model: Model | str) -> Ranking:
    found = as_model(model)
    if not isinstance(found, Ranking):
        raise ValueError(
            f"A δ-fit needs ranking models on both sides, but got {found}. For any other model, "
            "use validation.compare."
        )
    return found


def responds_to_quality(model: Model) -> bool:
    """Whether this is a ranking model with more than one positive quality, and no removal."""
    if not isinstance(model, Ranking) or model.removal:
        return False
    quality = model.quality
    positive = {end for end in (*quality.lows, *quality.highs) if end != 0}
    return len(positive) > 1 or bool(quality.pieces)


def has_delta_fit(networks: Replicates) -> bool:
    """Whether a comparison of these networks includes δ-fits."""
    is_ranking = isinstance(networks.against, Ranking) and responds_to_quality(networks.model)
    return is_ranking and networks.ordered and networks.n >= _LEAST_NODES


def delta_check(
    networks: Replicates,
    solution: Solution | None,
    no_theory: str,
    groups: Sequence[tuple[int, int]] | None = None,
) -> QualityResponseCheck:
    """The check of some ranking networks against a solution, or with none for that reason."""
    theory = solution if isinstance(solution, RankingSolution) else None
    obstacle = no_theory
    if solution and (theory is None or theory.remote):
        obstacle = solution.notes()[0]
    rng = generator(networks.seed, Purpose.SCHEDULE)
    groups = groups or _papers_groups(networks.n)
    return QualityResponseCheck(_as_ranking(networks.model), theory, groups, rng, obstacle)


def delta_found(networks: Replicates, finding: Finding[Response]) -> DeltaFit | None:
    """That check's finding as a result, if the fit could be made."""
    if finding.evidence is None:
        return None
    table, bins, quality_range = finding.evidence
    run = _as_ranking(networks.model), networks.seed, networks.n, networks.count
    return DeltaFit(*run, quality_range, table, bins, finding.verdict, finding.reason)


def _papers_groups(n: int) -> list[tuple[int, int]]:
    """Arrivals 51–550 to 1551–2050 of 10,000 nodes, scaled to n."""
    skipped = n // 200
    size = n // 20
    return [(skipped + size * i + 1, skipped + size * (i + 1)) for i in range(_GROUPS)]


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
    ranking = _as_ranking(model)
    predicting = _as_ranking(against or ranking)
    seed = seed_of(rng)
    n = whole_number("n", n, _LEAST_NODES, MAX_NODES)
    replicates = whole_number("replicates", replicates, 2)
    groups = groups or _papers_groups(n)
    if not all(1 <= first <= last <= n for first, last in groups):
        raise ValueError(
            f"Each group must be (first, last) between 1 and n = {n}, but got {groups}."
        )

    predicting.require_values()
    networks = Replicates(ranking, predicting, n, replicates, seed)
    check = delta_check(networks, *theory_at(predicting, n), groups)
    finding = judge([check], networks).findings[check]
    found = delta_found(networks, finding)
    if found is None:
        raise ValueError(finding.reason)
    return found
