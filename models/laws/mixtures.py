"""Laws that choose among other laws."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, Atom, Given, Piece
from ..text import Pairs, expression, to_float, to_text
from .base import Law, Option, Rule, draw_among
from .discrete import Fixed

_SUM_TOLERANCE = 1e-9  # probabilities that were worked out in floats do not sum to exactly 1


@dataclass(frozen=True, eq=False, repr=False)
class Mixture(Law):
    """Laws or values with a probability each: ``{1: 0.1, uniform(0, 1): 0.9}``.

    `components` holds (law, probability) pairs. They are merged, scaled to a sum of exactly 1 and
    sorted, so that equal mixtures have the same text.
    """

    components: Pairs

    def __post_init__(self) -> None:
        merged: dict[Law, Expr] = {}
        for component, weight in self.components:
            merged[component] = merged.get(component, 0) + weight
        total = sympy.Add(*merged.values())
        if total.is_number and not abs(to_float(total) - 1) <= _SUM_TOLERANCE:
            raise ValueError(
                f"Probabilities must sum to 1, but these sum to {to_text(total)}. Write "
                "{value: probability, ...}, and divide each by the sum; 1/3 is exact."
            )
        possible = [component for component, weight in merged.items() if weight != 0]
        possible.sort(key=lambda component: component.text)
        self._set(components=Pairs((kept, merged[kept] / total) for kept in possible))

    def _spell(self) -> str:
        entries = (f"{component}: {to_text(weight)}" for component, weight in self.components)
        return "{" + ", ".join(entries) + "}"

    def rules(self) -> Iterator[Rule]:
        for _, weight in self.components:
            yield Rule(weight, "probabilities must be positive")

    def _parts(self) -> Iterator[Atom | Piece]:
        for component, weight in self.components:
            if component.listed_values:
                raise TypeError(
                    f"A mixture cannot hold {component}, whose values are an array. Give all the "
                    "values as one array."
                )
            yield from (part.scaled(weight) for part in component.parts)

    @property
    def mean(self) -> Expr:
        return sympy.Add(*(weight * component.mean for component, weight in self.components))

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        options = [
            Option(given.value(weight), component.sample) for component, weight in self.components
        ]
        return draw_among(options, rng, size, given)


def mixture(pairs: Iterable[tuple[Law, Any]]) -> Law:
    """The mixture of some (law, probability) pairs, or the law itself if only one is possible."""
    mixed = Mixture(Pairs((component, expression(weight)) for component, weight in pairs))
    if len(mixed.components) > 1:
        return mixed
    only, _ = mixed.components[0]
    return only


def mixture_of_values(pairs: Iterable[tuple[float | Expr, float | Expr]]) -> Law:
    """The law of some (value, probability) pairs."""
    return mixture((Fixed(value), weight) for value, weight in pairs)
