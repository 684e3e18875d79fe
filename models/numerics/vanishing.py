"""Where a density that is written in cases, or with abs, is exactly 0.

The top of a fitness's support sets the exponent, and a declared range may be wider than that.
Numbers cannot tell: abs(x − 0.3) + 0.3 − x leaves rounding noise, and exp(−1/x) underflows.
"""

import itertools

import sympy
from sympy import Expr

from ..checks import AccuracyError
from ..text import X, to_text
from .polynomials import is_numeric, small_polynomial

_MOST_OPEN_SIGNS = 6  # each doubles the work
_LONGEST_EXPANDED = 200  # operations
_NEAR_END = sympy.Rational(1, 10**9)  # of the width
_CASES = (sympy.Piecewise, sympy.Heaviside, sympy.Max, sympy.Min)


def positive_range(pdf: Expr, low: Expr, high: Expr) -> tuple[Expr, Expr]:
    """The range, less any ends that a density's cases set to 0."""
    if not (is_numeric(pdf, low, high) and pdf.has(*_CASES) and low < high):
        return low, high
    real = sympy.Dummy(real=True)
    cases = sympy.piecewise_fold(pdf.xreplace({X: real}).rewrite(sympy.Piecewise))
    if not isinstance(cases, sympy.Piecewise):
        return low, high
    try:
        pairs = cases.as_expr_set_pairs(sympy.Interval.open(low, high))
        positive = sympy.Union(*(where for value, where in pairs if value != 0))
        return positive.inf, positive.sup
    except (NotImplementedError, ValueError):  # SymPy cannot solve a condition
        return low, high


def vanishes_throughout(pdf: Expr, low: Expr, high: Expr) -> bool:
    """Whether a density is known to be 0 between two neighbouring `landmarks`."""
    kinks = _with_kinks(pdf).atoms(sympy.Abs)
    if not (kinks and is_numeric(pdf, low, high)) or pdf.has(sympy.Piecewise):
        return False
    if any(small_polynomial(kink.args[0], 2) is None for kink in kinks):
        return False  # it may change sign between the landmarks
    inside = low + 1 if high == sympy.oo else (low + high) / 2
    return _may_vanish(pdf, inside)


def require_true_top(pdf: Expr, low: Expr, high: Expr) -> None:
    """Refuse a density that may be 0 for some way below `high`."""
    near_top = (low + 1) / _NEAR_END if high == sympy.oo else high - (high - low) * _NEAR_END
    if _may_vanish(pdf, near_top):
        raise AccuracyError(
            f"The density {to_text(pdf)} may be 0 for some way below {to_text(high)}, and the "
            "true top of its support cannot be found. End its range there."
        )


def _with_kinks(pdf: Expr) -> Expr:
    """The density with sqrt(u**2) as abs(u)."""

    def is_root_of_square(part: Expr) -> bool:
        is_nested_power = part.is_Pow and part.base.is_Pow
        return is_nested_power and part.base.exp.is_even and not part.exp.is_integer

    def as_abs(root: Expr) -> Expr:
        square = root.base
        return sympy.Abs(square.base, evaluate=False) ** (square.exp * root.exp)

    return pdf.replace(is_root_of_square, as_abs)


def _may_vanish(pdf: Expr, point: Expr) -> bool:
    """Whether the formula that holds round a point is 0, for some values of any constants."""
    pdf = _with_kinks(pdf)
    if pdf.has(*_CASES) and pdf.xreplace({X: point}) == 0:
        return True
    choices = {}  # the signs that the inside of each abs may have
    for kink in pdf.atoms(sympy.Abs):
        value = kink.args[0].xreplace({X: point})
        choices[kink] = [sympy.sign(value)] if value.is_number else [1, -1]
    open_signs = [kink for kink, signs in choices.items() if len(signs) > 1]
    if not choices or len(open_signs) > _MOST_OPEN_SIGNS:
        return False
    for signs in itertools.product(*choices.values()):
        formula = pdf
        opened = {kink: sign * kink.args[0] for kink, sign in zip(choices, signs, strict=True)}
        while formula.has(*opened):  # one may be inside another
            formula = formula.xreplace(opened)
        if _is_zero(formula):
            return True
    return False


def _is_zero(formula: Expr) -> bool:
    if formula.is_Mul:
        return any(map(_is_zero, formula.args))
    if formula.is_Pow:
        return bool(formula.exp.is_positive) and _is_zero(formula.base)
    short = formula.count_ops() < _LONGEST_EXPANDED
    return (sympy.expand_mul(formula) if short else formula) == 0
