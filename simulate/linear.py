"""The samplers of the models whose rates are linear in the degree. All use the one urn."""

from typing import NamedTuple

import numpy as np

from ..models import Additive, Bollobas, Directed, Multiplicative
from .growth import Plan, draw_values, mean_links, require_memory, sampler
from .network import Network
from .parallel import slices
from .schedule import (
    Opening,
    complete_graph,
    lay_links,
    no_target,
    one_node,
    own_links,
    possible_links,
    ring,
    waits,
)
from .streams import Purpose, generator, kernel_state

_NONE, _ZERO, _ONE = np.empty(0, np.int64), np.zeros(1), np.ones(1)


class Rates(NamedTuple):
    """A node that has received r links is drawn in proportion to ζ·(r + head) + η."""

    zeta: np.ndarray
    head: int = 0
    eta: np.ndarray = _ZERO


def draw_ends(
    chosen: np.ndarray,
    rates: Rates,
    n: int,
    present: int,
    random: np.uint64,
    links: int = 1,
    joins: np.ndarray = _NONE,
) -> None:
    """Draw one end of each link into `chosen`, starting with `present` nodes.

    Node t enters before link `joins[t]`, or else each enters after its own `links` links.
    """
    from .kernels import urn as kernels  # Numba is slow to import, and bad input should not wait

    zeta, head, eta = rates
    if (
        len(zeta) == len(eta) == 1
        and zeta[0]
        and float(eta[0]) / float(zeta[0]) in range(1, links + 2)
    ):
        head, eta = head + round(eta[0] / zeta[0]), _ZERO  # the same rates, in a quicker form
    state = np.zeros(1, kernels.STATE)
    start = state[0]
    start["random"], start["nodes"], start["slots"] = random, present, -1
    start["joins"] = joins[present] if len(joins) else links
    urn = kernels.Urn(
        eta,
        zeta,
        head,
        float(max(zeta.max(), eta.max())),
        eta is _ZERO,
        n,
        joins,
        links,
        chosen,
        received=np.zeros(n, np.int32),
        slots=np.empty(3 * (n * max(head, 1) + len(chosen) + kernels.SPARE_SLOTS), np.uint64),
        pool=np.empty(kernels.POOL, np.uint64),
        heavy=np.empty(links - 1, kernels.HEAVY),
        state=state,
    )
    for stop in slices(0, len(chosen), max(2_000_000 // (1 + links // 32), 1)):
        kernels.draw(tuple(urn), stop)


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
    counts = possible_links(links, eta > 0, opening, plan)
    ends, starts = lay_links(opening, n, counts)
    most, joins = int(counts.max(initial=1)), np.append(starts[1:] - first, len(ends[1]))
    draw_ends(ends[1, first:], Rates(zeta, eta=eta), n, present, random, most, joins)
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
        earned = values[name] * np.bincount(opening.ends[row], minlength=n) if plan.start else _ZERO
        random = kernel_state(plan.link_seed, purpose)
        draw_ends(new[row], Rates(values[name], 1, earned), n, opening.nodes, random, joins=joins)
    before = joins[:n] + opening.ends.shape[1] if plan.start else joins[:n]
    return opening.grown(
        model, plan, ends, values, (before, before.copy() if plan.start else before)
    )


def _bollobas(model: Bollobas, plan: Plan) -> Network:
    require_memory(plan.n, plan.n * (80 + 32 / (1 - model.b)))
    n, opening = plan.n, ring(plan, 3, 3)
    later, between = np.arange(opening.nodes, n), _arrivals(plan, opening, 1 - model.b)
    own = between[later] + later - opening.nodes  # the link that brings each later node
    share = generator(plan.link_seed, Purpose.FIRST_LAW).random(len(later))
    is_source = share * (model.a + float(model.c)) < model.a
    ends, new = _with_opening(opening, own[-1] + 1 if len(own) else 0)
    for row, delta, purpose in (
        (0, model.delta_out, Purpose.SOURCES),
        (1, model.delta_in, Purpose.TARGETS),
    ):
        brought = np.append(
            np.zeros(opening.nodes, bool), is_source != row
        )  # this end is the newcomer
        eta = float(delta) + brought + np.bincount(opening.ends[row], minlength=n)
        if not eta[: opening.nodes].any():
            raise no_target()
        joins = between + np.append(np.cumsum(~brought) - opening.nodes, n)
        drawn, fixed = np.ones(new.shape[1], bool), own[brought[later]]
        drawn[fixed], new[row, fixed] = False, later[brought[later]]
        chosen = np.empty(new.shape[1] - len(fixed), np.int32)
        draw_ends(
            chosen,
            Rates(_ONE, eta=eta),
            n,
            opening.nodes,
            kernel_state(plan.link_seed, purpose),
            joins=joins,
        )
        new[row][drawn] = chosen
    before = np.append(np.zeros(opening.nodes, int), own + opening.ends.shape[1])
    return opening.grown(model, plan, ends, {}, (before, before + 1))


sampler.register(Additive, _attach)
sampler.register(Multiplicative, _attach)
sampler.register(Directed, _directed)
sampler.register(Bollobas, _bollobas)
