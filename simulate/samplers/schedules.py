"""When nodes and links arrive. A sampler settles this before it draws any target.

A *newcomer* is a node that comes after the opening.
"""

import math
from typing import NamedTuple

import numpy as np

from ...models import Model
from ..streams import Purpose
from .contract import Plan
from .openings import SOURCES, Opening, no_target

_LAST_RESORT = 1e-150  # a rate that is never drawn while any other is left


def wanted_links(
    model: Model, plan: Plan, opening: Opening, values: dict[str, np.ndarray]
) -> np.ndarray:
    """Each node's ℓ.

    Under a law of links, the opening's nodes have their degree for it, unless they carry their
    own. That is written into `values` too.
    """
    if "links" not in values:
        return np.broadcast_to(model.fields["links"], plan.n)
    is_carried = plan.start is not None and "links" in plan.start.values
    has_no_start_graph = plan.dates is not None and plan.start is None
    if "links" not in plan.given and not is_carried and not has_no_start_graph:
        values["links"][: opening.nodes] = opening.degree
    return np.broadcast_to(values["links"], plan.n)


class Outdegrees(NamedTuple):
    """What the newcomers can do."""

    counts: np.ndarray  # the links that each makes
    floor: float  # the least rate that a node must be given, for each unit of its fitness


def possible_outdegrees(
    model: Model,
    plan: Plan,
    opening: Opening,
    wanted: np.ndarray,
    rates: np.ndarray,
    fitness: np.ndarray,
) -> Outdegrees:
    """Each newcomer makes the links that it wants, or one to every node of an earlier date.

    A node with no links may arrive with a rate of 0. Under a law of links it is passed over, as in
    the theory. Otherwise the outdegrees are kept: where too few nodes have a positive rate, the
    rest are drawn by fitness alone, which is the limit of adding a small constant to the degree.

    `wanted`, `rates` on arrival and `fitness` are by node.
    """
    first = opening.nodes
    if plan.start and not rates[:first].any():
        raise no_target()

    present = plan.calendar.present[first:]

    def count_older(flags: np.ndarray) -> np.ndarray:
        """For each newcomer, the flagged nodes that it can see."""
        if plan.dates:
            return np.append(0, np.cumsum(flags))[present]
        return np.cumsum(flags)[first - 1 : -1]  # the same, and quicker

    wanted = np.minimum(wanted[first:], present)
    linkable = count_older(rates > 0)
    follows_law = "links" in model.laws and not plan.given
    if follows_law or (linkable >= wanted).all():
        return Outdegrees(np.minimum(wanted, linkable), 0.0)

    possible = count_older((rates > 0) | (fitness * _LAST_RESORT > 0))
    short = np.flatnonzero(possible < wanted)
    if len(short):
        newcomer = short[0]
        raise ValueError(
            f"Node {first + newcomer} is to make {wanted[newcomer]} links, but only "
            f"{possible[newcomer]} of the nodes before it have a fitness above 0. Give the first "
            "nodes a positive fitness, or give fewer links."
        )
    return Outdegrees(wanted, _LAST_RESORT)


def lay_links(opening: Opening, n: int, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends, with only the new targets left to fill in, and where each node's links start.

    The newcomers make `counts` links. Newcomer t's are ``starts[t]`` to ``starts[t + 1]``.
    """
    starts = np.zeros(n + 1, np.int64)
    np.cumsum(counts, out=starts[opening.nodes + 1 :])
    starts += opening.links
    ends = opening.with_room(starts[n] - opening.links)
    newcomers = np.arange(opening.nodes, n, dtype=np.int32)
    ends[SOURCES, opening.links :] = np.repeat(newcomers, counts)
    return ends, starts


def lay_links_by_node(
    opening: Opening, n: int, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `lay_links`, with `starts` for the opening's nodes too. Its links must be `by_arrival`."""
    ends, starts = lay_links(opening, n, counts)
    starts[: opening.nodes] = np.searchsorted(opening.ends.max(axis=0), np.arange(opening.nodes))
    return ends, starts


def lay_even_links(opening: Opening, n: int, links: int) -> np.ndarray:
    """The ends, with only the new targets left to fill in, where every newcomer makes `links`."""
    from ..compiled.urn import number_sources

    ends = opening.with_room((n - opening.nodes) * links)
    number_sources(ends[SOURCES, opening.links :], opening.nodes, links)
    return ends


def waits(rng: np.random.Generator, size: int, chance: float) -> np.ndarray:
    """The steps that pass before each of `size` events, which have that `chance` in a step."""
    steps = rng.standard_exponential(size)  # its whole part, once scaled, is geometric
    scale = -1 / math.log1p(-chance) if chance < 1 else 0
    steps *= scale
    return np.floor(steps, out=steps)


def links_between_old_nodes(plan: Plan, opening: Opening, chance: float) -> np.ndarray:
    """How many such links come before each node, if a step adds a node with that `chance`.

    A last entry lies beyond every link, for a node that never comes.
    """
    gaps = waits(plan.generator(Purpose.SCHEDULE), plan.n + 1, chance).astype(np.int64)
    gaps[: opening.nodes] = 0
    gaps[plan.n] = 1
    return np.cumsum(gaps, out=gaps)
