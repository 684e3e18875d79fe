"""The theory of attachment by a kernel that is not linear."""

from .derivation import KernelDerivation
from .solution import KernelSolution

__all__ = ["KernelDerivation", "KernelSolution"]
