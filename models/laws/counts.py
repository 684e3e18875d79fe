"""The named laws on the whole numbers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, Atom, Decay, Given, Piece
from ..text import expression, to_float, to_text
from .adapters import discrete_law, listed_power_law
from .base import AtomTable, Law, Rule


@dataclass(frozen=True, eq=False, repr=False)
class Count(Law, ABC):
    """A law on the whole numbers from `least` up. Once it has numbers, it is a list of values."""

    least: ClassVar[int] = 1

    def __post_init__(self) -> None:
        given = {name: value for name, value in self.fields.items() if value is not None}
        self._set(**{name: expression(value) for name, value in given.items()})

    @abstractmethod
    def listing(self, shift: float = 0) -> Law:
        """Its values, plus `shift`, with their probabilities."""

    @cached_property
    def _listing(self) -> Law:
        if self.names:
            raise ValueError(
                f"{self} needs a number for {min(self.names)} here, as its values are listed one "
                "by one. It cannot depend on a fitness."
            )
        return self.listing()

    def _parts(self) -> Iterator[Atom | Piece]:
        return iter(self._listing.parts)

    @property
    def pieces(self) -> list[Piece]:
        return []

    @property
    def has_atoms(self) -> bool:
        return True

    @property
    def lows(self) -> list[Expr]:
        return [sympy.Integer(self.least)]

    @property
    def highs(self) -> list[Expr]:
        return [sympy.oo]

    @property
    def listed_values(self) -> int:
        return 0 if self.names else self._listing.listed_values

    @property
    def tail_decay(self) -> Decay | None:
        return self._listing.tail_decay

    def atom_table(self, given: Given = NOTHING) -> AtomTable:
        return self._listing.atom_table()

    def mean_table(self, given: Given = NOTHING) -> AtomTable:
        return self._listing.mean_table()

    def log_drops(self, top: Expr) -> np.ndarray:
        return self._listing.log_drops(top)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        return self._listing.sample(rng, size)


@dataclass(frozen=True, eq=False, repr=False)
class Poisson(Count, word="poisson"):
    """P(j) = e^−λ·λ^j/j! on 0, 1, 2, ..., for the `rate` λ, which is the mean.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.law("1 + poisson(a)").mean
    a + 1
    """

    rate: Expr

    least = 0

    def rules(self) -> Iterator[Rule]:
        yield Rule(self.rate, "the mean must be positive")

    @property
    def mean(self) -> Expr:
        return self.rate

    def listing(self, shift: float = 0) -> Law:
        from scipy import stats

        return discrete_law(stats.poisson(to_float(self.rate), loc=shift))


@dataclass(frozen=True, eq=False, repr=False)
class Geometric(Count, word="geometric"):
    """P(j) = p·(1 − p)^(j−1) on 1, 2, 3, ...

    Examples
    --------
    >>> from netgrowth import models
    >>> models.law("geometric(0.25)").mean
    4
    """

    p: Expr

    def rules(self) -> Iterator[Rule]:
        yield Rule(self.p * (1 - self.p), "p must lie between 0 and 1")

    @property
    def mean(self) -> Expr:
        return 1 / self.p

    def listing(self, shift: float = 0) -> Law:
        from scipy import stats

        return discrete_law(stats.geom(to_float(self.p), loc=shift))


@dataclass(frozen=True, eq=False, repr=False)
class Zipf(Count, word="zipf"):
    """P(j) ∝ j^−a on 1, 2, 3, ..., up to `top` if that is given.

    Examples
    --------
    >>> from netgrowth import models
    >>> round(float(models.law("zipf(3)").mean), 6)
    1.368433
    """

    a: Expr
    top: Expr | None = None

    def rules(self) -> Iterator[Rule]:
        if self.top is None:
            yield Rule(self.a - 1, "a must be above 1")
            return
        yield Rule(self.a, "a must be positive")
        is_whole = not self.top.is_number or self.top.is_integer
        yield Rule(self.top - 1 if is_whole else sympy.S.Zero, "top must be whole and above 1")

    @property
    def highs(self) -> list[Expr]:
        return [self.top or sympy.oo]

    @property
    def mean(self) -> Expr:
        if self.top is None:
            is_infinite = self.a.is_number and self.a <= 2
            return sympy.oo if is_infinite else sympy.zeta(self.a - 1) / sympy.zeta(self.a)
        if self.names:
            return sympy.harmonic(self.top, self.a - 1) / sympy.harmonic(self.top, self.a)
        return self._listing.mean

    def listing(self, shift: float = 0) -> Law:
        from scipy import stats

        if self.top is None:
            return listed_power_law(stats.zipf(to_float(self.a)), shift)
        return discrete_law(stats.zipfian(to_float(self.a), int(self.top), loc=shift))

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        if self.top is None and not self.names:  # its list stops short of what can be drawn
            return rng.zipf(to_float(self.a), size).astype(float)
        return super().sample(rng, size)


@dataclass(frozen=True, eq=False, repr=False)
class Shifted(Count):
    """A `Count` plus a constant."""

    count: Count
    shift: Expr

    def __post_init__(self) -> None:
        pass

    def _spell(self) -> str:
        return to_text(sympy.Symbol(self.count.text) + self.shift)

    @property
    def lows(self) -> list[Expr]:
        return [low + self.shift for low in self.count.lows]

    @property
    def highs(self) -> list[Expr]:
        return [high + self.shift for high in self.count.highs]

    @property
    def mean(self) -> Expr:
        return self.count.mean + self.shift

    def listing(self, shift: float = 0) -> Law:
        return self.count.listing(to_float(self.shift) + shift)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        return self.count.sample(rng, size) + given.value(self.shift)
