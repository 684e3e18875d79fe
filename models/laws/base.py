"""What a law is: a sum of atoms and pieces of density, with a mean and a way to draw from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, Atom, Decay, Floats, Given, Piece, integrate_piece, quantile
from ..text import Value, X


class Rule(NamedTuple):
    """An expression in a law's parameters that must be positive and finite, and that in words."""

    positive: Expr
    wording: str


class AtomTable(NamedTuple):
    """ln of the atoms' probabilities and of their values. The last axis runs over the atoms."""

    log_weights: np.ndarray
    log_values: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class Law(Value):
    """The probability law of a per-node quantity, such as a fitness.

    Wherever a law is asked for, you can give a number, a ``{value: probability}`` dict, an array
    of values to resample, a SciPy distribution, a SymPy expression or random variable, or text.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.law("uniform(0, 2*a)").mean
    a
    """

    keywords = False

    def _parts(self) -> Iterator[Atom | Piece]:
        raise TypeError(f"{self} has no values. It serves only in a derivation.")

    @cached_property
    def parts(self) -> tuple[Atom | Piece, ...]:
        """The atoms and pieces of density that the law is the sum of."""
        return tuple(self._parts())

    def rules(self) -> Iterator[Rule]:
        """What its parameters must satisfy."""
        return iter(())

    @property
    def mean(self) -> Expr:
        """The exact mean. It holds an Integral where there is no closed form."""
        return sympy.Add(*map(_share_of_mean, self.parts))

    @property
    def unknown(self) -> bool:
        """Whether any of it is left open."""
        return any(isinstance(part, Unknown) for part in self.walk())

    @cached_property
    def atoms(self) -> list[Atom]:
        """The values that have a probability of their own."""
        return [part for part in self.parts if isinstance(part, Atom)]

    @property
    def pieces(self) -> list[Piece]:
        """The continuous parts that have any probability."""
        return [part for part in self.parts if isinstance(part, Piece) and part.weight != 0]

    @property
    def lows(self) -> list[Expr]:
        """The bottom of each part."""
        return [atom.value for atom in self.atoms] + [piece.low for piece in self.pieces]

    @property
    def highs(self) -> list[Expr]:
        """The top of each part."""
        return [atom.value for atom in self.atoms] + [piece.top for piece in self.pieces]

    @property
    def listed_values(self) -> int:
        """How many values it keeps as floats in an array, and not as exact atoms."""
        return 0

    @property
    def tail_decay(self) -> Decay | None:
        """How the probabilities of its atoms fall, if they go on for ever."""
        return None

    def atom_table(self, given: Given = NOTHING) -> AtomTable:
        """The atoms in numbers."""

        def logs(exprs: list[Expr]) -> np.ndarray:
            columns = [np.atleast_1d(given.log(expr)) for expr in exprs]
            return np.concatenate(np.broadcast_arrays(*columns), axis=-1)

        weights = [atom.weight for atom in self.atoms]
        values = [atom.value for atom in self.atoms]
        return AtomTable(logs(weights), logs(values))

    def mean_table(self, given: Given = NOTHING) -> AtomTable:
        """As `atom_table`, with any values that are too unlikely to be drawn."""
        return self.atom_table(given)

    def log_drops(self, top: Expr) -> np.ndarray:
        """ln(top − value) for each atom."""
        return np.array([NOTHING.log(top - atom.value) for atom in self.atoms])

    @property
    def has_atoms(self) -> bool:
        """Whether any value has a probability of its own."""
        return bool(self.atoms)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        """Draw `size` values. `given` holds the first fitness of each node, if that matters."""
        if len(self.parts) == 1:
            return np.broadcast_to(_draw_from(self.parts[0], rng, size, given), size)
        options = [Option(_chance(part, given), partial(_draw_from, part)) for part in self.parts]
        return draw_among(options, rng, size, given)


@dataclass(frozen=True, eq=False, repr=False)
class Unknown(Law, word="unknown"):
    """A law that is left open, so that a derivation keeps expectations over it."""


def _share_of_mean(part: Atom | Piece) -> Expr:
    if isinstance(part, Atom):
        return part.weight * part.value
    return part.weight * sympy.Integral(X * part.pdf, (X, part.low, part.high))


def _chance(part: Atom | Piece, given: Given) -> Floats:
    if isinstance(part, Atom):
        return given.value(part.weight)
    return np.exp(integrate_piece(part, given).log)


def _draw_from(part: Atom | Piece, rng: np.random.Generator, size: int, given: Given) -> Floats:
    if isinstance(part, Atom):
        return given.value(part.value)
    return quantile(replace(part, weight=sympy.S.One), rng.random(size), given)


class Option(NamedTuple):
    """One way to draw a node's value, as ``draw(rng, size, given)``, and its chance."""

    chance: Floats
    draw: Callable[[np.random.Generator, int, Given], Floats]


def draw_among(
    options: Sequence[Option], rng: np.random.Generator, size: int, given: Given
) -> np.ndarray:
    """Choose an option for each of `size` nodes, and draw its value from that option."""
    uniform = rng.random(size)
    choice = np.zeros(size, np.int16)  # how many of the cumulative chances a node's draw passes
    cumulative = 0.0
    for option in options[:-1]:
        cumulative = cumulative + option.chance
        choice += uniform >= cumulative

    values = np.empty(size)
    for index, option in enumerate(options):
        nodes = np.flatnonzero(choice == index)
        if nodes.size:
            values[nodes] = option.draw(rng, nodes.size, given.select(nodes))
    return values
