"""Fitting the ranking model.

`family` meets the contract of `inference`, and `search` says which of its families are compared.
`likelihood` has the mathematics. It sums over `steps` and integrates over each node's `posterior`,
whose compiled halves are `step_loops` and `node_loops`, until `settling` ends the iteration.
`ageing` and `priors` are the forms that can be fitted. `paper_method` uses none of these.
"""

from . import paper_method
from .family import DOMAINS, RankingFamily
from .posterior import Posterior
from .search import NO_RANKER, estimates, table

__all__ = [
    "DOMAINS",
    "NO_RANKER",
    "Posterior",
    "RankingFamily",
    "estimates",
    "paper_method",
    "table",
]
