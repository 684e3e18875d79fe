"""The theory of a model: `derive` gives symbols and `solve` numbers. Nothing here is random."""

from ..models import AccuracyError
from . import kernel as kernel
from .degrees import DegreeLaw
from .derivation import Derivation, derive
from .linear import critical_value
from .population import NoStationaryLaw, Pair, Tail
from .ranking import active_nodes, mean_indegree
from .solution import Solution, solution_of as solution_of, solve
from .tables import rows as rows, table

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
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
