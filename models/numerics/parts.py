"""The two things that every law is made of, atoms and pieces of density, in numbers.

A second fitness may depend on the first. Its expressions are then evaluated through a `Given`,
which holds the first fitness's values.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ..checks import AccuracyError
from ..text import X, to_float, vectorised
from . import quadrature
from .intervals import Point, profile, stretch
from .logarithms import Signed, signed
from .quadrature import WHOLE_LINE, Reach
from .vanishing import require_true_top

TINY = float(np.finfo(float).tiny)
_STEP_BACK = 1.25
_NEAREST = 2.0  # a function that has underflowed by this s falls faster than any power of interest


class Given:
    """Values of the first fitness, at which the second one's expressions are evaluated."""

    def __init__(self, name: str = "", values: np.ndarray | None = None) -> None:
        self.symbol: Expr = sympy.Symbol(name)
        self.values = np.zeros(()) if values is None else values

    def value(self, expr: Expr) -> np.ndarray | float:
        """`expr` in floats. An unevaluated Integral in it is done by quadrature."""
        if expr.is_Rational:
            return to_float(expr)
        if expr.has(sympy.Integral):  # each may be out of range where their ratio is not
            return signed(expr, self._leaf).value
        return vectorised(expr, self.symbol)(self.values) if expr.free_symbols else float(expr)

    def log(self, expr: Expr) -> np.ndarray | float:
        """ln `expr`, which may be far outside the range of floats."""
        if expr.is_Rational and expr.p > 0:
            short = max(expr.p, expr.q) <= 2**53
            return math.log(expr.p / expr.q) if short else math.log(expr.p) - math.log(expr.q)
        return signed(expr, self._leaf).real_log

    def _leaf(self, expr: Expr) -> Signed | None:
        if isinstance(expr, sympy.Integral):
            return Signed(1.0, log_integral(expr, self))
        plain = expr.free_symbols and not expr.has(sympy.Integral)
        return Signed.of(self.value(expr)) if plain else None


NOTHING = Given()


class Nodes(NamedTuple):
    """ln of the probability (per unit of s), of the value, and of its drop from the part's top."""

    log_weight: np.ndarray
    log: np.ndarray
    log_drop: np.ndarray | float


class Atom(NamedTuple):
    """A value with a probability of its own."""

    weight: Expr
    value: Expr


class Formula(NamedTuple):
    """A density that is already built, in the form that a `Piece` takes."""

    pdf: Expr

    def __call__(self) -> Expr:
        return self.pdf


@dataclass(frozen=True)
class Piece:
    """The density weight × pdf(x) on (low, high).

    `log_mass(point, s, given)` is ln(pdf · dx/ds) for laws that have a quicker or safer way to it
    than `pdf`. That is a function, since building the expression costs more than a whole solution.
    """

    weight: Expr
    formula: Callable[[], Expr]
    low: Expr
    high: Expr
    log_mass: Callable[[Point, np.ndarray, Given], np.ndarray] | None = None
    trusted: tuple[float, float] = WHOLE_LINE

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
        return bool(sympy.Tuple(self.pdf, self.low, self.high).free_symbols - {X})

    @property
    def reach(self) -> tuple[float, float]:
        """The range of s in which `nodes` can be trusted."""
        if self.log_mass:
            return self.trusted
        if self._dependent:  # evaluated in plain floats
            return -650.0 if self.low == 0 else -33.0, 650.0 if self.high == sympy.oo else 33.0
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
            x = np.exp(self.point(np.clip(s, *self.reach), given).log)
            log_pdf = _log_in_floats(self.pdf, x, given)
            undefined_at_end = np.isnan(log_pdf) & (np.abs(s) > 30)
            gone = (s > self.reach[1]) & (log_pdf < math.log(TINY)) & (self.high == sympy.oo)
            mass = np.where(undefined_at_end | gone, -np.inf, log_pdf + point.log_slope)
        else:
            mass = profile(self.pdf, self.low, self.high)(s) + point.log_slope
        return Nodes(mass + given.log(self.weight), point.log, point.log_drop)


def _log_in_floats(pdf: Expr, x: np.ndarray, given: Given) -> np.ndarray | float:
    """ln pdf, with its exponentials and powers taken apart so that they cannot underflow."""

    def leaf(expr: Expr) -> Signed | None:
        sum_of_powers = expr.is_Add and expr.has(sympy.Pow, sympy.exp)
        if sum_of_powers or expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.exp):
            return None
        return Signed.of(vectorised(expr, X, given.symbol)(x, given.values))

    return signed(pdf, leaf).real_log


def integrate_piece(piece: Piece, given: Given = NOTHING) -> quadrature.Integral:
    """ln of the piece's mass at each of the given values."""
    each = Given(given.symbol.name, given.values.reshape(-1, 1, 1, 1))
    reaches: list[Reach] = [piece.reach, None]
    shape = (given.values.size, 1, 1, 1)
    return quadrature.integrate(
        lambda s, _: piece.nodes(s, each).log_weight + np.zeros(shape), reaches, floor=-1e200
    )


def log_integral(integral: Expr, given: Given) -> np.ndarray | float:
    """ln of an Integral over x of a positive function."""
    if not integral.free_symbols:
        return _log_constant_integral(integral)
    values, where = np.unique(np.maximum(given.values, 1e-200), return_inverse=True)
    logs = integrate_piece(_piece_of(integral), Given(given.symbol.name, values)).log
    return logs[where].reshape(given.values.shape)


def _piece_of(integral: Expr) -> Piece:
    ((_, low, high),) = integral.limits
    return Piece(sympy.S.One, Formula(integral.function), low, high)


@lru_cache(maxsize=256)
def _log_constant_integral(integral: Expr) -> float:
    piece = _piece_of(integral)
    if min(mass_decay(piece, end).rate[0] for end in (0, 1)) < 1e-12:
        return math.inf
    return float(integrate_piece(piece).log[0])


class Decay(NamedTuple):
    """Mass ≈ exp(log_constant − rate·|s|) near an end. `pure` says that this is exact there."""

    rate: np.ndarray
    log_constant: np.ndarray
    pure: np.ndarray


def decay(log_at: Callable[[np.ndarray], np.ndarray], reach: float) -> Decay:
    """How a function falls towards the end of the line that has the sign of `reach`.

    On an unbounded support the rate of the mass is the a of a tail P(X > x) ~ x^−a. It is infinite
    for a tail that falls faster than any power.
    """

    def at(s: float) -> np.ndarray:
        return np.ravel(log_at(np.array([math.copysign(s, reach)])))

    far = min(abs(reach), 512.0)
    with np.errstate(all="ignore"):
        # A steep power underflows too, so step back until it is well within the range of floats.
        if (at(far) == -np.inf).all():
            while far > _NEAREST and (at(far * _STEP_BACK) == -np.inf).all():
                far /= _STEP_BACK
        near, middle, last = at(far / 4), at(far / 2), at(far)
        before, rate = (near - middle) / (far / 4), (middle - last) / (far / 2)
        steepens = (last < -1e200) | ((rate > 1e-9) & (rate - before > 0.2 * rate))
        pure = steepens | (np.abs(rate - before) < 1e-11 * (1 + np.abs(rate)))
        result = Decay(np.where(steepens, np.inf, rate), last + rate * far, pure)
    if np.isnan(result.rate).any():
        raise AccuracyError("A law is negative or undefined near an end. Check its expression.")
    return result


def mass_decay(piece: Piece, end: int, given: Given = NOTHING) -> Decay:
    """The decay of a piece's mass at its lower (0) or upper (1) end."""
    return decay(lambda s: piece.nodes(s, given).log_weight, piece.reach[end])
