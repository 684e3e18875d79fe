"""Quadrature to any number of digits, in mpmath, at its working precision.

A piece of a law is stretched over the whole line s, as in `models.numerics`.
"""

import math
from typing import NamedTuple

import mpmath
import sympy
from mpmath import mpf
from sympy import Expr

from ...models import AccuracyError
from ...models.numerics import FAR, extend, precisely
from ...models.text import X

GUARD_DIGITS = 15  # which near-critical laws use up

_MOST_NODES = 60_000
_FIRST_STEP = 0.5
_EXTENSION_STEP = 32  # in s, over which the power at an end is measured


class Node(NamedTuple):
    """A point of a rule, which adds weight/(gap + drop) to the integral."""

    weight: mpf
    drop: mpf


def number(expr: Expr) -> mpf:
    """A constant, with any Integral in it done by our own rule."""
    for integral in expr.atoms(sympy.Integral):
        ((_, low, high),) = integral.limits
        nodes = rule(integral.function, None, low, high, gap=mpf(1))
        value = mpmath.fsum(node.weight for node in nodes)
        expr = expr.xreplace({integral: sympy.Float(value, mpmath.mp.dps)})
    return mpf(expr.evalf(mpmath.mp.dps + 5)._to_mpmath(mpmath.mp.prec))


class _Extended:
    """An expression as a function of s, continued as a power where all its corrections are gone."""

    def __init__(self, expr: Expr, low: Expr, high: Expr) -> None:
        self._expr = expr
        self._low = low
        self._high = high
        self._edge = 2.4 * mpmath.mp.dps + 100  # corrections fall as exp(−|s|), a digit in 2.3
        self._low_end = extend(self._log_at, -self._edge, -_EXTENSION_STEP)
        self._high_end = extend(self._log_at, self._edge, _EXTENSION_STEP)

    def _log_at(self, s: float) -> mpf:
        return mpmath.log(precisely(self._expr, self._low, self._high, mpf(s)))

    def __call__(self, s: mpf) -> mpf:
        if abs(s) <= self._edge:
            return precisely(self._expr, self._low, self._high, s)
        log_value, slope, _ = self._high_end if s > 0 else self._low_end
        return mpmath.exp(log_value + slope * (s - math.copysign(self._edge, s)))

    def trusted(self, s: float) -> bool:
        """Whether s is within the edges, or the expression is a pure power beyond its edge."""
        _, _, bend = self._high_end if s > 0 else self._low_end
        return abs(s) <= self._edge or bend < 1e8 * mpmath.eps


class _Point(NamedTuple):
    """The integrand at some u, as weight/(gap + drop)."""

    weight: mpf
    drop: mpf
    value: mpf


class _Integrand:
    """mass/(gap + drop) over a piece, as a function of u, where s = scale·sinh u."""

    def __init__(self, mass: Expr, drop: Expr | None, low: Expr, high: Expr, gap: mpf) -> None:
        self._gap = gap
        self._width = None if high == sympy.oo else number(high - low)
        self._mass = _Extended(mass, low, high)
        # Where ζ is x itself, the drop is the distance to the piece's end plus a constant.
        self._drop_at_end = None
        self._curved_drop = None
        if drop is not None and (drop + X).has(X):
            self._curved_drop = _Extended(drop, low, high)
        elif drop is not None:
            self._drop_at_end = number(drop.xreplace({X: high}))
        # Stretching starts only past the gap, where the integrand turns, so one step suits both.
        self._scale = 1.0
        if gap and self._width:
            self._scale = max(1.0, -float(mpmath.log(gap / self._width)) / 2)

    def __call__(self, u: float) -> _Point:
        s = self._scale * mpmath.sinh(u)
        ds_du = self._scale * mpmath.cosh(u)
        rise = mpmath.exp(s)
        dx_ds = self._width * rise / (1 + rise) ** 2 if self._width else rise
        weight = self._mass(s) * ds_du * dx_ds
        if self._curved_drop is not None:
            drop = self._curved_drop(s)
        elif self._drop_at_end is not None:
            drop = (self._width or 0) / (1 + rise) + self._drop_at_end
        else:
            drop = mpf(0)
        return _Point(weight, drop, weight / (self._gap + drop))

    def trusted(self, u: float) -> bool:
        """Whether the integrand is known to full precision at u, which is not the line's end."""
        s = self._scale * math.sinh(u)
        drop_trusted = self._curved_drop is None or self._curved_drop.trusted(s)
        return abs(u) != FAR and self._mass.trusted(s) and drop_trusted


def rule(mass: Expr, drop: Expr | None, low: Expr, high: Expr, gap: mpf) -> list[Node]:
    """Nodes for ∫ mass/(gap + drop) dx from `low` to `high`. A drop of None is 0.

    This is the trapezoid rule in u, whose error falls exponentially with its nodes.
    """
    integrand = _Integrand(mass, drop, low, high, gap)
    tolerance = mpmath.eps * 10 ** (GUARD_DIGITS // 2)
    step = _FIRST_STEP
    steps_out = int(FAR / step)
    points = {i * step: integrand(i * step) for i in range(-steps_out, steps_out + 1)}
    total = 0
    change = 1
    while len(points) < _MOST_NODES:
        negligible = max(point.value for point in points.values()) * tolerance / 1e6
        needed = {u: point for u, point in points.items() if not point.value <= negligible}
        first, last = min(needed), max(needed)
        if not (integrand.trusted(first) and integrand.trusted(last)):
            break

        previous_total = total
        previous_change = change
        total = step * mpmath.fsum(point.value for point in needed.values())
        change = abs(1 - previous_total / total)
        # Once each halving is seen to nearly square the error, the next one need not be made.
        squaring = change < previous_change**1.7
        if change <= tolerance or (squaring and change**1.6 <= tolerance):
            return [Node(step * point.weight, point.drop) for point in needed.values()]

        for i in range(round((last - first) / step) + 2):
            midpoint = first + (i - 0.5) * step
            points[midpoint] = integrand(midpoint)
        step /= 2
    raise AccuracyError(
        "The integral does not settle to that many digits: the density has a kink, or is not a "
        "pure power at an end. Ask for fewer digits, or write it as a mixture of smooth parts."
    )
