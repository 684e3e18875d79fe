"""How an attachment kernel behaves at large degrees.

A kernel in text has its leading term worked out by rules that always end, which SymPy's `limit`
does not. A Python function can only be probed, and is trusted only if it has settled.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import mpmath
import numpy as np
import sympy
from sympy import Expr

from ...models import AccuracyError, Curve
from ..errors import NoLimit, no_theory

_K = sympy.Symbol("k", positive=True)
_BOUNDED = (0, 0, 0)
_LOGARITHM = (0, 1, 0)

_PROBES = 10.0 ** np.arange(5, 101, 5)
_PROBE_STEP = 5 * math.log(10)  # in ln k
_SETTLED = 1e-9  # the most that the power may change between probes, a little above rounding
# A power that has not settled is near enough to tell the regime only outside this range.
_CLEARLY_SUBLINEAR = 0.9
_CLEARLY_SUPERLINEAR = 1.001
_LOG_UNDERFLOW = math.log(1e-300)


class Growth(NamedTuple):
    """A kernel A(k) at large k.

    Attributes
    ----------
    power : float
        The limit ν of ln A(k)/ln k.
    slope : float
        The limit of A(k)/k.
    exact : bool
        False where these are only estimates.
    """

    power: float
    slope: float
    exact: bool


class _Term(NamedTuple):
    """constant · k^a · (ln k)^b · (ln ln k)^c, for `orders` (a, b, c).

    An exponential has a = ±∞. The constant of an oscillating term is a range.
    """

    constant: Expr
    orders: tuple[Expr, ...]


class _NoRule(Exception):
    """The leading term needs more than the leading terms of the parts."""


def growth(kernel: Curve) -> Growth:
    """How a kernel grows. One that outgrows k is refused, as it has no stationary law."""
    found = growth_of(kernel)
    if found.slope == math.inf:
        raise NoLimit(
            f"kernel={kernel} is superlinear, so a few nodes take nearly all the links and there "
            "is no stationary law. Use a kernel that grows no faster than k; grow still works."
        )
    return found


def growth_of(curve: Curve) -> Growth:
    """How any curve grows with its argument."""
    try:
        return _probed(curve) if curve.unnamed else _worked_out(_term_of(curve))
    except _NoRule:
        return _probed(curve)


def leading_power(curve: Curve) -> Expr:
    """The power with which a curve in text grows, where its free constants are positive."""
    return leading_term(curve)[1]


def leading_term(curve: Curve) -> tuple[Expr, Expr, bool]:
    """Its constant, that power, and whether there is no logarithm besides."""
    positive = {sympy.Symbol(name): sympy.Symbol(name, positive=True) for name in curve.names}
    try:
        constant, orders = _term_of(replace(curve, function=curve.function.xreplace(positive)))
    except (_NoRule, TypeError):  # SymPy's TypeError says that a comparison depends on a constant
        raise no_theory(f"{curve} in symbols, as its leading term depends on them") from None
    plain = {signed: symbol for symbol, signed in positive.items()}
    power, *logarithms = (sympy.sympify(order).xreplace(plain) for order in orders)
    return constant.xreplace(plain), power, not any(logarithms)


def _term_of(curve: Curve) -> _Term:
    return _away_from_zero(_leading(curve.function.xreplace({sympy.Symbol(curve.argument): _K})))


def _worked_out(term: _Term) -> Growth:
    linear = (1, 0, 0)
    if term.orders != linear:
        slope = math.inf if term.orders > linear else 0.0
        return Growth(float(term.orders[0]), slope, exact=True)
    if isinstance(term.constant, sympy.AccumBounds):
        return Growth(1.0, float(term.constant.max), exact=False)
    return Growth(1.0, float(term.constant), exact=True)


def _leading(expr: Expr) -> _Term:
    if not expr.has(_K):
        return _Term(expr, _BOUNDED)
    if expr == _K:
        return _Term(sympy.S.One, (1, 0, 0))
    if expr.is_Pow and expr.exp.has(_K):
        return _exponential(_leading(expr.exp * sympy.log(expr.base)))
    if expr.is_Pow:
        return _raised(_leading(expr.base), expr.exp)
    parts = [_leading(argument) for argument in expr.args]
    if expr.is_Add:
        return _sum(parts)
    if expr.is_Mul:
        return _product(parts)
    rules = {
        sympy.exp: _exponential,
        sympy.log: _logarithm,
        sympy.Abs: lambda term: _Term(abs(term.constant), term.orders),
        sympy.sin: lambda term: _wave(sympy.sin, term),
        sympy.cos: lambda term: _wave(sympy.cos, term),
    }
    if expr.func not in rules:
        raise _NoRule
    return rules[expr.func](parts[0])


def _away_from_zero(term: _Term) -> _Term:
    """The term, unless its constant vanishes or oscillates through 0."""
    constant = term.constant
    ends = constant.args if isinstance(constant, sympy.AccumBounds) else [constant]
    if not (all(end.is_positive for end in ends) or all(end.is_negative for end in ends)):
        raise _NoRule
    return term


def _sum(terms: list[_Term]) -> _Term:
    orders = max(term.orders for term in terms)
    largest = [term.constant for term in terms if term.orders == orders]
    exponentials = [term.constant for term in terms if term.orders[0] == orders[0]]
    if abs(orders[0]) == sympy.oo and not all(constant.is_positive for constant in exponentials):
        raise _NoRule  # which exponential is the largest is not kept
    return _away_from_zero(_Term(sympy.Add(*largest), orders))


def _product(terms: list[_Term]) -> _Term:
    orders = tuple(sympy.Add(*column) for column in zip(*(t.orders for t in terms), strict=True))
    if sympy.nan in orders:
        raise _NoRule
    return _Term(math.prod(term.constant for term in terms), orders)


def _raised(term: _Term, power: Expr) -> _Term:
    if power < 0:
        _away_from_zero(term)
    return _Term(term.constant**power, tuple(order * power for order in term.orders))


def _exponential(term: _Term) -> _Term:
    if term.orders < _BOUNDED:
        return _Term(sympy.S.One, _BOUNDED)
    if term.orders == _BOUNDED:
        return _Term(sympy.exp(term.constant), _BOUNDED)
    if term.orders <= _LOGARITHM or isinstance(term.constant, sympy.AccumBounds):
        raise _NoRule
    return _Term(sympy.S.One, (sympy.sign(term.constant) * sympy.oo, 0, 0))


def _logarithm(term: _Term) -> _Term:
    power, log_power, _ = _away_from_zero(term).orders
    if term.orders == _BOUNDED:
        return _away_from_zero(_Term(sympy.log(term.constant), _BOUNDED))
    if 0 < abs(power) < sympy.oo:
        return _Term(sympy.S(power), _LOGARITHM)
    if power == 0 and log_power != 0:
        return _Term(sympy.S(log_power), (0, 0, 1))
    raise _NoRule


def _wave(function: type, term: _Term) -> _Term:
    """The sine or cosine of a term."""
    if term.orders > _BOUNDED:
        return _Term(sympy.AccumBounds(-1, 1), _BOUNDED)
    if term.orders == _BOUNDED:
        return _away_from_zero(_Term(function(term.constant), _BOUNDED))
    return term if function is sympy.sin else _Term(sympy.S.One, _BOUNDED)


def _probe_logs(kernel: Curve) -> np.ndarray:
    """ln A at the probes."""
    if kernel.unnamed:
        with np.errstate(all="ignore"):
            return np.log(kernel.raw(_PROBES))
    values = kernel.precise(_PROBES)
    return np.array([float(mpmath.log(value)) if value >= 0 else math.nan for value in values])


def _probed(kernel: Curve) -> Growth:
    logs = _probe_logs(kernel)
    in_range = (logs > _LOG_UNDERFLOW) & (logs < math.inf)
    usable = len(logs) if in_range.all() else int(in_range.argmin())
    if usable < 3:
        if np.isnan(logs[usable]):
            raise _unsettled(kernel, f"has no valid value at k = {_PROBES[usable]:g}")
        overflows = logs[usable] > 0
        return Growth(math.inf, math.inf, False) if overflows else Growth(-math.inf, 0.0, False)

    earlier, power = (np.diff(logs[usable - 3 : usable]) / _PROBE_STEP).tolist()
    if abs(power - earlier) < _SETTLED:
        if abs(power - 1) < _SETTLED:
            return Growth(1.0, math.exp(logs[usable - 1]) / float(_PROBES[usable - 1]), exact=True)
        return Growth(round(power, 10), math.inf if power > 1 else 0.0, exact=True)
    if min(earlier, power) > _CLEARLY_SUPERLINEAR:
        return Growth(power, math.inf, exact=False)
    if max(earlier, power) < _CLEARLY_SUBLINEAR:
        return Growth(power, 0.0, exact=False)
    raise _unsettled(kernel, f"has not settled to a power of k by k = {_PROBES[usable - 1]:g}")


def _unsettled(kernel: Curve, problem: str) -> AccuracyError:
    return AccuracyError(
        f"kernel={kernel} {problem}, so its limit is not known. Write it as text whose leading "
        "terms do not cancel, such as k + sqrt(k); grow still works."
    )
