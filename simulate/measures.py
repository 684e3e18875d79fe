"""Zhang et al.'s measures of quality promotion, quality detection and diversity."""

import math

import numpy as np

from ..models import whole_number
from .network import Network
from .rankers import scores


def in_top(values: np.ndarray, top: int) -> np.ndarray:
    """Each node's probability of being among the `top` when ties are broken at random."""
    cutoff = np.partition(values, -top)[-top]
    above = values > cutoff
    tied = values == cutoff
    places_left = top - np.count_nonzero(above)
    chances = above.astype(float)
    chances[tied] = places_left / np.count_nonzero(tied)
    return chances


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.einsum("i,i", a, b))  # BLAS would round differently with its number of threads


def _standardised(values: np.ndarray) -> np.ndarray:
    """The values centred and scaled to length 1, so that a dot product is a correlation."""
    size = np.abs(values).max()
    if not size < np.inf or values.min() == values.max():
        return np.full(len(values), np.nan)
    centred = values / size  # so that the squares cannot overflow
    centred -= centred.mean()
    return centred / math.sqrt(_dot(centred, centred))


def effective_nodes(indegree: np.ndarray) -> float:
    """(Σk)²/Σk², the inverse of Herfindahl's index."""
    k = np.asarray(indegree, float)
    return float(k.sum()) ** 2 / _dot(k, k) if k.any() else math.nan


def metrics(network: Network, top: int = 100) -> dict[str, float]:
    r"""How well a ranking network promotes quality, detects it, and spreads its links.

    Only active nodes count, and the scores are recomputed on the final network. A correlation
    with a constant is NaN.

    Parameters
    ----------
    network : Network
        One grown from a `Ranking` model.
    top : int
        The length of the lists that a precision compares, or all the nodes if they are fewer.

    Returns
    -------
    dict
        `promotion_r` and `detection_r` are Pearson's correlation of quality with indegree and with
        score. The two precisions are the expected overlap of their top lists over tie-breaks.
        `effective_nodes` is :math:`(\sum k)^2/\sum k^2`.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> simulate.metrics(simulate.grow("ranking(1, 0.7)", 50, rng=1))["promotion_precision"]
    1.0
    """
    if network.scorer is None:
        raise ValueError(
            "Metrics need the qualities of a network that was grown from a Ranking model. For any "
            "other, use scores and age_bias."
        )
    active = network.active
    indegree = network.indegree[active].astype(float)
    score = scores(network)[active]
    quality = network.value("quality")[active]
    top = min(whole_number("top", top, 1), len(quality))
    standard_quality = _standardised(quality)
    top_quality = in_top(quality, top)
    result = {}
    for name, values in (("promotion", indegree), ("detection", score)):
        result[f"{name}_r"] = _dot(_standardised(values), standard_quality)
        result[f"{name}_precision"] = _dot(in_top(values, top), top_quality) / top
    result["effective_nodes"] = effective_nodes(indegree)
    return result


def summary_measures(network: Network) -> dict[str, float]:
    """What is measured by default: `metrics` for the ranking model, and else the degrees."""
    if network.scorer:
        return metrics(network)
    degree = network.degree
    return {
        "largest_degree": int(degree.max()),
        "effective_nodes": effective_nodes(degree),
        "mean_degree": float(degree.mean()),
    }
