"""Every field and argument is either used or refused, and results can be shared."""

import dataclasses
import pickle
from concurrent.futures import ThreadPoolExecutor

import networkit
import networkx as nx
import numpy as np
import oracle
import pytest
from scipy import stats

from netgrowth import models, simulate, theory, validation
from netgrowth.cli import main
from netgrowth.models.text.syntax import CALLS

# For each model, another value for each of its fields.
CHANGES = {
    "additive(1)": {"eta": 2, "links": 2},
    "multiplicative(beta(1, 3))": {"zeta": "beta(2, 4)", "eta": "zeta/2", "links": 2},
    "directed(0.5, 1, 1)": {"p": 0.6, "alpha": "power(2)", "beta": "power(2)"},
    "bollobas(0.3, 0.4, 1, 1)": {"a": 0.4, "b": 0.5, "delta_in": 2, "delta_out": 2},
    "preferential(k, beta(1, 3))": {
        "kernel": "sqrt(k)",
        "fitness": "power(2)",
        "ageing": "exp(-age/9)",
        "links": 2,
        "recency": "1 + recent",
        "window": 9,
    },
    "ranking(0.5, 0.7)": {
        "alpha": 0.6,
        "beta": 0.5,
        "links": 2,
        "ranker": "rescaled",
        "quality": "pareto(3)",
        "removal": 0.01,
        "refresh": 200,
        "ageing": "exp(-age/9)",
    },
}
# These fields can be given only together with another.
COMPANIONS = {"recency": {"window": 5}, "window": {"recency": "2 + recent"}}
VERBS = {
    "solve": lambda model: [
        law.ccdf([2, 5]).tolist()
        for law in theory.solve(model, 500 if model.word == "ranking" else None).laws.values()
    ],
    "derive": lambda model: str(theory.derive(model).steps),
    "grow": lambda model: simulate.grow(model, 500, rng=1).edges.tolist(),
}


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("text", CHANGES)
def test_no_verb_ignores_a_field(text, verb):
    model = models.parse(text)
    assert CHANGES[text].keys() == model.fields.keys()
    before = VERBS[verb](model)
    for name, value in CHANGES[text].items():
        if (verb, name) == ("derive", "refresh"):  # any fixed period has the same limit
            continue
        changed = model.with_values(**{name: value}, **COMPANIONS.get(name, {}))
        try:
            assert VERBS[verb](changed) != before, name
        except theory.NoStationaryLaw:
            assert verb != "grow"


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: theory.solve("additive(eta=1)", n=100, digits=20), "only in floats"),
        (lambda: theory.table("preferential(k**a, 1, 1 + age)", {"a": [2]}, n=100), "no theory"),
        (lambda: theory.critical_value("preferential(k, beta(1, b), 1/(1 + age))", "b"), "ageing"),
        (lambda: theory.critical_value("preferential(sqrt(k), beta(1, b))", "b"), r"a\*k \+ b"),
        (lambda: theory.derive("ranking(1, 0.7, ranker=random)").distribution, "bursts"),
        (
            lambda: theory.mean_indegree("ranking(1, 1, ranker=random, refresh=1e6)", 1e4, 9, 1),
            "stale",
        ),
        (lambda: models.parse("additive(1, links=density(x, 0, a))"), "whole numbers"),
    ],
)
def test_what_would_be_ignored_is_refused(call, reason):
    with pytest.raises(ValueError, match=reason):
        call()


@pytest.mark.parametrize("other", ["directed(0.5, 1, 1)", "bollobas(0.3, 0.4, 1, 1)"])
def test_a_ranking_against_another_kind_of_model_is_bad_input(other):
    assert main(["validate", "ranking(1, 0.7)", "--against", other]) == 2


@pytest.mark.parametrize("removal", [1e-300, 1e-16, 1e-9, 0.02, 1])
def test_the_law_of_active_ages_is_the_plain_sum(removal):
    model, n = models.Ranking(1, 0.7, links=20, removal=removal), 60
    ages = np.arange(1, n + 1)
    active = (1 - removal) ** np.minimum(ages - 1, n - 20)  # the ring waits for the first step
    law = theory.solve(model, n).laws["active_age"]
    np.testing.assert_allclose(law.ccdf(ages), active[::-1].cumsum()[::-1] / n, rtol=1e-12)
    assert law.pmf(np.arange(n + 5)).sum() == pytest.approx(1, abs=1e-13)
    assert law.mean == pytest.approx(ages @ active / n, rel=1e-12)
    grown = [simulate.grow(model, n, seed).active.sum() for seed in range(200)]
    assert abs(np.mean(grown) - theory.active_nodes(model, n)) <= 4 * stats.sem(grown) + 1e-5


@pytest.mark.parametrize("export", ["to_networkx", "to_igraph"])
@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(uniform(0, 1), uniform(0, zeta), links={1: 0.5, 3: 0.5})",
        "directed(0.5, power(2), uniform(0, 1))",
        "preferential(sqrt(k), lognormal(0, 1))",
        "ranking(1, 0.7, removal=0.01)",
    ],
)
def test_a_graph_keeps_its_nodes_values_and_removals(model, export):
    early = simulate.grow(model, 200, rng=1)
    late = simulate.grow(model, 400, rng=2, start=getattr(early, export)())
    for name in early.model.laws:
        assert np.array_equal(late.value(name)[:200], early.value(name))
    assert early.active[late.edges[len(early.edges) :, 1].clip(max=199)].all()


def test_a_start_that_cannot_be_kept_is_refused():
    graph = nx.path_graph(3)
    graph.nodes[0]["zeta"] = 0.5
    with pytest.raises(ValueError, match="node 1 has nan"):
        simulate.grow("multiplicative(uniform(0, 1))", 9, start=graph)
    with pytest.raises(ValueError, match="removed nodes"):
        simulate.grow("additive(1)", 99, start=simulate.grow("ranking(1, 1, removal=0.5)", 50, 1))


def test_a_networkit_start_leaves_out_its_removed_nodes():
    graph = networkit.Graph(4)
    for link in [(0, 1), (1, 3), (0, 3)]:
        graph.addEdge(*link)
    graph.removeNode(2)
    network = simulate.grow("additive(1)", 4, rng=1, start=graph)
    assert sorted(network.edges[:3].tolist()) == [[1, 0], [2, 0], [2, 1]]
    assert network.edges[3:, 0].tolist() == [3]


@pytest.mark.parametrize(
    "model", ["multiplicative(1)", "preferential(k)", "preferential(k, ageing=1 + 0*age)"]
)
def test_given_outdegrees_are_kept_where_rates_are_zero(model):
    """Nodes 0 to 2 have no links, so node 3 draws by fitness, and node 4 must take one of them."""
    links, fitness = np.array([0, 0, 0, 1, 3]), np.array([1.0, 2, 5, 1, 1])
    given = {"links": links, next(iter(models.parse(model).laws)): fitness}
    seen = [simulate.grow(model, 5, seed, given).edges[:, 1].tolist() for seed in range(2000)]
    exact = {
        (first, last): fitness[first] / 8 * fitness[last] / (8 - fitness[first])
        for first in range(3)
        for last in set(range(3)) - {first}
    }
    assert all(set(targets[1:3]) == {targets[0], 3} for targets in seen)
    assert oracle.fit_to_enumeration([(t[0], t[3]) for t in seen], exact) > oracle.SIGNIFICANCE


def test_outdegrees_with_no_fitness_to_go_by_are_refused():
    with pytest.raises(ValueError, match="fitness above 0"):
        simulate.grow("multiplicative(1)", 9, 1, {"links": np.ones(9), "zeta": np.zeros(9)})


class ByAge(models.Ranker):
    def __init__(self, sign=-1):
        self.sign, self.calls = sign, 0

    def __call__(self, so_far, rng):
        self.calls += 1
        return self.sign * so_far.age


def test_a_subclass_of_ranker_is_used_or_refused():
    class Wide(models.Rescaled):
        pass

    class Silent(models.Ranker):
        pass

    def edges(ranker):
        return simulate.grow(models.Ranking(1, 0.7, ranker=ranker), 300, rng=1).edges.tolist()

    oldest = ByAge(sign=1)
    assert edges(ByAge) == edges(lambda so_far, rng: -so_far.age)
    assert edges(oldest) == edges(models.named("old", oldest)) == edges(lambda s, rng: s.age)
    assert oldest.calls == 0
    assert edges(Wide(20)) == edges("rescaled(20)")
    for silent in (Silent, Silent(), models.Ranker()):
        with pytest.raises(ValueError, match="gives no scores"):
            edges(silent)


@pytest.mark.parametrize("word", ["additive", "uniform", "exp", "Mine"])
def test_a_word_is_not_taken_over(word):
    before = dict(CALLS)
    with pytest.raises(ValueError, match="word"):

        @dataclasses.dataclass(frozen=True)
        class Mine(models.Model, word=word):
            pass

    assert before == CALLS


@pytest.mark.parametrize(
    "model", ["multiplicative(uniform(0, 1)", "preferential(k + 1/k, power(1)"]
)
def test_a_nodes_own_links_do_not_hide_how_far_the_limit_is(model):
    solution = theory.solve(f"{model}, links={{1: 0.5, 4: 0.5}})")
    assert solution.degree.shortfall(1e4) == pytest.approx(solution.indegree.shortfall(1e4), 0.05)


def test_threads_can_share_a_solution():
    k = [20_000, 9_000, 15_000, 12_000]
    expected = theory.solve("ranking(0.5, 0.7)").indegree.ccdf(k)
    law = theory.solve("ranking(0.5, 0.7)").indegree
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(law.ccdf, k)) == expected.tolist()
    assert law.ccdf(k).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(uniform(0, 1), uniform(0, zeta))",
        "multiplicative(truncate(density(1 - x**2, 0, 1), 0, 0.9))",
        models.Multiplicative(stats.triang(0.3)),
        models.Additive(stats.poisson(2, 1), links=stats.poisson(2)),
        "preferential(sqrt(k), gamma(2, 1))",
        "directed(0.5, uniform(0, 1), alpha)",
        "ranking(0.5, 0.7)",
    ],
    ids=range(7),
)
def test_results_can_be_pickled(model):
    result = validation.compare(model, 500, 2, rng=1)
    copy = pickle.loads(pickle.dumps(result))
    assert str(copy) == str(result)
    for name, law in result.solution.laws.items():
        assert copy.solution.laws[name].pmf(77) == law.pmf(77)
