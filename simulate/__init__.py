"""Growing networks, by exact compiled samplers. Nothing here knows the theory."""

from . import linear  # noqa: F401  (it registers its samplers)
from .growth import grow
from .network import Network
from .streams import replicate_seed

__all__ = ["Network", "grow", "replicate_seed"]
