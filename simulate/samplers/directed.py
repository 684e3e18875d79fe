"""The sampler of the directed model, in which links join old nodes."""

import numpy as np

from ...models import Directed
from ..machine import require_memory
from ..network import Network
from ..streams import Purpose
from .contract import Plan, register_sampler
from .openings import SOURCES, TARGETS, no_target, one_node
from .schedules import links_between_old_nodes
from .urns import NO_ETA, Rates, draw_ends
from .values import draw_values

_BYTES_PER_NODE = 48  # its two values, its time of arrival, and its part of the urn
_BYTES_PER_LINK = 24  # its two ends, and its slots in one urn at a time


@register_sampler(Directed, stream_version=1)
def grow_directed(model: Directed, plan: Plan) -> Network:
    """Draw when the nodes arrive. Given that, the two ends of the links are independent."""
    n = plan.n
    links_per_node = (1 - model.p) / model.p
    require_memory(n, n * (_BYTES_PER_NODE + _BYTES_PER_LINK * links_per_node))
    opening = one_node(plan)
    values = draw_values(model, plan)
    joins = links_between_old_nodes(plan, opening, model.p)
    ends = opening.with_room(joins[n - 1])

    for row, fitness, purpose in (
        (SOURCES, values["beta"], Purpose.SOURCES),
        (TARGETS, values["alpha"], Purpose.TARGETS),
    ):
        if not fitness[: opening.nodes].any():
            raise no_target()
        earned = NO_ETA
        if plan.start:  # the rate that its links have already given its nodes
            earned = fitness * np.bincount(opening.ends[row], minlength=n)
        rates = Rates(fitness, head=1, eta=earned)
        random = plan.loop_state(purpose)
        draw_ends(ends[row, opening.links :], rates, n, opening.nodes, random, joins=joins)

    # The step that adds a node adds no link, so the two counts differ only within a start.
    before = after = joins[:n]
    if plan.start:
        before = before + opening.links
        after = before.copy()
    return opening.grown(model, plan, ends, values, (before, after))
