"""The replay's expected counts, against sums over every order of every step."""

import itertools
from collections import Counter

import numpy as np
import oracle
import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats

from netgrowth import models, simulate
from netgrowth.simulate.compiled.replay import new_room, sum_over_orders
from netgrowth.simulate.replay import pooled, replay_of


def plain_step(rates, chosen):
    """Each node's summed chance over a step's draws, averaged over the orders by their chances."""
    weights = []
    sums = []
    for order in itertools.permutations(chosen):
        draws = [oracle.chances(rates, order[:i]) for i in range(len(order))]
        weights.append(np.prod([draw[node] for draw, node in zip(draws, order, strict=True)]))
        sums.append(np.sum(draws, axis=0))
    return np.average(sums, axis=0, weights=weights)


def compiled_step(rates, rest):
    shares = np.empty(len(rates))
    ticks = np.empty(1)
    starts = np.array([0, len(rates)])
    sum_over_orders(starts, rates, np.array([rest]), shares, ticks, new_room(len(rates)), 0, 1)
    return np.append(shares, ticks * rest)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.floats(-12, 12), min_size=1, max_size=5), st.sampled_from([1e-90, 1, 1e90]))
def test_a_small_step_is_summed_over_its_orders(logs, unit):
    rates = np.exp(logs)
    expected = plain_step(np.append(rates, 1), range(len(rates)))
    assert compiled_step(rates * unit, unit) == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("count", [8, 50])
@pytest.mark.parametrize("heavy", [1e-3, 0.1, 3, 1e4, 1e200])
@pytest.mark.parametrize("light", [1e-9, 0.02, 1])
def test_a_large_step_is_summed_over_its_orders(count, heavy, light):
    """With one odd node among equal ones, an order is just its turn."""
    weights = []
    sums = []
    for turn in range(count):
        draws = np.arange(count)
        is_waiting = draws <= turn
        others = count - draws - is_waiting
        totals = 1 + heavy * is_waiting + light * others
        weights.append(-np.log(totals).sum())
        sums.append([(heavy * is_waiting / totals).sum(), (1 / totals).sum()])
    expected = np.average(sums, axis=0, weights=np.exp(weights - np.max(weights)))
    found = compiled_step(np.append(heavy, np.full(count - 1, light)), 1.0)
    assert found[[0, -1]] == pytest.approx(expected, abs=2e-5)
    assert found.sum() == pytest.approx(count)


def by_class(tally, values, weights):
    classes = np.maximum(np.searchsorted(tally.edges, values, side="right") - 1, 0)
    return np.bincount(classes, weights, len(tally.edges))


@pytest.mark.parametrize(
    ("model", "rate"),
    [
        ("additive(exponential(1), links=2)", lambda v, k: k - 2 + v["eta"]),
        ("multiplicative(beta(0.05, 1), links=3)", lambda v, k: v["zeta"] * k),
        ("multiplicative(power(1), 2, links=1)", lambda v, k: v["zeta"] * (k - 1) + 2),
        ("preferential(k**9, links={1: 0.7, 4: 0.3})", lambda v, k: k**9),
        ("preferential(1/k**2, pareto(1.1), links=2)", lambda v, k: v["fitness"] / k**2),
    ],
    ids=range(5),
)
def test_expected_links_are_the_plain_sums(model, rate):
    network = simulate.grow(model, 300, rng=1)
    replay = replay_of(network.model, network, 1, None)
    tallies = {tally.key: tally for tally in replay.links}
    observed = dict.fromkeys(tallies, 0)
    expected = dict.fromkeys(tallies, 0)
    last_link = np.full(network.n, -10_000)
    for t in range(network.start_size, network.n):
        values = {name: column[:t] for name, column in network.columns.items()}
        degree = network.at(t).degree
        if "links" in values:  # a newcomer's ℓ counts in full, even if it found fewer nodes
            newcomers = slice(network.start_size, t)
            degree[newcomers] = (values["links"] + network.at(t).indegree)[newcomers]
        chosen = network.edges[network.edges[:, 0] == t, 1]
        if len(chosen) < t or t == 1:
            chances = plain_step(rate(values, degree.astype(float)), chosen)
            keys = values | {"degree": degree, "age": t - 1 - np.arange(t)}
            keys["steps since the last link"] = t - last_link[:t]
            for key, tally in tallies.items():
                expected[key] += by_class(tally, keys[key], chances)
                observed[key] += by_class(tally, keys[key][chosen], None)
        last_link[chosen] = t
    assert not replay.faults
    for key, tally in tallies.items():
        assert tally.observed.tolist() == observed[key].tolist()
        assert tally.expected == pytest.approx(expected[key], abs=2e-3)


@pytest.mark.parametrize("model", ["directed(0.3, power(1), 1)", "bollobas(0.3, 0.4, 0.5, 1)"])
def test_expected_targets_are_the_plain_sums(model):
    network = simulate.grow(model, 200, rng=1)
    tally, *_ = replay_of(network.model, network, 1, None).links
    is_directed = "alpha" in network.values
    expected = 0
    for link in range(0 if is_directed else 3, len(network.edges)):
        before = network.edges[:link]
        t = np.sum(network.links_before <= link) if is_directed else before.max() + 1
        if network.edges[link, 1] < t:
            indegree = np.bincount(before[:, 1], minlength=t)
            rates = network.value("alpha")[:t] * (indegree + 1) if is_directed else indegree + 0.5
            expected += by_class(tally, indegree, rates / rates.sum())
    assert tally.expected == pytest.approx(expected)


def test_clocks_under_ageing_are_the_plain_sums():
    network = simulate.grow("preferential(k, exponential(1), (1 + age)**-0.5)", 4000, rng=1)
    clock = replay_of(network.model, network, 1, None).clocks["degree"]
    degree = np.ones(network.n)
    times = np.zeros(network.n)
    for t, target in network.edges[1:]:
        ageing = np.arange(t, 0, -1) ** -0.5
        times[:t] += ageing / (network.value("fitness")[:t] * degree[:t] @ ageing)
        degree[target] += 1
    assert clock.times == pytest.approx(times, rel=2e-3)


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(beta(1, 3), links=4)",
        "preferential(k, exponential(1), exp(-age/20), links=3)",
        "ranking(2, 0.9, ranker=promoted, removal=0.005, refresh=25)",
        "ranking(2, 0.9, ranker=random)",
        "bollobas(0.3, 0.4, 1, 0.5)",
    ],
)
def test_z_is_no_wider_than_a_normal_deviate(model):
    """Ties, bursts and hubs make links depend on each other, which must not widen it."""
    model = models.parse(model)
    by_network = []
    for seed in range(60):
        replay = replay_of(model, simulate.grow(model, 1000, rng=seed), seed, None)
        by_network.append(replay.links + replay.nodes)
    z = np.concatenate([t.z[0, t.expected > 30] for tallies in by_network for t in tallies])
    assert 0.7 < z.std() < 1.05
    together = np.concatenate([tally.z for tally in pooled(by_network)], axis=None)
    assert stats.norm.sf(abs(together).max()) * 2 * np.count_nonzero(together) > oracle.SIGNIFICANCE


def test_shadows_do_not_repeat_the_draws_of_the_same_seed():
    network = simulate.grow("ranking(1, 0.7)", 2000, rng=0)
    replay = replay_of(network.model, network, 0, None)
    assert all((t.observed != t.expected).any() for t in replay.links + replay.nodes)


def test_each_fault_is_counted():
    network = simulate.grow("ranking(1, 0.7, links=2, removal=0.01)", 500, rng=1)
    edges = network.edges.copy()
    (removed,) = np.flatnonzero(network.removed_at < 200)[:1]
    edges[edges[:, 0] == 300, 1] = 300, 299
    edges[edges[:, 0] == 310, 1] = 309, 309
    edges[edges[:, 0] == 320, 1] = 319, removed
    edges[edges[:, 0] == 330] = [[329, 330], [330, 328]]
    edges = np.delete(edges, np.flatnonzero(edges[:, 0] == 340)[0], axis=0)
    broken = simulate.Network(None, 500, edges, network.values, removed_at=network.removed_at)
    faults = replay_of(network.model, broken, 1, None).faults
    assert Counter({(fault.what, fault.node): fault.times for fault in faults}) == {
        ("self-loops", 300): 1,
        ("repeated links", 310): 1,
        ("links to a removed node", 320): 1,
        ("links to a later node", 330): 1,
        ("nodes with the wrong number of links", 340): 1,
    }
