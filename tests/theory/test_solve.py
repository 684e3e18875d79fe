import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from netgrowth import models, theory


@pytest.mark.parametrize(
    ("laws", "m"),
    [
        ("uniform(0, 1), uniform(0, 1)", "1.156517643"),
        ("uniform(0, 1)", "1.25500097492"),
        ("uniform(0, 1), 1", "1.58197670687"),
        ("density(6*x*(1 - x), 0, 1), 1", "1.55036968632"),
        ("density(6*x*(1 - x), 0, 1)", "1.1742525825"),
        ("power(2)", "1.46241029979"),
    ],
)
def test_reference_moments(laws, m):
    assert f"{theory.solve(f'multiplicative({laws})').reduced_moment:.{len(m) - 2}f}" == m


def test_bianconi_barabasi():
    solution = theory.solve("multiplicative(uniform(0, 1))")
    assert solution.exponent == solution.reduced_moment + 1
    assert solution.degree.pmf([1, 2]).round(8).tolist() == [0.73544821, 0.13740497]
    assert solution.indegree.pmf(0) == solution.degree.pmf(1)
    assert not solution.remote


@pytest.mark.parametrize("links", [1, 3, 50])
def test_barabasi_albert(links):
    law = theory.solve(models.Additive(links, links)).degree
    k = np.append(np.arange(links, 3000.0), [1e7, 1e9])
    np.testing.assert_allclose(law.pmf(k), 2 * links * (links + 1) / (k * (k + 1) * (k + 2)), 1e-10)
    np.testing.assert_allclose(law.ccdf(k), links * (links + 1) / (k * (k + 1)), 1e-10)
    assert law.pmf([links - 1, links + 0.5, -1]).tolist() == [0, 0, 0]
    assert law.ccdf([[0, links + 0.5]]).tolist() == [[1, law.ccdf(links + 1)]]


@pytest.mark.parametrize(
    ("law", "phase", "condensate"),
    [
        ("beta(1, 2)", "critical", 0),
        ("beta(1, 3)", "condensed", 0.5),
        ("beta(0.01, 1)", "regular", 0),
    ],
)
def test_phases(law, phase, condensate):
    solution = theory.solve(models.Multiplicative(law))
    assert (solution.phase, solution.reduced_moment, solution.exponent) == (phase, 1, 2)
    assert solution.condensate == pytest.approx(condensate, abs=1e-12)
    assert "remote" in str(solution)


def test_a_root_very_near_the_top_keeps_its_gap():
    gaps = [
        theory.solve(f"multiplicative(beta({a}, 1))").log_gap / math.log(10) for a in (0.01, 0.001)
    ]
    assert (round(gaps[0], 4), round(gaps[1], 1)) == (-43.4365, -434.3)


def test_the_limits_of_the_power_family():
    ends = {"a": [1e-3, 1e6]}
    assert theory.table("multiplicative(power(a))", ends).reduced_moment.round(4).tolist() == [1, 2]
    directed = theory.table("directed(0.2, power(a), 1)", ends)
    assert directed.reduced_moment_in.round(4).tolist() == [0.8, 1]


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(exponential(1))",
        "additive(pareto(1))",
        "additive(density(x**-1.5, 1, inf))",
        "multiplicative(uniform(0, 1), 1/zeta)",
        "directed(0.5, uniform(0, 1), 1/alpha)",
        models.Multiplicative(stats.poisson(2), 1),
        models.Additive(stats.halfcauchy()),
    ],
    ids=str,
)
def test_no_stationary_law(model):
    for verb in (theory.solve, theory.derive):
        with pytest.raises(theory.NoStationaryLaw):
            verb(model)


@pytest.mark.parametrize(
    ("law", "top"),
    [(stats.triang(0.3), 1), (stats.truncnorm(0, 2), 2), (stats.beta(2, 0.7, 1, 2), 3)],
)
def test_scipy_laws_solve_their_own_equation(law, top):
    m = theory.solve(models.Multiplicative(law)).reduced_moment
    mean = integrate.quad(
        lambda u: law.ppf(u) / (m - law.ppf(u)), 0, 1, points=[0.3], epsabs=1e-12
    )[0]
    assert m > top
    assert mean == pytest.approx(1, abs=1e-9)


def test_observed_values_solve_their_own_equation():
    values = np.random.default_rng(0).random(5000)
    solution = theory.solve(models.Multiplicative(values))
    assert np.mean(values / (solution.reduced_moment - values)) == pytest.approx(1, abs=1e-11)
    assert solution.degree.pmf(1) == pytest.approx(
        np.mean(1 / (1 + values / solution.reduced_moment))
    )


def test_a_dependent_law_against_a_double_integral():
    solution = theory.solve("multiplicative(uniform(0, 1), uniform(0, zeta))")
    m = solution.reduced_moment

    def share(eta, zeta):
        return eta / (eta + m) * m / (zeta + eta + m) / zeta

    assert solution.indegree.pmf(1) == pytest.approx(
        integrate.dblquad(share, 0, 1, 0, lambda z: z)[0]
    )


def test_directed_sides_and_joint_law():
    solution = theory.solve(models.Directed(0.25, 1, 2))
    assert solution.reduced_moment == pytest.approx((1, 2))
    assert solution.exponent.incoming == pytest.approx(1 + 1 / 0.75)
    for i, j in [(0, 0), (3, 1), (200, 0), (1000, 700)]:
        rate = mpmath.mpf(3) / 4
        exact = mpmath.beta(2 + 1 / rate, i + j + 1) / rate
        assert solution.joint_pmf(i, j) == pytest.approx(float(exact), rel=1e-9)


@pytest.mark.parametrize("beta", ["uniform(1, 2)", "alpha", "1 - alpha/2"])
def test_the_joint_law_has_the_right_margin(beta):
    solution = theory.solve(models.Directed(0.9, "uniform(0.5, 1)", beta))
    table = solution.joint_pmf(np.arange(3)[:, None], np.arange(80))
    np.testing.assert_allclose(table.sum(axis=1), solution.indegree.pmf([0, 1, 2]), rtol=1e-7)


def test_table_labels_points_and_marks_those_without_a_law():
    table = theory.table("additive(pareto(a))", vary={"a": [0.5, 3], "links": [1, 2]})
    assert table[["a", "links"]].to_numpy().tolist() == [[0.5, 1], [0.5, 2], [3, 1], [3, 2]]
    assert table.phase.tolist() == ["none", "none", "regular", "regular"]
    assert table.exponent[2:].tolist() == [3.5, 2.75]
    with pytest.raises(ValueError, match="Did you mean links"):
        theory.table("additive(1)", vary={"link": [1]})
