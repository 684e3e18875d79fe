"""The linear samplers against their processes, with no asymptotics."""

import itertools
from collections import Counter

import numpy as np
import oracle
import pytest
from scipy import stats

from netgrowth import models, simulate


def fitness_of(network):
    nodes = network.nodes
    return nodes.eta.to_numpy(), nodes.zeta.to_numpy() if "zeta" in nodes else np.ones(network.n)


def enumerate_linear(kinds, links, n):
    """Outcomes (kinds of the nodes that can be drawn, targets), for equally likely (η, ζ) kinds."""
    exact = {}
    for chosen in itertools.product(kinds, repeat=n - 1):
        eta, zeta = np.array(chosen).T

        def rates(received, t, eta=eta, zeta=zeta):
            return oracle.linear_rates(eta, zeta, received, t)

        for targets, chance in oracle.histories(rates, [links] * n, np.zeros(n), links + 1):
            exact[chosen, targets] = chance / len(kinds) ** (n - 1)
    return exact


def coarsened(outcome, links):
    """Keep two nodes' kinds and each step's set of targets, so that cells are well filled."""
    kinds, targets = outcome
    steps = (frozenset(targets[i : i + links]) for i in range(0, len(targets), links))
    return kinds[:2], targets[0], *steps


def enumeration_p(outcomes, kinds, links, n):
    exact = Counter()
    for outcome, chance in enumerate_linear(kinds, links, n).items():
        exact[coarsened(outcome, links)] += chance
    return oracle.fit_to_enumeration([coarsened(o, links) for o in outcomes], exact)


@pytest.mark.parametrize("links", [1, 3])
@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("additive({0.5: 0.5, 4: 0.5}, L)", lambda _: [(0.5, 1), (4, 1)]),
        ("multiplicative({0.2: 0.5, 1: 0.5}, links=L)", lambda n: [(0.2 * n, 0.2), (n, 1)]),
        ("multiplicative({0: 0.5, 9: 0.5}, 1 + zeta/3, L)", lambda _: [(1, 0), (4, 9)]),
    ],
)
def test_small_networks_match_the_enumeration(text, kinds, links):
    model, n, outcomes = models.parse(text.replace("L", str(links))), 6, []
    for seed in range(6000):
        network = simulate.grow(model, n, rng=seed)
        values = model.complete({name: network.value(name) for name in network.values})
        drawn = tuple(zip(values["eta"], values.get("zeta", [1] * n), strict=True))
        outcomes.append((drawn, tuple(network.edges[network.links_before[links + 1] :, 1])))
    assert enumeration_p(outcomes, kinds(links), links, n) > oracle.SIGNIFICANCE


def replay_linear(edges, eta, zeta, links, replay):
    def rates(received, t):
        return oracle.linear_rates(eta, zeta, received, t)

    return oracle.replay_steps(replay, edges, rates, zeta + eta, links + 1, [links] * len(eta))


@pytest.mark.parametrize("links", [1, 3])
@pytest.mark.parametrize(
    "text",
    [
        "additive(L, L)",
        "additive(0.3, L)",
        "additive(pareto(1.2), L)",
        "multiplicative(uniform(0, 1), links=L)",
        "multiplicative(uniform(0, 1), uniform(0, zeta), L)",
        "multiplicative(power(0.05), links=L)",
        "multiplicative(lognormal(0, 2), links=L)",
        "multiplicative(pareto(0.3), 1, L)",
    ],
)
def test_large_networks_replay(text, links):
    replay = oracle.Replay()
    for seed in range(3):
        network = simulate.grow(text.replace("L", str(links)), 2500 // links, rng=seed)
        replay_linear(network.edges, *fitness_of(network), links, replay)
    assert replay.z < oracle.Z_LIMIT


FAULTS = {
    "none": {},
    "a wrong rate": {"rates": lambda eta, zeta, r, t: zeta[:t] * (r[:t] + 0.5) + eta[:t]},
    "a dropped repeat": {"distinct": False},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_both_checks_catch_planted_faults(fault):
    rng = np.random.default_rng(0)
    eta, zeta = rng.random((2, 1500))
    edges = oracle.plain_sampler(eta, zeta, 3, rng, **FAULTS[fault])
    assert (replay_linear(edges, eta, zeta, 3, oracle.Replay()).z < oracle.Z_LIMIT) == (
        fault == "none"
    )

    kinds, outcomes = [(0.5, 1), (4, 1)], []
    for _ in range(3000):
        drawn = tuple(kinds[i] for i in rng.integers(2, size=6))
        edges = oracle.plain_sampler(*np.array(drawn).T, 3, rng, **FAULTS[fault])
        outcomes.append((drawn, tuple(edges[:, 1].tolist())))
    assert (enumeration_p(outcomes, kinds, 3, 6) > oracle.SIGNIFICANCE) == (fault == "none")


def test_directed_matches_the_enumeration():
    p, most = 0.4, 3

    def continuations(alpha, nodes, edges):
        if nodes == 3 or len(edges) > most:
            yield edges if len(edges) <= most else "long", 1.0
            return
        yield from ((e, p * c) for e, c in continuations(alpha, nodes + 1, edges))
        made, got = (np.bincount([e[i] for e in edges], minlength=nodes) + 1 for i in (0, 1))
        sources, targets = made / alpha[:nodes], got * alpha[:nodes]
        for s, t in itertools.product(range(nodes), repeat=2):
            chance = (1 - p) * sources[s] * targets[t] / sources.sum() / targets.sum()
            yield from ((e, chance * c) for e, c in continuations(alpha, nodes, (*edges, (s, t))))

    exact = Counter()
    for alpha in itertools.product([1, 3], repeat=2):
        for edges, chance in continuations(np.array(alpha), 1, ()):
            exact[alpha, edges] += chance / 4
    model, seen = models.Directed(p, {1: 0.5, 3: 0.5}, "1/alpha"), []
    for seed in range(6000):
        network = simulate.grow(model, 3, rng=seed)
        edges = tuple(map(tuple, network.edges.tolist()))
        seen.append((tuple(network.value("alpha")[:2]), edges if len(edges) <= most else "long"))
    assert oracle.fit_to_enumeration(seen, exact) > oracle.SIGNIFICANCE


@pytest.mark.parametrize("p", [0.5, 0.25])
def test_directed_replays(p):
    network = simulate.grow(models.Directed(p, "uniform(0, 1)", "lognormal(0, 1)"), 2500, rng=1)
    present = np.searchsorted(network.links_before, np.arange(len(network.edges)), side="right")
    for column, name in enumerate(["beta", "alpha"]):
        replay, fitness, degree = oracle.Replay(), network.value(name), np.zeros(network.n)
        for node, t in zip(network.edges[:, column], present, strict=True):
            replay.see(
                oracle.chances(fitness[:t] * (degree[:t] + 1), []), node, degree == 0, fitness > 0.5
            )
            degree[node] += 1
        assert replay.z < oracle.Z_LIMIT
    steps = len(network.edges) + network.n - 1
    assert stats.binomtest(network.n - 1, steps, p).pvalue > oracle.SIGNIFICANCE


@pytest.mark.parametrize(
    "text",
    [
        "additive({1: 0.999, 1e30: 0.001}, links=5)",
        "multiplicative(beta(0.001, 1), links=4)",
        "multiplicative(pareto(0.1), links=6)",
        "multiplicative({0: 0.5, 1e200: 0.5}, 1e-200, links=3)",
        "additive(1e-12, links=40)",
    ],
)
def test_lopsided_weights_give_distinct_older_targets(text):
    network = simulate.grow(text, 50_000, rng=1)
    assert (network.edges[:, 1] < network.edges[:, 0]).all()
    assert network.to_scipy().max() == 1
    assert network.degree.min() == network.model.links
