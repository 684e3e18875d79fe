"""The discrete power law that best fits the tail of some degrees, grown or observed.

`power_law` fits a `tally` of the degrees, with the compiled `loops`.
"""

from .power_law import LEAST_DISTINCT, RELIABLE_SIZE, Estimate, PowerLaw, estimate, likeliest
from .tally import Tally, joined, tally_of

__all__ = [
    "LEAST_DISTINCT",
    "RELIABLE_SIZE",
    "Estimate",
    "PowerLaw",
    "Tally",
    "estimate",
    "joined",
    "likeliest",
    "tally_of",
]
