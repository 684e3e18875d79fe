"""Observed networks: reading them, fitting a model or a tail, forecasts and counterfactuals."""

from .counterfactuals import counterfactual, figure_6 as figure_6
from .fitting import fit
from .forecasts import forecast
from .reading import Options as Options, read, read_degrees as read_degrees
from .results import Fit, FreeCurves
from .tails import LognormalFit, TailFit, tail

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = [
    "Fit",
    "FreeCurves",
    "LognormalFit",
    "TailFit",
    "counterfactual",
    "fit",
    "forecast",
    "read",
    "tail",
]
