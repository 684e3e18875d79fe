"""Laws from scipy.stats. Those that are one of our families become it."""

import inspect
from typing import Any

import numpy as np
import sympy

from ...text import X, exact
from .. import families
from ..base import Law
from ..densities import Density
from .scipy_continuous import SciPyLaw
from .scipy_discrete import discrete_law
from .scipy_frozen import family_of, is_built_in, is_frozen, parameters

# Our families that have no location or scale. Their shapes are SciPy's, in alphabetical order.
_STANDARD = {"beta": families.Beta, "powerlaw": families.Power, "pareto": families.Pareto}


def is_scipy_law(value: object) -> bool:
    """Whether something looks like a SciPy distribution. This does not import SciPy."""
    return hasattr(value, "support")


def from_scipy(distribution: Any) -> Law:
    """The law of a frozen distribution, or of an instance of one of the newer classes."""
    if inspect.isclass(distribution) or getattr(distribution, "numargs", 0):
        raise TypeError("Give the SciPy distribution its parameters, as in scipy.stats.beta(2, 2).")
    ends = np.array(distribution.support(), float)
    if ends.shape != (2,) or np.isnan(ends).any():
        raise ValueError("The SciPy distribution needs one valid value for each parameter.")
    bases = {base.__name__ for base in type(family_of(distribution)).__mro__}
    if bases & {"rv_discrete", "DiscreteDistribution"}:
        return discrete_law(distribution)
    if type(distribution).__name__ == "Uniform":
        return families.Uniform(*ends.tolist())
    if is_frozen(distribution) and is_built_in(distribution):
        return _as_ours(distribution) or SciPyLaw(distribution)
    return SciPyLaw(distribution)


def _as_ours(frozen: Any) -> Law | None:
    """The same law in the text form, if we have its family."""
    shapes = {name: exact(float(value)) for name, value in parameters(frozen).items()}
    loc = shapes.pop("loc")
    scale = shapes.pop("scale")
    match frozen.dist.name:
        case "uniform":
            return families.Uniform(loc, loc + scale)
        case "expon" if loc == 0:
            return families.Exponential(scale)
        case "gamma" if loc == 0:
            return families.Gamma(shapes["a"], scale)
        case "lognorm" if loc == 0:
            return families.Lognormal(sympy.log(scale), shapes["s"])
        case name if name in _STANDARD:
            standard = _STANDARD[name](*(shapes[key] for key in sorted(shapes)))
            return _moved(standard, loc, scale)
    return None


def _moved(standard: families.Family, loc: sympy.Expr, scale: sympy.Expr) -> Law:
    """The law of loc + scale·X."""
    if loc == 0 and scale == 1:
        return standard
    _, unnormalised = standard.pdf().as_independent(X)
    low, high = (loc + scale * end for end in standard.support)
    return Density(unnormalised.xreplace({X: (X - loc) / scale}), low, high)
