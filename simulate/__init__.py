"""Growing networks, by exact compiled samplers. Nothing here knows the theory."""

from . import samplers as samplers
from .degrees import plot_ccdf as plot_ccdf, share_at_least as share_at_least
from .growth import grow, require_memory as require_memory
from .machine import cores as cores, free_memory as free_memory
from .measures import (
    effective_nodes as effective_nodes,
    in_top as in_top,
    metrics,
    summary_measures as summary_measures,
)
from .network import Network
from .origin import Account as Account, Origin as Origin
from .parallel import (
    checkpoint as checkpoint,
    default_workers as default_workers,
    progress as progress,
    run_all as run_all,
)
from .scoring import SoFar, rescaled_scores as rescaled_scores, scores
from .streams import Purpose as Purpose, generator as generator, replicate_seed, seed_of as seed_of
from .sweeps import FailedPoint, contrast, plot_curve, plot_heat_map, read_store, summarise, sweep

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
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
