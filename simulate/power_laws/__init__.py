"""The discrete power law that best fits the tail of some degrees, grown or observed.

`power_law` fits a `tally` of the degrees, with the compiled `loops`.
"""

from .power_law import LEAST_DISTINCT, Estimate, PowerLaw, estimate
from .tally import Tally, joined, tally_of

__all__ = ["LEAST_DISTINCT", "Estimate", "PowerLaw", "Tally", "estimate", "joined", "tally_of"]
