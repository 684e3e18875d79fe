"""The samplers of the models whose rates are linear in the degree. All use the one urn."""

import numpy as np

from ...models import Additive, Bollobas, Directed, Multiplicative
from ..growth import Plan, draw_values, mean_links, require_memory, sampler
from ..network import Network
from ..streams import Purpose, generator, kernel_state
from .openings import (
    Opening,
    complete_graph,
    demand,
    lay_links,
    no_target,
    one_node,
    own_links,
    ring,
    waits,
)
from .urns import NO_ETA, Rates, attach, draw_ends

_ONE = np.ones(1)


def _attach(model: Additive | Multiplicative, plan: Plan) -> Network:
    n, random = plan.n, kernel_state(plan.link_seed, Purpose.TARGETS)
    require_memory(n, n * (24 + 32.0 * mean_links(model, plan)))
    opening, values = complete_graph(model, plan), draw_values(model, plan)
    zeta, first, present = values.get("zeta", _ONE), opening.ends.shape[1], opening.nodes
    if not (plan.given or plan.start or "links" in values):
        rates = Rates(zeta, eta=values["eta"]) if "eta" in values else Rates(zeta, model.links)
        ends, _ = lay_links(opening, n, model.links)
        draw_ends(ends[1, first:], rates, n, present, random, model.links)
        return opening.grown(model, plan, ends, values)
    links = own_links(model, plan, opening, values)
    eta = np.broadcast_to(model.complete(values)["eta"], n).copy()
    if plan.start:  # the links that its nodes have already received
        eta[:present] = np.maximum(
            eta[:present] + zeta[:present] * (opening.degree - links[:present]), 0
        )
    counts, floor = demand(model, plan, opening, links, eta, zeta)
    eta = np.where(eta > 0, eta, floor * zeta)
    ends = attach(opening, n, counts, Rates(zeta, eta=eta), random)
    return opening.grown(model, plan, ends, values)


def _arrivals(plan: Plan, opening: Opening, chance: float) -> np.ndarray:
    """The links between old nodes that come before each node, and one more to end on."""
    joins = waits(generator(plan.link_seed, Purpose.SCHEDULE), plan.n + 1, chance).astype(np.int64)
    joins[: opening.nodes], joins[plan.n] = 0, 1
    return np.cumsum(joins, out=joins)


def _with_opening(opening: Opening, links: int) -> tuple[np.ndarray, np.ndarray]:
    """Room for both ends of all the links, and the part of it that is still to be drawn."""
    first = opening.ends.shape[1]
    ends = np.empty((2, first + links), np.int32)
    ends[:, :first] = opening.ends
    return ends, ends[:, first:]


def _directed(model: Directed, plan: Plan) -> Network:
    require_memory(plan.n, plan.n * (48 + 24 * (1 - model.p) / model.p))
    n, opening, values = plan.n, one_node(plan), draw_values(model, plan)
    joins = _arrivals(plan, opening, model.p)
    ends, new = _with_opening(opening, joins[n - 1])
    # Given when the nodes arrive, the two ends of the links are independent.
    for row, name, purpose in ((0, "beta", Purpose.SOURCES), (1, "alpha", Purpose.TARGETS)):
        if not values[name][: opening.nodes].any():
            raise no_target()
        earned = (
            values[name] * np.bincount(opening.ends[row], minlength=n) if plan.start else NO_ETA
        )
        random = kernel_state(plan.link_seed, purpose)
        draw_ends(new[row], Rates(values[name], 1, earned), n, opening.nodes, random, joins=joins)
    before = joins[:n] + opening.ends.shape[1] if plan.start else joins[:n]
    return opening.grown(
        model, plan, ends, values, (before, before.copy() if plan.start else before)
    )


def _bollobas(model: Bollobas, plan: Plan) -> Network:
    require_memory(plan.n, plan.n * (80 + 32 / (1 - model.b)))
    n, opening = plan.n, ring(plan, 3, 3)
    first, between = opening.nodes, _arrivals(plan, opening, 1 - model.b)
    own = between[first:n] + np.arange(n - first)  # the link that brings each later node
    share = generator(plan.link_seed, Purpose.FIRST_LAW).random(n - first)
    is_source = share < model.a / (model.a + float(model.c))
    ends, new = _with_opening(opening, own[-1] + 1 if len(own) else 0)
    for row, delta, purpose in (
        (0, model.delta_out, Purpose.SOURCES),
        (1, model.delta_in, Purpose.TARGETS),
    ):
        brought = is_source != row  # whether this end of a node's own link is that node
        eta = np.append(np.bincount(opening.ends[row], minlength=first) * 1.0, brought)
        eta += delta
        if not eta[:first].any():
            raise no_target()
        joins, newcomers = between.copy(), np.flatnonzero(brought)
        joins[first:n] += np.cumsum(~brought, dtype=np.int32)
        joins[n] += n
        drawn, fixed = np.ones(new.shape[1], bool), own[newcomers]
        drawn[fixed], new[row][fixed] = False, newcomers + first
        chosen = np.empty(new.shape[1] - len(fixed), np.int32)
        draw_ends(
            chosen,
            Rates(_ONE, eta=eta),
            n,
            first,
            kernel_state(plan.link_seed, purpose),
            joins=joins,
        )
        new[row][np.flatnonzero(drawn)] = chosen
    before = np.append(np.zeros(opening.nodes, int), own + opening.ends.shape[1])
    return opening.grown(model, plan, ends, {}, (before, before + 1))


sampler.register(Additive, _attach)
sampler.register(Multiplicative, _attach)
sampler.register(Directed, _directed)
sampler.register(Bollobas, _bollobas)
