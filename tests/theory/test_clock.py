"""The degree law on a given clock, against each node's own master equation."""

import numpy as np
import pytest
from scipy import linalg, stats

from netgrowth import theory
from netgrowth.theory.clock import kernel_ccdf, linear_ccdf

K = np.array([1, 2, 3, 5, 10, 20, 50, 100, 150])
RNG = np.random.default_rng(1)


@pytest.mark.parametrize("eta", [0.01, 1, 60])
@pytest.mark.parametrize("time", [RNG.exponential(0.7, 20_000), RNG.normal(1, 0.01, 20_000)])
def test_the_linear_law_is_the_mean_over_all_nodes(eta, time):
    rng = np.random.default_rng(2)
    degree = rng.choice([1, 4], len(time))
    zeta = rng.random(len(time))
    eta = eta * rng.lognormal(0, 0.5, len(time))
    each = stats.nbinom.sf(K[:, None] - degree - 1, eta / zeta, np.exp(-zeta * time))
    found = linear_ccdf(K, degree, zeta, eta, time)
    assert found == pytest.approx(each.mean(axis=1), rel=2e-3, abs=1e-7)


def test_the_linear_law_at_its_extremes():
    def one(zeta, eta, time):
        return linear_ccdf(K, np.zeros(1, int), *np.array([[zeta], [eta], [time]], float))

    assert one(0, 5, 2) == pytest.approx(stats.poisson.sf(K - 1, 10), abs=1e-9)
    assert one(0, 0, 2) == pytest.approx(0, abs=1e-9)
    assert one(1, 0, 2) == pytest.approx(0, abs=1e-9)
    assert one(1, 1e-3, 60)[0] == pytest.approx(-np.expm1(-0.06))


@pytest.mark.parametrize(
    "kernel",
    [
        np.sqrt,
        lambda k: 40 + 0 * k,
        lambda k: k**2 / 3,
        lambda k: 30 / (k + 1),
        lambda k: k**0.8 * (1 + k % 2),
        lambda k: k * (k != 12),
    ],
    ids=range(6),
)
def test_a_kernels_law_is_that_of_its_master_equation(kernel):
    rates = kernel(np.arange(151.0))
    flow = np.diag(-np.append(rates[:-1], 0)) + np.diag(rates[:-1], 1)
    step = linalg.expm(flow * 0.002)
    chances = np.eye(151)[[1, 4]]
    total = 0
    for _ in range(1500):
        chances = chances @ step
        total += chances.mean(axis=0) / 1500
    time = np.tile(np.arange(1, 1501) * 0.002, 2)
    found = kernel_ccdf(K, np.repeat([1, 4], 1500), rates, time)
    assert found == pytest.approx(total[::-1].cumsum()[::-1][K], rel=0.01, abs=1e-5)


def test_the_stationary_clock_gives_the_limit_law():
    solution = theory.solve("multiplicative(uniform(0, 1), links=3)")
    ages = -np.log((np.arange(20_000) + 0.5) / 20_000)
    zeta, time = (grid.ravel() for grid in np.meshgrid(np.arange(0.005, 1, 0.01), ages))
    found = linear_ccdf(K, np.full(len(zeta), 3), zeta, 3 * zeta, time / solution.mu)
    assert found == pytest.approx(solution.degree.ccdf(K), rel=2e-3)
