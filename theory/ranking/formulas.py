"""The ranking model's closed formulas, which need no solution."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from ...models import MAX_NODES, Ranking, as_model, whole_number
from ..errors import NoTheory
from ..population import ScaledLaw
from .removal import active_from_age, ring_size
from .repeats import share_of_random_ranking
from .scope import require_fresh, require_theory, treats_all_alike


def _as_ranking(model: Ranking | str) -> Ranking:
    ranking = as_model(model)
    if not isinstance(ranking, Ranking):
        raise TypeError(f"This needs a Ranking model, but got {ranking}.")
    ranking.require_values()
    return ranking


@overload
def active_nodes(model: Ranking | str, n: float) -> float: ...  # pyright: ignore[reportOverlappingOverload]
@overload
def active_nodes(model: Ranking | str, n: ArrayLike) -> np.ndarray: ...
def active_nodes(model: Ranking | str, n: ArrayLike) -> float | np.ndarray:
    r"""The expected number of active nodes when n have arrived, under the removal rate μ.

    After the :math:`s = n - \ell` steps that follow the starting ring, this is
    :math:`(1 - (1-\mu)^s)/\mu + \ell(1-\mu)^s`. For small μ it is Zhang et al.'s
    :math:`1/\mu + (1 - 1/\mu)e^{-\mu(n-1)}`.

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(float(theory.active_nodes("ranking(1, 0.7, removal=5e-4)", 10_000)))
    1987
    """
    ranking = _as_ranking(model)
    if not np.all(np.asarray(n, float) >= 1):
        raise ValueError("n must be at least 1.")
    return active_from_age(float(ranking.removal), ring_size(ranking), n, age=1)[()]


def mean_indegree(
    model: Ranking | str, n: int, arrival: ArrayLike, quality: ArrayLike
) -> np.ndarray:
    r"""The mean-field indegree, among n nodes, of the one that arrived i-th.

    .. math:: \bar k = \ell\,[(1-\beta)\,q/\langle q\rangle + \beta]\,\ln\frac{n-1}{i-1}

    It holds where the ranking treats all nodes alike: at β = 0, at α = 0, and for the random
    ranker. For the indegree ranker use ``solve(model, n=n).mean_indegree``.

    Parameters
    ----------
    model : Ranking or str
    n : int
    arrival : int or array
        i, counting from 1. The formula needs i ≥ 2.
    quality : float or array

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(float(theory.mean_indegree("ranking(1, 0)", 10_000, 101, 2)), 3)
    27.63
    """
    model = _as_ranking(model)
    n = whole_number("n", n, 2, MAX_NODES)
    require_theory(model)
    if not treats_all_alike(model):
        raise NoTheory(
            "The mean-field formula needs beta = 0, alpha = 0 or the random ranker. For the "
            "indegree ranker use solve(model, n=n).mean_indegree."
        )
    require_fresh(model, n)
    arrival = np.asarray(arrival, float)
    quality = np.asarray(quality, float)
    if not (np.all((arrival >= 2) & (arrival <= n)) and np.all(quality >= 0)):
        raise ValueError(f"arrival must lie between 2 and n = {n}, and quality must be at least 0.")
    mean = ScaledLaw(model.quality, "quality").mean
    relative = quality / mean if mean else np.ones_like(quality)
    share = share_of_random_ranking(model.alpha, model.beta, model.links)
    rate = (1 - share) * relative + share
    return model.links * rate * np.log((n - 1) / (arrival - 1))
