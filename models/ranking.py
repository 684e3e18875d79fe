"""The ranking model of Zhang et al."""

from dataclasses import dataclass
from typing import Any

from .base import Model, count
from .rankers import ranker


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Model, word="ranking"):
    r"""Growth that follows a ranking of the nodes, or else their hidden quality.

    Growth starts from ℓ nodes in a ring. Each newcomer links to ℓ distinct older nodes, drawn one
    after another from

    .. math:: P(j) = \beta\,\frac{\text{place}_j^{-\alpha}}{\sum \text{place}^{-\alpha}}
        + (1-\beta)\,\frac{q_j}{\sum q}

    Parameters
    ----------
    alpha : float
        How strongly the top places are favoured, from 0 to 100.
    beta : float
        The reliance on the ranking, from 0 to 1.
    links : int or law
        The links ℓ that each newcomer makes.
    ranker : Ranker, str, function or class
        `Indegree`, `Rescaled`, `Promoted`, `Random`, or your own ``(so_far, rng) -> scores``.
    quality : law
        The law of q ≥ 0.
    removal : float
        The probability that an active node is removed before each step.
    refresh : int
        The ranking is rebuilt at every step up to 100 nodes, and then at multiples of this. In
        between, newcomers join at the bottom.
    ageing : str or function, optional
        A function of ``age`` that multiplies quality. The newest node has age 0.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Ranking(alpha=1, beta=0.7, ranker="rescaled").ranker
    rescaled
    """

    directed = True
    usual_size = 10_000
    alpha: Any
    beta: Any
    links: Any = 6
    ranker: Any = "indegree"
    quality: Any = "pareto(2)"
    removal: Any = 0
    refresh: Any = 10
    ageing: Any = None

    def __post_init__(self) -> None:
        self._number("alpha", 0, 100, "[]")
        self._number("beta", 0, 1, "[]")
        self._number("removal", 0, 1, "[]")
        self._law("quality", zero=True)
        self._set(refresh=count("refresh", self.refresh), ranker=ranker(self.ranker))
        self._links()
        self._ageing()
        self._check_names()
