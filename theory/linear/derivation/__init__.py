"""The theory of the rate ζr + η in symbols."""

from .results import DirectedDerivation, FitnessDerivation, LinearDerivation, TwoSidedDerivation

__all__ = ["DirectedDerivation", "FitnessDerivation", "LinearDerivation", "TwoSidedDerivation"]
