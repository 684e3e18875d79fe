"""Fitting the ranking model.

`family` has the families that a fit compares, with their `fading`, and `stated` a user's own.
`search` climbs them. `likelihood` has the mathematics: it sums over `steps`, weighted by `ageing`,
and integrates each node's `posterior` over one of the `priors`. `paper_method` uses none of these.
"""

from . import paper_method
from .family import ALPHA, BETA, RankingFamily
from .search import is_steep, stated_ranking, usual_rankings

__all__ = [
    "ALPHA",
    "BETA",
    "RankingFamily",
    "is_steep",
    "paper_method",
    "stated_ranking",
    "usual_rankings",
]
