"""What a model is: its laws, its parameters and its text form.

`base` says what every model shares, and `domains` what a field may hold. The models themselves are
in `fitness`, `preferential`, `bollobas` and `ranking`, whose ways of ordering nodes are `rankers`.
"""

from .base import Model, as_model as as_model, parse
from .checks import (
    MAX_DIGITS as MAX_DIGITS,
    MAX_GRID as MAX_GRID,
    MAX_NODES as MAX_NODES,
    AccuracyError,
    rounded_up as rounded_up,
    suggest as suggest,
    whole_number as whole_number,
)
from .curves import MAX_RATE as MAX_RATE, Curve as Curve, display_name as display_name
from .domains import Curves, Domain, Interval, Laws, LinkCounts, WholeNumbers
from .grids import grid as grid, label as label
from .laws import (
    Beta,
    Density,
    Exponential,
    Gamma,
    Geometric,
    Law,
    Lognormal,
    Pareto,
    Poisson,
    Power,
    Transformed,
    Truncated,
    Uniform,
    Unknown,
    Zipf,
    law,
    probes as probes,
)
from .output import to_latex, to_markdown
from .rankers import Custom as Custom, Indegree, Promoted, Random, Ranker, Rescaled
from .text import named

# isort: off
# Messages list the models in the order in which they are defined.
from .fitness import Additive, Directed, Multiplicative
from .preferential import Preferential
from .bollobas import Bollobas
from .ranking import Ranking
# isort: on

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = [
    "AccuracyError",
    "Additive",
    "Beta",
    "Bollobas",
    "Curves",
    "Density",
    "Directed",
    "Domain",
    "Exponential",
    "Gamma",
    "Geometric",
    "Indegree",
    "Interval",
    "Law",
    "Laws",
    "LinkCounts",
    "Lognormal",
    "Model",
    "Multiplicative",
    "Pareto",
    "Poisson",
    "Power",
    "Preferential",
    "Promoted",
    "Random",
    "Ranker",
    "Ranking",
    "Rescaled",
    "Transformed",
    "Truncated",
    "Uniform",
    "Unknown",
    "WholeNumbers",
    "Zipf",
    "law",
    "named",
    "parse",
    "to_latex",
    "to_markdown",
]
