"""The rules by which the ranking model orders its nodes."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy

from .checks import suggest
from .curves import display_name
from .domains import Domain, whole_or_symbol
from .text import WORDS, Value, read

_MAX_PROMOTED = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Ranker(Value):
    """A rule that scores the nodes. The highest comes first, and ties are broken at random.

    A subclass of your own defines ``__call__(so_far, rng)``, which returns a score for each node.
    Each network gets its own instance.

    Examples
    --------
    >>> from netgrowth import models
    >>> class Newest(models.Ranker):
    ...     def __call__(self, so_far, rng):
    ...         return -so_far.age
    >>> models.Ranking(1, 0.7, ranker=Newest).ranker
    <Newest>
    """

    def _spell(self) -> str:
        return super()._spell().removesuffix("()")

    def __reduce__(self) -> tuple[object, ...]:
        # A user's subclass may hold more than its fields.
        return object.__new__, (type(self),), vars(self)


@dataclass(frozen=True, eq=False, repr=False)
class Indegree(Ranker, word="indegree"):
    """Rank by the links that a node has received."""


@dataclass(frozen=True, eq=False, repr=False)
class Random(Ranker, word="random"):
    """Rank at random, afresh at every rebuild."""


@dataclass(frozen=True, eq=False, repr=False)
class Rescaled(Ranker, word="rescaled"):
    r"""Rank by indegree among nodes of the same age: :math:`(k - \text{mean})/\text{sd}`.

    Parameters
    ----------
    window : int, optional
        Δ. The mean and the population's sd are over the Δ + 1 nodes nearest in age, and the score
        is 0 where the sd is. The default is max(2, round(n/100)).

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Rescaled(window=1000)
    rescaled(window=1000)
    """

    window: Any = None

    def __post_init__(self) -> None:
        if self.window is not None:
            self._set(window=whole_or_symbol("window", self.window))

    def window_for(self, n: int) -> int:
        """Δ for a network that grows to n nodes."""
        return self.window or max(2, round(n / 100))


@dataclass(frozen=True, eq=False, repr=False)
class Promoted(Ranker, word="promoted"):
    """Another ranker's order, with `count` random nodes lifted to random places in the `top`.

    Parameters
    ----------
    count : int
        How many nodes are lifted at each rebuild, from 0 to 1,000.
    top : int
        How many of the first places they are spread over. It is at least `count`.
    base : Ranker, str, function or class
        The ranker whose order is changed.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Promoted(count=8)
    promoted(count=8, top=10, base=rescaled)
    """

    count: Any = 5
    top: Any = 10
    base: Any = "rescaled"

    def __post_init__(self) -> None:
        self._set(count=whole_or_symbol("count", self.count, least=0, most=_MAX_PROMOTED))
        self._set(top=whole_or_symbol("top", self.top))
        self._set(base=ranker(self.base))
        if isinstance(self.base, Promoted):
            raise ValueError("The base of promoted cannot be promoted too. Raise count instead.")
        if not self.names and self.count > self.top:
            raise ValueError(f"count cannot exceed top, but got {self}. Use a larger top.")


@dataclass(frozen=True, eq=False, repr=False)
class Custom(Ranker):
    """The user's function ``(so_far, rng) -> scores``, or a class whose instances are one."""

    function: Any

    @property
    def unnamed(self) -> object:
        return self.function

    def _spell(self) -> str:
        return f"<{display_name(self.function)}>"

    @property
    def has_state(self) -> bool:
        """Whether each network needs an instance of its own."""
        return isinstance(self.function, type | Ranker)

    def fresh(self) -> Callable[..., Any]:
        """What to call for one network's scores."""
        if isinstance(self.function, type):
            return self.function()
        return copy.deepcopy(self.function) if self.has_state else self.function


_BUILT_IN = {kind.word: kind for kind in (Indegree, Rescaled, Promoted, Random)}
WORDS.update(_BUILT_IN)


@dataclass(frozen=True)
class Rankers(Domain):
    """The domain of a field that holds a `Ranker`."""

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> Ranker:
        return ranker(value)


def ranker(value: Any) -> Ranker:
    """Make a `Ranker` from one, from its text, or from the user's function or class."""
    if isinstance(value, str):
        is_one_word = value.strip().isalpha()
        value = read(value.lower() if is_one_word else value)
    if isinstance(value, type) and issubclass(value, Ranker):
        defines_call = any("__call__" in vars(base) for base in value.__mro__)
        return Custom(value) if defines_call else _from_instance(value())
    if isinstance(value, Ranker):
        return _from_instance(value)
    if callable(value) and not isinstance(value, sympy.Basic):
        return _from_callable(value)
    raise ValueError(f"{value} is not a ranker. {suggest(str(value), _BUILT_IN)}")


def _from_instance(instance: Ranker) -> Ranker:
    if callable(instance):
        return Custom(instance)
    if not isinstance(instance, (Custom, *_BUILT_IN.values())):
        raise ValueError(
            f"The ranker {type(instance).__name__} gives no scores. Define "
            "__call__(self, so_far, rng) on it, to return one for each node."
        )
    return instance


def _from_callable(scorer: Callable[..., Any]) -> Custom:
    is_function = type(scorer).__module__ in ("builtins", "functools")
    if not (is_function or isinstance(scorer, type)):
        raise TypeError(
            "A ranker with state must be given as its class, so that each network gets a fresh "
            f"one. Pass {type(scorer).__name__}, or wrap a stateless object in a function."
        )
    return Custom(scorer)
