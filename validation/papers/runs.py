"""The simulations behind the papers' figures. Each point is grown once, however many use it."""

from concurrent.futures import Executor
from functools import cache
from pathlib import Path
from typing import Any

from ... import simulate
from ...models import Ranking
from ..comparison import compare
from ..delta import delta_fit

N = 10_000
ALPHAS = tuple(step / 4 for step in range(1, 9))
BETAS = tuple(step / 10 for step in range(11))
_BASE = Ranking(alpha=1, beta=0.7)


def paper_measures(network: simulate.Network) -> dict[str, float]:
    """The five metrics, and the active nodes."""
    return simulate.metrics(network) | {"active_nodes": int(network.active.sum())}


class Runs:
    """Simulations at the papers' replicate counts, or at a fortieth of them if `quick`."""

    def __init__(
        self, store: Path, seed: int, quick: bool, executor: Executor | None, workers: int | None
    ) -> None:
        self.store, self.seed, self.quick = store, seed, quick
        self.executor, self.workers = executor, workers
        self.sweep, self.delta, self.compare = map(cache, (self._sweep, self._delta, self._compare))

    def count(self, replicates: int) -> int:
        """The replicates to use in place of the paper's."""
        return max(3, replicates // 40) if self.quick else replicates

    def _sweep(self, replicates: int, **vary: Any) -> Any:
        count, pool = self.count(replicates), (self.workers, self.executor)
        table = simulate.sweep(_BASE, N, vary, count, self.seed, paper_measures, *pool, self.store)
        if "error" in table:  # a figure would show the mean of the rest as if it were of all
            raise ValueError(
                f"{table.error.count():,} networks failed, the first with "
                f"{table.error.dropna().iloc[0]}. Run the same command to try those again."
            )
        return table

    def _delta(self, beta: float) -> Any:
        return delta_fit(Ranking(1, beta), N, 30 if self.quick else 300, self.seed)

    def _compare(self, model: str) -> Any:
        return compare(model, rng=self.seed)

    def grid(self, links: int) -> Any:
        """The heat maps' runs."""
        return self.sweep(
            500, links=links, ranker=("indegree", "rescaled"), alpha=ALPHAS, beta=BETAS
        )

    def curves(self, links: int, betas: tuple[float, ...], rankers: tuple[str, ...]) -> Any:
        """The curves' runs."""
        return self.sweep(100, links=links, ranker=rankers, alpha=ALPHAS, beta=betas)

    def removal(self, alpha: float, rankers: tuple[str, ...]) -> Any:
        """The runs with node removal, with its inverse as `capacity`."""
        rates = tuple(f"1/{capacity}" for capacity in range(2000, 10_001, 2000))
        table = self.sweep(50, alpha=alpha, ranker=rankers, removal=rates).copy()
        table.insert(0, "capacity", (1 / table.pop("removal")).round())
        return table
