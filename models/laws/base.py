"""What a law is, and the laws that are made of single values or of other laws."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, Atom, Decay, Given, Piece, integrate_piece, quantile
from ..text import Pairs, Value, X, exact, expression, read, text, to_float

FEW_VALUES = 50  # an array with more distinct values than this stays an array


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

    def rules(self) -> Iterator[tuple[Expr, str]]:
        """Expressions that must be positive and finite, each with its rule in words."""
        return iter(())

    @property
    def mean(self) -> Expr:
        """The exact mean. It holds an Integral where there is no closed form."""
        return sympy.Add(
            *(
                part.weight * part.value
                if isinstance(part, Atom)
                else part.weight * sympy.Integral(X * part.pdf, (X, part.low, part.high))
                for part in self.parts
            )
        )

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
    def tail_decay(self) -> Decay | None:
        """How the probabilities of its atoms fall, if they go on for ever."""
        return None

    def atom_table(self, given: Given = NOTHING) -> tuple[np.ndarray, np.ndarray]:
        """ln of the atoms' probabilities and of their values, along a last axis."""
        weights, values = (
            np.concatenate(np.broadcast_arrays(*(np.atleast_1d(given.log(e)) for e in column)), -1)
            for column in zip(*self.atoms, strict=True)
        )
        return weights, values

    def mean_table(self, given: Given = NOTHING) -> tuple[np.ndarray, np.ndarray]:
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

        def chance(part: Atom | Piece) -> Any:
            if isinstance(part, Atom):
                return given.value(part.weight)
            return np.exp(integrate_piece(part, given).log)

        def draw(part: Atom | Piece, count: int, given: Given) -> Any:
            if isinstance(part, Atom):
                return given.value(part.value)
            return quantile(replace(part, weight=sympy.S.One), rng.random(count), given)

        if len(self.parts) == 1:
            return np.broadcast_to(draw(self.parts[0], size, given), size)
        return _mix(rng, size, given, [(chance(part), part) for part in self.parts], draw)


def _mix(rng: np.random.Generator, size: int, given: Given, options: list[Any], draw: Any) -> Any:
    """Choose one of the (chance, option) pairs for each node, and draw from that option."""
    share, choice, below = rng.random(size), np.zeros(size, np.int16), 0.0
    for chance, _ in options[:-1]:
        below = below + chance
        choice += share >= below
    values = np.empty(size)
    for index, (_, option) in enumerate(options):
        chosen = np.flatnonzero(choice == index)
        if chosen.size:
            theirs = given if given is NOTHING else Given(given.symbol.name, given.values[chosen])
            values[chosen] = draw(option, chosen.size, theirs)
    return values


@dataclass(frozen=True, eq=False, repr=False)
class Fixed(Law):
    """One value for every node, or a function of the first fitness."""

    value: Expr

    def __post_init__(self) -> None:
        self._set(value=expression(self.value))

    def _spell(self) -> str:
        return text(self.value)

    def _parts(self) -> Iterator[Atom]:
        yield Atom(sympy.S.One, self.value)


@dataclass(frozen=True, eq=False, repr=False)
class Mixture(Law):
    """Laws or values with a probability each: ``{1: 0.1, uniform(0, 1): 0.9}``."""

    components: Pairs

    def __post_init__(self) -> None:
        merged: dict[Law, Expr] = {}
        for key, weight in self.components:
            component = law(key)
            merged[component] = merged.get(component, 0) + expression(weight)
        merged = {component: weight for component, weight in merged.items() if weight != 0}
        total = sympy.Add(*merged.values())
        if total.is_number and not abs(to_float(total) - 1) <= 1e-9:
            raise ValueError(
                f"Probabilities must sum to 1, but these sum to {text(total)}. Write "
                "{value: probability, ...}, and divide each by the sum; 1/3 is exact."
            )
        scaled = ((component, weight / total) for component, weight in merged.items())
        self._set(components=Pairs(sorted(scaled, key=lambda pair: pair[0].text)))

    def _spell(self) -> str:
        return "{" + ", ".join(f"{law}: {text(weight)}" for law, weight in self.components) + "}"

    def rules(self) -> Iterator[tuple[Expr, str]]:
        return ((weight, "probabilities must be positive") for _, weight in self.components)

    def _parts(self) -> Iterator[Atom | Piece]:
        for component, weight in self.components:
            if isinstance(component, Observed):
                raise TypeError("A mixture cannot hold an array. Add its values to the array.")
            yield from (scaled(part, weight) for part in component.parts)

    @property
    def mean(self) -> Expr:
        return sympy.Add(*(weight * component.mean for component, weight in self.components))

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        options = [(given.value(weight), component) for component, weight in self.components]
        return _mix(rng, size, given, options, lambda law, n, given: law.sample(rng, n, given))


def scaled(part: Atom | Piece, factor: Expr) -> Atom | Piece:
    """The part with its weight multiplied."""
    if isinstance(part, Atom):
        return Atom(part.weight * factor, part.value)
    return replace(part, weight=part.weight * factor)


@dataclass(frozen=True, eq=False, repr=False)
class Observed(Law):
    """Many distinct values with their probabilities, kept as arrays."""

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
    def has_atoms(self) -> bool:
        return True

    def atom_table(self, given: Given = NOTHING) -> tuple[np.ndarray, np.ndarray]:
        with np.errstate(divide="ignore"):
            return np.log(self.weights), np.log(self.values)

    def log_drops(self, top: Expr) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(to_float(top) - self.values)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        return rng.choice(self.values, size, p=self.weights)


@dataclass(frozen=True, eq=False, repr=False)
class Unknown(Law, word="unknown"):
    """A law that is left open, so that a derivation keeps expectations over it."""


def _resampled(observed: Any) -> Law:
    data = observed.compressed() if np.ma.isMaskedArray(observed) else np.asarray(observed)
    if data.dtype.kind not in "iuf":
        raise TypeError(
            "A law is a number, a dict, an array of numbers, a SciPy or SymPy distribution, or "
            f"text such as 'uniform(0, 1)', but got {repr(observed)[:60]}."
        )
    if data.ndim != 1 or not data.size or not np.isfinite(data).all():
        raise ValueError(
            "Values to resample must be a flat, non-empty array without NaN or inf. Remove the "
            "missing values."
        )
    values, counts = np.unique(data.astype(float), return_counts=True)
    if len(values) > FEW_VALUES:
        return Observed(values, counts / data.size)
    shares = (sympy.Rational(count, data.size) for count in counts.tolist())
    return law(Pairs(zip(values.tolist(), shares, strict=True)))


def law(value: Any) -> Law:
    """Make a `Law` from any of the forms that models accept.

    Parameters
    ----------
    value : number, dict, array, str, SciPy distribution or SymPy expression

    Examples
    --------
    >>> from netgrowth import models
    >>> models.law([1, 1, 1, 2])
    {1: 0.75, 2: 0.25}
    """
    if isinstance(value, str):
        value = read(value)
    if isinstance(value, Law | int):
        return value if isinstance(value, Law) else Fixed(value)
    from . import scipy_continuous as scipy_laws, sympy_stats as sympy_laws

    if isinstance(value, Mapping | Pairs):
        mixture = Mixture(Pairs(value.items() if isinstance(value, Mapping) else value))
        return mixture if len(mixture.components) > 1 else mixture.components[0][0]
    if isinstance(value, Expr):
        return sympy_laws.from_sympy(value) if sympy_laws.is_random(value) else Fixed(value)
    if hasattr(value, "support"):
        return scipy_laws.from_scipy(value)
    return Fixed(value) if np.isscalar(value) else _resampled(value)
