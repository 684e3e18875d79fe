"""The sampler of Bollobás, Borgs, Chayes and Riordan's directed graph.

Each newcomer comes with an *entry link*, of which it is one end. Every other end is drawn.
"""

from typing import NamedTuple

import numpy as np

from ...models import Bollobas
from ..machine import require_memory
from ..network import Network
from ..streams import Purpose
from .contract import Plan, register_sampler
from .openings import SOURCES, TARGETS, Opening, no_target, ring
from .schedules import links_between_old_nodes
from .urns import UNIT_ZETA, Rates, draw_ends

_START_NODES = 3
_BYTES_PER_NODE = 80  # its entry link, its times of arrival, its η and its part of the urn
_BYTES_PER_LINK = 32  # its two ends, and its slots and working copies for one end at a time


class _Arrivals(NamedTuple):
    """When the nodes come. Links are counted from the end of the opening."""

    old_links: np.ndarray  # by node: the links between old nodes that come before it
    entry_links: np.ndarray  # by newcomer


@register_sampler(Bollobas, stream_version=1)
def grow_bollobas(model: Bollobas, plan: Plan) -> Network:
    """Draw when and how the nodes arrive. Given that, sources and targets are independent."""
    n = plan.n
    require_memory(n, n * (_BYTES_PER_NODE + _BYTES_PER_LINK / (1 - model.b)))
    opening = ring(plan, _START_NODES, least_n=_START_NODES)
    newcomers = n - opening.nodes
    old_links = links_between_old_nodes(plan, opening, 1 - model.b)
    entry_links = old_links[opening.nodes : n] + np.arange(newcomers)
    arrivals = _Arrivals(old_links, entry_links)
    source_share = model.a / (model.a + float(model.c))
    is_source = plan.generator(Purpose.ROLES).random(newcomers) < source_share

    ends = opening.with_room(entry_links[-1] + 1 if newcomers else 0)
    for row, enters_here, delta, purpose in (
        (SOURCES, is_source, model.delta_out, Purpose.SOURCES),
        (TARGETS, ~is_source, model.delta_in, Purpose.TARGETS),
    ):
        _fill_row(ends[row], opening, arrivals, enters_here, delta, plan.loop_state(purpose))

    before = np.append(np.zeros(opening.nodes, int), entry_links + opening.links)
    return opening.grown(model, plan, ends, {}, (before, before + 1))


def _fill_row(
    row: np.ndarray,
    opening: Opening,
    arrivals: _Arrivals,
    enters_here: np.ndarray,
    delta: float,
    random: np.uint64,
) -> None:
    """Fill in the new sources, or the new targets, by their degree at that end plus `delta`.

    `enters_here` says of each newcomer whether it is this end of its entry link.
    """
    first = opening.nodes
    n = first + len(enters_here)
    opening_degree = np.bincount(row[: opening.links], minlength=first).astype(float)
    eta = np.append(opening_degree, enters_here)  # the degree on arrival
    eta += delta
    if not eta[:first].any():
        raise no_target()

    # The urn counts only the ends that it draws.
    joins = arrivals.old_links.copy()
    joins[first:n] += np.cumsum(~enters_here, dtype=np.int32)
    joins[n] += n  # still beyond every link

    new_ends = row[opening.links :]
    entering = np.flatnonzero(enters_here)
    settled = arrivals.entry_links[entering]
    new_ends[settled] = entering + first
    is_drawn = np.ones(len(new_ends), bool)
    is_drawn[settled] = False
    chosen = np.empty(len(new_ends) - len(settled), np.int32)
    draw_ends(chosen, Rates(UNIT_ZETA, eta=eta), n, first, random, joins=joins)
    new_ends[np.flatnonzero(is_drawn)] = chosen
