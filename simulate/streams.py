"""Random streams. Each depends only on the seed, and on its purpose or its law's name.

So with one seed, two models meet the same nodes, and a change to one kind of draw moves no other.
"""

from collections.abc import Collection
from enum import IntEnum
from typing import Any

import numpy as np

from ..models import whole_number

Seed = int | np.random.SeedSequence


class Purpose(IntEnum):
    """What a stream is for, if not for a law. Seeded networks depend on these numbers."""

    ROLES = 0  # whether each newcomer is a source or a target, in a model that has no laws
    SCHEDULE = 2  # when nodes arrive or are removed
    TARGETS = 3
    SOURCES = 4
    RANKER = 5


# A law's stream is keyed by the letters of its name, under this number. The names below are the
# exceptions: seeded networks depend on their numbers.
_BY_NAME = 255
_NUMBERS = {"alpha": 0, "eta": 0, "fitness": 0, "quality": 0, "zeta": 0, "beta": 1, "links": 6}
_NUMBERS_BESIDE = {("eta", "zeta"): 1, ("quality", "links"): 1}  # where the model has both laws

_SHADOW_CHILD = 2**31 - 1  # past any sweep's replicates, and short of a continuation's seeds
_LAST_CHILD = 2**32 - 1  # streams count down from here, clear of the children that a user spawns
_DEFAULT_POOL_SIZE = 4  # of a SeedSequence


def seed_of(rng: Any) -> Seed:
    """A seed that repeats the run, from anything that SPEC 7 allows for `rng`."""
    if isinstance(rng, np.random.SeedSequence):
        is_plain = not rng.spawn_key and rng.pool_size == _DEFAULT_POOL_SIZE
        if is_plain and isinstance(rng.entropy, int):
            return int(rng.entropy)
        return rng
    if rng is None or isinstance(rng, np.random.Generator | np.random.BitGenerator):
        return int(np.random.default_rng(rng).integers(2**63))
    if isinstance(rng, np.random.RandomState):
        return int(rng.randint(2**63, dtype=np.int64))
    if isinstance(rng, list | tuple | np.ndarray):
        return np.random.SeedSequence(rng)
    return whole_number("the seed", rng, 0)


def replicate_seed(rng: Any, replicate: int) -> np.random.SeedSequence:
    """The seed of one replicate of a sweep or a comparison, to grow that network again.

    Parameters
    ----------
    rng : int or SeedSequence
        The seed of the sweep or the comparison.
    replicate : int
        The replicate's number, from 0.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> simulate.grow("additive(eta=1)", 100, rng=simulate.replicate_seed(1, 7)).n
    100
    """
    return _child(seed_of(rng), int(replicate))


def shadow_seed(seed: Seed) -> np.random.SeedSequence:
    """A seed for second draws, which share nothing with the network that `seed` grows."""
    return _child(seed, _SHADOW_CHILD)


def generator(seed: Seed, purpose: Purpose) -> np.random.Generator:
    """A NumPy generator for one purpose."""
    return _generator(_stream(seed, purpose))


def loop_state(seed: Seed, purpose: Purpose) -> np.uint64:
    """The starting state of a compiled loop's own generator, for one purpose."""
    return np.uint64(_stream(seed, purpose).generate_state(1, np.uint64)[0])


def law_generator(seed: Seed, name: str, beside: Collection[str] = ()) -> np.random.Generator:
    """A NumPy generator for the nodes' values of one law.

    Parameters
    ----------
    seed : int or SeedSequence
    name : str
        The law's name in its model. A new name has a stream that nothing else uses.
    beside : collection of str, optional
        The names of the model's laws, in any order. The built-in names for a fitness share a
        stream, so that two models meet the same nodes. This keeps them apart within one model.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> first = simulate.law_generator(1, "charm").random()
    >>> first == simulate.law_generator(1, "charm", beside=["wit", "eta"]).random()
    True
    """
    number = _law_number(name, beside)
    # Of two laws with one number, the first in the alphabet keeps it.
    is_taken = any(
        other < name and _law_number(other, (name, *beside)) == number for other in beside
    )
    if number is None or is_taken:
        return _generator(_stream(seed, _BY_NAME, *name.encode()))
    return _generator(_stream(seed, number))


def _law_number(name: str, beside: Collection[str]) -> int | None:
    for other in beside:
        if (name, other) in _NUMBERS_BESIDE:
            return _NUMBERS_BESIDE[name, other]
    return _NUMBERS.get(name)


def _stream(seed: Seed, number: int, *letters: int) -> np.random.SeedSequence:
    return _child(seed_of(seed), _LAST_CHILD - number, *letters)


def _child(seed: Seed, *key: int) -> np.random.SeedSequence:
    if isinstance(seed, int):
        return np.random.SeedSequence(seed, spawn_key=key)
    return np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *key))


def _generator(stream: np.random.SeedSequence) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(stream))
