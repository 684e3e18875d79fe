"""Growing networks, by exact compiled samplers. Nothing here knows the theory."""

from . import linear, preferential, ranking  # noqa: F401  (they register their samplers)
from .growth import grow
from .measures import metrics
from .network import Network
from .scoring import SoFar, scores
from .store import read_store
from .streams import replicate_seed
from .summaries import contrast, plot_curve, plot_heat_map, summarise
from .sweeps import FailedPoint, sweep

__all__ = [
    "FailedPoint",
    "Network",
    "SoFar",
    "contrast",
    "grow",
    "metrics",
    "plot_curve",
    "plot_heat_map",
    "read_store",
    "replicate_seed",
    "scores",
    "summarise",
    "sweep",
]
