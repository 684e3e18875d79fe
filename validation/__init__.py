"""Theory against simulation."""

from .comparison import Comparison, compare
from .delta import DeltaFit, checks, delta_fit
from .histories import History, history
from .reproduction import reproduce

__all__ = [
    "Comparison",
    "DeltaFit",
    "History",
    "checks",
    "compare",
    "delta_fit",
    "history",
    "reproduce",
]
