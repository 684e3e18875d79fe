"""The urn: exact draws in proportion to ζ·(r + head) + η, as links and nodes arrive.

Here r is the links that a node has received. The urn serves any rate that never falls, so a rising
kernel of the degree can stand in for r + head.

The urn is one array of *slots*. A slot holds a node and a weight of at most one *unit*, so a draw
is a uniform slot kept with the chance of its weight. A larger weight takes several slots.

Draws are made in bulk, into a *pool*, so that their cache misses overlap. A link is served from the
pool with probability (weight then)/(weight now), and otherwise from the slots added since.

Targets are distinct by redrawing. So that this cannot stall, the few *heavy* nodes that outweigh
the rest are kept outside the urn, in a list from which a chosen one is simply left out. When
rejections have cost as much as laying the urn out afresh, it is laid out afresh, with a new unit
and list.
"""

from .draws import POOL_SIZE, draw, number_sources
from .slots import HEAVY, SLOTS_PER_TOKEN, SPARE_SLOTS, STALE, STATE, Urn

__all__ = [
    "HEAVY",
    "POOL_SIZE",
    "SLOTS_PER_TOKEN",
    "SPARE_SLOTS",
    "STALE",
    "STATE",
    "Urn",
    "draw",
    "number_sources",
]
