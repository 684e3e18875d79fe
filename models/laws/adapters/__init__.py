"""SciPy's distributions and SymPy's random variables as our laws."""

from .scipy_discrete import discrete_law, listed_power_law
from .scipy_stats import from_scipy, is_scipy_law
from .sympy_stats import from_sympy, is_random

__all__ = [
    "discrete_law",
    "from_scipy",
    "from_sympy",
    "is_random",
    "is_scipy_law",
    "listed_power_law",
]
