"""`audit`: one network against a rule."""

import pickle
import random
from dataclasses import replace

import igraph
import networkx
import numpy as np
import planted
import pytest

from netgrowth import models, simulate, validation

MODELS = [
    "additive(exponential(2), links=3)",
    "multiplicative(beta(1, 3), uniform(0, zeta), links={0: 0.2, 1: 0.3, 4: 0.5})",
    "multiplicative(beta(0.01, 1), links=3)",
    "multiplicative({0: 0.5, 1: 0.5}, 1, links=12)",
    "preferential(k**2, links=9)",
    "preferential(sqrt(k), links={0: 0.5, 3: 0.5})",
    "preferential(k, pareto(1.5), exp(-age/50), links=2)",
    "directed(0.3, power(2), uniform(0, alpha))",
    "bollobas(0.3, 0.4, 1, 0)",
    "ranking(1, 0.7)",
    "ranking(1.5, 0.8, ranker=rescaled, ageing=(9 + age)**-1)",
    "ranking(1, 0.7, ranker=promoted, removal=0.002)",
    "ranking(2, 1, ranker=random, links={2: 0.5, 5: 0.5})",
    "ranking(1, 0.7, removal=0.3, refresh=7)",
]


def verdicts(result):
    return dict(zip(result.checks.check, result.checks.verdict, strict=True))


@pytest.mark.parametrize("model", MODELS)
def test_a_network_agrees_with_its_own_model(model):
    network = simulate.grow(model, 4000, rng=1)
    for stage in (network, network.at(2500), simulate.grow(model, 6000, rng=1, start=network)):
        assert set(verdicts(validation.audit(stage)).values()) == {"agrees"}
    unmarked = replace(network, model=None, start_size=None, scorer=None)
    assert validation.audit(unmarked, model).verdict == "agrees"


@pytest.mark.parametrize(
    ("model", "against", "check"),
    [
        ("additive(2, 2)", "additive(2.5, 2)", "rule"),
        ("additive(2, 2)", "additive(3, 3)", "structure"),
        ("multiplicative(power(1))", "multiplicative(power(1.3))", "nodes"),
        ("multiplicative(power(1))", "multiplicative(power(1), 0.5)", "rule"),
        (
            "multiplicative(power(1), uniform(0, 1))",
            "multiplicative(power(1), power(zeta))",
            "nodes",
        ),
        ("additive(1, {1: 0.5, 2: 0.5})", "additive(1, {1: 0.45, 2: 0.55})", "nodes"),
        ("preferential(k)", "preferential(k**0.95)", "rule"),
        ("preferential(k, 1, exp(-age/90))", "preferential(k, 1, exp(-age/100))", "rule"),
        ("preferential(k)", "preferential(k*(k - 7)**2)", "structure"),
        ("directed(0.5, 1, 1)", "directed(0.52, 1, 1)", "nodes"),
        ("directed(0.5, 1, power(1))", "directed(0.5, 1, 1)", "rule"),
        ("bollobas(0.3, 0.4, 1, 1)", "bollobas(0.33, 0.4, 1, 1)", "nodes"),
        ("bollobas(0.3, 0.4, 1, 1)", "bollobas(0.3, 0.4, 1.3, 1)", "rule"),
        ("bollobas(0.3, 0.4, 1, 1)", "bollobas(0.3, 0.4, 0, 1)", "structure"),
        ("ranking(1, 0.7)", "ranking(1, 0.73)", "rule"),
        ("ranking(1, 0.7, ranker=rescaled)", "ranking(1.05, 0.7, ranker=rescaled)", "rule"),
        ("ranking(1, 0.7, ranker=rescaled)", "ranking(1, 0.7, ranker=promoted(1))", "rule"),
        ("ranking(2, 0.7, ranker=rescaled(50))", "ranking(2, 0.7, ranker=rescaled(99))", "rule"),
        ("ranking(1, 0.7, removal=0.002)", "ranking(1, 0.7, removal=0.0022)", "nodes"),
    ],
)
def test_a_near_miss_fails_the_right_check(model, against, check):
    result = validation.audit(simulate.grow(model, 20_000, rng=1), against)
    assert result.verdict == verdicts(result)[check] == "disagrees"


def test_it_says_where_the_network_departs():
    result = validation.audit(planted.barabasi(50_000, 1, planted.STALE), planted.BARABASI)
    worst = result.table.loc[result.table.z.idxmin()]
    assert (worst.key, worst.high <= 64) == ("age", True)
    assert "Where age is below 64" in result.reason
    by_key = result.table.groupby("key")[["observed", "expected"]].sum()
    assert by_key.to_numpy() == pytest.approx(2 * (50_000 - 100))
    assert len(result.plot().figure.axes) == len(by_key)
    assert pickle.loads(pickle.dumps(result)).reason == result.reason


def test_the_order_within_a_step_is_not_used():
    network = simulate.grow("multiplicative(beta(1, 3), links=4)", 5000, rng=1)
    oldest_first = network.edges[np.lexsort(network.edges.T[::-1])]
    anyhow = np.random.default_rng(1).permutation(network.edges)[:, ::-1]
    expected = validation.audit(network).table.expected.to_numpy()
    for edges in (oldest_first, anyhow):
        table = validation.audit(replace(network, edges=edges)).table
        assert table.expected.to_numpy() == pytest.approx(expected)


def test_other_libraries_start_as_they_like():
    igraph.set_random_number_generator(random.Random(1))
    by_indegree = igraph.Graph.Barabasi(20_000, 5, zero_appeal=1, directed=True)
    assert validation.audit(by_indegree, "additive(1, links=5)").verdict == "agrees"
    from_a_star = networkx.barabasi_albert_graph(20_000, 8, 1)
    assert validation.audit(from_a_star, "additive(8, links=8)").verdict == "agrees"
    large_start = networkx.barabasi_albert_graph(20_000, 2, 1, networkx.path_graph(400))
    assert "start" in validation.audit(large_start, planted.BARABASI).reason
    assert validation.audit(large_start, planted.BARABASI, start=400).verdict == "agrees"


def test_values_are_read_from_a_graph_or_said_to_be_hidden():
    network = simulate.grow(planted.BIANCONI, 3000, rng=1)
    graph = network.to_networkx()
    assert validation.audit(graph, planted.BIANCONI).verdict == "agrees"
    assert validation.audit(graph, "preferential(k, power(1), links=2)").verdict == "agrees"
    del graph.nodes[7]["zeta"]
    for hidden in (graph, network.edges):
        result = validation.audit(hidden, planted.BIANCONI)
        assert (result.verdict, "zeta" in result.reason) == ("inconclusive", True)
        assert result.plot()


@pytest.mark.parametrize("model", ["directed(0.5, 1, 1)", "bollobas(0.3, 0.4, 1, 1)"])
def test_links_that_have_lost_their_order_are_not_judged(model):
    network = simulate.grow(model, 3000, rng=1)
    by_newer_end = network.edges[np.argsort(network.edges.max(axis=1), kind="stable")]
    for graph in (network.to_networkx(), by_newer_end):
        assert validation.audit(graph, model).verdict == "inconclusive"
    in_order = validation.audit(network.edges, model).verdict
    assert in_order == ("agrees" if "bollobas" in model else "inconclusive")


def test_given_values_are_not_held_to_the_law():
    rng = np.random.default_rng(1)
    nodes = {"zeta": np.linspace(1, 5, 3000), "links": rng.integers(0, 6, 3000)}
    network = simulate.grow("multiplicative(uniform(0, 1))", 3000, rng=1, nodes=nodes)
    assert validation.audit(network).verdict == "agrees"


def test_a_users_ranker_is_replayed_unless_it_has_a_state():
    def newest(so_far, rng):
        return -so_far.age

    class Remembering:
        __call__ = staticmethod(newest)

    network = simulate.grow(models.Ranking(1, 0.7, ranker=newest), 1500, rng=1)
    assert validation.audit(network).verdict == "agrees"
    assert validation.audit(network, "ranking(1, 0.7)").verdict == "disagrees"
    assert "state" in validation.audit(network, models.Ranking(1, 0.7, ranker=Remembering)).reason


@pytest.mark.parametrize("model", MODELS)
def test_a_tiny_network_is_inconclusive(model):
    for n in (13, 30):
        assert validation.audit(simulate.grow(model, n, rng=1)).verdict == "inconclusive"
        assert validation.audit(simulate.grow(model, n, rng=1), start=n).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 0]],), "name the model"),
        (([], "additive(1)"), "no nodes"),
        (([[1, 0]], "additive(a)"), "no value for a"),
        ((simulate.grow("additive(1)", 9), "ranking(1, 1)"), "directed"),
    ],
    ids=range(4),
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        validation.audit(*arguments)
