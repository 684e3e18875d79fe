"""The ranking model of Zhang et al."""

from dataclasses import dataclass
from typing import Any, ClassVar

from .base import Model
from .domains import AGEING, Interval, Laws, LinkCounts, WholeNumbers
from .rankers import Rankers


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

    References
    ----------
    * Zhang, Medo, Lü and Mariani, "The long-term impact of ranking algorithms in growing
      networks".

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Ranking(alpha=1, beta=0.7, ranker="rescaled").ranker
    rescaled
    """

    alpha: Any
    beta: Any
    links: Any = 6
    ranker: Any = "indegree"
    quality: Any = "pareto(2)"
    removal: Any = 0
    refresh: Any = 10
    ageing: Any = None

    directed = True
    usual_size = 10_000
    domains: ClassVar = {
        "alpha": Interval(0, 100, "[]"),
        "beta": Interval(0, 1, "[]"),
        "removal": Interval(0, 1, "[]"),
        "quality": Laws(zero=True),
        "refresh": WholeNumbers(),
        "ranker": Rankers(),
        "links": LinkCounts(),
        "ageing": AGEING,
    }
