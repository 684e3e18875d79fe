"""Zhang et al.'s grid search. It takes quality from the outcome, and is badly biased."""

import itertools

import numpy as np
import pandas as pd

from ....models import Ranking, Rescaled
from ....simulate import Seed, replicate_seed, rescaled_scores, run_all
from ...histories import Citations

# The paper's grid.
_RANKERS = ("indegree", "rescaled")
_ALPHAS = np.arange(1, 9) / 4  # 0.25 to 2
_BETAS = np.arange(11) / 10  # 0 to 1


def proxy_quality(history: Citations) -> np.ndarray:
    """The final rescaled indegree, or 0 where that is negative."""
    window = Rescaled().window_for(history.n)
    return np.maximum(rescaled_scores(history.indegree, window), 0)


def best_by_ranker(
    history: Citations, quality: np.ndarray, seed: Seed, replicates: int
) -> pd.DataFrame:
    """Each ranker's α and β with the least mean of |k − k_observed| per node, the best first."""

    def error_per_node(point: tuple[str, float, float]) -> float:
        ranker, alpha, beta = point
        model = Ranking(alpha, beta, history.links, ranker)
        errors = []
        for replicate in range(replicates):
            regrown = history.regrow(model, replicate_seed(seed, replicate), {"quality": quality})
            errors.append(np.abs(regrown.indegree - history.indegree).mean())
        return float(np.mean(errors))

    points = list(itertools.product(_RANKERS, _ALPHAS, _BETAS))
    table = pd.DataFrame(points, columns=["ranker", "alpha", "beta"])
    table["error_per_node"] = run_all(error_per_node, points, "Searching the grid")
    best_first = table.sort_values("error_per_node", kind="stable")
    return best_first.drop_duplicates("ranker").reset_index(drop=True)
