"""Growing networks, by exact compiled samplers. Nothing here knows the theory."""

from . import linear, ranking  # noqa: F401  (they register their samplers)
from .growth import grow
from .measures import metrics
from .network import Network
from .scoring import SoFar, scores
from .streams import replicate_seed

__all__ = ["Network", "SoFar", "grow", "metrics", "replicate_seed", "scores"]
