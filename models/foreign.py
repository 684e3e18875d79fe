"""Laws from SciPy and sympy.stats. Those that are one of our families become it."""

import inspect
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy

from . import families
from .densities import Density
from .expressions import Expr, X, exact, sym
from .intervals import Point, Profile, stretch
from .laws import Law, Observed, law
from .parts import NOTHING, Given, Piece
from .syntax import Pairs

_MOST_VALUES = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class SciPyLaw(Law):
    """A continuous SciPy distribution, known to us only through its methods."""

    distribution: Any

    def _spell(self) -> str:
        frozen = getattr(self.distribution, "dist", None)
        if name := getattr(self.distribution, "netgrowth_name", None):
            return f"<{name}>"
        if frozen is None:
            return f"<scipy {' '.join(str(self.distribution).split())}>"
        return f"<scipy {frozen.name} {_parameters(self.distribution)}>"

    @property
    def unnamed(self) -> Any:
        return self.distribution

    @property
    def mean(self) -> Expr:
        mean = float(self.distribution.mean())
        return exact(mean if mean > 0 else math.inf)  # SciPy has NaN for some infinite means

    def _parts(self) -> Iterator[Piece]:
        low, high = map(float, self.distribution.support())

        def log_pdf(s: np.ndarray) -> np.ndarray:
            point = stretch(s, 0, math.log(high - low))
            with np.errstate(all="ignore"):
                upper = (s > 0) & (high < math.inf)
                x = np.where(upper, high - np.exp(point.log_drop), low + np.exp(point.log))
                return np.array(self.distribution.logpdf(x), float)

        def edge(end: float) -> float:
            """The s of the last point, a power of 2 from this end, that floats can tell from it."""
            width = high - low if high < math.inf else 1
            return math.log(width) - (math.frexp(end)[1] - 48) * math.log(2)

        edges = (-edge(low) if low else -100.0, edge(high) if high < math.inf else 40.0)
        shape = Profile(log_pdf, edges, 2 * math.log(2)) if low >= 0 else None

        def log_mass(point: Point, s: np.ndarray, _: Given) -> np.ndarray:
            assert shape, "a model refuses a law that reaches below 0"
            return shape(s) + point.log_slope

        pdf = sym.Function("f")(X)
        reach = shape.reach if shape else edges
        yield Piece(sym.S.One, lambda: pdf, exact(low), exact(high), log_mass, reach)

    def sample(self, rng: np.random.Generator, size: int, given: Given = NOTHING) -> np.ndarray:
        if hasattr(self.distribution, "rvs"):
            return np.asarray(self.distribution.rvs(size=size, random_state=rng), float)
        return np.asarray(self.distribution.sample(size, rng=rng), float)


def _parameters(frozen: Any) -> dict[str, float]:
    names = [*(frozen.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    given = {"loc": 0, "scale": 1, **dict(zip(names, frozen.args, strict=False)), **frozen.kwds}
    return {name: float(value) for name, value in given.items()}


def _as_family(frozen: Any) -> Law | None:
    values = {name: exact(value) for name, value in _parameters(frozen).items()}
    loc, scale = values.pop("loc"), values.pop("scale")
    name = frozen.dist.name
    if name == "uniform":
        return families.Uniform(loc, loc + scale)
    if loc == 0 and name in ("expon", "gamma"):
        return families.Gamma(values["a"], scale) if values else families.Exponential(scale)
    if loc == 0 and name == "lognorm":
        return families.Lognormal(sym.log(scale), values["s"])
    standard: Any = {"beta": families.Beta, "powerlaw": families.Power, "pareto": families.Pareto}
    if name not in standard:
        return None
    family = standard[name](*(values[key] for key in sorted(values)))
    if (loc, scale) == (0, 1):
        return family
    shape = family.pdf().as_independent(X)[1].xreplace({X: (X - loc) / scale})
    return Density(shape, *(loc + scale * end for end in family.support))


def _discrete(distribution: Any) -> Law:
    """List the values of a discrete law, leaving out a tail too thin for floats to notice."""
    listed = getattr(distribution, "dist", distribution)
    low, high = distribution.support()
    if hasattr(listed, "xk"):
        values, weights = listed.xk + (low - listed.xk[0]), listed.pk
    else:
        values = np.arange(max(low, -1), min(high, max(low, 0) + _MOST_VALUES) + 1)
        weights = distribution.pmf(values)
        if high > values[-1] and weights[-1] > 1e-40:
            raise ValueError(
                f"A discrete law is limited to {_MOST_VALUES:,} values, and this one's tail goes "
                "on. Give a bounded law, such as scipy.stats.zipfian, or an array of draws."
            )
    kept = weights > (1e-40 if high == math.inf else 0)
    values, weights = values[kept].astype(float), weights[kept] / weights[kept].sum()
    if high < math.inf and len(values) <= 50:
        return law(Pairs(zip(values.tolist(), weights.tolist(), strict=True)))
    return Endless(values, weights) if high == math.inf else Observed(values, weights)


@dataclass(frozen=True, eq=False, repr=False)
class Endless(Observed):
    """A discrete law on an unbounded support, listed as far as it has any weight."""

    @property
    def highs(self) -> list[Expr]:
        return [sym.oo]


def _from_scipy(distribution: Any) -> Law:
    if inspect.isclass(distribution) or getattr(distribution, "numargs", 0):
        raise TypeError("Give the SciPy distribution its parameters, as in scipy.stats.beta(2, 2).")
    ends = np.array(distribution.support(), float)
    if ends.shape != (2,) or np.isnan(ends).any():
        raise ValueError("The SciPy distribution needs one valid value for each parameter.")
    kinds = {kind.__name__ for kind in type(getattr(distribution, "dist", distribution)).__mro__}
    if kinds & {"rv_discrete", "DiscreteDistribution"}:
        return _discrete(distribution)
    if type(distribution).__name__ == "Uniform":
        return families.Uniform(*ends.tolist())
    ours = hasattr(distribution, "dist") and type(distribution.dist).__module__.startswith("scipy")
    return (_as_family(distribution) if ours else None) or SciPyLaw(distribution)


def _from_sympy(variable: Expr) -> Law:
    from sympy import stats

    space: Any = stats.pspace(variable)
    if space.is_Finite:
        table: Any = stats.density(variable)
        return law(Pairs(dict(getattr(table, "dict", table)).items()))
    if not (variable.is_symbol and space.is_Continuous):
        raise TypeError(
            "A sympy.stats law must be finite or a single continuous variable, but got "
            f"{variable}. Write its density(...) instead."
        )
    distribution = space.distribution
    same: Any = {
        "UniformDistribution": families.Uniform,
        "BetaDistribution": families.Beta,
        "GammaDistribution": families.Gamma,
        "LogNormalDistribution": families.Lognormal,
        "ExponentialDistribution": lambda rate: families.Exponential(1 / rate),
    }
    if (name := type(distribution).__name__) in same:
        return same[name](*map(exact, distribution.args))
    return Density(distribution.pdf(X), distribution.set.inf, distribution.set.sup)


def convert(value: Any) -> Law | None:
    """The law of a SciPy distribution or a SymPy random variable, or None for anything else."""
    if isinstance(value, sympy.Expr):
        stats = sys.modules.get("sympy.stats")  # not imported means that the user has none
        return _from_sympy(value) if stats and stats.random_symbols(value) else None
    return _from_scipy(value) if hasattr(value, "support") else None
