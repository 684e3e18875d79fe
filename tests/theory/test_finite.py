"""The theory at a finite size, against exact sums and simulation."""

import pickle

import numpy as np
import pytest
from scipy import stats

from netgrowth import simulate, theory
from netgrowth.theory.finite import evolution, solution


@pytest.mark.parametrize(("time_step", "error"), [(0, 1e-9), (evolution._TIME_STEP, 0.01)])
def test_one_link_with_a_certain_total_rate_is_exact(time_step, error, monkeypatch):
    monkeypatch.setattr(evolution, "_TIME_STEP", time_step)
    monkeypatch.setattr(solution, "_CUT", 0)
    n = 1000
    counts = np.zeros(n + 1)
    counts[1] = 2
    k = np.arange(n + 1)
    for t in range(2, n):
        moved = counts * k / (2 * (t - 1))
        counts += np.roll(moved, 1) - moved + (k == 1)
    law = theory.solve("additive(1)", n).degree
    assert law.ccdf(k[:40]) == pytest.approx(counts[::-1].cumsum()[::-1][:40] / n, rel=error)
    arrival = np.array([1, 2, 10, 100, 999, 1000])
    exact = [np.prod(1 + 0.5 / np.arange(max(i, 2) - 1, n - 1)) for i in arrival]
    assert law.mean_by_age(n, arrival) == pytest.approx(
        exact, rel=max(error, 1e-4)
    )  # parcels round


@pytest.mark.parametrize(
    "model",
    [
        "additive(6.38, links=23)",
        "multiplicative(uniform(0, 1), links={1: 0.5, 3: 0.5})",
        "multiplicative(lognormal(0, 0.2), links=4)",
        "directed(0.5, power(2), uniform(0, 1))",
        "bollobas(0.3, 0.4, 1, 0.5)",
        "preferential(k**1.1)",
        "preferential(1/k, pareto(3), links=2)",
        "preferential(k, ageing=1 + age)",
        "preferential(sqrt(k), ageing=(1 + age)**-0.5, links=2)",
    ],
)
def test_it_is_within_three_percent_of_simulation(model):
    n = 4000
    solved = theory.solve(model, n)
    networks = [simulate.grow(model, n, rng=seed) for seed in range(400)]
    for name, law in solved.laws.items():
        degrees = np.array([getattr(network, name) for network in networks])
        k = np.arange(400)
        simulated = simulate.share_at_least(degrees, k)
        common = simulated * n >= 100
        assert law.ccdf(k[common]) == pytest.approx(simulated[common], rel=0.03)
        assert law.mean == pytest.approx(degrees.mean(), rel=0.01)
        assert law.largest == pytest.approx(degrees.max(axis=1).mean(), rel=0.25)
        assert law.pmf(np.arange(20)).sum() + law.ccdf(20) == pytest.approx(1, abs=1e-6)


def test_prices_first_movers():
    model = "additive(eta=6.38, links=23)"
    nodes = np.array([5, 50, 500])
    received = [simulate.grow(model, 2407, rng=seed).indegree[nodes - 1] for seed in range(1000)]
    for solved in (theory.solve(model), theory.solve(model, 2407)):
        means = solved.indegree.mean_by_age(2407, nodes)
        gap = abs(means - np.mean(received, axis=0))
        assert np.all(gap < 0.03 * means + 3 * stats.sem(received))


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(beta(1, 3))",
        "multiplicative({0.2: 0.9, 1: 0.1}, links=2)",
        "preferential(k**2)",
        "preferential(k, ageing=exp(-age/10))",
        "preferential(k, exponential(1), exp(-age/1000))",
    ],
)
def test_a_mean_that_hangs_on_a_few_hubs_is_refused(model):
    with pytest.raises(theory.AccuracyError, match="hubs"):
        theory.solve(model, 2000)


def test_it_tends_to_the_limit_and_can_be_pickled():
    model = "preferential(sqrt(k), uniform(0, 1), links=2)"
    solved = pickle.loads(pickle.dumps(theory.solve(model, 10**7)))
    k = [3, 10, 30]
    assert solved.degree.ccdf(k) == pytest.approx(theory.solve(model).degree.ccdf(k), rel=0.01)
    assert solved.exponent == theory.solve(model).exponent
