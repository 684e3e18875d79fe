import numpy as np
import pytest

from netgrowth import empirical, simulate
from netgrowth.simulate import replicate_seed

N = 1500
ARRIVALS = 400
YEARS = {"time": 1950 + np.arange(N + ARRIVALS) // 50}


@pytest.mark.parametrize(
    ("model", "nodes"),
    [
        ("preferential(k**0.7, lognormal(0, 0.5), links=5)", None),
        ("preferential(received + 1, gamma(2, 1), exp(-age/30), 6, 1 + recent, 20)", None),
        ("preferential(sqrt(k + 1), lognormal(0, 0.5), exp(-age/4), 5, 1 + recent, 2)", YEARS),
        ("multiplicative(power(2), exponential(2), links=3)", None),
        ("ranking(1.2, 0.6, ranker=rescaled, quality=lognormal(0, 1))", None),
        ("ranking(1, 0.5, quality=lognormal(0, 1), ageing=exp(-age/5))", YEARS),
        ("directed(0.3, power(2), 1)", None),
        ("bollobas(0.3, 0.5, 1, 1)", None),
    ],
)
def test_a_forecast_matches_the_fits_own_futures_and_covers_the_true_one(model, nodes):
    whole = simulate.grow(model, N + ARRIVALS, 1, nodes)
    past = whole.at(N)
    fit = empirical.fit(past, model=model, rng=1)
    table = empirical.forecast(fit, ARRIVALS)
    assert list(table) == ["expected", "low", "high"]

    history = fit.history
    seeds = [replicate_seed(2, replicate) for replicate in range(100)]
    futures = (history.carry_on(fit.model, seed, fit.draw_values(seed), ARRIVALS) for seed in seeds)
    counts = [history.by_users_node(each.indegree[:N] - history.indegree) for each in futures]
    by_age = np.searchsorted([30, N - 300, N - 60, N - 15], np.arange(N))
    classes = 2 * by_age + (past.indegree > 3)
    sums = np.array([np.bincount(classes, each) for each in counts])
    misses = abs(np.bincount(classes, table.expected) - sums.mean(axis=0))
    # A class that got no link has no spread to show. The forecast has futures of its own.
    errors = np.maximum(sums.std(axis=0), 0.1) * np.sqrt(1 / 100 + 1 / 200)
    assert (misses <= 0.03 * sums.mean(axis=0) + 4 * errors).all()

    true = whole.indegree[:N] - past.indegree
    is_covered = (table.low <= true) & (true <= table.high)
    assert is_covered.mean() > 0.9
    assert (table.high - table.low).sum() < 6 * np.sqrt(
        table.expected * (1 + table.expected / 4)
    ).sum()
    assert (table.expected[true > 0] > 0).all()


def test_bad_arguments_are_refused():
    network = simulate.grow("additive(1, links=2)", 300, rng=1)
    with pytest.raises(TypeError, match=r"Use empirical\.fit first"):
        empirical.forecast(network, 10)
    with pytest.raises(ValueError, match="arrivals"):
        empirical.forecast(empirical.fit(network, model="additive(c)"), 0)
