"""The sampler of the multiplicative model."""

import numpy as np

from ...models import Additive, Multiplicative
from ..machine import require_memory
from ..network import Network
from ..streams import Purpose
from .contract import Plan, register_sampler
from .openings import TARGETS, Opening, complete_graph
from .schedules import lay_even_links, possible_outdegrees, wanted_links
from .trees import DATED_BYTES_PER_NODE, TreeRates, attach_by_tree
from .urns import UNIT_ZETA, Rates, attach, draw_ends
from .values import draw_values, mean_links

_BYTES_PER_NODE = 24  # its two values, and its count of links
_BYTES_PER_LINK = 32.0  # its two ends, and room for three slots of the urn


@register_sampler(Multiplicative, stream_version=1, follows_dates=True)
def grow_by_linear_rates(model: Additive | Multiplicative, plan: Plan) -> Network:
    """Each newcomer links to distinct older nodes, in proportion to ζr + η."""
    node_bytes = DATED_BYTES_PER_NODE if plan.dates else _BYTES_PER_NODE
    require_memory(plan.n, plan.n * (node_bytes + _BYTES_PER_LINK * mean_links(model, plan)))
    opening = complete_graph(model, plan)
    values = draw_values(model, plan)
    if plan.given or plan.start or "links" in values:
        ends = _attach_unevenly(model, plan, opening, values)
    else:
        ends = _attach_evenly(model.links, plan, opening, values)
    return opening.grown(model, plan, ends, values)


def _attach_evenly(
    links: int, plan: Plan, opening: Opening, values: dict[str, np.ndarray]
) -> np.ndarray:
    """The usual case, which needs no schedule: every newcomer makes the same number of links."""
    zeta = values.get("zeta", UNIT_ZETA)
    # Without a law of its own, η is ℓζ.
    rates = Rates(zeta, eta=values["eta"]) if "eta" in values else Rates(zeta, head=links)
    ends = lay_even_links(opening, plan.n, links)
    random = plan.loop_state(Purpose.TARGETS)
    draw_ends(ends[TARGETS, opening.links :], rates, plan.n, opening.nodes, random, links)
    return ends


def _attach_unevenly(
    model: Additive | Multiplicative, plan: Plan, opening: Opening, values: dict[str, np.ndarray]
) -> np.ndarray:
    """The general case: a law of links, the user's values or times, or the user's start."""
    zeta = values.get("zeta", UNIT_ZETA)
    wanted = wanted_links(model, plan, opening, values)
    eta = np.broadcast_to(model.complete(values)["eta"], plan.n).copy()
    if plan.start:  # the links that its nodes have already received go into their η
        old = slice(opening.nodes)
        received = opening.degree - opening.waiting(plan) - wanted[old]
        eta[old] = np.maximum(eta[old] + zeta[old] * received, 0)
    counts, floor = possible_outdegrees(model, plan, opening, wanted, eta, zeta)
    eta = np.where(eta > 0, eta, floor * zeta)
    random = plan.loop_state(Purpose.TARGETS)
    if plan.dates:  # the urn would count each link at once
        rates = TreeRates(zeta, np.zeros(plan.n, np.int32), _linear_kernel, eta)
        return attach_by_tree(opening, plan.dates, counts, rates, random)
    return attach(opening, plan.n, counts, Rates(zeta, eta=eta), random)


def _linear_kernel(needed: int) -> np.ndarray:
    """The kernel r, to twice the need so that it is seldom made again."""
    return np.arange(2.0 * needed + 1)
