"""Observed networks: reading them, fitting the ranking model or a tail, and counterfactuals."""

from .counterfactuals import counterfactual, figure_6 as figure_6
from .fitting import fit
from .reading import Options as Options, read, read_degrees as read_degrees
from .result import Fit
from .tails import LognormalFit, TailFit, tail

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = ["Fit", "LognormalFit", "TailFit", "counterfactual", "fit", "read", "tail"]
