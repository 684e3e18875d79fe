"""Laws that are made of single values: one value, or an array of them."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, Atom, Given, Piece
from ..text import exact, expression, to_float, to_text
from .base import AtomTable, Law

FEW_VALUES = 50  # a law with more distinct values than this stays an array, as SymPy is slow


@dataclass(frozen=True, eq=False, repr=False)
class Fixed(Law):
    """One value for every node, or a function of the first fitness."""

    value: Expr

    def __post_init__(self) -> None:
        self._set(value=expression(self.value))

    def _spell(self) -> str:
        return to_text(self.value)

    def _parts(self) -> Iterator[Atom]:
        yield Atom(sympy.S.One, self.value)


@dataclass(frozen=True, eq=False, repr=False)
class Observed(Law):
    """Many distinct values, in rising order, with their probabilities, kept as arrays."""

    values: np.ndarray
    weights: np.ndarray

    def _spell(self) -> str:
        digest = hashlib.sha256(self.values.tobytes() + self.weights.tobytes()).hexdigest()
        return f"<{len(self.values)} values {digest[:16]}>"

    def _parts(self) -> Iterator[Atom]:
        for value, weight in zip(self.values.tolist(), self.weights.tolist(), strict=True):
            yield Atom(sympy.Rational(repr(weight)), sympy.Rational(repr(value)))

    @property
    def mean(self) -> Expr:
        return exact(float(self.values @ self.weights))

    @property
    def pieces(self) -> list[Piece]:
        return []

    @property
    def lows(self) -> list[Expr]:
        return [exact(float(self.values[0]))]

    @property
    def highs(self) -> list[Expr]:
        return [exact(float(self.values[-1]))]

    @property
    def listed_values(self) -> int:
        return len(self.values)

    @property
    def has_atoms(self) -> bool:
        return True

    def atom_table(self, given: Given = NOTHING) -> AtomTable:
        with np.errstate(divide="ignore"):
            return AtomTable(np.log(self.weights), np.log(self.values))

    def log_drops(self, top: Expr) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(to_float(top) - self.values)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        return rng.choice(self.values, size, p=self.weights)
