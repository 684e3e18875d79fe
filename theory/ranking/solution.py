"""The solutions of the ranking model."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...models import Ranking, whole_number
from ..degrees import DegreeLaw
from ..errors import NoLimit, no_theory
from ..finite import Group
from ..population import ScaledLaw, heavier, power_tail
from ..solution import LARGEST_NETWORK, Solution
from .finite import FiniteLaw
from .formulas import active_nodes, mean_indegree
from .limit import IndegreeLaw, UniformLaw
from .removal import ActiveAgeLaw, ring_size
from .repeats import share_of_random_ranking
from .scope import is_stale, require_fresh, require_theory, treats_all_alike

_MEAN_FIELD_ERROR = 0.02  # in the ccdf at a finite size
_MOST_UNSEEN_QUALITY = 0.04  # the share of ⟨q⟩ that may lie in qualities too rare to occur
_BURSTY_ALPHA = 0.5  # above it, the bursts from a stale random ranking show at a finite size


class RankingSolution(Solution):
    """The solution of `Ranking`: its `indegree` law, and its `exponent` in the limit.

    With `n` the law is a mean-field approximation at that size, for any α. Without, it is the
    limit, which a ranking by indegree has only for α < 1.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.solve("ranking(alpha=0.5, beta=1)").exponent
    3.0
    """

    scalars = ("exponent", "never_linked")

    def __init__(self, model: Ranking, n: int | None = None) -> None:
        require_theory(model)
        self.model = model
        self.n = n
        self._quality = ScaledLaw(model.quality, "quality")
        self._ranked = not treats_all_alike(model)
        self._alpha = float(model.alpha)
        self._beta = float(model.beta)
        self._require_no_bursts()
        if n:
            self.tolerance = _MEAN_FIELD_ERROR
        self._indegree = self._law_at(n) if n else self._limit_law()

    def _require_no_bursts(self) -> None:
        """A node that chance keeps at the top for several steps gets a burst of links."""
        bursty = self._alpha > _BURSTY_ALPHA if self.n else self._alpha >= 1
        if bursty and is_stale(self.model) and not self._ranked:
            raise no_theory(
                f"a random ranking that is kept for several steps, at alpha = {self._alpha:g}"
            )

    def _law_at(self, n: int) -> FiniteLaw:
        links = self.model.links
        whole_number("n", n, links + 1)
        require_fresh(self.model, n)
        return FiniteLaw(self._quality, n, links, self._alpha, self._beta, self._ranked)

    def _limit_law(self) -> DegreeLaw:
        links = self.model.links
        if not self._ranked:
            share = share_of_random_ranking(self._alpha, self._beta, links)
            return UniformLaw(self._quality, links, share)
        if self._alpha >= 1:
            raise NoLimit(
                "For alpha >= 1 the top places keep a share of all links, and alpha is "
                f"{self._alpha:g}. Give the number of nodes, as in n=10000, for the theory at that "
                "size."
            )
        return IndegreeLaw(self._quality, links, self._alpha, self._beta)

    @property
    def indegree(self) -> DegreeLaw:
        """The law of the links that a node has received."""
        return self._indegree

    @property
    def exponent(self) -> float:
        """1 + min(1/α, s − 1) in the limit, for a quality density q^−s. NaN where α ≥ 1."""
        alpha = self.model.alpha
        if self._ranked and alpha >= 1:
            return math.nan
        power = 1 / alpha if self._ranked else math.inf
        if self.model.beta != 1:
            power = heavier(power, power_tail(self._quality.law), "quality")
        return 1 + power

    @property
    def never_linked(self) -> float:
        """The share of nodes with indegree 0."""
        return float(self.indegree.pmf(0))

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"indegree": self.indegree}

    def mean_indegree(self, groups: Sequence[Group], quality: ArrayLike) -> np.ndarray:
        """The mean indegree at n, for each group of arrivals (first, last) and each quality."""
        law = self._indegree
        if isinstance(law, FiniteLaw) and all(
            1 <= first <= last <= law.n for first, last in groups
        ):
            return law.means(groups, quality)
        raise ValueError("This needs solve(model, n=), and groups of arrivals between 1 and n.")

    def mean_history(self, node: Mapping[str, float], arrival: int, t: np.ndarray) -> np.ndarray:
        arrival = max(arrival, 2)  # the formula diverges for the first node
        sizes = [max(size, arrival) for size in t]
        return np.array([mean_indegree(self.model, n, arrival, node["quality"]) for n in sizes])

    def convergence(self, name: str, n: int) -> float:
        """Putting t⟨q⟩ for Σq fails if qualities too rare to occur hold much of ⟨q⟩."""
        weights, q = self._quality.rule()
        best_first = np.argsort(-q)
        rare = best_first[np.cumsum(weights[best_first]) < 1 / n]
        unseen = weights[rare] @ q[rare]
        return 1.0 if self.model.beta < 1 and unseen > _MOST_UNSEEN_QUALITY else 0.0

    @property
    def remote(self) -> bool:
        return self.convergence("indegree", self.n or LARGEST_NETWORK) == 1

    def notes(self) -> list[str]:
        if self.remote:
            return [
                "Very rare qualities hold much of the mean, so networks stay far from this law."
            ]
        if self.n:
            return [
                "This is a mean-field approximation, good to about 2% and one node in the ccdf."
            ]
        return []


class RemovalSolution(Solution):
    """The solution of `Ranking` under removal: the active nodes and their ages, but no degrees.

    Attributes
    ----------
    active_nodes : float
        How many are expected at `n`. In the limit it is 1/removal.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.solve("ranking(1, 0.7, removal=0.002)").active_nodes
    500.0
    """

    scalars = ("active_nodes",)

    def __init__(self, model: Ranking, n: int | None = None) -> None:
        self.model = model
        self.n = n
        if n:
            whole_number("n", n, ring_size(model) + 1)
        self.active_nodes: float = float(active_nodes(model, n)) if n else 1 / model.removal

    @property
    def indegree(self) -> DegreeLaw:
        """There is no theory for it."""
        raise no_theory("the indegree under removal")

    @property
    def exponent(self) -> float:
        """There is no theory for it."""
        raise no_theory("the indegree under removal")

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"active_age": ActiveAgeLaw(self.model, self.n)} if self.n else {}

    def notes(self) -> list[str]:
        return ["There is no theory for the indegree under removal. Use sweep to simulate it."]
