"""The theory beside the general tools that it replaces."""

import math
from functools import partial

import mpmath
import numpy as np
from scipy.integrate import quad
from scipy.special import gammaln
from sympy.core.cache import clear_cache
from timing import best, header, ratio, row

from netgrowth import models, theory

LAWS = {
    "uniform(0, 1)": lambda x: 1,
    "power(2)": lambda x: 2 * x,
    "beta(2, 2)": lambda x: 6 * x * (1 - x),
}
POWER = "multiplicative(zeta=power(a))"
DERIVED = [
    "multiplicative(zeta=uniform(0, 1))",
    POWER,
    "directed(p=p, alpha=power(a), beta=unknown())",
]
HARD = ["uniform(0, 1)", "beta(0.5, 0.5)", "power(0.01)", "truncate(exponential(1), 0, 1)"]


def cold_derivation(model):
    clear_cache()
    return theory.derive(model).latex()


def fifty_digits(law):
    return theory.solve(models.Multiplicative(law), digits=50)


def mpmath_root(density):
    return mpmath.findroot(
        lambda m: mpmath.quad(lambda x: density(x) * x / (m - x), [0, 1]) - 1, (1.2, 1.3)
    )


def scipy_pmf(density, m, degrees):
    def one_class(x, k):
        return (
            density(x) * m / x * math.exp(gammaln(k) + gammaln(1 + m / x) - gammaln(k + 1 + m / x))
        )

    return [quad(one_class, 0, 1, args=(k,), epsabs=0, epsrel=1e-8)[0] for k in degrees]


def race(name, job, peer, agreement):
    np.testing.assert_allclose(job(), np.array(peer(), float), rtol=agreement)
    ours, theirs = best(job, peer, seconds=1)
    row(name, f"{ours * 1e3:.2f}", f"{theirs * 1e3:.1f}", ratio(theirs, ours))


def main():
    header("work", "ms", "peer's ms", "ratio")
    for law, density in LAWS.items():
        model, degrees = models.Multiplicative(law), np.arange(1, 1001)
        m = theory.solve(model).reduced_moment
        race(
            f"m, ζ ~ `{law}`; mpmath `findroot` over `quad`",
            lambda model=model: theory.solve(model).reduced_moment,
            lambda density=density: mpmath_root(density),
            1e-10,
        )
        race(
            f"pmf at 1,000 degrees, ζ ~ `{law}`; SciPy `quad` for each",
            lambda model=model, degrees=degrees: theory.solve(model).degree.pmf(degrees),
            lambda density=density, m=m, degrees=degrees: scipy_pmf(density, m, degrees),
            1e-7,
        )
    print()
    header("work", "seconds")
    jobs = {f"derive and print `{model}`": partial(cold_derivation, model) for model in DERIVED}
    shapes = np.geomspace(0.01, 100, 1000)
    jobs["m(a) at 1,000 points"] = partial(theory.table, POWER, {"a": shapes})
    jobs |= {f"50 digits of m, ζ ~ `{law}`": partial(fifty_digits, law) for law in HARD}
    for name, job in jobs.items():
        (seconds,) = best(job, seconds=0)
        row(name, f"{seconds:.2f}")


if __name__ == "__main__":
    main()
