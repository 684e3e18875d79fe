"""The theory of attachment by a kernel that is not linear."""

from .derivation import KernelDerivation
from .growth import growth_of, leading_power
from .moment import KernelEquation
from .solution import KernelSolution

__all__ = ["KernelDerivation", "KernelEquation", "KernelSolution", "growth_of", "leading_power"]
