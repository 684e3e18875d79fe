"""Small tools for writing and checking equations without SymPy running away with them."""

import sympy
from sympy import Expr

from ...models import Model

_LARGEST_WORKED_OUT = 50  # the argument beyond which Γ would print as a wall of digits


def equals(left: Expr, right: Expr) -> Expr:
    """An equation that SymPy does not try to decide."""
    return sympy.Eq(left, right, evaluate=False)


def verify(step: str, residual: Expr) -> None:
    """Substituting a step's result back must leave nothing."""
    numerator = sympy.numer(sympy.together(residual))
    if sympy.expand(numerator, power_base=False, power_exp=False) != 0:
        raise ArithmeticError(f"The step '{step}' fails its check: {residual} is not 0.")


def gamma(argument: Expr) -> Expr:
    """Γ, which SymPy would work out digit by digit at a large whole or half number."""
    large = argument.is_Rational and argument > _LARGEST_WORKED_OUT
    return sympy.gamma(argument, evaluate=not large)


def put(expr: Expr, values: dict[Expr, Expr]) -> Expr:
    """Substitute, with the arguments of gamma functions multiplied out and large ones kept."""
    replacements = dict(values)
    for function in expr.atoms(sympy.gamma):
        argument = function.args[0].xreplace(values)
        replacements[function] = gamma(sympy.expand_mul(argument))
    return expr.xreplace(replacements)


def fresh(name: str, model: Model) -> Expr:
    """A symbol of ours, renamed if the model has a constant of that name."""
    while name in model.names:
        name += "_0"
    return sympy.Symbol(name)
