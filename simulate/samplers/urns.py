"""Setting up the urn, which serves every rate that never falls."""

from typing import NamedTuple

import numpy as np

from ..parallel import slices
from .openings import Opening, lay_links

_NONE, NO_ETA = np.empty(0, np.int64), np.zeros(1)


class Rates(NamedTuple):
    """A node that has received r links is drawn in proportion to ζ·(r + head) + η.

    With a rising `kernel` it is drawn in proportion to ζ·kernel[degree] instead.
    """

    zeta: np.ndarray
    head: int = 0
    eta: np.ndarray = NO_ETA
    kernel: np.ndarray = np.zeros(0)
    degree: np.ndarray = np.zeros(0, np.int32)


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
    from ..compiled import urn as kernels

    zeta, head, eta, kernel, degree = rates
    if (
        len(zeta) == len(eta) == 1
        and zeta[0]
        and float(eta[0]) / float(zeta[0]) in range(1, links + 2)
    ):
        head, eta = head + round(eta[0] / zeta[0]), NO_ETA  # the same rates, in a quicker form
    state = np.zeros(1, kernels.STATE)
    start = state[0]
    start["random"], start["nodes"], start["slots"] = random, present, -1
    start["joins"] = joins[present] if len(joins) else links
    urn = kernels.Urn(
        eta,
        zeta,
        head,
        kernel,
        degree,
        np.inf if len(kernel) else float(max(zeta.max(), eta.max())),
        eta is NO_ETA and not len(kernel),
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


def attach(
    opening: Opening, n: int, counts: np.ndarray, rates: Rates, random: np.uint64
) -> np.ndarray:
    """Both ends of all the links, where each later node makes its own number of them."""
    ends, starts = lay_links(opening, n, counts)
    first, most = opening.ends.shape[1], int(counts.max(initial=1))
    joins = np.append(starts[1:] - first, ends.shape[1])
    draw_ends(ends[1, first:], rates, n, opening.nodes, random, most, joins)
    return ends
