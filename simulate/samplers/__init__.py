"""A sampler for each model."""

from . import linear as linear, preferential as preferential
from .ranking import tied_places

__all__ = ["tied_places"]
