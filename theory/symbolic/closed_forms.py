"""Means over a law in closed form, from a short list of rules that always end.

SymPy's `integrate` can run for ever, and returns logarithms of negative numbers for these
integrals, so it is never called. What no rule covers stays an Integral.
"""

import sympy
from sympy import Expr

from ...models import Law, Unknown
from ...models.laws import Mixture, definite
from ...models.numerics import Atom, Piece, small_polynomial
from ...models.text import X
from ..derivation import put
from ..population import Term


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
        return sympy.Add(*(weight * average(own, symbol, expr) for own, weight in law.components))
    if not expr.diff(symbol).has(symbol):
        return expr.xreplace({symbol: law.mean})
    return sympy.Add(*(over(part, symbol, expr) for part in law.parts))


def over(part: Atom | Piece, symbol: Expr, expr: Expr) -> Expr:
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
    """A term's share of E[η/(μ − ζ)]."""
    part = term.part
    if isinstance(part, Piece) and term.zeta == symbol and not term.eta.has(X):
        numerator = part.pdf * term.eta.xreplace({symbol: X})
        rules = [_by_hypergeometric, _by_logarithm]
        named = part.log_mass is not None and part.pdf.has(X)
        for rule in rules if named else rules[::-1]:
            if (closed := rule(numerator, part, mu)) is not None:
                return part.weight * closed
    return over(part, symbol, term.eta / (mu - term.zeta))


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
    constant, a, b, rest = sympy.S.One, sympy.S.One, sympy.S.One, sympy.S.One
    for factor in sympy.Mul.make_args(numerator):
        base, power = factor.as_base_exp()
        if not factor.has(X):
            constant *= factor
        elif base in (X, 1 - X) and not power.has(X):
            a, b = (a + power, b) if base == X else (a, b + power)
        else:
            rest *= factor
    polynomial = small_polynomial(rest)
    if polynomial is None:
        return None
    total = sympy.S.Zero
    for (degree,), coefficient in polynomial.terms():
        own = a + degree
        if mu != 1:
            series = sympy.hyper((1, own), (own + b,), 1 / mu) / mu
            total += coefficient * _times_beta(constant, own, b) * series
        elif b.is_number and b <= 1:
            return sympy.oo
        else:
            total += coefficient * _times_beta(constant, own, b - 1)
    return total


def _times_beta(constant: Expr, a: Expr, b: Expr) -> Expr:
    """constant × B(a, b), cancelled against a beta function in the constant if it has one."""
    for norm in constant.atoms(sympy.beta):
        i, j = a - norm.args[0], b - norm.args[1]
        if i.is_Integer and j.is_Integer:
            ratio = (
                sympy.rf(norm.args[0], i)
                * sympy.rf(norm.args[1], j)
                / sympy.rf(sympy.Add(*norm.args), i + j)
            )
            return constant.xreplace({norm: 1}) * ratio
    return constant / a if b == 1 else constant * sympy.beta(a, b, evaluate=False)


def leading_power(expr: Expr, d: Expr) -> tuple[Expr, Expr] | None:
    """The c and θ of expr ~ c·d^θ as d → 0 from above. θ is ∞ for a faster fall than any power."""
    if not expr.has(d):
        return expr, sympy.S.Zero
    if expr == d:
        return sympy.S.One, sympy.S.One
    if expr.is_Mul or (expr.is_Pow and not expr.exp.has(d)) or isinstance(expr, sympy.Abs):
        inner = [leading_power(arg, d) for arg in (expr.args if expr.is_Mul else expr.args[:1])]
        known = [own for own in inner if own is not None]
        if expr.is_Mul and any(power == sympy.oo for _, power in known):
            return sympy.S.One, sympy.oo
        if len(known) < len(inner):
            return None
        constant, power = sympy.Mul(*(c for c, _ in known)), sympy.Add(*(p for _, p in known))
        if expr.is_Pow:
            return constant**expr.exp, power * expr.exp
        return constant if expr.is_Mul else abs(constant), power
    value = expr.xreplace({d: 0})
    if value != 0 and not value.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.AccumBounds):
        return value, sympy.S.Zero
    if isinstance(expr, sympy.exp):
        return sympy.S.One, sympy.oo
    polynomial = small_polynomial(expr.xreplace({d: X}))
    if polynomial is not None:
        (power,), constant = polynomial.terms()[-1]
        return constant, sympy.Integer(power)
    if expr.free_symbols != {d} or expr.count_ops() > 25:
        return None
    try:
        constant, power = expr.leadterm(d, cdir=1)
    except (ValueError, NotImplementedError, sympy.PoleError):
        return None
    return None if constant.has(d) else (constant, power)


def near_end(expr: Expr, symbol: Expr, piece: Piece, end: int) -> tuple[Expr, Expr] | None:
    """`leading_power` in the distance from an end of a piece, or in 1/x at an infinite end."""
    d = sympy.Dummy(positive=True)
    place = (piece.low + d, 1 / d if piece.high == sympy.oo else piece.high - d)[end]
    return leading_power(expr.xreplace({symbol: place}), d)
