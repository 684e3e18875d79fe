"""The two things that every law is made of, atoms and pieces of density, in numbers.

A second fitness may depend on the first. Its expressions are then evaluated through a `Given`,
which holds the first fitness's values.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ..text import X, to_float, vectorised
from . import quadrature
from .decays import Decay, decay
from .logarithms import LOG_NEGLIGIBLE, Floats, Signed, signed
from .profiles import profile
from .quadrature import WHOLE_LINE
from .stretching import Point, stretch
from .vanishing import require_true_top

TINY = float(np.finfo(float).tiny)
LOWER, UPPER = 0, 1  # the ends of a support

_EXACT_INTEGER = 2**53  # the largest that a float holds exactly
_LEAST_GIVEN = 1e-200  # stands for a first fitness of 0, at which a range may be empty
_NO_DECAY = 1e-12  # a mass that falls more slowly than this at an end is infinite

# A density that depends on the first fitness is evaluated in plain floats, which go this far in s.
_FLOAT_RANGE = 650.0  # towards 0 or infinity, where e^s leaves their range
_FLOAT_RESOLUTION = 33.0  # towards any other end, from which x soon cannot be told
_AT_THE_END = 30  # a NaN beyond this is rounding, such as 0/0, and no fault of the law


class Given:
    """Values of the first fitness, at which the second one's expressions are evaluated."""

    def __init__(self, name: str = "", values: np.ndarray | None = None) -> None:
        self.symbol: Expr = sympy.Symbol(name)
        self.values = np.zeros(()) if values is None else values

    def select(self, nodes: np.ndarray | slice) -> "Given":
        """The values of some of the nodes."""
        return self if self is NOTHING else Given(self.symbol.name, self.values[nodes])

    def one_per_integral(self) -> "Given":
        """The values along the axis on which quadrature keeps separate integrals."""
        return Given(self.symbol.name, self.values.reshape(-1, 1, 1, 1))

    def value(self, expr: Expr) -> Floats:
        """`expr` in floats. An unevaluated Integral in it is done by quadrature."""
        if expr.is_Rational:
            return to_float(expr)
        if expr.has(sympy.Integral):  # each may be out of range where their ratio is not
            return signed(expr, self._leaf).value
        return vectorised(expr, self.symbol)(self.values) if expr.free_symbols else float(expr)

    def log(self, expr: Expr) -> Floats:
        """ln `expr`, which may be far outside the range of floats."""
        if expr.is_Rational and expr.p > 0:
            if max(expr.p, expr.q) <= _EXACT_INTEGER:
                return math.log(expr.p / expr.q)
            return math.log(expr.p) - math.log(expr.q)
        return signed(expr, self._leaf).real_log

    def _leaf(self, expr: Expr) -> Signed | None:
        if isinstance(expr, sympy.Integral):
            return Signed(1.0, log_integral(expr, self))
        plain = expr.free_symbols and not expr.has(sympy.Integral)
        return Signed.of(self.value(expr)) if plain else None


NOTHING = Given()  # for a law that depends on no other


class Nodes(NamedTuple):
    """ln of the probability (per unit of s), of the value, and of its drop from the part's top."""

    log_weight: np.ndarray
    log: np.ndarray
    log_drop: Floats


class Atom(NamedTuple):
    """A value with a probability of its own."""

    weight: Expr
    value: Expr

    def scaled(self, factor: Expr) -> "Atom":
        """The atom with its weight multiplied."""
        return Atom(self.weight * factor, self.value)


class Formula(NamedTuple):
    """A density that is already built, in the form that a `Piece` takes."""

    pdf: Expr

    def __call__(self) -> Expr:
        return self.pdf


@dataclass(frozen=True)
class Piece:
    """The density weight × pdf(x) on (low, high).

    Attributes
    ----------
    formula : callable
        Gives `pdf`. It is a function, since building the expression costs more than a solution.
    log_mass : callable, optional
        ``log_mass(point, s, given)`` is ln(pdf · dx/ds), for a law that has a quicker or safer way
        to it than `pdf`.
    trusted : tuple of float
        The range of s in which `log_mass` holds.
    """

    weight: Expr
    formula: Callable[[], Expr]
    low: Expr
    high: Expr
    log_mass: Callable[[Point, np.ndarray, Given], np.ndarray] | None = None
    trusted: tuple[float, float] = WHOLE_LINE

    def scaled(self, factor: Expr) -> "Piece":
        """The piece with its weight multiplied."""
        return replace(self, weight=self.weight * factor)

    @property
    def pdf(self) -> Expr:
        """The density in x, before its weight."""
        return self.formula()

    @property
    def top(self) -> Expr:
        """`high`, once it is known that the density reaches it."""
        if not self.log_mass:
            require_true_top(self.pdf, self.low, self.high)
        return self.high

    @property
    def _dependent(self) -> bool:
        """Whether it depends on the first fitness."""
        return bool(sympy.Tuple(self.pdf, self.low, self.high).free_symbols - {X})

    @property
    def reach(self) -> tuple[float, float]:
        """The range of s in which `nodes` can be trusted."""
        if self.log_mass:
            return self.trusted
        if self._dependent:
            lower = _FLOAT_RANGE if self.low == 0 else _FLOAT_RESOLUTION
            upper = _FLOAT_RANGE if self.high == sympy.oo else _FLOAT_RESOLUTION
            return -lower, upper
        return profile(self.pdf, self.low, self.high).reach

    def point(self, s: np.ndarray, given: Given = NOTHING) -> Point:
        """The place in (low, high) that s stands for."""
        log_width = math.inf if self.high == sympy.oo else given.log(self.high - self.low)
        return stretch(s, given.value(self.low), log_width)

    def nodes(self, s: np.ndarray, given: Given = NOTHING) -> Nodes:
        """The law at s."""
        point = self.point(s, given)
        if self.log_mass:
            mass = self.log_mass(point, s, given)
        elif self._dependent:
            mass = self._dependent_log_mass(point, s, given)
        else:
            mass = profile(self.pdf, self.low, self.high)(s) + point.log_slope
        return Nodes(mass + given.log(self.weight), point.log, point.log_drop)

    def _dependent_log_mass(self, point: Point, s: np.ndarray, given: Given) -> np.ndarray:
        lower, upper = self.reach
        x = np.exp(self.point(np.clip(s, lower, upper), given).log)
        log_pdf = _log_in_floats(self.pdf, x, given)
        undefined_at_end = np.isnan(log_pdf) & (np.abs(s) > _AT_THE_END)
        died_away = (s > upper) & (log_pdf < math.log(TINY)) & (self.high == sympy.oo)
        return np.where(undefined_at_end | died_away, -np.inf, log_pdf + point.log_slope)


def _log_in_floats(pdf: Expr, x: np.ndarray, given: Given) -> Floats:
    """ln pdf, with its exponentials and powers taken apart so that they cannot underflow."""

    def leaf(expr: Expr) -> Signed | None:
        sum_of_powers = expr.is_Add and expr.has(sympy.Pow, sympy.exp)
        if sum_of_powers or expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.exp):
            return None
        return Signed.of(vectorised(expr, X, given.symbol)(x, given.values))

    return signed(pdf, leaf).real_log


def integrate_piece(piece: Piece, given: Given = NOTHING) -> quadrature.Integral:
    """ln of the piece's mass at each of the given values."""
    each = given.one_per_integral()

    def integrand(s: np.ndarray, _: np.ndarray) -> np.ndarray:
        # One integral for each value, even if the piece does not depend on it.
        return piece.nodes(s, each).log_weight + np.zeros(each.values.shape)

    return quadrature.integrate(integrand, [piece.reach, None], floor=LOG_NEGLIGIBLE)


def log_integral(integral: Expr, given: Given) -> Floats:
    """ln of an Integral over x of a positive function."""
    if not integral.free_symbols:
        return _log_constant_integral(integral)
    values, where = np.unique(np.maximum(given.values, _LEAST_GIVEN), return_inverse=True)
    logs = integrate_piece(_piece_of(integral), Given(given.symbol.name, values)).log
    return logs[where].reshape(given.values.shape)


def _piece_of(integral: Expr) -> Piece:
    ((_, low, high),) = integral.limits
    return Piece(sympy.S.One, Formula(integral.function), low, high)


@lru_cache(maxsize=256)
def _log_constant_integral(integral: Expr) -> float:
    piece = _piece_of(integral)
    if min(mass_decay(piece, end).rate[0] for end in (LOWER, UPPER)) < _NO_DECAY:
        return math.inf
    return float(integrate_piece(piece).log[0])


def mass_decay(piece: Piece, end: int, given: Given = NOTHING) -> Decay:
    """The decay of a piece's mass at its LOWER or UPPER end."""
    return decay(lambda s: piece.nodes(s, given).log_weight, piece.reach[end])
