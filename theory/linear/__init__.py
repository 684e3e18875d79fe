"""The theory of the rate ζr + η: numbers here, and symbols in `derivation`."""

from .critical import critical_value
from .derivation import DirectedDerivation, FitnessDerivation, LinearDerivation, TwoSidedDerivation
from .law import LinearLaw
from .rates import has_linear_kernel, has_sides, sides
from .side import OFFSET, Side, linked_side
from .solution import (
    BollobasSolution,
    DirectedSolution,
    FitnessSolution,
    LinearSolution,
    TwoSidedSolution,
)

__all__ = [
    "OFFSET",
    "BollobasSolution",
    "DirectedDerivation",
    "DirectedSolution",
    "FitnessDerivation",
    "FitnessSolution",
    "LinearDerivation",
    "LinearLaw",
    "LinearSolution",
    "Side",
    "TwoSidedDerivation",
    "TwoSidedSolution",
    "critical_value",
    "has_linear_kernel",
    "has_sides",
    "linked_side",
    "sides",
]
