"""What every model shares: checked fields, free constants, and being read from text."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from .checks import suggest
from .domains import Domain, Interval, Laws
from .laws import Law
from .text import Value, expression, free_names, read

_RESERVED = {
    "x": "a density",
    "k": "a kernel",
    "received": "a kernel",
    "recent": "a recency",
    "age": "an ageing function",
    "m": "the theory",
}
# Whoever leaves one of these without a value means the network's growth, and not a constant.
_OF_GROWTH = {"t", "time", "n", "i"}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Model(Value):
    """A growth model: a frozen value that every verb accepts, and that prints as its text.

    A subclass is a dataclass with a `word` for its text and a `Domain` for each field. It may
    define `check` for any rule that joins several fields::

        @dataclass(frozen=True, eq=False, repr=False)
        class Coin(models.Model, word="coin"):
            p: float
            links: int = 1

            domains = {"p": models.Interval(0, 1), "links": models.LinkCounts()}

    Attributes
    ----------
    domains : dict
        The `Domain` of each field, in the order in which they are checked.
    directed : bool
        Whether its networks are directed.
    repeats : bool
        Whether two links can join the same nodes.
    usual_size : int
        The default number of nodes in a comparison.

    Examples
    --------
    >>> from netgrowth import models
    >>> model = models.parse("multiplicative(zeta=power(a))")
    >>> model.with_values(a=2, links=3)
    multiplicative(zeta=power(2), links=3)
    """

    domains: ClassVar[Mapping[str, Domain]] = {}
    directed: ClassVar[bool] = False
    repeats: ClassVar[bool] = False
    usual_size: ClassVar[int] = 100_000

    def __post_init__(self) -> None:
        fields = self.fields
        for name, domain in self.domains.items():
            if fields[name] is not None or not domain.optional:
                fields[name] = domain.accept(name, fields[name], fields)
        self._set(**fields)
        self._check_names()
        self.check()

    def check(self) -> None:
        """Raise a ValueError if fields that are each in their domain do not go together."""

    @property
    def bounds(self) -> dict[str, Interval]:
        """The interval of each field that is a real number.

        Examples
        --------
        >>> from netgrowth import models
        >>> models.Ranking(1, 0.7).bounds["beta"]
        Interval(low=0, high=1, ends='[]')
        """
        domains = self.domains.items()
        return {name: domain for name, domain in domains if isinstance(domain, Interval)}

    @cached_property
    def laws(self) -> dict[str, Law]:
        """The per-node laws by name. The second may depend on the first."""
        return {name: value for name, value in self.fields.items() if isinstance(value, Law)}

    def complete(self, values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """The nodes' drawn values, with any that follow from them."""
        return values

    def with_values(self, **values: Any) -> Self:
        """A copy with new values for some fields or free constants.

        A name that is both means the constant.
        """
        known = [*self.fields, *self.names]
        for name in values:
            if name not in known:
                raise ValueError(
                    f"{self} has no field or free constant {name!r}. {suggest(name, known)}"
                )
        fields = {name: value for name, value in values.items() if name not in self.names}
        model = dataclasses.replace(self, **fields) if fields else self
        constants = {name: expression(values[name]) for name in values if name in self.names}
        return model.bind(constants)

    def require_constants(self) -> None:
        """Refuse a free name that must have been meant for the network's growth."""
        if growing := sorted(self.names & _OF_GROWTH):
            raise ValueError(
                f"In {self}, {growing[0]} is unsupported: a model cannot change as the network "
                "grows, except by ageing. To grow such a network, give each node's values or links "
                "as nodes=."
            )

    def require_values(self) -> None:
        """Refuse a model that only `derive` can use."""
        self.require_constants()
        if self.names:
            missing = sorted(self.names)
            raise ValueError(
                f"{self} has no value for {', '.join(missing)}. Write a number in its place, vary "
                f"it (--vary {missing[0]}=1,2), or use derive to keep it as a symbol."
            )
        if any(law.unknown for law in self.laws.values()):
            raise ValueError(f"{self} leaves a law unknown. Give that law, or use derive.")

    def _check_names(self) -> None:
        """Refuse a free constant whose name already means something."""
        for name, value in self.fields.items():
            domain = self.domains.get(name)
            may_depend = isinstance(domain, Laws) and domain.depends_on
            if not may_depend and self.variable in free_names(value):
                raise ValueError(
                    f"{self.variable} stands for a node's first fitness, so {name} cannot use it. "
                    "Choose another name for the constant."
                )
        if taken := self.names & _RESERVED.keys():
            name = next(iter(taken))
            raise ValueError(
                f"{name} is reserved for {_RESERVED[name]}, so it cannot be a constant in {self}. "
                "Choose another name."
            )


def parse(source: str) -> Model:
    """Read a model from its text form, which is never run as code.

    Parameters
    ----------
    source : str
        A call such as ``"directed(p=0.2, alpha=power(2), beta=1)"``. A name that is not called
        and not reserved is a free constant. Decimals are exact.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.parse("additive(eta=1.0)") == models.Additive(eta=1)
    True
    """
    if not isinstance(source, str):
        raise TypeError(f"Expected a model or its text, but got {source!r}.")
    model = read(source)
    if not isinstance(model, Model):
        words = [kind.word for kind in Model.__subclasses__() if hasattr(kind, "word")]
        kinds = ", ".join(f"{word}(...)" for word in words)
        raise ValueError(f"{source.strip()[:60]} is not a model. Write one of {kinds}.")
    return model


def as_model(model: Model | str) -> Model:
    """The model itself, or the one that the text spells."""
    return model if isinstance(model, Model) else parse(model)
