"""Observed networks: reading them, fitting the ranking model, and counterfactual rankings."""

from .counterfactuals import counterfactual, figure_6 as figure_6
from .fitting import fit
from .reading import read
from .result import Fit

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = ["Fit", "counterfactual", "fit", "read"]
