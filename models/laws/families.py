"""The named families of continuous laws."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, TINY, Floats, Given, Piece, Point
from ..text import X, expression
from .base import Law, Rule

_log_gamma = np.vectorize(math.lgamma, otypes=[float])  # spares a quick solve importing SciPy


@dataclass(frozen=True, eq=False, repr=False)
class Family(Law, ABC):
    """A law with one smooth density. Its parameters are positive unless it says otherwise."""

    def __post_init__(self) -> None:
        self._set(**{name: expression(value) for name, value in self.fields.items()})

    def rules(self) -> Iterator[Rule]:
        for name, value in self.fields.items():
            yield Rule(value, f"{name} must be positive")

    @property
    def support(self) -> tuple[Expr, Expr]:
        """The ends of the interval."""
        return sympy.S.Zero, sympy.oo

    @abstractmethod
    def pdf(self) -> Expr:
        """The density in x."""

    @abstractmethod
    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        """ln(pdf · dx/ds), in a form that does not cancel at large |s|."""

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        """`size` values."""

    def _parts(self) -> Iterator[Piece]:
        yield Piece(sympy.S.One, self.pdf, *self.support, self._log_mass)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        with np.errstate(over="ignore", divide="ignore"):
            return self._draw(rng, size, given)


@dataclass(frozen=True, eq=False, repr=False)
class Uniform(Family, word="uniform"):
    """Constant density on (low, high)."""

    low: Expr
    high: Expr

    def rules(self) -> Iterator[Rule]:
        yield Rule(self.high - self.low, "high must be finite and above low")

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.low, self.high

    @property
    def mean(self) -> Expr:
        return (self.low + self.high) / 2

    def pdf(self) -> Expr:
        return 1 / (self.high - self.low)

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        return -np.abs(s) - 2 * np.log1p(np.exp(-np.abs(s)))

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        values = rng.random(size)
        if self.support != (0, 1):
            low = given.value(self.low)
            values *= given.value(self.high) - low
            values += low
        return values


@dataclass(frozen=True, eq=False, repr=False)
class Beta(Family, word="beta"):
    """Density proportional to x^(a−1)·(1−x)^(b−1) on (0, 1)."""

    a: Expr
    b: Expr

    @property
    def support(self) -> tuple[Expr, Expr]:
        return sympy.S.Zero, sympy.S.One

    @property
    def mean(self) -> Expr:
        return self.a / (self.a + self.b)

    def pdf(self) -> Expr:
        norm = sympy.beta(self.a, self.b, evaluate=False)
        return X ** (self.a - 1) * (1 - X) ** (self.b - 1) / norm

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        a, b = given.value(self.a), given.value(self.b)
        norm = _log_gamma(a + b) - _log_gamma(a) - _log_gamma(b)
        return a * point.log + b * point.log_drop + norm

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        return rng.beta(given.value(self.a), given.value(self.b), size)


def _exp_of_exponential(rng: np.random.Generator, size: int, rate: Floats) -> np.ndarray:
    """exp(E/rate) for standard exponentials E, computed in place."""
    values = rng.standard_exponential(size)
    values /= rate
    return np.exp(values, out=values)


@dataclass(frozen=True, eq=False, repr=False)
class Power(Family, word="power"):
    """Density a·x^(a−1) on (0, 1)."""

    a: Expr

    @property
    def support(self) -> tuple[Expr, Expr]:
        return sympy.S.Zero, sympy.S.One

    @property
    def mean(self) -> Expr:
        return self.a / (self.a + 1)

    def pdf(self) -> Expr:
        return self.a * X ** (self.a - 1)

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        a = given.value(self.a)
        return np.log(a) + a * point.log + point.log_drop

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        return _exp_of_exponential(rng, size, -given.value(self.a))


@dataclass(frozen=True, eq=False, repr=False)
class Pareto(Family, word="pareto"):
    """P(X > x) = x^−shape on [1, ∞)."""

    shape: Expr

    @property
    def support(self) -> tuple[Expr, Expr]:
        return sympy.S.One, sympy.oo

    @property
    def mean(self) -> Expr:
        if self.shape.is_number and self.shape <= 1:
            return sympy.oo
        return self.shape / (self.shape - 1)

    def pdf(self) -> Expr:
        return self.shape * X ** (-self.shape - 1)

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        shape = given.value(self.shape)
        return np.log(shape) - shape * point.log + (s - point.log)

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        return _exp_of_exponential(rng, size, given.value(self.shape))


def _gamma_log_mass(s: np.ndarray, shape: Floats, scale: Floats) -> np.ndarray:
    reduced = s - np.log(np.maximum(scale, TINY))  # ln(x/scale)
    return shape * reduced - np.exp(reduced) - _log_gamma(shape)


@dataclass(frozen=True, eq=False, repr=False)
class Exponential(Family, word="exponential"):
    """Density exp(−x/mean)/mean on (0, ∞)."""

    # The field replaces the property, which a dataclass would otherwise take for its default.
    mean: Expr = None  # pyright: ignore[reportIncompatibleMethodOverride]

    def pdf(self) -> Expr:
        return sympy.exp(-X / self.mean) / self.mean

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        return _gamma_log_mass(s, 1, given.value(self.mean))

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        return rng.exponential(given.value(self.mean), size)


@dataclass(frozen=True, eq=False, repr=False)
class Gamma(Family, word="gamma"):
    """Density proportional to x^(shape−1)·exp(−x/scale) on (0, ∞)."""

    shape: Expr
    scale: Expr

    @property
    def mean(self) -> Expr:
        return self.shape * self.scale

    def pdf(self) -> Expr:
        norm = sympy.gamma(self.shape, evaluate=False) * self.scale**self.shape
        return X ** (self.shape - 1) * sympy.exp(-X / self.scale) / norm

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        return _gamma_log_mass(s, given.value(self.shape), given.value(self.scale))

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        return rng.gamma(given.value(self.shape), given.value(self.scale), size)


@dataclass(frozen=True, eq=False, repr=False)
class Lognormal(Family, word="lognormal"):
    """ln X is normal, with mean mu and standard deviation sigma."""

    mu: Expr
    sigma: Expr

    def rules(self) -> Iterator[Rule]:
        yield Rule(self.sigma, "sigma must be positive")
        yield Rule(1 + self.mu**2, "mu must be finite")

    @property
    def mean(self) -> Expr:
        return sympy.exp(self.mu + self.sigma**2 / 2)

    def pdf(self) -> Expr:
        bell = sympy.exp(-((sympy.log(X) - self.mu) ** 2) / (2 * self.sigma**2))
        return bell / (X * self.sigma * sympy.sqrt(2 * sympy.pi))

    def _log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        mu, sigma = given.value(self.mu), given.value(self.sigma)
        return -(((s - mu) / sigma) ** 2) / 2 - np.log(sigma * math.sqrt(2 * math.pi))

    def _draw(self, rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
        values = rng.standard_normal(size)
        values *= given.value(self.sigma)
        values += given.value(self.mu)
        return np.exp(values, out=values)
