"""Laws whose declared range, listed values or floats do not show what they are."""

import math

import numpy as np
import pytest
import sympy
import sympy.stats
from scipy import special, stats

from netgrowth import models, simulate, theory

x = sympy.Symbol("x")
HALF = sympy.Rational(1, 2)
EXPONENTIAL = sympy.stats.Exponential("y", 1)
UNIFORM = sympy.stats.Uniform("u", 0, 2)


class Undeclared(stats.rv_continuous):
    def _pdf(self, x):
        return np.where((x > 0) & (x < 0.5), 2.0, 0)


class Heavy(stats.rv_continuous):
    def _pdf(self, x):
        return 1.1 * x**-2.1


@pytest.mark.parametrize(
    ("law", "same"),
    [
        (stats.rv_histogram(([1, 1, 0, 0], [0, 0.25, 0.5, 0.75, 1])), "uniform(0, 0.5)"),
        (stats.rv_histogram(([0, 1, 0], [-1, 0.1, 0.3, 1]), density=True), "uniform(0.1, 0.3)"),
        (Undeclared(), "uniform(0, 0.5)"),
        (Undeclared(a=0)(scale=3), "uniform(0, 1.5)"),
        ("density(abs(x - 0.5) + 0.5 - x, 0, 1)", "density(0.5 - x, 0, 0.5)"),
        ("density(x*(sqrt((x - 0.3)**2) + 0.3 - x), 0, inf)", "density(x*(0.3 - x), 0, 0.3)"),
        ("truncate(density(abs(x - 1) + 1 - x, 0, 3), 0, 2)", "beta(1, 2)"),
        (models.Density(sympy.Max(1 - x, 0), 0, 5), "beta(1, 2)"),
        (
            sympy.stats.ContinuousRV(
                x, sympy.Piecewise((2, x < HALF), (0, True)), sympy.Interval(0, 1)
            ),
            "uniform(0, 0.5)",
        ),
        (sympy.stats.Kumaraswamy("y", 2, 3), "density(x*(1 - x**2)**2, 0, 1)"),
        (sympy.stats.given(EXPONENTIAL, EXPONENTIAL < 1), "truncate(exponential(1), 0, 1)"),
        (sympy.stats.given(UNIFORM, UNIFORM > 1), "uniform(1, 2)"),
    ],
    ids=range(12),
)
def test_the_top_is_that_of_the_true_support(law, same):
    ours, expected = (theory.solve(models.Multiplicative(zeta)) for zeta in (law, same))
    assert ours.phase == expected.phase
    assert ours.reduced_moment == pytest.approx(expected.reduced_moment, rel=1e-10)
    assert ours.exponent == pytest.approx(expected.exponent, rel=1e-10)


@pytest.mark.parametrize(
    ("law", "verb"),
    [
        ("density(abs(exp(-x) - 0.6) + exp(-x) - 0.6, 0, 1)", theory.solve),
        ("density(abs(x - a) + a - x, 0, 1)", theory.derive),
        (stats.binom(2000, 0.1, loc=1), theory.solve),
    ],
    ids=range(3),
)
def test_a_top_that_cannot_be_found_is_refused(law, verb):
    with pytest.raises(theory.AccuracyError, match="top"):
        verb(models.Multiplicative(law))


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        (stats.poisson(3, loc=0.1), 3.1),
        (stats.binom(10, 0.5, 0.7), 5.7),
        (stats.randint(1, 100, loc=1 / 3), 50 + 1 / 3),
        (stats.poisson(2e6), 2e6),
        (stats.zipf(8), special.zeta(7) / special.zeta(8)),
        ("truncate(exponential(1), 744, 900)", 745),
        ("truncate(exponential(1), 5000, inf)", 5001),
        ("truncate(gamma(300, 1), 0, 900)", 300),
        (sympy.stats.Frechet("y", 4, 1, 2), 2 + math.gamma(0.75)),
        (sympy.stats.Davis("y", 1, 4, 2), 2 + special.zeta(3) / 3 / special.zeta(4)),
    ],
    ids=range(10),
)
def test_means_in_theory_and_in_draws(law, mean):
    model = models.Additive(law)
    assert theory.solve(model).reduced_moment == pytest.approx(1 + mean, rel=1e-10)
    drawn = simulate.grow(model, 20_000, rng=1).nodes.eta
    assert abs(drawn.mean() - mean) < 4 * drawn.sem()


def test_means_that_floats_or_scipy_would_miss():
    assert theory.solve(models.Additive(Heavy(a=1))).reduced_moment == pytest.approx(12, rel=1e-10)
    far, near = (
        theory.solve(f"multiplicative(uniform(0.9, 1), {eta})").reduced_moment
        for eta in ("truncate(exponential(zeta), 744, 900)", "744 + zeta")
    )
    assert far == pytest.approx(near, rel=1e-10)


@pytest.mark.parametrize(
    ("model", "exponent"),
    [
        (models.Multiplicative(0.01, stats.zipf(8)), 8),
        (models.Multiplicative(0.01, stats.yulesimon(12)), 13),
        (models.Multiplicative(0.01, stats.fisk(25)), 26),
        (models.Multiplicative(0.01, stats.geom(0.5)), 202),
        (models.Additive(100, links=stats.zipf(8)), 8),
        (models.Ranking(1, 0, quality=stats.zipf(8)), 8),
        ("multiplicative(uniform(0, 0.01), density((1 + zeta)*x**-6 + x**-9, 1, inf))", 6),
    ],
    ids=range(7),
)
def test_a_power_tail_sets_the_exponent_however_it_is_given(model, exponent):
    assert theory.solve(model).exponent == pytest.approx(exponent, rel=1e-9)


def test_a_dependent_density_on_an_unbounded_range_has_a_mean():
    model = "multiplicative(beta(2, 9), density(x*exp(-x/zeta), 0, inf))"
    assert theory.solve(model).condensate == pytest.approx(0.5, abs=1e-9)
    assert theory.derive(model).threshold != sympy.oo


def test_the_degree_law_goes_on_past_the_listed_values():
    solution = theory.solve(models.Multiplicative(0.01, stats.zipf(8)))
    assert solution.degree.pmf(1e12) == pytest.approx(solution.tail.constant * 1e-96, 1e-8, 0)


def test_digits_are_rounded_once_and_signs_are_kept():
    assert str(theory.solve("multiplicative(uniform(0, 1))", digits=3).exponent) == "2.26"
    for digits in range(1, 12):
        found = theory.solve("multiplicative(power(2))", digits=digits).reduced_moment
        assert float(str(found)) == round(1.4624102997923676, digits - 1)
    for laws in ("density(-log(1 - x), 0, 1)", "uniform(0, 1), -log(zeta)"):
        model = f"multiplicative({laws})"
        fine = theory.solve(model, digits=15).reduced_moment
        assert float(fine) == pytest.approx(theory.solve(model).reduced_moment, rel=1e-10)
