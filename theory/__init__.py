"""The theory of a model: `derive` gives symbols and `solve` numbers. Nothing here is random."""

from ..models import AccuracyError
from . import linear, preferential, ranking, ranking_symbolic, symbolic  # noqa: F401  (they register the models)
from .critical import critical_value
from .degrees import DegreeLaw
from .ranking import active_nodes, mean_indegree
from .sides import NoStationaryLaw, Pair
from .solution import Solution, solve
from .steps import Derivation, derive
from .tables import table
from .tails import Tail

__all__ = [
    "AccuracyError",
    "DegreeLaw",
    "Derivation",
    "NoStationaryLaw",
    "Pair",
    "Solution",
    "Tail",
    "active_nodes",
    "critical_value",
    "derive",
    "mean_indegree",
    "solve",
    "table",
]
