"""Whether networks regrown from a fitted model look like the data."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..models import Model
from ..simulate import Seed, effective_nodes, replicate_seed, run_all
from .history import History

# Enough for a standard deviation, and few enough that each can be fitted again.
REGROWN_NETWORKS = 20

# A trait differs only if the gap is both large enough to matter and too large to be chance.
_RATIO_THAT_MATTERS = 1.1
_DEVIATIONS_BEYOND_CHANCE = 4
_OFFSET = 1e-3  # traits are compared by their logarithms, and may be 0

Traits = dict[str, float]


def traits(history: History) -> Traits:
    """Some features by which to tell whether two networks are alike."""
    indegree = history.indegree
    return {
        "share never linked": float(np.mean(indegree == 0)),
        "99th percentile of indegree": _99th_percentile(indegree),
        "effective nodes": effective_nodes(indegree),
        "median age of a link's target": float(np.median(history.sources - history.targets)),
    }


def _99th_percentile(indegree: np.ndarray) -> float:
    """The mean of the three indegrees around it, which moves in finer steps than one does."""
    top_count = math.ceil(len(indegree) / 100)
    from_just_below = np.sort(indegree)[-(top_count + 1) :]
    return float(from_just_below[:3].mean())


def regrown_traits(
    history: History,
    model: Model,
    seed: Seed,
    quality: np.ndarray | None = None,
) -> list[Traits]:
    """The traits of networks regrown from a model, with these qualities or else fresh ones."""

    def measure(replicate: int) -> Traits:
        network = history.regrow(model, replicate_seed(seed, replicate), quality)
        return traits(History(network))

    return run_all(measure, range(REGROWN_NETWORKS), "Resampling")


def resemblance(history: History, regrown: Sequence[Traits]) -> pd.DataFrame:
    """A row for each `trait`: as `observed`, its median when `regrown`, and if they are `alike`."""
    observed = pd.Series(traits(history))
    by_network = pd.DataFrame(regrown)
    logs = (by_network + _OFFSET).apply(np.log)
    observed_logs = (observed + _OFFSET).apply(np.log)
    gap = (observed_logs - logs.mean()).abs()
    is_small = gap < math.log(_RATIO_THAT_MATTERS)
    may_be_chance = gap < _DEVIATIONS_BEYOND_CHANCE * logs.std()
    table = pd.DataFrame(
        {"observed": observed, "regrown": by_network.median(), "alike": is_small | may_be_chance}
    )
    return table.rename_axis("trait").reset_index()
