"""The laws of per-node values, and other libraries' laws as ours.

`base` says what a law is. `families`, `counts`, `densities`, `discrete`, `mixtures`, `truncation`
and `functions` are the kinds of law. `conversion` makes one from whatever the user gave, through
the `adapters` for other libraries, and `validity` checks that a model can use it.
"""

from .adapters import is_scipy_law
from .base import AtomTable, Law, Unknown
from .conversion import law
from .counts import Geometric, Poisson, Zipf
from .densities import Density, definite
from .discrete import Fixed, Observed
from .families import Beta, Exponential, Gamma, Lognormal, Pareto, Power, Uniform
from .functions import Transformed
from .mixtures import Mixture
from .truncation import Truncated
from .validity import check_law, probes

__all__ = [
    "AtomTable",
    "Beta",
    "Density",
    "Exponential",
    "Fixed",
    "Gamma",
    "Geometric",
    "Law",
    "Lognormal",
    "Mixture",
    "Observed",
    "Pareto",
    "Poisson",
    "Power",
    "Transformed",
    "Truncated",
    "Uniform",
    "Unknown",
    "Zipf",
    "check_law",
    "definite",
    "is_scipy_law",
    "law",
    "probes",
]
