"""How far the top of a ranking favours nodes of some ages."""

import math
import numbers
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ..models import Model, whole_number
from ..models.output import COLOURS, Result, new_axes
from .measures import in_top
from .network import Network
from .rankers import date_bounds, scores as ranker_scores
from .streams import Seed, seed_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Direction = Literal["old", "young", "neither"]

_SHUFFLES = 9999  # so that the least p-value is 0.0001
_SIGNIFICANT = 0.05
_MOST_GROUPS = 500  # the shuffles take time as the square of this
_ROUNDING = 1e-9  # a shuffle that equals the observed ranking must count, in any order of summing
_USUAL_RANGE = 0.025, 0.975  # the quantiles of an unbiased count that are shown


@dataclass(frozen=True, eq=False, repr=False)
class AgeBias(Result):
    """The outcome of `age_bias`.

    Attributes
    ----------
    bias : float
        σ/σ₀ − 1. It is about 0 for an unbiased ranking, and −1 for a perfectly even one.
    p_value : float
        The chance that an unbiased ranking would be as uneven.
    direction : str
        ``"old"`` or ``"young"`` if the mean age group of the top nodes is off centre at the 5%
        level, and else ``"neither"``. A ranking that favours middle age is biased to neither.
    top : int
        The number of nodes in the top.
    table : DataFrame
        A row for each `group`, from 1 for the oldest: the times or the numbers of its `first` and
        `last` node, how many of its nodes are `in_top`, how many are `expected`, and the range
        from `low` to `high` that holds 95% of unbiased counts.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> network = simulate.grow("additive(eta=2, links=2)", 1000, rng=1)
    >>> simulate.age_bias(network, "indegree", top=10, groups=2).table.in_top.tolist()
    [10.0, 0.0]
    """

    model: Model | None
    seed: Seed
    bias: float
    p_value: float
    direction: Direction
    top: int
    table: "pd.DataFrame"

    def row(self) -> dict[str, object]:
        """Every figure by name, for a table."""
        figures = {name: getattr(self, name) for name in ("bias", "p_value", "direction", "top")}
        return {**figures, "groups": len(self.table), "seed": self.seed}

    def summary(self) -> str:
        is_least = self.p_value <= 1 / (_SHUFFLES + 1)
        chance = f"p {'≤' if is_least else '='} {self.p_value:.4f}"
        evenness = "less even than" if self.p_value < _SIGNIFICANT else "no less even than"
        favoured = "neither old nor young" if self.direction == "neither" else self.direction
        return (
            f"Age bias: {self.bias:.2f}, where 0 is unbiased ({chance}).\n"
            f"Over {len(self.table)} age groups, the top {self.top:,} are {evenness} by chance, "
            f"and favour {favoured} nodes."
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each group's nodes in the top beside an unbiased ranking's, and return the axes."""
        from matplotlib.ticker import MaxNLocator

        axes: Axes = ax or new_axes()
        table = self.table
        edges = np.arange(len(table) + 1) + 0.5
        axes.bar(table.group, table.in_top, color=COLOURS[0], label="this ranking")
        band = {"fill": True, "color": COLOURS[1], "alpha": 0.25, "label": "95% of unbiased ones"}
        axes.stairs(table.high, edges, baseline=table.low, **band)
        axes.axhline(table.expected[0], color=COLOURS[1], label="their mean")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="age group, from the oldest", ylabel=f"nodes in the top {self.top:,}")
        axes.set(xlim=(edges[0], edges[-1]), title=f"Age bias {self.bias:.2f}")
        axes.margins(y=0.3)  # room for the legend
        axes.legend()
        return axes


class _Cells(NamedTuple):
    """Runs of nodes that count alike: those within one group, or a date that several share."""

    bounds: np.ndarray  # where each starts, and lastly where they all end
    shares: np.ndarray  # by cell and group: how much each of its nodes counts there

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.bounds)


def age_bias(
    network: Network, scores: Any = None, top: float = 0.01, groups: int = 40, rng: Any = 0
) -> AgeBias:
    r"""How unevenly the top of a ranking is spread over the nodes' ages.

    The N active nodes are split into S equal groups by age, and group g has :math:`n_g` of the
    top L. The bias is :math:`\sigma/\sigma_0 - 1`, where

    .. math:: \sigma^2 = \frac{1}{S} \sum_g \left(n_g - \frac{L}{S}\right)^2

    and :math:`\sigma_0^2` is its mean when the scores are shuffled among the nodes. Without ties,

    .. math:: \sigma_0^2 = \frac{L}{S} \left(1 - \frac{1}{S}\right) \frac{N - L}{N - 1}.

    Nodes that tie for the last places share them, and a date that lies in several groups counts
    in each by its share, so names change nothing. :math:`\sigma_0` allows for both.

    Parameters
    ----------
    network : Network
    scores : array, Ranker, str, function or class, optional
        A number for each node, in the order of `network.nodes`, where high is best. Or a ranker,
        with the same default as `scores`.
    top : float or int
        A share of the nodes, below 1, or else their number.
    groups : int
    rng : int, SeedSequence or Generator, optional
        For the shuffles behind the p-value. The default is fixed, so that a ranking has one.

    References
    ----------
    * Mariani, Medo and Zhang, "Identification of milestone papers through time-balanced network
      centrality", arXiv:1608.08414 (2016).

    Examples
    --------
    >>> from netgrowth import simulate
    >>> network = simulate.grow("additive(eta=2, links=2)", 10_000, rng=1)
    >>> simulate.age_bias(network, "indegree").direction
    'old'
    """
    import pandas as pd

    values = _active_scores(network, scores)
    times = np.arange(network.n) if network.node_times is None else network.node_times
    times = times[network.active]
    n = len(values)
    groups = whole_number("groups", groups, 2, _MOST_GROUPS)
    _require_variety(values, times)
    top = _top_count(top, n)
    seed = seed_of(rng)

    chances = in_top(values, top)
    cells = _cells(times, groups)
    counts = np.add.reduceat(chances, cells.bounds[:-1]) @ cells.shares
    shuffled = _shuffled(chances, cells.sizes, np.random.default_rng(seed)) @ cells.shares
    expected = top / groups
    spread = _spread(counts, expected)
    # The variance of a weighted sum of shuffled values, averaged over the groups.
    unbiased_variance = (
        chances.var(ddof=1) * (cells.sizes @ (cells.shares - 1 / groups) ** 2).mean()
    )

    low, high = np.quantile(shuffled, _USUAL_RANGE, axis=0)
    group = np.arange(1, groups + 1)
    table = pd.DataFrame(
        {
            "group": group,
            "first": times[(group - 1) * n // groups],
            "last": times[(group * n - 1) // groups],
            "in_top": counts,
            "expected": expected,
            "low": low,
            "high": high,
        }
    )
    bias = float(spread / math.sqrt(unbiased_variance) - 1)
    p_value = _chance_of_at_least(spread, _spread(shuffled, expected))
    return AgeBias(network.model, seed, bias, p_value, _direction(counts, shuffled), top, table)


def _active_scores(network: Network, scores: Any) -> np.ndarray:
    import pandas as pd

    if not isinstance(scores, np.ndarray | list | tuple | pd.Series):
        return ranker_scores(network, scores)[network.active]
    remedy = f"Give a number for each of the {network.n:,} nodes, in the order of network.nodes."
    if isinstance(scores, pd.Series) and not scores.index.equals(pd.RangeIndex(network.n)):
        raise ValueError(f"The index of the scores is not the nodes' numbers in order. {remedy}")
    try:
        values = np.asarray(scores, float)
    except (TypeError, ValueError):
        raise ValueError(f"The scores are not all numbers. {remedy}") from None
    if values.shape != (network.n,):
        raise ValueError(f"The scores have the shape {values.shape}. {remedy}")
    unscored = np.isnan(values) & network.active
    if unscored.any():
        raise ValueError(f"Node {unscored.argmax()} has NaN for a score; -inf ranks last. {remedy}")
    return values[network.active]


def _require_variety(values: np.ndarray, times: np.ndarray) -> None:
    if times[0] == times[-1]:
        raise ValueError("All nodes have one time, so there is no bias by age. Give finer times.")
    if values.min() == values.max():
        raise ValueError("All scores are equal, so there is no top to test. Use another ranker.")


def _top_count(top: float, n: int) -> int:
    if isinstance(top, numbers.Real) and 0 < top < 1:
        return min(max(round(top * n), 1), n - 1)
    return whole_number("top, unless it is a share between 0 and 1,", top, 1, n - 1)


def _cells(times: np.ndarray, groups: int) -> _Cells:
    dates = date_bounds(times)
    cuts = np.arange(groups + 1) * len(times) / groups
    date_starts = dates[np.searchsorted(dates, cuts, side="right") - 1]
    date_ends = dates[np.searchsorted(dates, cuts)]
    bounds = np.union1d(date_starts, date_ends)
    overlaps = np.diff(np.clip(cuts, bounds[:-1, None], bounds[1:, None]))
    return _Cells(bounds, overlaps / np.diff(bounds)[:, None])


def _shuffled(chances: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """By shuffle and cell: its nodes in the top. Only counts are drawn, so any size is quick."""
    is_tied = (chances > 0) & (chances < 1)
    tied_chance = chances[is_tied].max(initial=0)
    sure = rng.multivariate_hypergeometric(sizes, int(np.sum(chances == 1)), _SHUFFLES)
    # The tied nodes then fall among the places that are left, cell by cell.
    room = sizes - sure
    room_after = room.sum(axis=1, keepdims=True) - room.cumsum(axis=1)
    tied = np.zeros_like(sure)
    tied_left = np.full(_SHUFFLES, np.count_nonzero(is_tied))
    for cell in range(len(sizes)):
        tied[:, cell] = rng.hypergeometric(room[:, cell], room_after[:, cell], tied_left)
        tied_left -= tied[:, cell]
    return sure + tied_chance * tied


def _spread(counts: np.ndarray, expected: float) -> np.ndarray:
    return np.sqrt(np.mean((counts - expected) ** 2, axis=-1))


def _chance_of_at_least(observed: np.ndarray, shuffled: np.ndarray) -> float:
    """The observed ranking counts as one more shuffle, which makes this a valid p-value."""
    as_great = np.count_nonzero(shuffled >= observed - _ROUNDING * (1 + abs(observed)))
    return float(as_great + 1) / (len(shuffled) + 1)


def _direction(counts: np.ndarray, shuffled: np.ndarray) -> Direction:
    youth = np.linspace(-1, 1, len(counts))
    if _chance_of_at_least(counts @ youth, shuffled @ youth) < _SIGNIFICANT / 2:
        return "young"
    if _chance_of_at_least(counts @ -youth, shuffled @ -youth) < _SIGNIFICANT / 2:
        return "old"
    return "neither"
