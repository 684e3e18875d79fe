"""A sampler for each model, and the parts from which a new one is made.

A *sampler* is a function from a model and a `Plan` to a `Network`. It usually takes four steps:

1. Choose the `Opening` that growth starts from: `one_node`, `ring` or `complete_graph`.
2. Draw the nodes' values, with `draw_values`.
3. Draw the links, from ``plan.generator(Purpose.TARGETS)``. `Opening.followed_by` joins them on.
   Where the rates never fall, `attach` draws them all from some `Rates`.
4. Return `Opening.grown`.

`register_sampler` then makes it known to `grow`, and so to sweeps and the commands.
"""

from ..machine import require_memory
from ..streams import Purpose

# Importing a model's file registers its sampler.
from . import additive, bollobas, directed, multiplicative, preferential, ranking  # noqa: F401
from .contract import (
    Plan,
    register_sampler,
    sampler_of as sampler_of,
    stream_version as stream_version,
)
from .openings import Opening, complete_graph, one_node, ring
from .ranking import (
    Course as Course,
    Removals as Removals,
    draw_targets as draw_targets,
    removals_in_order as removals_in_order,
)
from .trees import (
    History as History,
    Recency as Recency,
    TreeRates as TreeRates,
    draw_by_tree as draw_by_tree,
)
from .urns import Rates, attach
from .values import LARGEST_VALUE as LARGEST_VALUE, draw_values

# The names for writing a sampler. Those imported `as` themselves are for the rest of `simulate`.
__all__ = [
    "Opening",
    "Plan",
    "Purpose",
    "Rates",
    "attach",
    "complete_graph",
    "draw_values",
    "one_node",
    "register_sampler",
    "require_memory",
    "ring",
]
