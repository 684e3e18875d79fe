"""The theory of attachment by any kernel."""

from .solution import KernelSolution

__all__ = ["KernelSolution"]
