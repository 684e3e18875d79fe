"""A model's text as arrays that depend on its free constants.

formulas    its curves and numbers
priors      its laws, as points to integrate over, on the `grids` of their pieces
free        curves and laws that have no formula
constants   the domain, scale and start of each constant
"""

from .constants import Constants
from .formulas import Formula, number
from .free import FreeCurve, FreeLaw
from .grids import NEAR_KNEE, Survey
from .priors import Beside, JointPrior, Prior, StatedPrior, normalised

__all__ = [
    "NEAR_KNEE",
    "Beside",
    "Constants",
    "Formula",
    "FreeCurve",
    "FreeLaw",
    "JointPrior",
    "Prior",
    "StatedPrior",
    "Survey",
    "normalised",
    "number",
]
