"""The theory of the ranking model."""

from .derivation import RankingDerivation
from .formulas import active_nodes, mean_indegree
from .solution import RankingSolution, RemovalSolution

__all__ = [
    "RankingDerivation",
    "RankingSolution",
    "RemovalSolution",
    "active_nodes",
    "mean_indegree",
]
