"""Theory about classes of nodes, against simulation."""

import numpy as np
import pytest

from netgrowth import simulate, theory

TWO_KINDS = "multiplicative({0.5: 0.5, 1: 0.5}, {1: 0.5, 3: 0.5}, links=2)"


def assert_within_error(samples, expected):
    samples = np.array(samples)
    error = samples.std(axis=0, ddof=1) / np.sqrt(len(samples))
    assert np.all(np.abs(samples.mean(axis=0) - expected) < 4.5 * error)
    assert np.all(error < 0.02 * np.abs(expected))


@pytest.mark.parametrize(("eta", "zeta"), [(1, 1), (3, 0.5)])
def test_the_law_of_a_class_and_its_mean_by_age(eta, zeta):
    law, n = theory.solve(TWO_KINDS).given(eta=eta, zeta=zeta).degree, 100_000
    arrivals = np.arange(5000, 10_000)
    shares, means = [], []
    for seed in range(20):
        network = simulate.grow(TWO_KINDS, n, rng=seed)
        own = (network.value("eta") == eta) & (network.value("zeta") == zeta)
        shares.append(np.bincount(network.degree[own])[2:7] / own.sum())
        means.append(network.degree[arrivals][own[arrivals]].mean())
    assert_within_error(shares, law.pmf(np.arange(2, 7)))
    assert_within_error(means, law.mean_by_age(n, arrivals[25::50] + 1).mean())


def test_a_class_has_its_own_exponent_and_mean():
    solution = theory.solve("multiplicative(uniform(0, 1))")
    half, m = solution.given(zeta=0.5), solution.reduced_moment
    assert half.exponent == pytest.approx(1 + 2 * m)
    assert half.tail.log_power == 0
    assert half.degree.mean == pytest.approx(m / (m - 0.5))
    with pytest.raises(ValueError, match="No node"):
        solution.given(zeta=2)
    with pytest.raises(ValueError, match="give zeta"):
        solution.given(eta=0.5)


@pytest.mark.parametrize("beta", ["uniform(0, 1)", "alpha"])
def test_the_in_out_correlation_and_joint_law(beta):
    model = f"directed(0.85, uniform(0.5, 1), {beta})"
    solution = theory.solve(model)
    networks = [simulate.grow(model, 200_000, rng=seed) for seed in range(20)]
    assert_within_error(
        [np.corrcoef(g.indegree, g.outdegree)[0, 1] for g in networks], solution.correlation
    )
    assert_within_error(
        [np.mean((g.indegree == 2) & (g.outdegree == 1)) for g in networks],
        solution.joint_pmf(2, 1),
    )
