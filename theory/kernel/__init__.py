"""The theory of attachment by a kernel that is not linear."""

from .derivation import KernelDerivation
from .growth import growth_of, leading_power
from .moment import KernelEquation, arrival_degrees
from .solution import KernelSolution

__all__ = [
    "KernelDerivation",
    "KernelEquation",
    "KernelSolution",
    "arrival_degrees",
    "growth_of",
    "leading_power",
]
