"""What a fit gives.

`reporting` makes a `fit` from some estimates, with its `notes`. `verdict` says what a comparison
shows. `resemblance` tests the model by regrowing it, and `plots` draws that. `curves` fits again
with no formula.
"""

from .curves import FreeCurves
from .fit import Fit, Method
from .reporting import report
from .resemblance import regrown_portraits

__all__ = ["Fit", "FreeCurves", "Method", "regrown_portraits", "report"]
