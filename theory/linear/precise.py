"""The implicit equation to any number of digits, in mpmath.

This route shares no quadrature with the floating-point one, and the two must agree.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import mpmath
import sympy
from sympy import Expr

from ...models import AccuracyError
from ...models.laws import Observed
from ...models.numerics import FAR, PRECISION_LOCK, Atom, extend, precisely
from ...models.text import X
from ..population import Side, tails
from ..symbolic import tails as symbolic_tails
from .moment import Root

_GUARD = 15  # digits, which near-critical laws use up
_MOST_NODES = 60_000


class Scalars(NamedTuple):
    """One side's results, as SymPy Floats, which keep their own precision."""

    reduced_moment: Any
    exponent: Any
    condensate: Any


def _number(expr: Expr) -> Any:
    """A constant, with any Integral in it done by our own rule."""
    for integral in expr.atoms(sympy.Integral):
        ((_, low, high),) = integral.limits
        rule = _rule(integral.function, None, low, high, mpmath.mpf(1))
        expr = expr.xreplace(
            {integral: sympy.Float(mpmath.fsum(w for w, _ in rule), mpmath.mp.dps)}
        )
    return mpmath.mpf(expr.evalf(mpmath.mp.dps + 5)._to_mpmath(mpmath.mp.prec))


class _Curve:
    """An expression as a function of s, continued as a power where all its corrections are gone."""

    def __init__(self, expr: Expr, low: Expr, high: Expr) -> None:
        self._at: Callable[[Any], Any] = lambda s: precisely(expr, low, high, s)
        self.edge = 2.4 * mpmath.mp.dps + 100
        self._ends = [
            extend(lambda s: mpmath.log(self._at(mpmath.mpf(s))), sign * self.edge, sign * 32)
            for sign in (-1, 1)
        ]

    def __call__(self, s: Any) -> Any:
        if abs(s) <= self.edge:
            return self._at(s)
        value, slope, _ = self._ends[s > 0]
        return mpmath.exp(value + slope * (s - math.copysign(self.edge, s)))

    def trusted(self, s: Any) -> bool:
        return abs(s) <= self.edge or self._ends[s > 0][2] < 1e8 * mpmath.eps


def _rule(mass: Expr, drop: Expr | None, low: Expr, high: Expr, gap: Any) -> list[tuple[Any, Any]]:
    """Nodes (w, d) such that Σ w/(gap + d) is ∫ mass/(gap + drop) dx.

    This is the trapezoid rule in u = asinh s, whose error falls exponentially with its nodes.
    """
    width = None if high == sympy.oo else _number(high - low)
    plain = drop is None or not (drop + X).has(X)  # ζ is x itself
    above = _number(drop.xreplace({X: high})) if drop is not None and plain else 0
    curves = [_Curve(expr, low, high) for expr in (mass, drop)[: 2 - plain]]
    small = mpmath.eps * 10 ** (_GUARD // 2)

    # Stretching starts only past the gap, where the integrand turns, so that one step suits both.
    scale = max(1.0, -float(mpmath.log(gap / width)) / 2) if gap and width else 1.0

    def node(u: float) -> tuple[Any, Any, Any]:
        s = scale * mpmath.sinh(u)
        rise, slope = mpmath.exp(s), scale * mpmath.cosh(u)
        weight = curves[0](s) * slope * (width * rise / (1 + rise) ** 2 if width else rise)
        distance = curves[1](s) if len(curves) > 1 else (width or 0) / (1 + rise) + above
        distance = 0 if drop is None else distance
        return weight, distance, weight / (gap + distance)

    step, total, change = 0.5, 0, 1
    nodes = {i * step: node(i * step) for i in range(-int(2 * FAR), int(2 * FAR) + 1)}
    while len(nodes) < _MOST_NODES:
        least = max(value for _, _, value in nodes.values()) * small / 1e6
        matter = [u for u, (_, _, value) in nodes.items() if not value <= least]
        ends = min(matter), max(matter)
        trusted = all(curve.trusted(scale * math.sinh(u)) for curve in curves for u in ends)
        if max(map(abs, ends)) == FAR or not trusted:
            break
        previous, total = total, step * mpmath.fsum(nodes[u][2] for u in matter)
        earlier, change = change, abs(1 - previous / total)
        # Once each halving is seen to square the error, the next one need not be made.
        if change <= small or (change < earlier**1.7 and change**1.6 <= small):
            return [(step * nodes[u][0], nodes[u][1]) for u in matter]
        count = round((ends[1] - ends[0]) / step) + 2
        nodes |= {u: node(u) for u in (ends[0] + (i - 0.5) * step for i in range(count))}
        step /= 2
    raise AccuracyError(
        "The integral does not settle to that many digits: the density has a kink, or is not a "
        "pure power at an end. Ask for fewer digits, or write it as a mixture of smooth parts."
    )


def _positive_factors(expr: Expr, symbol: Expr) -> tuple[Expr, Expr]:
    """A positive expression as a positive constant and a positive function of `symbol`."""
    constant, rest = expr.as_independent(symbol, as_Add=False)
    return (-constant, -rest) if _number(constant) < 0 else (constant, rest)


def _nodes(side: Side, gap: Any) -> list[tuple[Any, Any]]:
    nodes = []
    for part, zeta, eta in side.terms():
        if isinstance(part, Atom):
            nodes.append((_number(part.weight * eta), _number(side.top - zeta)))
            continue
        constant, eta = _positive_factors(sympy.factor_terms(eta), side.symbol)
        if eta.has(sympy.Integral):
            raise AccuracyError(
                f"The mean of {side.names[1]} has no closed form, and that double integral is done "
                "only in floating point. Use solve without digits."
            )
        scale, shape = _positive_factors(part.pdf, X)
        mass, drop = (e.xreplace({side.symbol: X}) for e in (shape * eta, side.top - zeta))
        weight = _number(part.weight * constant * scale)
        nodes += [(weight * w, d) for w, d in _rule(mass, drop, part.low, part.high, gap)]
    return nodes


def _gap(side: Side, root: Root) -> Any:
    """Newton's method in ln gap, from the floating-point root."""
    gap, links = mpmath.exp(root.log_gap), _number(side.links)
    nodes = _nodes(side, gap)
    for _ in range(40):
        inverses = [1 / (gap + d) for _, d in nodes]
        terms = [w * inverse for (w, _), inverse in zip(nodes, inverses, strict=True)]
        step = (mpmath.fsum(terms) - links) / (gap * mpmath.fdot(terms, inverses))
        gap *= mpmath.exp(step)
        if step**2 < mpmath.eps:
            return gap
    raise AccuracyError("The root does not settle to that many digits. Ask for fewer.")


def scalars(side: Side, root: Root, digits: int) -> Scalars:
    """Refine a floating-point root."""
    for part in (*side.first.walk(), *side.second.walk(), *side.offsets.walk()):
        if isinstance(part, Observed) or part.unnamed is not None:
            raise AccuracyError(
                f"{part} is known only in floating point. Use solve without digits."
            )
    with PRECISION_LOCK, mpmath.workdps(digits + _GUARD):
        mu = top = _number(side.top)
        condensate = mpmath.mpf(0)
        if root.phase == "condensed":
            load = mpmath.fsum(w / d for w, d in _nodes(side, 0))
            condensate = 1 - load / _number(side.links)
        elif root.log_gap > mpmath.log(top * mpmath.eps):
            mu = top + _gap(side, root)
        if not (abs(mu / root.mu - 1) < 1e-9 and abs(condensate - root.condensate) < 1e-9):
            raise AccuracyError(
                f"Two methods disagree on this law (μ = {root.mu} and {mpmath.nstr(mu, 16)}), so "
                "neither can be trusted. Write the law as a mixture of smooth parts."
            )
        exponent, rough = 1 + mu / top if top else mpmath.inf, tails.exponent(side, root.mu)
        if rough < exponent * (1 - 1e-9):
            exponent = _number(sympy.Min(*(s for s, _ in symbolic_tails.eta_powers(side))))
        values = mu * _number(side.flux * side.scale), exponent, condensate
        return Scalars(*(_rounded(value, digits) for value in values))


def _rounded(value: mpmath.mpf, digits: int) -> Expr:
    """Round in decimal first. Rounding to the few bits of a short Float can cross a half."""
    return sympy.Float(mpmath.nstr(value, digits), digits) if mpmath.isfinite(value) else sympy.oo
