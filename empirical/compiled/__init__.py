"""The likelihoods' Numba loops. They allocate nothing, so their callers own all the arrays.

races           the chance of one step's set of distinct targets
lives, mixtures for models of rates: sums over the nodes' lives, and over their hidden values
ranking_steps, ranking_nodes    the same two jobs for the ranking model
powers          a quick exponential
"""

from . import lives, mixtures, ranking_nodes, ranking_steps
from .races import Track

__all__ = ["Track", "lives", "mixtures", "ranking_nodes", "ranking_steps"]
