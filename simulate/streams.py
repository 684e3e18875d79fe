"""Random streams. Each depends only on the seed, the replicate's number and its purpose."""

from enum import IntEnum
from typing import Any

import numpy as np

from ..models import whole_number

# Raise this whenever a seed would give another network, so that stores are not mixed.
STREAM_VERSION = 1

Seed = int | np.random.SeedSequence


class Purpose(IntEnum):
    """What a stream is for. With one seed, two models meet the same nodes."""

    FIRST_LAW = 0
    SECOND_LAW = 1
    SCHEDULE = 2
    TARGETS = 3
    SOURCES = 4
    RANKER = 5
    LINKS = 6


def seed_of(rng: Any) -> Seed:
    """A seed that repeats the run, from anything that SPEC 7 allows for `rng`."""
    if isinstance(rng, np.random.SeedSequence):
        plain = isinstance(rng.entropy, int) and not rng.spawn_key and rng.pool_size == 4
        return int(rng.entropy) if plain else rng  # pyright: ignore[reportArgumentType]
    if rng is None or isinstance(rng, np.random.Generator | np.random.BitGenerator):
        return int(np.random.default_rng(rng).integers(2**63))
    if isinstance(rng, np.random.RandomState):
        return int(rng.randint(2**63, dtype=np.int64))
    if isinstance(rng, list | tuple | np.ndarray):
        return np.random.SeedSequence(rng)
    return whole_number("the seed", rng, 0)


def replicate_seed(rng: Any, replicate: int) -> np.random.SeedSequence:
    """The seed of one replicate of a sweep or a comparison, to grow that network again.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> simulate.grow("additive(eta=1)", 100, rng=simulate.replicate_seed(1, 7)).n
    100
    """
    seed = seed_of(rng)
    entropy, key = (seed, ()) if isinstance(seed, int) else (seed.entropy, seed.spawn_key)
    return np.random.SeedSequence(entropy, spawn_key=(*key, int(replicate)))


def _branch(seed: Seed, purpose: Purpose) -> np.random.SeedSequence:
    return replicate_seed(seed, 2**32 - 1 - purpose)  # clear of the children that a user spawns


def generator(seed: Seed, purpose: Purpose) -> np.random.Generator:
    """A NumPy generator for one purpose."""
    return np.random.Generator(np.random.SFC64(_branch(seed, purpose)))


def kernel_state(seed: Seed, purpose: Purpose) -> np.uint64:
    """The starting state of a kernel's own generator."""
    return _branch(seed, purpose).generate_state(1, np.uint64)[0]
