"""Theory against simulation."""

from .comparison import Comparison, compare
from .delta import DeltaFit, checks, delta_fit

__all__ = ["Comparison", "DeltaFit", "checks", "compare", "delta_fit"]
