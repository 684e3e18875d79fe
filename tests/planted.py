"""Plain generators, as a researcher might write them, with a switch for each usual bug.

They share no code with the product. Each node makes two links, and growth starts from a triangle.
"""

from functools import partial

import numba
import numpy as np

from netgrowth import models, simulate

MEMORY = 50
BARABASI = "additive(eta=2, links=2)"
BIANCONI = "multiplicative(zeta=uniform(0, 1), links=2)"
AGEING = models.Preferential("k", ageing=lambda age: np.maximum(MEMORY - age, 0), links=2)

(NONE, DROPS, KEEPS, STALE, NO_NEWEST, LOOPS, CAP, UNIFORM, MODULO, NEXT, OLDER) = range(11)


@numba.njit(nogil=True)
def by_list(n, seed, bug, fitness):
    """Draw from a list with an entry for each end of each link, and keep it by its fitness."""
    np.random.seed(seed)
    ends = [1, 0, 2, 0, 2, 1]
    degree = np.full(n, 2)
    size = len(ends)
    for new in range(3, n):
        if bug != STALE or new % 100 == 0 or new < 100:
            size = len(ends)
        targets = [0][:0]
        draws = 0
        while draws < 2:
            entry = np.random.randint(size + 2 * (bug == LOOPS))
            if bug == MODULO:
                entry = np.random.randint(2**22) % size
            node = ends[entry] if entry < size else new
            if bug == UNIFORM and np.random.random() < 0.02:
                node = np.random.randint(new)
            is_refused = (
                np.random.random() > fitness[min(node + (bug == NEXT), n - 1)]
                or (bug == NO_NEWEST and node == new - 1)
                or (bug == CAP and degree[node] >= 300)
                or (node in targets and bug != DROPS and bug != KEEPS)
            )
            if not is_refused:
                draws += 1
                if bug != DROPS or node not in targets:
                    targets.append(node)
        for node in targets:
            ends.extend([new, node])
            degree[node] += 1
    return np.array(ends).reshape(-1, 2)


@numba.njit(nogil=True)
def by_scan(n, seed, bug):
    """Weigh each of the newest nodes by its degree and its age."""
    np.random.seed(seed)
    ends = [1, 0, 2, 0, 2, 1]
    degree = np.full(n, 2)
    for new in range(3, n):
        oldest = max(new - MEMORY, 0)
        age = new - 1 - np.arange(oldest, new) + (bug == OLDER)
        weights = degree[oldest:new] * (MEMORY - age)
        for _ in range(2):
            sums = weights.cumsum()
            index = np.searchsorted(sums, np.random.random() * sums[-1], side="right")
            weights[index] = 0
            ends.extend([new, oldest + index])
            degree[oldest + index] += 1
    return np.array(ends).reshape(-1, 2)


def barabasi(n, seed, bug=NONE):
    return by_list(n, seed, bug, np.ones(n))


def bianconi(n, seed, bug=NONE):
    zeta = np.random.default_rng(seed).random(n)
    return simulate.Network(None, n, by_list(n, seed, bug, zeta), {"zeta": zeta}, directed=False)


def ageing(n, seed, bug=NONE):
    return by_scan(n, seed, bug)


CORRECT = {
    "none, by degree": (BARABASI, barabasi),
    "none, with fitness": (BIANCONI, bianconi),
    "none, with ageing": (AGEING, ageing),
}
BUGS = {
    "a repeated target is dropped": (BARABASI, partial(barabasi, bug=DROPS)),
    "a repeated target is kept": (BARABASI, partial(barabasi, bug=KEEPS)),
    "weights are refreshed every 100 steps": (BARABASI, partial(barabasi, bug=STALE)),
    "the newest node is missing": (BARABASI, partial(barabasi, bug=NO_NEWEST)),
    "a newcomer can draw itself": (BARABASI, partial(barabasi, bug=LOOPS)),
    "degrees stop at 300": (BARABASI, partial(barabasi, bug=CAP)),
    "2% of draws are uniform": (BARABASI, partial(barabasi, bug=UNIFORM)),
    "22 random bits, modulo the list's length": (BARABASI, partial(barabasi, bug=MODULO)),
    "fitness is read from the next node": (BIANCONI, partial(bianconi, bug=NEXT)),
    "age is off by one": (AGEING, partial(ageing, bug=OLDER)),
}
