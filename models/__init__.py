"""What a model is: its laws, its parameters and its text form."""

from .checks import AccuracyError
from .densities import Density, Truncated
from .families import Beta, Exponential, Gamma, Lognormal, Pareto, Power, Uniform
from .fitness import Additive, Directed, Multiplicative
from .laws import Law, Unknown, law
from .model import Model, parse

__all__ = [
    "AccuracyError",
    "Additive",
    "Beta",
    "Density",
    "Directed",
    "Exponential",
    "Gamma",
    "Law",
    "Lognormal",
    "Model",
    "Multiplicative",
    "Pareto",
    "Power",
    "Truncated",
    "Uniform",
    "Unknown",
    "law",
    "parse",
]
