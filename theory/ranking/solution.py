"""The solution of the ranking model, where it has one."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...models import MAX_NODES, Indegree, Law, Random, Ranking, as_model, whole_number
from ..degrees import DegreeLaw
from ..population import NoStationaryLaw, Quality, tails
from ..solution import Solution, solution_of
from .finite import FiniteLaw
from .limit import IndegreeLaw, UniformLaw, share_of_random_ranking
from .removal import ActiveAgeLaw, active_from_age, ring_size


def no_theory(what: str) -> NoStationaryLaw:
    """The error for a case that can only be simulated."""
    return NoStationaryLaw(f"There is no theory for {what}. Use sweep to simulate it.")


def treats_all_alike(model: Ranking) -> bool:
    """Whether every node has the same chance from the ranking, whatever its past."""
    return model.beta == 0 or model.alpha == 0 or isinstance(model.ranker, Random)


def require_theory(model: Ranking) -> None:
    """Refuse a model whose indegree the theory does not describe."""
    if model.removal or model.ageing:
        raise no_theory(f"the indegree under {'removal' if model.removal else 'ageing'}")
    if isinstance(model.links, Law):
        raise no_theory("the ranking model with a law of links")
    if not (treats_all_alike(model) or isinstance(model.ranker, Indegree)):
        raise no_theory(f"the ranker {model.ranker} at beta > 0")


def is_stale(model: Ranking) -> bool:
    """Whether a ranking that matters is kept for several steps."""
    return model.refresh != 1 and model.alpha != 0 and model.beta != 0


def require_fresh(model: Ranking, n: int) -> None:
    """Refuse a ranking that is kept so long that newcomers' wait at the bottom matters."""
    if is_stale(model) and model.refresh > max(10, n / 200):
        raise no_theory(f"a ranking as stale as refresh = {model.refresh} at n = {n:,}")


class RemovalSolution(Solution):
    """Under removal the theory gives the active nodes and their ages, but not their degrees."""

    scalars = ("active_nodes",)

    def __init__(self, model: Ranking, n: int | None) -> None:
        self.model, self.n = model, n
        if n:
            whole_number("n", n, ring_size(model) + 1)
        self.active_nodes = float(active_nodes(model, n)) if n else 1 / model.removal

    @property
    def indegree(self) -> DegreeLaw:
        """There is none."""
        raise no_theory("the indegree under removal")

    exponent = indegree

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"active_age": ActiveAgeLaw(self.model, self.n)} if self.n else {}

    def notes(self) -> list[str]:
        return ["There is no theory for the indegree under removal. Use sweep to simulate it."]


class RankingSolution(Solution):
    """The solution of `Ranking`: its `indegree` law, and its `exponent` in the limit."""

    scalars = ("exponent", "never_linked")

    def __init__(self, model: Ranking, n: int | None) -> None:
        require_theory(model)
        self.model, self.n, self._quality = model, n, Quality(model.quality)
        alpha, beta, links = float(model.alpha), float(model.beta), model.links
        self._ranked = ranked = not treats_all_alike(model)
        if is_stale(model) and not ranked and (alpha > 0.5 if n else alpha >= 1):
            raise no_theory(
                f"a random ranking that is kept for several steps, at alpha = {alpha:g}"
            )
        if n:
            whole_number("n", n, links + 1)
            require_fresh(model, n)
            self.tolerance = 0.02
            self.indegree: Any = FiniteLaw(self._quality, n, links, alpha, beta, ranked)
        elif not ranked:
            share = share_of_random_ranking(alpha, beta, links)
            self.indegree = UniformLaw(self._quality, links, share)
        elif alpha < 1:
            self.indegree = IndegreeLaw(self._quality, links, alpha, beta)
        else:
            raise NoStationaryLaw(
                f"For alpha >= 1 the top places keep a share of all links, and alpha is {alpha:g}. "
                "Give the number of nodes, as in n=10000, for the theory at that size."
            )

    @property
    def exponent(self) -> float:
        """1 + min(1/α, s − 1) in the limit, for a quality density q^−s. NaN where α ≥ 1."""
        alpha, beta = self.model.alpha, self.model.beta
        if self._ranked and alpha >= 1:
            return math.nan
        own = 1 / alpha if self._ranked else math.inf
        return 1 + own if beta == 1 else tails.exponent(self._quality.side, own)

    @property
    def never_linked(self) -> float:
        """The share of nodes with indegree 0."""
        return float(self.indegree.pmf(0))

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"indegree": self.indegree}

    def mean_indegree(self, groups: Sequence[tuple[int, int]], quality: Any) -> np.ndarray:
        """The mean indegree at n, for each group of arrivals (first, last) and each quality."""
        if not self.n or not all(1 <= first <= last <= self.n for first, last in groups):
            raise ValueError("This needs solve(model, n=), and groups of arrivals between 1 and n.")
        return self.indegree.means(groups, quality)

    def mean_history(self, node: dict[str, Any], arrival: int, t: Any) -> Any:
        arrival = max(arrival, 2)
        return [
            mean_indegree(self.model, max(size, arrival), arrival, node["quality"]) for size in t
        ]

    def convergence(self, name: str, n: int) -> float:
        """Putting t⟨q⟩ for Σq fails if qualities too rare to occur hold much of ⟨q⟩."""
        weights, q = self._quality.rule()
        order = np.argsort(-q)
        rare = order[np.cumsum(weights[order]) < 1 / n]
        return float(self.model.beta < 1 and weights[rare] @ q[rare] > 0.04)

    @property
    def remote(self) -> bool:
        return bool(self.convergence("indegree", self.n or 10**8))

    def notes(self) -> list[str]:
        if self.remote:
            return [
                "Very rare qualities hold much of the mean, so networks stay far from this law."
            ]
        return (
            ["This is a mean-field approximation, good to about 2% in the ccdf."] if self.n else []
        )


@solution_of.register
def _(model: Ranking, n: int | None, digits: int | None) -> Solution:
    if digits:
        raise ValueError("The ranking model is solved only in floating point. Leave out digits.")
    return (RemovalSolution if model.removal else RankingSolution)(model, n)


def _ranking(model: Ranking | str) -> Ranking:
    found = as_model(model)
    if not isinstance(found, Ranking):
        raise TypeError(f"This needs a Ranking model, but got {found}.")
    found.require_values()
    return found


def active_nodes(model: Ranking | str, n: Any) -> Any:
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
    ranking = _ranking(model)
    if not np.all(np.asarray(n, float) >= 1):
        raise ValueError("n must be at least 1.")
    return active_from_age(float(ranking.removal), ring_size(ranking), n, 1)[()]


def mean_indegree(model: Ranking | str, n: int, arrival: Any, quality: Any) -> Any:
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
    model, n = _ranking(model), whole_number("n", n, 2, MAX_NODES)
    require_theory(model)
    if not treats_all_alike(model):
        raise NoStationaryLaw(
            "The mean-field formula needs beta = 0, alpha = 0 or the random ranker. For the "
            "indegree ranker use solve(model, n=n).mean_indegree."
        )
    require_fresh(model, n)
    arrival, quality = np.asarray(arrival, float), np.asarray(quality, float)
    if not (np.all((arrival >= 2) & (arrival <= n)) and np.all(quality >= 0)):
        raise ValueError(f"arrival must lie between 2 and n = {n}, and quality must be at least 0.")
    mean = Quality(model.quality).mean
    share = share_of_random_ranking(model.alpha, model.beta, model.links)
    rate = (1 - share) * (quality / mean if mean else 1 + 0 * quality) + share
    return model.links * rate * np.log((n - 1) / (arrival - 1))
