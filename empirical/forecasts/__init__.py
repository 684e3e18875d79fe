"""A fitted network's future. `forecasting` carries it on, and sums the nodes' `chances`."""

from .forecasting import forecast

__all__ = ["forecast"]
