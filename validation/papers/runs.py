"""The simulations behind the papers' figures. Each point is grown once, however many use it."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache
from pathlib import Path

import pandas as pd

from ... import simulate
from ...models import Model, Ranking
from ..comparison import Comparison
from ..delta import DeltaFit, delta_fit
from ..validate import compare

# Zhang et al.'s settings.
N = 10_000
ALPHAS = tuple(step / 4 for step in range(1, 9))
BETAS = tuple(step / 10 for step in range(11))
HIGH_BETAS = (0.7, 0.8, 0.9)
LOW_BETAS = (0.1, 0.3, 0.5)
RANKERS = ("indegree", "rescaled", "promoted", "random")
_CAPACITIES = range(2000, 10_001, 2000)  # the inverses of the removal rates
_GRID_REPLICATES = 500
_CURVE_REPLICATES = 100
_REMOVAL_REPLICATES = 50

PROMOTION = ("promotion_r", "promotion_precision")
DETECTION = ("detection_r", "detection_precision")
DIVERSITY = ("effective_nodes",)
LABELS = {
    "promotion_r": "r(k, q)",
    "promotion_precision": "precision of k",
    "detection_r": "r(s, q)",
    "detection_precision": "precision of s",
    "effective_nodes": "effective nodes",
    "active_nodes": "active nodes",
}

_BASE = Ranking(alpha=1, beta=0.7)
_QUICK_SHARE = 40
_LEAST_REPLICATES = 3
_DELTA_REPLICATES = 300
_QUICK_DELTA_REPLICATES = 30  # with fewer, too many bins of quality are empty


def paper_measures(network: simulate.Network) -> dict[str, float]:
    """The five metrics, and the active nodes."""
    return simulate.metrics(network) | {"active_nodes": int(network.active.sum())}


class Runs:
    """Simulations at the papers' replicate counts, or at a fortieth of them if `quick`.

    `sweep`, `delta` and `compare` remember their results.
    """

    def __init__(
        self, store: Path, seed: int, quick: bool, executor: Executor | None, workers: int | None
    ) -> None:
        self.n = N
        self.store = store
        self.seed = seed
        self.quick = quick
        self.executor = executor
        self.workers = workers
        self.sweep = cache(self._sweep)
        self.delta = cache(self._delta)
        self.compare = cache(self._compare)

    def count(self, replicates: int) -> int:
        """The replicates to use in place of the paper's."""
        return max(_LEAST_REPLICATES, replicates // _QUICK_SHARE) if self.quick else replicates

    def _sweep(self, replicates: int, **vary: float | Sequence[float | str]) -> pd.DataFrame:
        table = simulate.sweep(
            _BASE,
            self.n,
            vary,
            self.count(replicates),
            self.seed,
            measure=paper_measures,
            workers=self.workers,
            executor=self.executor,
            store=self.store,
        )
        if "error" in table:  # a figure would show the mean of the rest as if it were of all
            raise ValueError(
                f"{table.error.count():,} networks failed, the first with "
                f"{table.error.dropna().iloc[0]}. Run the same command to try those again."
            )
        return table

    def _delta(self, beta: float) -> DeltaFit:
        replicates = _QUICK_DELTA_REPLICATES if self.quick else _DELTA_REPLICATES
        return delta_fit(Ranking(1, beta), self.n, replicates, self.seed)

    def _compare(self, model: Model) -> Comparison:
        return compare(model, rng=self.seed)

    def grid(self, links: int) -> pd.DataFrame:
        """The heat maps' runs."""
        rankers = ("indegree", "rescaled")
        return self.sweep(_GRID_REPLICATES, links=links, ranker=rankers, alpha=ALPHAS, beta=BETAS)

    def curves(
        self, links: int, betas: tuple[float, ...], rankers: tuple[str, ...]
    ) -> pd.DataFrame:
        """The curves' runs."""
        return self.sweep(_CURVE_REPLICATES, links=links, ranker=rankers, alpha=ALPHAS, beta=betas)

    def removal(self, alpha: float, rankers: tuple[str, ...]) -> pd.DataFrame:
        """The runs with node removal, with the inverse of its rate as `capacity`."""
        rates = tuple(f"1/{capacity}" for capacity in _CAPACITIES)
        table = self.sweep(_REMOVAL_REPLICATES, alpha=alpha, ranker=rankers, removal=rates).copy()
        table.insert(0, "capacity", (1 / table.pop("removal")).round())
        return table
