"""The theory of the rate ζr + η, in numbers and in symbols."""

from .critical import critical_value
from .derivation import LinearDerivation
from .moment import Equation, Root
from .solution import FitnessSolution

__all__ = ["Equation", "FitnessSolution", "LinearDerivation", "Root", "critical_value"]
