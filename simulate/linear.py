"""The samplers of the models whose rates are linear in the degree. All use the one urn."""

import math
from typing import NamedTuple

import numpy as np

from ..models import Additive, Directed, Multiplicative
from .growth import draw_fitness, require_memory, sampler
from .network import Network
from .parallel import slices
from .streams import Purpose, Seed, generator, kernel_state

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


def _attach(model: Additive | Multiplicative, n: int, seed: Seed) -> Network:
    links = model.links
    if n <= links:
        raise ValueError(
            f"n must be larger than links, as growth starts from {links + 1} nodes, but got "
            f"n = {n}. Use n of at least {links + 1}."
        )
    require_memory(n, n * (24 + 32.0 * links))
    from .kernels.urn import number_sources

    fitness = draw_fitness(model, n, seed)
    zeta = fitness.get("zeta", _ONE)
    rates = Rates(zeta, eta=fitness["eta"]) if "eta" in fitness else Rates(zeta, head=links)
    first = links * (links + 1) // 2
    ends = np.empty((2, first + (n - links - 1) * links), np.int32)
    ends[:, :first] = np.nonzero(np.greater.outer(*[np.arange(links + 1)] * 2))
    number_sources(ends[0, first:], links + 1, links)
    draw_ends(ends[1, first:], rates, n, links + 1, kernel_state(seed, Purpose.TARGETS), links)
    return Network(model, n, ends.T, fitness, seed)


def _directed(model: Directed, n: int, seed: Seed) -> Network:
    require_memory(n, n * (48 + 24 * (1 - model.p) / model.p))
    fitness = draw_fitness(model, n, seed)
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
