"""The contract of a sampler: what it is asked for, and how it is found."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from ...models import Model
from ..dates import Calendar
from ..network import Network
from ..streams import Purpose, Seed, generator, loop_state, replicate_seed

Grow = TypeVar("Grow", bound=Callable[..., Network])

_FIRST_CONTINUATION = 2**31  # among a seed's children, clear of a sweep's replicates


class Plan(NamedTuple):
    """What a sampler is asked for. `grow` has checked all of it.

    Attributes
    ----------
    n : int
        The number of nodes to reach.
    seed : int or SeedSequence
    given : dict of ndarray
        The user's values for each node, by name, in place of draws.
    start : Network or None
        The user's network to begin from.
    dates : Calendar or None
        That of the given times. Only a sampler that `follows_dates` is given any.
    """

    n: int
    seed: Seed
    given: dict[str, np.ndarray]
    start: Network | None = None
    dates: Calendar | None = None

    @property
    def calendar(self) -> Calendar:
        """When the nodes come: on their dates, or else one by one."""
        return self.dates or Calendar.undated(self.n)

    @property
    def link_seed(self) -> Seed:
        """The seed of every draw but the nodes' values.

        A network that is carried on with its own seed must not meet its old draws again.
        """
        if self.start:
            return replicate_seed(self.seed, _FIRST_CONTINUATION + self.start.n)
        return self.seed

    def generator(self, purpose: Purpose) -> np.random.Generator:
        """A NumPy generator for one purpose. Each call starts its stream again."""
        return generator(self.link_seed, purpose)

    def loop_state(self, purpose: Purpose) -> np.uint64:
        """The starting state of a compiled loop's own generator, for one purpose."""
        return loop_state(self.link_seed, purpose)


class Sampler(NamedTuple):
    """What `register_sampler` was told."""

    grow: Callable[..., Network]
    stream_version: int
    follows_dates: bool


_SAMPLERS: dict[type, Sampler] = {}


def register_sampler(
    kind: type[Model], stream_version: int = 1, follows_dates: bool = False
) -> Callable[[Grow], Grow]:
    """A decorator that makes a function ``(model, plan) -> Network`` the sampler of a model.

    Parameters
    ----------
    kind : type
        The model's class. Its subclasses share the sampler, unless they have their own.
    stream_version : int
        Raise it whenever a seed would give another network. A store that was made with another
        version can then be read but not extended. Other models' stores are not affected.
    follows_dates : bool
        Whether it heeds `Plan.dates`. If not, `grow` refuses times for this model.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth import models, simulate
    >>> from netgrowth.simulate import samplers
    >>> class Blind(models.Additive):
    ...     '''Each newcomer links to one older node, whatever its degree.'''
    >>> @samplers.register_sampler(Blind)
    ... def grow_blind(model, plan):
    ...     opening = samplers.one_node(plan)
    ...     values = samplers.draw_values(model, plan)
    ...     sources = np.arange(opening.nodes, plan.n)
    ...     targets = plan.generator(samplers.Purpose.TARGETS).integers(sources)
    ...     return opening.grown(model, plan, opening.followed_by(sources, targets), values)
    >>> simulate.grow(Blind(eta=1), 100, rng=1).edges.shape
    (99, 2)
    """

    def register(grow: Grow) -> Grow:
        _SAMPLERS[kind] = Sampler(grow, stream_version, follows_dates)
        return grow

    return register


def sampler_of(model: Model) -> Sampler:
    """The sampler of a model's class, or of its nearest parent that has one."""
    for kind in type(model).__mro__:
        if kind in _SAMPLERS:
            return _SAMPLERS[kind]
    raise TypeError(f"There is no sampler for {model.word}.")


def stream_version(model: Model) -> int:
    """A number that changes whenever a seed would give another network of this model."""
    return sampler_of(model).stream_version
