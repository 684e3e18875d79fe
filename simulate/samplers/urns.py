"""Setting up the urn, which serves every rate that never falls. See `compiled.urn`."""

from typing import NamedTuple

import numpy as np

from ..parallel import slices
from .openings import TARGETS, Opening
from .schedules import lay_links

UNIT_ZETA = np.ones(1)
NO_ETA = np.zeros(1)
_EVENLY = np.empty(0, np.int64)

# A call of the loop is kept short enough for Ctrl-C. The search for repeats makes a draw dearer by
# about its own cost for each so many links of a step.
_DRAWS_PER_CALL = 2_000_000
_LINKS_PER_EXTRA_DRAW = 32


class Rates(NamedTuple):
    """A node that has received r links is drawn in proportion to ζ·(r + head) + η.

    With a rising `kernel` it is drawn in proportion to ζ·kernel[degree] instead.

    Attributes
    ----------
    zeta, eta : ndarray of float
        By node, or one entry for all.
    head : int
        A head start, in links.
    kernel : ndarray of float
        By degree, as far as any node can reach.
    degree : ndarray of int32
        With a kernel, each node's degree on arrival. The draws add to it.
    """

    zeta: np.ndarray
    head: int = 0
    eta: np.ndarray = NO_ETA
    kernel: np.ndarray = np.zeros(0)
    degree: np.ndarray = np.zeros(0, np.int32)


def attach(
    opening: Opening, n: int, counts: np.ndarray, rates: Rates, random: np.uint64
) -> np.ndarray:
    """The ends of all the links, where each newcomer links to distinct older nodes by their rates.

    Parameters
    ----------
    opening : Opening
        Its links do not count in r.
    n : int
    counts : ndarray of int
        The links that each newcomer makes. As many older nodes must have a positive rate.
    rates : Rates
    random : uint64
        From ``plan.loop_state(Purpose.TARGETS)``.
    """
    ends, starts = lay_links(opening, n, counts)
    joins = np.append(starts[1:] - opening.links, ends.shape[1])  # each enters after its own links
    most_links = int(counts.max(initial=1))
    draw_ends(ends[TARGETS, opening.links :], rates, n, opening.nodes, random, most_links, joins)
    return ends


def draw_ends(
    chosen: np.ndarray,
    rates: Rates,
    n: int,
    present: int,
    random: np.uint64,
    links: int = 1,
    joins: np.ndarray = _EVENLY,
) -> None:
    """Draw one end of each link into `chosen`, starting with `present` nodes.

    Node t enters before link `joins[t]`, or else each enters after its own `links` links. If
    `links` is above 1, the nodes drawn between two entries are distinct, and at most that many.
    """
    from ..compiled import urn as loops

    state = np.zeros(1, loops.STATE)
    start = state[0]
    start["random"] = random
    start["nodes"] = present
    start["used"] = loops.STALE
    start["next_join"] = joins[present] if len(joins) else links

    zeta, head, eta, kernel, degree = _quickest_form(rates, links)
    tokens = n * max(head, 1) + len(chosen)
    urn = loops.Urn(
        eta=eta,
        zeta=zeta,
        head=head,
        kernel=kernel,
        degree=degree,
        widest=np.inf if len(kernel) else float(max(zeta.max(), eta.max())),
        packable=eta is NO_ETA and not len(kernel),
        n=n,
        joins=joins,
        links=links,
        chosen=chosen,
        received=np.zeros(n, np.int32),
        slots=np.empty(loops.SLOTS_PER_TOKEN * (tokens + loops.SPARE_SLOTS), np.uint64),
        pool=np.empty(loops.POOL_SIZE, np.uint64),
        heavy=np.empty(links - 1, loops.HEAVY),
        state=state,
    )
    draws_per_call = max(_DRAWS_PER_CALL // (1 + links // _LINKS_PER_EXTRA_DRAW), 1)
    for stop in slices(0, len(chosen), draws_per_call):
        loops.draw(tuple(urn), stop)


def _quickest_form(rates: Rates, links: int) -> Rates:
    """The same rates, with an η that is a small multiple of ζ turned into a head start."""
    all_alike = len(rates.zeta) == len(rates.eta) == 1
    if all_alike and rates.zeta[0]:
        multiple = float(rates.eta[0]) / float(rates.zeta[0])
        if multiple in range(1, links + 2):  # a longer one would take too many slots
            return rates._replace(head=rates.head + round(multiple), eta=NO_ETA)
    return rates
