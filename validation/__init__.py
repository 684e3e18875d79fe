"""Theory against simulation."""

from .comparison import Comparison, compare
from .delta import DeltaFit, checks, delta_fit
from .reproduction import reproduce

__all__ = ["Comparison", "DeltaFit", "checks", "compare", "delta_fit", "reproduce"]
