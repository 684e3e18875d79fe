"""Fitting a power law to the tail of some degrees.

`fitting` checks what the user gives, and has `simulate.power_laws` fit it. `resampling` gives the
errors and the p-value, and `lognormal` the rival law.
"""

from .fitting import tail
from .lognormal import LognormalFit
from .result import TailFit

__all__ = ["LognormalFit", "TailFit", "tail"]
