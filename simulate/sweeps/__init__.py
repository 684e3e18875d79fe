"""Many networks over a grid: running them, storing their rows and summarising those."""

from .plots import plot_curve, plot_heat_map
from .points import FailedPoint
from .running import sweep
from .store import read_store
from .summaries import columns_of, contrast, summarise

__all__ = [
    "FailedPoint",
    "columns_of",
    "contrast",
    "plot_curve",
    "plot_heat_map",
    "read_store",
    "summarise",
    "sweep",
]
