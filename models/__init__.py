"""What a model is: its laws, its parameters and its text form."""

from .base import Model, as_model as as_model, grid as grid, label as label, parse, probes as probes
from .checks import (
    MAX_DIGITS as MAX_DIGITS,
    MAX_GRID as MAX_GRID,
    MAX_NODES as MAX_NODES,
    AccuracyError,
    suggest as suggest,
    whole_number as whole_number,
)
from .curves import Curve as Curve, display_name as display_name
from .fitness import Additive, Directed, Multiplicative
from .laws import (
    Beta,
    Density,
    Exponential,
    Gamma,
    Law,
    Lognormal,
    Pareto,
    Power,
    Truncated,
    Uniform,
    Unknown,
    law,
)
from .neighbours import Bollobas, Preferential
from .rankers import Custom as Custom, Indegree, Promoted, Random, Ranker, Rescaled
from .ranking import Ranking
from .text import named

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = [
    "AccuracyError",
    "Additive",
    "Beta",
    "Bollobas",
    "Density",
    "Directed",
    "Exponential",
    "Gamma",
    "Indegree",
    "Law",
    "Lognormal",
    "Model",
    "Multiplicative",
    "Pareto",
    "Power",
    "Preferential",
    "Promoted",
    "Random",
    "Ranker",
    "Ranking",
    "Rescaled",
    "Truncated",
    "Uniform",
    "Unknown",
    "law",
    "named",
    "parse",
]
