"""Means over a law in closed form, from a short list of rules that always end.

SymPy's `integrate` can run for ever, and returns logarithms of negative numbers for these
integrals, so it is never called. What no rule covers stays an Integral.
"""

from typing import NamedTuple

import sympy
from sympy import Expr

from ...models import Law, Unknown
from ...models.laws import Mixture, definite
from ...models.numerics import Atom, Piece, small_polynomial
from ...models.text import X
from ..population import Term
from .algebra import put


def expectation(expr: Expr, *symbols: Expr) -> Expr:
    """E[expr], left open, with `symbols` as the random variables."""
    from sympy.stats import Expectation
    from sympy.stats.rv import RandomSymbol

    random = {symbol: RandomSymbol(symbol) for symbol in symbols if expr.has(symbol)}
    if not random:
        return expr
    constant, rest = expr.as_independent(*random, as_Add=False)
    return constant * Expectation(rest.xreplace(random))


def average(law: Law, symbol: Expr, expr: Expr) -> Expr:
    """The mean of `expr` where `symbol` follows `law`."""
    if not expr.has(symbol):
        return expr
    if isinstance(law, Unknown):
        return expectation(expr, symbol)
    if isinstance(law, Mixture):
        shares = [weight * average(part, symbol, expr) for part, weight in law.components]
        return sympy.Add(*shares)
    if not expr.diff(symbol).has(symbol):
        return expr.xreplace({symbol: law.mean})
    return sympy.Add(*(_over(part, symbol, expr) for part in law.parts))


def _over(part: Atom | Piece, symbol: Expr, expr: Expr) -> Expr:
    """One part's share of the mean of `expr`."""
    if isinstance(part, Atom):
        return part.weight * put(expr, {symbol: part.value})
    integrand = part.pdf.xreplace({X: symbol}) * expr
    if not expr.has(X) and part.high != sympy.oo:
        in_x = part.pdf * expr.xreplace({symbol: X})
        if small_polynomial(in_x) is not None:
            return part.weight * definite(in_x, part.low, part.high)
    return part.weight * sympy.Integral(integrand, (symbol, part.low, part.high))


def load(term: Term, symbol: Expr, mu: Expr) -> Expr:
    """A term's share of the *load* E[η/(μ − ζ)], the mean of the links that a node receives."""
    part = term.part
    if isinstance(part, Piece) and term.zeta == symbol and not term.eta.has(X):
        numerator = part.pdf * term.eta.xreplace({symbol: X})
        rules = [_by_logarithm, _by_hypergeometric]
        if part.log_mass is not None and part.pdf.has(X):
            rules.reverse()  # a named family, such as beta, reads better in its own parameters
        for rule in rules:
            if (closed := rule(numerator, part, mu)) is not None:
                return part.weight * closed
    return _over(part, symbol, term.eta / (mu - term.zeta))


def _by_logarithm(numerator: Expr, piece: Piece, mu: Expr) -> Expr | None:
    """For a polynomial P, ∫ P(x)/(μ − x) = P(μ)·ln((μ − low)/(μ − high)) + ∫ the quotient."""
    polynomial = small_polynomial(numerator)
    if polynomial is None:
        return None
    pole = sympy.Dummy()
    quotient, remainder = sympy.div(polynomial.as_expr(), pole - X, X)
    rest = definite(quotient, piece.low, piece.high).xreplace({pole: mu})
    remainder = sympy.factor(remainder).xreplace({pole: mu})
    if mu == piece.high:
        return rest if remainder == 0 else sympy.oo
    return remainder * sympy.log((mu - piece.low) / (mu - piece.high)) + rest


def _by_hypergeometric(numerator: Expr, piece: Piece, mu: Expr) -> Expr | None:
    """Euler's integral: ∫₀¹ x^(a−1)·(1−x)^(b−1)/(μ − x) = B(a, b)·₂F₁(1, a; a + b; 1/μ)/μ."""
    if (piece.low, piece.high) != (0, 1):
        return None
    constant, a, b, rest = _beta_factors(numerator)
    polynomial = small_polynomial(rest)
    if polynomial is None:
        return None
    total = sympy.S.Zero
    for (degree,), coefficient in polynomial.terms():
        raised = a + degree
        if mu != 1:
            series = sympy.hyper((1, raised), (raised + b,), 1 / mu) / mu
            total += coefficient * _times_beta(constant, raised, b) * series
        elif b.is_number and b <= 1:
            return sympy.oo
        else:
            total += coefficient * _times_beta(constant, raised, b - 1)
    return total


class _BetaFactors(NamedTuple):
    """constant · x^(a−1) · (1−x)^(b−1) · rest."""

    constant: Expr
    a: Expr
    b: Expr
    rest: Expr


def _beta_factors(product: Expr) -> _BetaFactors:
    constant = a = b = rest = sympy.S.One
    for factor in sympy.Mul.make_args(product):
        base, power = factor.as_base_exp()
        if not factor.has(X):
            constant *= factor
        elif base == X and not power.has(X):
            a += power
        elif base == 1 - X and not power.has(X):
            b += power
        else:
            rest *= factor
    return _BetaFactors(constant, a, b, rest)


def _times_beta(constant: Expr, a: Expr, b: Expr) -> Expr:
    """constant × B(a, b), cancelled against a beta function in the constant if it has one."""
    for norm in constant.atoms(sympy.beta):
        norm_a, norm_b = norm.args
        i = a - norm_a
        j = b - norm_b
        if i.is_Integer and j.is_Integer:
            ratio = sympy.rf(norm_a, i) * sympy.rf(norm_b, j) / sympy.rf(norm_a + norm_b, i + j)
            return constant.xreplace({norm: 1}) * ratio
    return constant / a if b == 1 else constant * sympy.beta(a, b, evaluate=False)
