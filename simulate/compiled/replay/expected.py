"""The links that were expected, by the state that a node was in.

Between two of its links a node's rate is fixed. It is then expected to get that rate times the
clock's advance, so its life is cut into a few pieces, and no step is visited for each node.
"""

from typing import NamedTuple

import numpy as np

from ..bits import U, prefetch
from ..compiler import inlined, loop
from ..records import Fields

OBSERVED = 0
EXPECTED = 1

# A running sum rounds each tick to 1e-16 of itself. Ticks below this share of it are summed afresh.
LEAST_TICK = 1e-11
_LINKS_AHEAD = 16  # at which memory is asked for, so that it is in the cache when it is needed


class Lives(NamedTuple):
    """Each node's links in turn. Node j's are the *slots* from ``slots[j]`` to ``slots[j + 1]``."""

    slots: np.ndarray
    links: np.ndarray  # by slot: a row of its link's step, its node's rate, and its share
    joins: np.ndarray  # by node: the first step at which it is present. Then the number of steps.
    degree: np.ndarray  # by node, when it joins
    last_rate: np.ndarray  # by node
    ticks: np.ndarray  # by step: the clock's advance
    to_come: np.ndarray  # by step: the sum of the ticks from there on, and then a 0
    cancels: bool  # whether any tick is lost in that sum
    ages: np.ndarray  # the least age in each class
    waits: np.ndarray  # the least number of steps since a node's last link, in each class


class Sums(NamedTuple):
    """Each has a row of `OBSERVED` links and one of `EXPECTED` ones."""

    by_node: np.ndarray
    by_degree: np.ndarray
    by_age: np.ndarray  # by class
    by_wait: np.ndarray  # by class


@loop
def sort_by_node(
    slot: np.ndarray, step: np.ndarray, rate: np.ndarray, share: np.ndarray, links: np.ndarray
) -> None:
    """Fill in `Lives.links`, from each link's slot and its three numbers."""
    for link in range(len(slot)):
        ahead = slot[U(min(link + _LINKS_AHEAD, len(slot) - 1))]
        prefetch(links, 3 * ahead)
        links[U(slot[link]), 0] = step[link]
        links[U(slot[link]), 1] = rate[link]
        links[U(slot[link]), 2] = share[link]


@inlined
def _elapsed(lives: Lives, begin: int, stop: int) -> float:
    """The clock's advance over some steps."""
    elapsed = lives.to_come[U(begin)] - lives.to_come[U(stop)]
    if lives.cancels and elapsed < LEAST_TICK * (stop - begin) * lives.to_come[U(begin)]:
        elapsed = 0.0
        for step in range(begin, stop):
            elapsed += lives.ticks[U(step)]
    return elapsed


@inlined
def _next_birthday(lives: Lives, node: int, age_class: int) -> int:
    """The step at which a node leaves a class of age. An age counts the nodes that came later."""
    return lives.joins[U(min(node + lives.ages[U(age_class + 1)], len(lives.joins) - 1))]


@loop
def add_expected(lives_fields: Fields, sums_fields: Fields, begin: int, stop: int) -> None:
    """Add the nodes from `begin` to `stop` to the sums.

    A piece of a node's life runs from its joining or its last link to its next link or the end.
    """
    lives = Lives(*lives_fields)
    by_node, by_degree, by_age, by_wait = Sums(*sums_fields)
    steps = len(lives.ticks)
    longest_wait = len(lives.waits) - 1  # the class, which also holds nodes that have had no link

    for node in range(begin, stop):
        since = lives.joins[node]
        age_class = 0
        birthday = _next_birthday(lives, node, 0)
        for slot in range(lives.slots[node], lives.slots[node + 1] + 1):
            until, rate, share = steps, lives.last_rate[node], -1.0
            if slot < lives.slots[node + 1]:
                until = int(lives.links[U(slot), 0])
                rate = lives.links[U(slot), 1]
                share = lives.links[U(slot), 2]
                ahead = int(lives.links[U(min(slot + _LINKS_AHEAD, len(lives.links) - 1)), 0])
                prefetch(lives.to_come, ahead)
            observed = 1.0 if share >= 0 else 0.0
            share = max(share, 0.0)

            received = slot - lives.slots[node]
            degree = U(lives.degree[node] + received)
            expected = rate * _elapsed(lives, since, until) + share
            by_node[OBSERVED, node] += observed
            by_node[EXPECTED, node] += expected
            by_degree[OBSERVED, degree] += observed
            by_degree[EXPECTED, degree] += expected

            cut = since
            while birthday <= until and birthday < steps:
                if birthday > cut:
                    by_age[EXPECTED, U(age_class)] += rate * _elapsed(lives, cut, birthday)
                    cut = birthday
                age_class += 1
                birthday = _next_birthday(lives, node, age_class)
            by_age[OBSERVED, U(age_class)] += observed
            by_age[EXPECTED, U(age_class)] += rate * _elapsed(lives, cut, until) + share

            cut = since
            wait_class = 0 if received else longest_wait
            while wait_class < longest_wait:
                next_cut = since - 1 + lives.waits[U(wait_class + 1)]
                if next_cut > until:
                    break
                by_wait[EXPECTED, U(wait_class)] += rate * _elapsed(lives, cut, next_cut)
                cut = next_cut
                wait_class += 1
            by_wait[OBSERVED, U(wait_class)] += observed
            by_wait[EXPECTED, U(wait_class)] += rate * _elapsed(lives, cut, until) + share
            since = until + 1
