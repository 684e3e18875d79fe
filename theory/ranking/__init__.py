"""The theory of the ranking model."""

from .derivation import RankingDerivation
from .solution import RankingSolution, active_nodes, mean_indegree

__all__ = ["RankingDerivation", "RankingSolution", "active_nodes", "mean_indegree"]
