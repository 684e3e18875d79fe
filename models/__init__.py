"""What a model is: its laws, its parameters and its text form."""

from .checks import AccuracyError
from .densities import Density, Truncated
from .families import Beta, Exponential, Gamma, Lognormal, Pareto, Power, Uniform
from .fitness import Additive, Directed, Multiplicative
from .laws import Law, Unknown, law
from .model import Model, parse
from .naming import named
from .neighbours import Bollobas, Preferential
from .rankers import Indegree, Promoted, Random, Ranker, Rescaled
from .ranking import Ranking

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
