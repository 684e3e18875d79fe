"""Observed networks: reading them, fitting the ranking model, and counterfactual rankings."""

from .counterfactuals import counterfactual
from .fitting import Fit, fit
from .reading import read

__all__ = ["Fit", "counterfactual", "fit", "read"]
