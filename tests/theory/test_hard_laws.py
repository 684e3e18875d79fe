"""Three routes to each number, on laws that general tools get wrong."""

import math

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings, strategies as st

from netgrowth import models, theory

m = sympy.Symbol("m")


def decimals(low, high):
    return st.floats(math.log(low), math.log(high)).map(lambda x: f"{math.exp(x):.3g}")


SHAPE, SCALE = decimals(0.05, 20), decimals(1e-6, 1e6)
ZETAS = st.one_of(
    st.builds("beta({}, {})".format, SHAPE, SHAPE),
    st.builds("power({})".format, SHAPE),
    st.builds("uniform({0}*{1}, {0}*{1} + {1})".format, SHAPE, SCALE),
    st.builds("density(x*({0} - x)**2 + {0}**3*{1}, 0, {0})".format, SCALE, SHAPE),
    st.builds("{{{}: 0.3, beta({}, 2): 0.7}}".format, decimals(0.2, 3), SHAPE),
    st.builds("{{0.5: 0.2, {}: 0.3, 1: 0.5}}".format, SHAPE),
)
ETAS = st.sampled_from(
    ["None", "zeta/2", "uniform(0, zeta)", "exponential(3*zeta)", "zeta**2", "1"]
)


def check_three_routes(model):
    rough, symbolic = theory.solve(model), theory.derive(model)
    hidden = (math.log(rough.reduced_moment) - rough.log_gap) / math.log(10)  # digits above the gap
    digits = 20 + (int(hidden) if 0 < hidden < 50 else 0)
    fine = theory.solve(model, digits=digits)
    assert rough.reduced_moment == pytest.approx(float(fine.reduced_moment), rel=1e-10)
    assert rough.exponent == pytest.approx(float(fine.exponent), rel=1e-10)
    exponent = symbolic.exponent.evalf(20, subs={m: fine.reduced_moment})
    assert rough.exponent == pytest.approx(float(exponent), rel=1e-10)
    if rough.phase == "condensed":
        assert rough.condensate == pytest.approx(float(fine.condensate), abs=1e-10)
        assert rough.condensate == pytest.approx(float(1 - symbolic.threshold), abs=1e-10)
    elif hidden < 50:
        equation = symbolic.moment_equation
        residual = (equation.lhs - equation.rhs).subs(m, fine.reduced_moment).evalf(digits)
        assert abs(residual) < 1e-15


@settings(max_examples=40)
@given(ZETAS, ETAS, st.sampled_from([1, 3]))
def test_three_routes_agree(zeta, eta, links):
    check_three_routes(f"multiplicative({zeta}, {eta}, {links})")


@pytest.mark.parametrize(
    "zeta",
    [
        "beta(0.01, 1)",
        "beta(0.2, 0.1)",
        "beta(1, 1.99)",
        "beta(1, 2.01)",
        "beta(0.005, 1.004)",
        "beta(300, 200)",
    ],
)
def test_three_routes_agree_on_named_hard_laws(zeta):
    check_three_routes(f"multiplicative({zeta})")


def test_digits_against_a_closed_form():
    model = "multiplicative(uniform(0, 1), uniform(0, 1))"
    exact = (1 / (1 - sympy.exp(-2))).evalf(220)
    assert abs(theory.solve(model, digits=200).reduced_moment - exact) < 1e-199
    assert str(theory.solve("additive(pareto(4/3))", digits=25).exponent) == "2." + "3" * 24


def test_digits_with_an_integral_for_a_normaliser():
    root = theory.solve(
        "multiplicative(truncate(exponential(1), 0, 1), 1)", digits=30
    ).reduced_moment
    with mpmath.workdps(35):
        mean = mpmath.quad(lambda x: mpmath.exp(-x) / (mpmath.mpf(root) - x), [0, 1])
        assert abs(mean / (1 - mpmath.exp(-1)) - 1) < 1e-28


@pytest.mark.parametrize("scale", ["1e-6", "1e6"])
def test_scaling_both_fitnesses_changes_no_degree_law(scale):
    plain, scaled = (
        theory.solve(f"multiplicative(uniform({s}/2, {s}), gamma(2, {s}))") for s in ("1", scale)
    )
    assert scaled.reduced_moment == pytest.approx(plain.reduced_moment * float(scale), rel=1e-11)
    np.testing.assert_allclose(scaled.degree.pmf([1, 9, 1e9]), plain.degree.pmf([1, 9, 1e9]), 1e-9)


@pytest.mark.parametrize(
    ("model", "kind", "points"),
    [
        ("multiplicative(power(0.5))", lambda u: (u**2, u**2), [0, 0.5, 0.8, 0.9, 0.97, 1]),
        ("multiplicative(uniform(0, 1), 5)", lambda u: (5, u), [0, 0.5, 0.8, 0.9, 0.97, 1]),
        (
            "additive(pareto(1.5))",
            lambda u: (u ** (-2 / mpmath.mpf(3)), 1),
            [0, *np.logspace(-22, 0, 23)],
        ),
    ],
)
def test_pmf_and_ccdf_far_out_against_mpmath(model, kind, points):
    solution = theory.solve(model)
    mu = mpmath.mpf(solution.reduced_moment)

    def survival(u, r):
        eta, zeta = kind(u)
        return mpmath.rf(eta / zeta, r) / mpmath.rf((eta + mu) / zeta, r)

    with mpmath.workdps(40):
        for r in (3, 10**5, 10**9):
            size = mpmath.mpf(solution.indegree.ccdf(r))  # mpmath's tolerance is absolute
            ccdf = mpmath.quad(lambda u, r=r, size=size: survival(u, r) / size, points, maxdegree=4)
            step = mpmath.quad(
                lambda u, r=r, size=size: survival(u, r + 1) / size, points, maxdegree=4
            )
            assert float(ccdf) == pytest.approx(1, rel=1e-9)
            assert solution.indegree.pmf(r) == pytest.approx(
                float((ccdf - step) * size), rel=1e-8, abs=0
            )


@pytest.mark.parametrize(
    ("model", "mean"),
    [
        ("multiplicative(power(3), links=2)", 4),
        ("multiplicative(0, 1)", 2),
        ("multiplicative(beta(1, 9))", 1.125),
    ],
)
def test_the_law_sums_to_one_with_the_mean_of_its_phase(model, mean):
    law = theory.solve(model).degree
    k = np.arange(100_000)
    pmf = law.pmf(k)
    assert pmf.sum() + law.ccdf(100_000) == pytest.approx(1, abs=1e-11)
    assert law.mean == pytest.approx(mean, rel=1e-10)
    log_k = np.linspace(math.log(99_999.5), math.log(1e17), 4000)
    beyond = np.trapezoid(np.exp(2 * log_k) * law.pmf(np.exp(log_k).round()), log_k)
    assert pmf @ k + beyond == pytest.approx(mean, rel=1e-6)
    np.testing.assert_allclose(pmf[[77, 54_321]], law.pmf([77, 54_321]), rtol=1e-9)


@pytest.mark.parametrize(
    ("model", "log_power"),
    [
        ("additive(uniform(0, 3), 2)", 0),
        ("additive(pareto(1.5))", 0),
        ("additive(pareto(2), 2)", -1),
        ("multiplicative({1: 0.5, uniform(0, 0.5): 0.5})", 0),
        ("multiplicative(uniform(1, 2), 3, 2)", 1),
        ("multiplicative(beta(2, 0.5))", 0.5),
        ("multiplicative(uniform(0, 1), 3 - 3*zeta)", 2),
        ("multiplicative(uniform(0.5, 1), pareto(1.5))", 0),
    ],
)
def test_the_tail_in_numbers_in_symbols_and_in_the_law(model, log_power):
    solution, symbolic = theory.solve(model), theory.derive(model).tail
    tail = solution.tail
    assert float(symbolic.log_power) == tail.log_power == log_power
    assert tail.constant == pytest.approx(
        float(symbolic.constant.subs(m, solution.reduced_moment)), 1e-8
    )
    k = np.array([1e9, 1e13, 1e17])
    ratio = solution.degree.pmf(k) / (tail.constant * k**-tail.exponent / np.log(k) ** log_power)
    assert np.polyfit(1 / np.log(k), ratio, 2)[-1] == pytest.approx(1, abs=5e-3)
    assert solution.degree.local_slope(1e17) == pytest.approx(tail.local_slope(1e17), abs=5e-3)


def test_each_side_of_a_directed_model_has_its_phase():
    solution = theory.solve("directed(0.5, beta(1, 3), {1: 0.01, beta(1, 3): 0.99})")
    assert solution.phase == ("condensed", "regular")
    assert solution.condensate == pytest.approx((0.5, 0))
    assert solution.reduced_moment.incoming == 0.5


def test_a_dependent_side_equals_its_marginal():
    tied = theory.solve("directed(0.3, uniform(0, 1), 1 - alpha**2)", digits=20)
    direct = theory.solve("directed(0.3, 1, beta(1, 0.5))", digits=20)
    assert abs(tied.reduced_moment.outgoing - direct.reduced_moment.outgoing) < 1e-18
    assert tied.tail.outgoing.constant == pytest.approx(direct.tail.outgoing.constant, rel=1e-8)
    product = theory.solve("directed(0.7, uniform(0, 1), uniform(0, alpha))").outdegree
    marginal = theory.solve("directed(0.7, 1, density(-log(x), 0, 1))").outdegree
    np.testing.assert_allclose(product.pmf([0, 5, 1e6]), marginal.pmf([0, 5, 1e6]), rtol=1e-8)


def test_critical_values():
    assert theory.critical_value("multiplicative(beta(3, b))", "b") == pytest.approx(4, rel=1e-11)
    assert theory.critical_value("directed(0.5, beta(1, 3), 1)", "p") == (
        pytest.approx(2 / 3),
        None,
    )
    with pytest.raises(ValueError, match="keeps one phase"):
        theory.critical_value("multiplicative(power(a))", "a", between=(1, 2))


@pytest.mark.parametrize(
    ("model", "result"),
    [
        ("multiplicative(density(1 + (1 - x)**0.01, 0, 1), 0.001)", "reduced_moment"),
        ("multiplicative(beta(1e9, 1e9))", "reduced_moment"),
        ("multiplicative(density(2 + sin(1/x), 0, 1))", "reduced_moment"),
        ("additive(density(log(x)/x**2.5, 1, inf))", "exponent"),
        ("multiplicative(density(exp(-1/(1 - x)), 0, 1))", "tail"),
    ],
)
def test_what_cannot_be_had_is_an_error(model, result):
    with pytest.raises(theory.AccuracyError):
        getattr(theory.solve(model), result)


def test_a_narrow_spike_is_found():
    spike = theory.solve("multiplicative(density(1 + 1e8*exp(-pi*1e16*(x - 0.3)**2), 0, 1))")
    atom = theory.solve(models.Multiplicative("{0.3: 0.5, uniform(0, 1): 0.5}"))
    assert spike.reduced_moment == pytest.approx(atom.reduced_moment, rel=1e-10)
