"""The theory of the ranking model."""

from .derivation import RankingDerivation
from .solution import active_nodes, mean_indegree

__all__ = ["RankingDerivation", "active_nodes", "mean_indegree"]
