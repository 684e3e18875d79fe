"""Kernels, Bollobás, laws of links and users' start graphs."""

import itertools
import random
from collections import Counter

import igraph
import networkit
import networkx as nx
import numpy as np
import oracle
import pytest
from scipy import stats

from netgrowth import models, simulate, theory, validation


def kernel_rates(model, fitness, links):
    def rates(received, t):
        ageing = model.ageing.raw(np.arange(t)[::-1]) if model.ageing else 1
        return fitness[:t] * model.kernel.raw((received + links)[:t]) * ageing

    return rates


@pytest.mark.parametrize("links", [1, 3])
@pytest.mark.parametrize(
    "fields", ["k**3", "sqrt(k), ageing=exp(-age)", "1/k, ageing=0.01 + (age - 1)**2"]
)
def test_small_kernel_networks_match_the_enumeration(fields, links):
    model, fitness = (
        models.parse(f"preferential({fields}, links={links})"),
        np.array([1, 3, 0.5, 2, 1, 1]),
    )
    exact = dict(
        oracle.histories(kernel_rates(model, fitness, links), [links] * 6, np.zeros(6), links + 1)
    )
    first = links * (links + 1) // 2
    seen = [
        tuple(simulate.grow(model, 6, s, {"fitness": fitness}).edges[first:, 1].tolist())
        for s in range(3000)
    ]
    assert oracle.fit_to_enumeration(seen, exact) > oracle.SIGNIFICANCE


@pytest.mark.parametrize(
    "model",
    [
        "preferential(sqrt(k), uniform(0, 1))",
        "preferential(k**1.4, lognormal(0, 1), links=3)",
        "preferential(2 + sin(k), links=3)",
        "preferential(k**1.3, lognormal(0, 1), exp(-age/30), 3)",
        "preferential(k, 1, (1 + age)**3*exp(-age/50), 3)",
        "preferential(k, 1, 1 + age**4, 2)",
        "preferential(sqrt(k), links={0: 0.3, 1: 0.3, 5: 0.4})",
        "multiplicative(uniform(0, 1), links={0: 0.3, 1: 0.3, 5: 0.4})",
    ],
)
def test_large_networks_replay(model):
    network = simulate.grow(model, 2000, rng=1)
    own = network.model if "pref" in model else models.Preferential("k")
    fitness = network.nodes.iloc[:, 0].to_numpy()
    links = (
        network.value("links") if "links" in network.values else np.full(2000, network.model.links)
    )
    counts = np.minimum(links, np.append(0, np.cumsum(links > 0)[:-1]))
    replay = oracle.replay_steps(
        oracle.Replay(),
        network.edges,
        kernel_rates(own, fitness, links),
        fitness,
        links[0] + 1,
        counts,
    )
    assert replay.z < oracle.Z_LIMIT


@pytest.mark.parametrize(
    ("model", "rates"),
    [
        ("additive(2, 2)", lambda k: k),
        ("additive(0.5, 2)", lambda k: np.maximum(k - 1.5, 0)),
        ("preferential(k**2, links=2)", lambda k: k**2),
    ],
)
def test_growth_from_a_start_matches_the_enumeration(model, rates):
    start = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2)])
    degree = np.array([3, 2, 2, 1, 2, 2])
    exact = dict(oracle.histories(lambda r, t: rates(degree + r)[:t], [2] * 6, np.zeros(6), 4))
    seen = [
        tuple(simulate.grow(model, 6, s, start=start).edges[4:, 1].tolist()) for s in range(3000)
    ]
    assert oracle.fit_to_enumeration(seen, exact) > oracle.SIGNIFICANCE


def bollobas_steps(edges, n, model):
    """Every next link, with its probability."""
    out, into = (
        np.bincount([e[i] for e in edges], minlength=n) + d
        for i, d in enumerate((model.delta_out, model.delta_in))
    )
    out, into = out / out.sum(), into / into.sum()
    yield from (((n, t), model.a * into[t]) for t in range(n))
    yield from (((s, n), float(model.c) * out[s]) for s in range(n))
    yield from (
        ((s, t), model.b * out[s] * into[t]) for s, t in itertools.product(range(n), repeat=2)
    )


def test_bollobas_matches_the_enumeration():
    model, exact = models.Bollobas(0.5, 0.2, 0, 1.5), Counter({((0, 2), (1, 0), (2, 1)): 1.0})
    for _ in range(3):
        grown = Counter()
        for edges, chance in exact.items():
            for link, own in bollobas_steps(edges, np.max(edges) + 1, model):
                grown[(*edges, link)] += chance * own
        exact = +grown
    seen = [tuple(map(tuple, simulate.grow(model, 6, s).edges[:6].tolist())) for s in range(6000)]
    assert oracle.fit_to_enumeration(seen, exact) > oracle.SIGNIFICANCE


def test_bollobas_replays():
    network = simulate.grow("bollobas(0.41, 0.54, 0.2, 0)", 2000, rng=1)
    present = np.maximum.accumulate(network.edges.max(axis=1)) + 1
    for column, delta in enumerate([0, 0.2]):
        replay, degree = oracle.Replay(), np.bincount(network.edges[:3, column], minlength=2000)
        for node, t in zip(network.edges[3:, column], present[2:], strict=False):
            if node < t:
                replay.see(oracle.chances(degree[:t] + delta, []), node, degree == 1)
            degree[node] += 1
        assert replay.z < oracle.Z_LIMIT
    assert network.at(100).edges.max() == 99 == network.at(100).edges[-1].max()


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(uniform(0, 1), links={1: 0.5, 3: 0.5})",
        "directed(0.5, power(2), 1)",
        "ranking(1, 0.7, removal=0.001)",
        "bollobas(0.4, 0.5, 1, 1)",
        "preferential(sqrt(k), uniform(0, 1), 1/(1 + age), 2)",
    ],
)
def test_carrying_on_keeps_the_past_and_the_law(model):
    def carried(seed):
        return simulate.grow(model, 600, seed, start=simulate.grow(model, 300, seed))

    early, late = simulate.grow(model, 300, 1), carried(1).at(300)
    assert np.array_equal(late.edges, early.edges)
    assert late.nodes.equals(early.nodes)
    split, whole = (
        [g.indegree[:100].sum() for g in map(make, range(150))]
        for make in (carried, lambda s: simulate.grow(model, 600, 1000 + s))
    )
    assert stats.mannwhitneyu(split, whole).pvalue > oracle.SIGNIFICANCE


@pytest.mark.parametrize("model", ["additive(1)", "preferential(k)", "bollobas(0.4, 0.5, 0, 0)"])
def test_a_start_that_cannot_be_linked_to(model):
    with pytest.raises(ValueError, match="No node of the start"):
        simulate.grow(model, 10, start=nx.empty_graph(3, nx.DiGraph))


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("3.5 - k", "k = 4"),
        ("1/abs(k - 7)", "k = 7"),
        ("0", "k = 1"),
        ("exp(k)", "k = 346"),
        (lambda k: 1 if k < 9 else -1, "k = 9"),
    ],
)
def test_a_bad_kernel_names_the_degree(kernel, message):
    with pytest.raises(ValueError, match=message):
        simulate.grow(models.Preferential(kernel), 5000, rng=1)


def test_kernel_theory():
    assert f"{theory.solve('preferential(k**0.5)').mu:.8f}" == "1.32724883"
    assert theory.solve("preferential(1)").degree.pmf([1, 5]) == pytest.approx([1 / 2, 1 / 32])
    for verb, kernel in itertools.product(
        (theory.solve, theory.derive), ("k**1.01", "k*log(1 + k)", "exp(k)")
    ):
        with pytest.raises(theory.NoStationaryLaw, match="superlinear"):
            verb(models.Preferential(kernel))
    equation = theory.derive("preferential(k**0.5)").moment_equation
    assert float(equation.lhs.subs("m", 1.32724883).subs(np.inf, 150).doit()) == pytest.approx(
        1, abs=1e-8
    )


@pytest.mark.parametrize("links", [2, "{0: 0.25, 1: 0.25, 4: 0.5}"])
@pytest.mark.parametrize("kernel", ["3*k", lambda k: 3 * k], ids=["text", "function"])
def test_a_linear_kernel_is_the_multiplicative_model(kernel, links):
    ours = theory.solve(models.Preferential(kernel, "power(2)", links=links))
    theirs = theory.solve(models.Multiplicative("power(2)", links=links))
    assert ours.reduced_moment == pytest.approx(3 * theirs.reduced_moment, rel=1e-7)
    assert ours.exponent == pytest.approx(theirs.exponent, rel=1e-7)
    k = [0, 1, 2, 5, 1000, 1e7]
    for name in ("degree", "indegree"):
        np.testing.assert_allclose(
            getattr(ours, name).pmf(k), getattr(theirs, name).pmf(k), rtol=1e-5, atol=1e-100
        )


@pytest.mark.parametrize(
    ("model", "against"),
    [
        ("preferential(k, power(2), links=2)", "multiplicative(power(2), links=2)"),
        ("preferential(sqrt(k), exponential(1), links={0: 0.2, 3: 0.8})", None),
        ("multiplicative(power(2), links={0: 0.2, 1: 0.3, 4: 0.5})", None),
        (models.Additive("uniform(1, 3)", stats.poisson(2)), None),
        ("bollobas(0.3, 0.4, 1, 0.5)", None),
        ("bollobas(0.5, 0.5, 1, 0)", None),
    ],
    ids=str,
)
def test_simulation_agrees_with_theory(model, against):
    assert validation.compare(model, 50_000, rng=1, against=against).verdict == "agrees"


def test_tails_and_derivations_over_arrival_degrees():
    for model in (
        "multiplicative({0.5: 0.5, 1: 0.5}, links={0: 0.2, 1: 0.3, 4: 0.5})",
        "bollobas(0.3, 0.4, 0, 0.5)",
    ):
        solution, derived = theory.solve(model), theory.derive(model)
        law, tail = (
            next(iter(solution.laws.values())),
            derived.tail[0] if "bol" in model else derived.tail,
        )
        assert law.tail.constant == pytest.approx(float(tail.constant), rel=1e-9)
        assert law.pmf(1e12) == pytest.approx(
            float(tail.constant * 10 ** (-12 * tail.exponent)), rel=1e-3, abs=0
        )
    assert solution.exponent == pytest.approx((1 + 1 / 0.7, 1 + 1.3 / 0.7))
    assert solution.indegree.mean == pytest.approx(1 / 0.6)


def igraph_barabasi(**options):
    def generate(n, seed):
        igraph.set_random_number_generator(random.Random(seed))
        return igraph.Graph.Barabasi(n, 1, directed=True, **options)

    return generate


def networkit_barabasi(n, seed):
    networkit.setSeed(seed, False)
    return networkit.generators.BarabasiAlbertGenerator(2, n).generate()


@pytest.mark.parametrize(
    ("model", "generator", "verdict"),
    [
        ("additive(2.5)", igraph_barabasi(zero_appeal=2.5), "agrees"),
        ("additive(2)", igraph_barabasi(zero_appeal=2.5), "disagrees"),
        ("preferential(sqrt(k - 1) + 2)", igraph_barabasi(power=0.5, zero_appeal=2), "agrees"),
        ("additive(2, 2)", networkit_barabasi, "agrees"),
        ("additive(2, 2)", lambda n, seed: nx.barabasi_albert_graph(n, 2, seed), "agrees"),
        (
            "bollobas(0.41, 0.3, 1, 0.5)",
            lambda n, seed: nx.scale_free_graph(n, 0.41, 0.3, 0.29, 1, 0.5, seed),
            "agrees",
        ),
    ],
    ids=range(6),
)
def test_other_libraries_follow_our_theory(model, generator, verdict):
    assert validation.compare(model, 15_000, rng=1, generator=generator).verdict == verdict


@pytest.mark.parametrize(
    "model",
    ["additive(2, 2)", "preferential(sqrt(k))", "directed(0.5, 1, 1)", "ranking(1, 0, quality=1)"],
)
def test_histories_average_to_the_theory(model):
    networks = [simulate.grow(model, 5000, rng=seed) for seed in range(300)]
    result = validation.history(networks[0], [199])
    degrees = np.array([network.history(199).degree for network in networks])
    assert (
        degrees[0, -1]
        == (networks[0].indegree if networks[0].directed else networks[0].degree)[199]
    )
    assert np.all(
        np.abs(degrees.mean(axis=0) - result.table.theory)[20:] < 4 * stats.sem(degrees)[20:]
    )
    assert len(result.plot().lines) == 2
