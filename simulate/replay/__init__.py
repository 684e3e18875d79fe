"""A model's rule, followed along a given network instead of drawn from."""

from .ranking import TiedPlaces, tied_places

__all__ = ["TiedPlaces", "tied_places"]
