"""The laws of per-node values, and other libraries' laws as ours."""

from .base import Fixed, Law, Mixture, Observed, Unknown, law
from .densities import Density, Truncated, definite
from .families import Beta, Exponential, Gamma, Lognormal, Pareto, Power, Uniform

__all__ = [
    "Beta",
    "Density",
    "Exponential",
    "Fixed",
    "Gamma",
    "Law",
    "Lognormal",
    "Mixture",
    "Observed",
    "Pareto",
    "Power",
    "Truncated",
    "Uniform",
    "Unknown",
    "definite",
    "law",
]
