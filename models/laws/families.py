"""The named families of continuous laws."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ..numerics import NOTHING, TINY, Given, Piece, Point
from ..text import X, expression
from .base import Law

_log_gamma = np.vectorize(math.lgamma, otypes=[float])  # spares a quick solve importing SciPy


@dataclass(frozen=True, eq=False, repr=False)
class Family(Law, ABC):
    """A law with one smooth density. Its parameters are positive unless it says otherwise."""

    def __post_init__(self) -> None:
        self._set(**{name: expression(value) for name, value in self.fields.items()})

    def rules(self) -> Iterator[tuple[Expr, str]]:
        return ((value, f"{name} must be positive") for name, value in self.fields.items())

    @property
    def support(self) -> tuple[Expr, Expr]:
        """The ends of the interval."""
        return sympy.S.Zero, sympy.oo

    @abstractmethod
    def pdf(self) -> Expr:
        """The density in x."""

    @abstractmethod
    def _log_mass(self, point: Point, s: np.ndarray, *parameters: Any) -> np.ndarray:
        """ln(pdf · dx/ds), in a form that does not cancel at large |s|."""

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: int, *parameters: Any) -> np.ndarray: ...

    def _numbers(self, given: Given) -> list[Any]:
        return [given.value(value) for value in self.fields.values()]

    def _parts(self) -> Iterator[Piece]:
        yield Piece(sympy.S.One, self.pdf, *self.support, self._log_mass_given)

    def _log_mass_given(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        return self._log_mass(point, s, *self._numbers(given))

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        with np.errstate(over="ignore", divide="ignore"):
            return self._draw(rng, size, *self._numbers(given))


@dataclass(frozen=True, eq=False, repr=False)
class Uniform(Family, word="uniform"):
    """Constant density on (low, high)."""

    low: Expr
    high: Expr

    def rules(self) -> Iterator[tuple[Expr, str]]:
        yield self.high - self.low, "high must be finite and above low"

    @property
    def support(self) -> tuple[Expr, Expr]:
        return self.low, self.high

    @property
    def mean(self) -> Expr:
        return (self.low + self.high) / 2

    def pdf(self) -> Expr:
        return 1 / (self.high - self.low)

    def _log_mass(self, point: Point, s: np.ndarray, *_: Any) -> np.ndarray:
        return -np.abs(s) - 2 * np.log1p(np.exp(-np.abs(s)))

    def _draw(self, rng: np.random.Generator, size: int, *ends: Any) -> np.ndarray:
        values = rng.random(size)
        if self.support != (0, 1):
            values *= ends[1] - ends[0]
            values += ends[0]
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
        return (
            X ** (self.a - 1) * (1 - X) ** (self.b - 1) / sympy.beta(self.a, self.b, evaluate=False)
        )

    def _log_mass(self, point: Point, s: np.ndarray, *shapes: Any) -> np.ndarray:
        a, b = shapes
        norm = _log_gamma(a + b) - _log_gamma(a) - _log_gamma(b)
        return a * point.log + b * point.log_drop + norm

    def _draw(self, rng: np.random.Generator, size: int, *shapes: Any) -> np.ndarray:
        return rng.beta(shapes[0], shapes[1], size)


def _exp_of_exponential(rng: np.random.Generator, size: int, rate: Any) -> np.ndarray:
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

    def _log_mass(self, point: Point, s: np.ndarray, *a: Any) -> np.ndarray:
        return np.log(a[0]) + a[0] * point.log + point.log_drop

    def _draw(self, rng: np.random.Generator, size: int, *a: Any) -> np.ndarray:
        return _exp_of_exponential(rng, size, -a[0])


@dataclass(frozen=True, eq=False, repr=False)
class Pareto(Family, word="pareto"):
    """P(X > x) = x^−shape on [1, ∞)."""

    shape: Expr

    @property
    def support(self) -> tuple[Expr, Expr]:
        return sympy.S.One, sympy.oo

    @property
    def mean(self) -> Expr:
        return (
            sympy.oo if self.shape.is_number and self.shape <= 1 else self.shape / (self.shape - 1)
        )

    def pdf(self) -> Expr:
        return self.shape * X ** (-self.shape - 1)

    def _log_mass(self, point: Point, s: np.ndarray, *shape: Any) -> np.ndarray:
        return np.log(shape[0]) - shape[0] * point.log + (s - point.log)

    def _draw(self, rng: np.random.Generator, size: int, *shape: Any) -> np.ndarray:
        return _exp_of_exponential(rng, size, shape[0])


def _gamma_log_mass(s: np.ndarray, shape: Any, scale: Any) -> np.ndarray:
    reduced = s - np.log(np.maximum(scale, TINY))
    return shape * reduced - np.exp(reduced) - _log_gamma(shape)


@dataclass(frozen=True, eq=False, repr=False)
class Exponential(Family, word="exponential"):
    """Density exp(−x/mean)/mean on (0, ∞)."""

    mean: Expr = None  # pyright: ignore[reportIncompatibleMethodOverride]

    def pdf(self) -> Expr:
        return sympy.exp(-X / self.mean) / self.mean

    def _log_mass(self, point: Point, s: np.ndarray, *mean: Any) -> np.ndarray:
        return _gamma_log_mass(s, 1, mean[0])

    def _draw(self, rng: np.random.Generator, size: int, *mean: Any) -> np.ndarray:
        return rng.exponential(mean[0], size)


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

    def _log_mass(self, point: Point, s: np.ndarray, *parameters: Any) -> np.ndarray:
        return _gamma_log_mass(s, *parameters)

    def _draw(self, rng: np.random.Generator, size: int, *parameters: Any) -> np.ndarray:
        return rng.gamma(parameters[0], parameters[1], size)


@dataclass(frozen=True, eq=False, repr=False)
class Lognormal(Family, word="lognormal"):
    """ln X is normal, with mean mu and standard deviation sigma."""

    mu: Expr
    sigma: Expr

    def rules(self) -> Iterator[tuple[Expr, str]]:
        yield self.sigma, "sigma must be positive"
        yield 1 + self.mu**2, "mu must be finite"

    @property
    def mean(self) -> Expr:
        return sympy.exp(self.mu + self.sigma**2 / 2)

    def pdf(self) -> Expr:
        bell = sympy.exp(-((sympy.log(X) - self.mu) ** 2) / (2 * self.sigma**2))
        return bell / (X * self.sigma * sympy.sqrt(2 * sympy.pi))

    def _log_mass(self, point: Point, s: np.ndarray, *parameters: Any) -> np.ndarray:
        mu, sigma = parameters
        return -(((s - mu) / sigma) ** 2) / 2 - np.log(sigma * math.sqrt(2 * math.pi))

    def _draw(self, rng: np.random.Generator, size: int, *parameters: Any) -> np.ndarray:
        values = rng.standard_normal(size)
        values *= parameters[1]
        values += parameters[0]
        return np.exp(values, out=values)
