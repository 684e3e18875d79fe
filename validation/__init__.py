"""Theory against simulation."""

from .auditing import Audit, audit
from .comparison import Comparison
from .delta import DeltaFit, delta_fit
from .histories import History, history
from .papers import reproduce
from .plots import COMPARISON_INCHES as COMPARISON_INCHES, tally_inches as tally_inches
from .quantities import TailSeen
from .validate import checks, compare

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = [
    "Audit",
    "Comparison",
    "DeltaFit",
    "History",
    "TailSeen",
    "audit",
    "checks",
    "compare",
    "delta_fit",
    "history",
    "reproduce",
]
