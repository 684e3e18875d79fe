"""The implicit equation to any number of digits, in mpmath.

This route shares no quadrature with the floating-point one, and the two must agree.
"""

from typing import NamedTuple

import mpmath
import sympy
from mpmath import mpf
from sympy import Expr

from ...models import AccuracyError
from ...models.laws import Law
from ...models.numerics import PRECISION_LOCK, Atom
from ...models.text import X
from ..symbolic import second_density_powers
from .moment import Root
from .precise_rule import GUARD_DIGITS, Node, number, rule
from .side import Side
from .tail import exponent_of

_AGREEMENT = 1e-9  # with the floating-point results, which are ten times as accurate
_MOST_NEWTON_STEPS = 40


class Scalars(NamedTuple):
    """One side's results, as SymPy Floats, which keep their own precision."""

    reduced_moment: Expr
    exponent: Expr
    condensate: Expr


def refined(side: Side, root: Root, digits: int) -> Scalars:
    """A side's results to this many digits, from its floating-point root."""
    for part in (*side.first.walk(), *side.second.walk(), *side.offsets.walk()):
        if (isinstance(part, Law) and part.listed_values) or part.unnamed is not None:
            raise AccuracyError(
                f"{part} is known only in floating point. Use solve without digits."
            )
    with PRECISION_LOCK, mpmath.workdps(digits + GUARD_DIGITS):
        top = number(side.top)
        mu = top
        condensate = mpf(0)
        if root.phase == "condensed":
            received = mpmath.fsum(node.weight / node.drop for node in _nodes(side, mpf(0)))
            condensate = 1 - received / number(side.links)
        elif root.log_gap > mpmath.log(top * mpmath.eps):
            mu = top + _gap(side, root)
        _require_agreement(root, mu, condensate)

        exponent = 1 + mu / top if top else mpmath.inf
        if exponent_of(side, root.mu) < exponent * (1 - _AGREEMENT):  # η's tail is the heavier
            exponent = number(sympy.Min(*(tail.power for tail in second_density_powers(side))))
        reduced_moment = mu * number(side.flux * side.scale)
        return Scalars(
            _rounded(reduced_moment, digits),
            _rounded(exponent, digits),
            _rounded(condensate, digits),
        )


def _require_agreement(root: Root, mu: mpf, condensate: mpf) -> None:
    if not (abs(mu / root.mu - 1) < _AGREEMENT and abs(condensate - root.condensate) < _AGREEMENT):
        raise AccuracyError(
            f"Two methods disagree on this law (μ = {root.mu} and {mpmath.nstr(mu, 16)}), so "
            "neither can be trusted. Write the law as a mixture of smooth parts."
        )


def _gap(side: Side, root: Root) -> mpf:
    """Newton's method in ln gap, from the floating-point root."""
    gap = mpmath.exp(root.log_gap)
    links = number(side.links)
    nodes = _nodes(side, gap)
    for _ in range(_MOST_NEWTON_STEPS):
        inverses = [1 / (gap + node.drop) for node in nodes]
        terms = [node.weight * inverse for node, inverse in zip(nodes, inverses, strict=True)]
        step = (mpmath.fsum(terms) - links) / (gap * mpmath.fdot(terms, inverses))
        gap *= mpmath.exp(step)
        if step**2 < mpmath.eps:
            return gap
    raise AccuracyError("The root does not settle to that many digits. Ask for fewer.")


def _nodes(side: Side, gap: mpf) -> list[Node]:
    """A rule for E[η/(gap + ζ* − ζ)], which holds near this gap."""
    nodes = []
    for part, zeta, eta in side.terms():
        drop = side.top - zeta
        if isinstance(part, Atom):
            nodes.append(Node(number(part.weight * eta), number(drop)))
            continue
        eta_factor, eta_shape = _positive_factors(sympy.factor_terms(eta), side.symbol)
        if eta_shape.has(sympy.Integral):
            raise AccuracyError(
                f"The mean of {side.second_name} has no closed form, and that double integral is "
                "done only in floating point. Use solve without digits."
            )
        pdf_factor, pdf_shape = _positive_factors(part.pdf, X)
        factor = number(part.weight * eta_factor * pdf_factor)
        in_x = {side.symbol: X}
        mass = (pdf_shape * eta_shape).xreplace(in_x)
        for node in rule(mass, drop.xreplace(in_x), part.low, part.high, gap):
            nodes.append(Node(factor * node.weight, node.drop))
    return nodes


def _positive_factors(expr: Expr, symbol: Expr) -> tuple[Expr, Expr]:
    """A positive expression as a positive constant and a positive function of `symbol`."""
    constant, rest = expr.as_independent(symbol, as_Add=False)
    return (-constant, -rest) if number(constant) < 0 else (constant, rest)


def _rounded(value: mpf, digits: int) -> Expr:
    """Round in decimal first. Rounding to the few bits of a short Float can cross a half."""
    return sympy.Float(mpmath.nstr(value, digits), digits) if mpmath.isfinite(value) else sympy.oo
