"""Whether networks regrown from a fitted model look like the data."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...models import Model
from ...simulate import Seed, effective_nodes, replicate_seed, run_all
from ..histories import History, NodeValues

# Enough for a standard deviation, and few enough that each can be fitted again.
_USUAL_NETWORKS = 20
# Large networks differ so little that the 10% below decides, so a few of those are enough.
_LINKS_TO_REGROW = 20_000_000
_FEWEST_NETWORKS = 4

# A trait differs only if the gap is both large enough to matter and too large to be chance.
RATIO_THAT_MATTERS = 1.1
_DEVIATIONS_BEYOND_CHANCE = 4
OFFSET = 1e-3  # traits are compared by their logarithms, and may be 0


class Portrait(NamedTuple):
    """What is kept of a network: some traits by which to tell it from another, and its degrees."""

    traits: dict[str, float]
    nodes_by_indegree: np.ndarray

    @classmethod
    def of(cls, history: History) -> "Portrait":
        """That of a history."""
        indegree = history.indegree
        traits = {
            "share never linked": float(np.mean(indegree == 0)),
            "99th percentile of indegree": _99th_percentile(indegree),
            "effective nodes": effective_nodes(indegree),
            "median age of a link's target": float(np.median(history.target_ages)),
        }
        return cls(traits, np.bincount(indegree))


def _99th_percentile(indegree: np.ndarray) -> float:
    """The mean of the three indegrees around it, which moves in finer steps than one does."""
    top_count = math.ceil(len(indegree) / 100)
    from_just_below = np.sort(indegree)[-(top_count + 1) :]
    return float(from_just_below[:3].mean())


def networks_to_regrow(history: History) -> int:
    """How many networks a history is compared with."""
    return int(np.clip(_LINKS_TO_REGROW // len(history.targets), _FEWEST_NETWORKS, _USUAL_NETWORKS))


def regrown_portraits(
    history: History, model: Model, seed: Seed, values: NodeValues
) -> list[Portrait]:
    """Those of networks regrown from a model. Any values that are not given are drawn afresh."""

    def measure(replicate: int) -> Portrait:
        network = history.regrow(model, replicate_seed(seed, replicate), values)
        return Portrait.of(history.like(network))

    return run_all(measure, range(networks_to_regrow(history)), "Resampling")


def resemblance(data: Portrait, regrown: Sequence[Portrait]) -> pd.DataFrame:
    """A row for each `trait`: as `observed`, its median when `regrown`, and if they are `alike`."""
    observed = pd.Series(data.traits)
    by_network = pd.DataFrame([portrait.traits for portrait in regrown])
    logs = (by_network + OFFSET).apply(np.log)
    observed_logs = (observed + OFFSET).apply(np.log)
    gap = (observed_logs - logs.mean()).abs()
    is_small = gap < math.log(RATIO_THAT_MATTERS)
    may_be_chance = gap < _DEVIATIONS_BEYOND_CHANCE * logs.std()
    table = pd.DataFrame(
        {"observed": observed, "regrown": by_network.median(), "alike": is_small | may_be_chance}
    )
    return table.rename_axis("trait").reset_index()
