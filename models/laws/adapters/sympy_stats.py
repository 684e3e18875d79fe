"""Laws from sympy.stats. Those that are one of our families become it."""

import sys
from typing import TYPE_CHECKING

import sympy
from sympy import Expr

from ...text import X, exact
from .. import families
from ..base import Law
from ..densities import Density
from ..mixtures import mixture_of_values

if TYPE_CHECKING:
    from sympy.stats.crv import ContinuousPSpace

_FAMILIES = {
    "UniformDistribution": families.Uniform,
    "BetaDistribution": families.Beta,
    "GammaDistribution": families.Gamma,
    "LogNormalDistribution": families.Lognormal,
    "ExponentialDistribution": lambda rate: families.Exponential(1 / rate),
}
# SymPy declares (0, ∞) for each of these, whatever its parameters.
_TRUE_SUPPORTS = {
    "KumaraswamyDistribution": lambda _: (0, 1),
    "FrechetDistribution": lambda distribution: (distribution.m, sympy.oo),
    "DavisDistribution": lambda distribution: (distribution.mu, sympy.oo),
}


def is_random(expr: Expr) -> bool:
    """Whether an expression holds a random variable."""
    stats = sys.modules.get("sympy.stats")  # not imported means that the user has none
    return bool(stats and stats.random_symbols(expr))


def from_sympy(variable: Expr) -> Law:
    """The law of a finite random variable, or of a single continuous one."""
    from sympy import stats

    space = stats.pspace(variable)
    if space.is_Finite:
        density = stats.density(variable)
        table = dict(getattr(density, "dict", density))  # a plain variable's is wrapped
        return mixture_of_values(table.items())
    if not (variable.is_symbol and space.is_Continuous and len(space.symbols) == 1):
        raise TypeError(
            "A sympy.stats law must be finite or a single continuous variable, but got "
            f"{variable}. Write its density(...) instead."
        )
    if not hasattr(space, "distribution"):
        return _conditioned(space)
    distribution = space.distribution
    name = type(distribution).__name__
    if name in _FAMILIES:
        return _FAMILIES[name](*map(exact, distribution.args))
    if name in _TRUE_SUPPORTS:
        low, high = _TRUE_SUPPORTS[name](distribution)
    else:
        low, high = distribution.set.inf, distribution.set.sup
    return Density(distribution.pdf(X), low, high)


def _conditioned(space: "ContinuousPSpace") -> Law:
    """The law of ``given(variable, condition)``, which SymPy allows only on one interval."""
    allowed = space.domain.set
    pdf = space.density(X)
    # Its integrals only normalise it, which Density does anyway.
    pdf = pdf.xreplace(dict.fromkeys(pdf.atoms(sympy.Integral), sympy.S.One))
    return Density(pdf, allowed.inf, allowed.sup)
