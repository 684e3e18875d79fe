"""Theory against simulation."""

from .comparison import Comparison, compare
from .delta import DeltaFit, delta_fit
from .histories import History, history
from .papers import reproduce
from .validate import checks
from .verdicts import worst as worst

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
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
