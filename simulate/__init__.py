"""Growing networks, by exact compiled samplers. Nothing here knows the theory.

`grow` checks what it is asked for and hands it to the model's sampler, which gives a `Network`.

samplers/   one for each model, and the parts from which a new one is made
rankers/    each ranker's scores, and its fast path
replay/     a model's rule, followed along a given network
power_laws/ the one that best fits the tail of some degrees
sweeps/     many networks over a grid
io/         files and other libraries' graphs
compiled/   the Numba loops
"""

from . import samplers as samplers
from .bias import AgeBias, age_bias
from .conversion import as_network as as_network
from .dates import Calendar as Calendar
from .degrees import plot_ccdf as plot_ccdf, share_at_least as share_at_least
from .growth import grow
from .machine import cores as cores, free_memory as free_memory, require_memory as require_memory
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
from .rankers import SoFar, rescaled_scores as rescaled_scores, scores
from .streams import (
    Purpose as Purpose,
    Seed as Seed,
    generator as generator,
    law_generator as law_generator,
    replicate_seed,
    seed_of as seed_of,
)
from .sweeps import FailedPoint, contrast, plot_curve, plot_heat_map, read_store, summarise, sweep

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = [
    "AgeBias",
    "FailedPoint",
    "Network",
    "SoFar",
    "age_bias",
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
