"""The limit under ageing."""

import math

import numpy as np
import pytest
import sympy
from scipy import stats

from netgrowth import models, simulate, theory

K = np.array([2, 3, 6, 20])


@pytest.mark.parametrize("kernel", ["k", lambda k: k], ids=["closed form", "transform"])
@pytest.mark.parametrize(
    ("fitness", "ageing", "exponent", "ccdf"),
    [
        (1, "1 + age", 2.42184777, [0.226224, 0.112395, 0.038069, 0.006578]),
        (1, "(1 + age)**-0.5", 4.29302929, [0.420578, 0.210430, 0.045953, 0.001502]),
        (1, lambda age: (5 + age) ** -0.5, 4.29302929, [0.420578, 0.210430, 0.045953, 0.001502]),
        (1, "exp(-age/1000)", math.inf, 0.5 ** (K - 1)),
        ("exponential(1)", "exp(-age/1000)", 3, 2 / (K * (K + 1))),
    ],
    ids=range(5),
)
def test_known_values(kernel, fitness, ageing, exponent, ccdf):
    solution = theory.solve(models.Preferential(kernel, fitness, ageing))
    is_closed = kernel == "k"
    assert solution.exponent == pytest.approx(exponent, abs=5e-9 if is_closed else 1e-6)
    assert solution.degree.ccdf(K) == pytest.approx(ccdf, abs=5e-7 if is_closed else 2e-6)


@pytest.mark.parametrize(
    ("kernel", "fitness", "links", "far", "error"),
    [
        ("2*k + 1", "uniform(0, 1)", "{0: 0.2, 3: 0.8}", 1e6, 1e-8),
        ("k", 1, 40, 1e6, 1e-8),
        ("k + sqrt(k)", 1, 1, 100, 1e-3),
        ("sqrt(k)", "uniform(0, 1)", "{1: 0.5, 4: 0.5}", 50, 1e-3),
        ("1/k", "exponential(1)", 2, 8, 1e-3),
    ],
)
def test_an_ageing_that_levels_off_changes_no_limit(kernel, fitness, links, far, error):
    aged = theory.solve(models.Preferential(kernel, fitness, "1 + 1/(1 + age)", links))
    plain = theory.solve(models.Preferential(kernel, fitness, None, links))
    assert (aged.mu, aged.exponent) == pytest.approx((plain.mu, plain.exponent), rel=error / 100)
    for name in ("degree", "indegree"):
        k = np.append(K, far)[:: 4 if kernel == "1/k" else 1]
        assert getattr(aged, name).ccdf(k) == pytest.approx(getattr(plain, name).ccdf(k), error)
        assert getattr(aged, name).pmf(k) == pytest.approx(getattr(plain, name).pmf(k), 100 * error)


def test_the_far_tail_has_the_exponent():
    for model in ("k, 1, 1 + age", "k, 1, (1 + age)**-0.5", "k, exponential(1), exp(-age/100)"):
        solution = theory.solve(f"preferential({model})")
        assert solution.degree.local_slope(1e6) == pytest.approx(solution.exponent, abs=2e-3)


@pytest.mark.parametrize(
    "model",
    [
        "preferential(k, uniform(0, 1), (1 + age)**-0.3, links=2)",
        "preferential(sqrt(k), 1, 1 + age)",
        "preferential(k + 1, gamma(3, 1), exp(-age/1000), links={0: 0.2, 3: 0.8})",
    ],
)
def test_simulation_follows_it(model):
    law = theory.solve(model).degree
    k = law.least + np.array([1, 2, 4, 8])
    networks = (simulate.grow(model, 100_000, rng=seed) for seed in range(4))
    shares = np.array([(network.degree[:, None] >= k).mean(axis=0) for network in networks])
    assert np.all(
        abs(shares.mean(axis=0) - law.ccdf(k)) < 0.02 * law.ccdf(k) + 4 * stats.sem(shares)
    )


def test_a_short_memory_has_an_exponent_but_no_law():
    solution = theory.solve("preferential(k, ageing=(1 + age)**-2)")
    assert solution.memory == pytest.approx(2.5, rel=1e-4)
    assert solution.row()["exponent"] == math.inf
    with pytest.raises(theory.NoTheory, match="remembers"):
        solution.degree.ccdf(2)
    with pytest.raises(theory.NoTheory, match="degree law"):
        solution.plot()
    assert theory.solve("preferential(k, ageing=1/(1 + age))").remote


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ("k, 1, exp(age/1000)", theory.NoLimit),
        ("k, exponential(1), 1 + age", theory.NoLimit),
        ("k, pareto(3), exp(-age/500)", theory.NoTheory),
        ("k**2, 1, exp(-age/500)", theory.NoTheory),
        ("k, beta(1, 3), 1 + age", theory.NoTheory),
        ("k, 1, 1 + sin(age)", theory.AccuracyError),
    ],
)
def test_refusals(fields, error):
    with pytest.raises(error):
        theory.solve(f"preferential({fields})")


def test_the_derived_equation_has_the_solved_root():
    derivation = theory.derive("preferential(k, ageing=(1 + age)**-nu)")
    nu, mu = sympy.symbols("nu mu")
    solution = theory.solve(derivation.model.with_values(nu=-1))
    values = {nu: -1, mu: solution.mu}
    assert derivation.exponent.subs(values) == pytest.approx(solution.exponent)
    assert derivation.exponent.subs(nu, 2) == sympy.oo
    equation = derivation.moment_equation.lhs.subs(values)
    (y, _, _), inner = equation.limits[0], equation.function
    (span,) = inner.atoms(sympy.Integral)
    assert span.subs(y, 0.5).evalf() == pytest.approx(math.log(2) - 0.5)
    closed = inner.subs(span, -sympy.log(y) - 1 + y)
    assert sympy.Integral(closed, (y, 0, 1)).evalf(8) == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(
    "fields",
    [
        "k, exponential(1), exp(-age/100)",
        "k + a, power(b), (c + age)**-0.5, l",
        "sqrt(k), unknown(), 1 + age, {1: 0.5, 2: 0.5}",
    ],
)
def test_derivations_are_whole(fields):
    titles = [step.title for step in theory.derive(f"preferential({fields})").steps]
    assert titles == ["Rate equation", "Clock", "Solution", "Implicit equation", "Tail"]
