"""Zhang et al.'s grid search. It takes quality from the outcome, and is badly biased."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from ....models import Ranking, Rescaled
from ....simulate import replicate_seed, rescaled_scores, run_all
from ...history import History


def proxy_quality(history: History) -> np.ndarray:
    """The final rescaled indegree, or 0 where that is negative."""
    return np.maximum(rescaled_scores(history.indegree, Rescaled().window_for(history.n)), 0)


def grid_search(history: History, quality: np.ndarray, seed: Any, replicates: int) -> pd.DataFrame:
    """The mean of |k − k_observed| per node at each ranker, α and β, the least first."""
    points = list(
        itertools.product(("indegree", "rescaled"), np.arange(1, 9) / 4, np.arange(11) / 10)
    )

    def error(point: tuple[str, float, float]) -> float:
        model = Ranking(point[1], point[2], history.links, point[0])
        networks = (
            history.regrow(model, replicate_seed(seed, r), quality) for r in range(replicates)
        )
        return float(np.mean([np.abs(g.indegree - history.indegree).mean() for g in networks]))

    table = pd.DataFrame(points, columns=["ranker", "alpha", "beta"])
    table["error_per_node"] = run_all(error, points, "Searching the grid")
    return table.sort_values("error_per_node", kind="stable")
