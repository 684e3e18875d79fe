"""Maximising a family's likelihood, choosing among families, and intervals."""

from .estimation import Estimate

__all__ = ["Estimate"]
