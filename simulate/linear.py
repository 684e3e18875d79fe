"""The samplers of the models whose rates are linear in the degree. All use the one urn."""

import math
from typing import NamedTuple

import numpy as np

from ..models import Additive, Directed, Multiplicative
from .growth import Plan, draw_values, mean_links, require_memory, sampler
from .network import Network
from .parallel import slices
from .schedule import complete_graph, lay_links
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
    n, random = plan.n, kernel_state(plan.seed, Purpose.TARGETS)
    require_memory(n, n * (24 + 32.0 * mean_links(model, plan)))
    opening, values = complete_graph(plan, model.links + 1), draw_values(model, plan)
    zeta, first = values.get("zeta", _ONE), opening.ends.shape[1]
    if not plan.given:
        rates = Rates(zeta, eta=values["eta"]) if "eta" in values else Rates(zeta, model.links)
        ends, _ = lay_links(opening, n, model.links)
        draw_ends(ends[1, first:], rates, n, opening.nodes, random, model.links)
        return Network(model, n, ends.T, values, plan.seed)
    eta = np.broadcast_to(model.complete(values)["eta"], n).copy()
    linkable = np.cumsum(eta > 0)[opening.nodes - 1 : -1]
    counts = np.minimum(
        np.broadcast_to(values.get("links", model.links), n)[opening.nodes :], linkable
    )
    ends, starts = lay_links(opening, n, counts)
    most, joins = int(counts.max(initial=1)), np.append(starts[1:] - first, len(ends[1]))
    draw_ends(ends[1, first:], Rates(zeta, eta=eta), n, opening.nodes, random, most, joins)
    return Network(model, n, ends.T, values, plan.seed)


def _directed(model: Directed, plan: Plan) -> Network:
    n, seed = plan.n, plan.seed
    require_memory(n, n * (48 + 24 * (1 - model.p) / model.p))
    fitness = draw_values(model, plan)
    if plan.given and not all(values[0] > 0 for values in fitness.values()):
        raise ValueError(
            "The first node's alpha and beta must be positive, or no link can be made."
        )
    waits = generator(seed, Purpose.SCHEDULE).standard_exponential(n + 1)
    waits *= -1 / math.log1p(-model.p)
    before = waits.astype(np.int64)  # a geometric number of links before each node
    before[0], before[n] = 0, 1
    np.cumsum(before, out=before)
    ends = np.empty((2, before[n - 1]), np.int32)
    for row, name, purpose in ((0, "beta", Purpose.SOURCES), (1, "alpha", Purpose.TARGETS)):
        # Given when the nodes arrive, the two ends of the links are independent.
        rates = Rates(fitness[name], head=1)
        draw_ends(ends[row], rates, n, 1, kernel_state(seed, purpose), joins=before)
    return Network(model, n, ends.T, fitness, seed, timing=(before[:n], before[:n]))


sampler.register(Additive, _attach)
sampler.register(Multiplicative, _attach)
sampler.register(Directed, _directed)
