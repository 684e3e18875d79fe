"""Growth with given times, recent links and kernels in `received`, against plain oracles."""

import random
from dataclasses import replace

import igraph
import numpy as np
import pytest
from oracle import SIGNIFICANCE, Z_LIMIT, Replay, chances, fit_to_enumeration, plain_scores
from scipy import stats

from netgrowth import models, simulate, theory, validation
from netgrowth.simulate import Calendar, Network
from netgrowth.simulate.replay import tied_places


def some_times(n, rng, nodes_per_date=4):
    """Dates of uneven sizes and gaps, from below 0 and in a unit that is not whole."""
    opens_date = rng.random(n) < 1 / nodes_per_date
    return np.cumsum(opens_date * rng.integers(1, 4, n)) / 4 - 7


def plain_rates(model, edges, t, nodes, own):
    """The rates that newcomer t sees. `own` is each node's degree less the links it received."""
    is_dated = "time" in nodes
    times = nodes["time"] if is_dated else np.arange(len(own))
    present = int((times < times[t]).sum())
    older, newer = np.sort(np.reshape(edges, (-1, 2)).astype(int), axis=1).T
    counts = (times[newer] < times[t]) & (newer != older)
    received = np.bincount(older[counts], minlength=present)
    degree = own[:present] + received
    if not isinstance(model, models.Preferential):
        zeta = nodes["zeta"][:present] if "zeta" in nodes else 1
        return zeta * (degree - nodes["links"][:present]) + nodes["eta"][:present]

    rates = model.kernel.raw(degree if model.kernel.argument == "k" else received)
    rates *= nodes["fitness"][:present]
    if model.recency:
        is_recent = counts & (times[t] - times[newer] <= model.window)
        rates *= model.recency.raw(np.bincount(older[is_recent], minlength=present))
    if model.ageing:
        rates *= model.ageing.raw(times[t] - times[:present] - (not is_dated))
    return rates


def own_links(links, start):
    """A start's nodes have the links that they made there, and a loop counts at both ends."""
    own = np.array(links)
    if start:
        older, newer = np.sort(start.edges, axis=1).T
        own[: start.n] = np.bincount([*newer, *older[older == newer]], minlength=start.n)
    return own


def messy_start(nodes, rng):
    """Links in no order or direction, with loops, repeats and some within a date."""
    return Network(None, nodes, rng.integers(nodes, size=(4 * nodes, 2)).astype(np.int32))


def continuations(chances_at, edges, t, counts):
    """Every way to go on from node t, as (targets, probability)."""
    if t == len(counts):
        yield (), 1.0
        return

    def step(taken):
        if len(taken) == counts[t]:
            yield from continuations(chances_at, edges + [(t, j) for j in taken], t + 1, counts)
            return
        for node, chance in enumerate(chances(now, taken)):
            for rest, own in step([*taken, node]) if chance else ():
                yield (node, *rest), chance * own

    now = chances_at(edges, t)
    yield from step([])


RATE_MODELS = [
    "additive(eta=exponential(1))",
    "multiplicative(zeta=uniform(0, 1), eta=uniform(0, 1))",
    "preferential(k + 0.5, uniform(0, 1))",
    "preferential((received + 0.3)**1.2, uniform(0, 1))",
    "preferential(1/(received + 0.3), uniform(0, 1), ageing=exp(-2*age))",
    "preferential(1, uniform(0, 1), recency=recent**2 + 0.1, window=1)",
    "preferential(k + 1, uniform(0, 1), 0.1 + sin(age)**2, recency=1/(0.2 + recent), window=2.5)",
]


@pytest.mark.parametrize("has_start", [False, True])
@pytest.mark.parametrize("is_dated", [False, True])
@pytest.mark.parametrize("text", RATE_MODELS)
def test_every_link_has_its_plain_chance(text, is_dated, has_start):
    model = models.parse(text)
    rng = np.random.default_rng(1)
    replay = Replay()
    n, first = 50, 12 if has_start else 1
    for seed in range(12):
        nodes = {name: rng.uniform(0.2, 1, n) for name in model.laws}
        nodes["links"] = rng.integers(0, 4, n)
        times = some_times(n, rng) if is_dated else np.arange(n)
        nodes |= {"time": times} if is_dated else {}
        start = messy_start(first, rng) if has_start else None
        own = own_links(nodes["links"], start)
        if start:  # so that no linear rate is cut off at 0
            nodes["links"][:first] = np.minimum(nodes["links"], own)[:first]
        edges = simulate.grow(model, n, seed, nodes, start).edges
        assert not start or (edges[: len(start.edges)] == start.edges).all()
        for t in range(first, n):
            rates = plain_rates(model, edges, t, nodes, own)
            targets = edges[edges[:, 0] == t, 1]
            assert len(targets) == min(nodes["links"][t], len(rates))
            for i, node in enumerate(targets):
                just_linked = np.isin(np.arange(n), edges[np.isin(edges[:, 0], [t - 1, t - 2]), 1])
                replay.see(chances(rates, targets[:i]), node, just_linked)
    assert replay.z < Z_LIMIT


@pytest.mark.parametrize(
    "text",
    [
        "additive(eta=0.3)",
        "preferential(k**2, ageing=exp(-age), recency=0.2 + recent, window=1)",
        "preferential(received + 0.3, recency=1/(0.2 + recent), window=1.5)",
    ],
)
def test_a_start_that_ends_within_a_date_goes_on_by_enumeration(text):
    model = models.parse(text)
    start = Network(None, 4, np.array([[3, 0], [2, 1], [1, 0]], np.int32))
    nodes = {
        "time": np.array([-1, -0.5, 0, 1, 1, 1.5, 2.5]),
        "links": np.array([0, 1, 1, 1, 2, 1, 1]),
    }
    plain = nodes | {"eta": np.full(7, 0.3), "fitness": np.ones(7)}

    def rates(edges, t):
        return plain_rates(model, edges, t, plain, nodes["links"])

    exact = dict(continuations(rates, start.edges.tolist(), 4, nodes["links"]))
    grown = (simulate.grow(model, 7, seed, nodes, start) for seed in range(2000))
    seen = [tuple(network.edges[3:, 1].tolist()) for network in grown]
    assert fit_to_enumeration(seen, exact) > SIGNIFICANCE


def test_a_starts_nodes_have_their_true_counts():
    start = np.array([[1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [4, 3]])
    nodes = {"links": [9, 9, 9, 9, 9, 1]}
    for kernel, node in [("exp(-60*(k - 4)**2)", 3), ("exp(-60*(received - 3)**2)", 0)]:
        assert simulate.grow(f"preferential({kernel})", 6, 1, nodes, start).edges[-1, 1] == node


def test_tables_grow_as_far_as_a_date_takes_a_count():
    model = "preferential((received + 1)**30, recency=(recent + 1)**10, window=1)"
    times = np.repeat([0, 1, 2, 3], [1, 500, 500, 500])
    assert simulate.grow(model, 1501, 1, {"time": times}).indegree[0] == 1500


def plain_ties(model, edges, times, first):
    """For each newcomer: the first place of each present node's tie, and the one after its last."""
    n = len(times)
    ranked = 0
    for t in range(first, n):
        present = int((times < times[t]).sum())
        multiples = [size for size in range(ranked + 1, present + 1) if size % model.refresh == 0]
        if present > ranked and (present <= 100 or multiples or not ranked):
            ranked = present
            indegree = np.bincount(edges[edges.max(axis=1) < present, 1], minlength=present)
            scores = plain_scores(model.ranker, indegree, n)
        waiting = np.arange(ranked, present)
        low = [*(scores[:, None] < scores).sum(axis=1), *waiting] if ranked else []
        high = [*(scores[:, None] <= scores).sum(axis=1), *(waiting + 1)] if ranked else []
        yield t, np.array(low, int), np.array(high, int)


def by_indegree(so_far, rng):
    return so_far.indegree


@pytest.mark.parametrize("first", [1, 130])
@pytest.mark.parametrize("ranker", ["indegree", "rescaled", by_indegree])
def test_the_ranking_is_frozen_and_rebuilt_by_dates(ranker, first):
    """At α = 100 a newcomer takes the top places, so its targets show the ranking."""
    rng = np.random.default_rng(2)
    model = models.Ranking(100, 1, links=2, ranker=ranker, refresh=25)
    plain = model.with_values(ranker="indegree") if ranker is by_indegree else model
    for seed in range(5):
        times = some_times(220, rng, nodes_per_date=8)
        start = messy_start(first, rng) if first > 1 else None
        edges = simulate.grow(model, 220, seed, {"time": times}, start).edges
        assert not start or (edges[: len(start.edges)] == start.edges).all()
        for t, low, high in plain_ties(plain, edges, times, first):
            targets = edges[edges[:, 0] == t, 1]
            assert len(targets) == min(2, len(low))
            assert all(low[node] <= place < high[node] for place, node in enumerate(targets))


@pytest.mark.parametrize("first_date", [1, 120])
@pytest.mark.parametrize("ranker", ["indegree", "rescaled"])
def test_tied_places_follow_the_dates(ranker, first_date):
    model = models.Ranking(1, 0.7, links=3, ranker=ranker, refresh=25 if first_date == 1 else 150)
    times = some_times(300, np.random.default_rng(3), nodes_per_date=8)
    times[:first_date] = times[0]
    edges = simulate.grow(model, 300, 1, {"time": times}).edges
    starts = np.searchsorted(edges[:, 0], np.arange(301))
    found = tied_places(model, edges[:, 1].copy(), starts, Calendar.of_times(times)).ties
    for t, low, high in plain_ties(model, edges, times, 1):
        links = slice(starts[t], starts[t + 1])
        assert (found[:, links] == [low[edges[links, 1]], high[edges[links, 1]]]).all()
    with pytest.raises(ValueError, match="not of an earlier date"):
        tied_places(model, edges[:, 1].copy(), starts, Calendar.of_times(np.zeros(300)))


@pytest.mark.parametrize("ageing", [None, "exp(-2*age)", "0.01 + sin(age)**8"])
def test_quality_and_places_are_drawn_among_earlier_dates(ageing):
    rng = np.random.default_rng(4)
    model = models.Ranking(0, 0.2, ageing=ageing)
    replay = Replay()
    for seed in range(20):
        times = some_times(50, rng)
        nodes = {"time": times, "quality": rng.pareto(0.5, 50), "links": rng.integers(0, 6, 50)}
        edges = simulate.grow(model, 50, seed, nodes, messy_start(10, rng)).edges
        for t in range(10, 50):
            ages = times[t] - times[times < times[t]]
            quality = nodes["quality"][: len(ages)] * (model.ageing.raw(ages) if ageing else 1)
            targets = edges[edges[:, 0] == t, 1]
            assert len(targets) == min(nodes["links"][t], len(ages))
            for i, node in enumerate(targets):
                rates = 0.2 / len(ages) + 0.8 * quality / quality.sum()
                replay.see(chances(rates, targets[:i]), node)
    assert replay.z < Z_LIMIT


@pytest.mark.parametrize(
    "model",
    [
        "additive(1, links=poisson(2))",
        "multiplicative(uniform(0, 1), links=poisson(2))",
        "preferential(k, links=poisson(2))",
        "ranking(1, 0.7, links=poisson(2), ranker=promoted)",
        "ranking(1, 0.7, links=poisson(2), ranker=random)",
    ],
)
@pytest.mark.parametrize("times", [[5], [0] * 6, np.arange(400) // 30 - 5])
def test_links_go_to_earlier_dates_and_the_times_are_kept(model, times):
    network = simulate.grow(model, len(times), 1, {"time": times})
    times = np.array(times)
    sources, targets = network.edges.T
    assert (times[targets] < times[sources]).all()
    assert len(np.unique(network.edges, axis=0)) == len(sources)
    present = np.searchsorted(times, times)
    assert (network.outdegree == np.minimum(network.value("links"), present)).all()
    assert (network.nodes.time == times).all()
    if len(sources):  # a start with no links may have no positive rate
        again = simulate.grow(model, network.n, 2, network.nodes, start=network)
        assert (again.edges == network.edges).all()


@pytest.mark.parametrize(
    ("model", "times", "message"),
    [
        ("directed(0.5, 1, 1)", [0, 1, 2], "cannot be grown with given times"),
        ("bollobas(0.3, 0.3, 1, 1)", [0, 1, 2], "cannot be grown with given times"),
        ("ranking(1, 0.7, removal=0.01)", [0, 1, 2], "Removal cannot"),
        ("additive(1)", [0, 2, 1], "node 2 has 1 after 2"),
        ("additive(1)", [0, 1, np.nan], "finite"),
        ("additive(1)", [0, 1], "needs n = 3"),
        ("additive(1)", np.arange(3).astype("datetime64[D]"), "plain numbers"),
        ("preferential(1, recency=1 - recent/1.5, window=9)", [0, 1, 1, 2], "at recent = 2"),
        ("preferential(1e149, 1e139, recency=1e149, window=1)", [0, 1, 2], "too large"),
    ],
)
def test_what_cannot_be_grown_is_refused(model, times, message):
    with pytest.raises(ValueError, match=message):
        simulate.grow(model, max(len(times), 3), 1, {"time": times})


def test_the_text_form():
    assert str(models.Preferential("k")) == "preferential(kernel=k, fitness=1, links=1)"
    family = models.parse("preferential((received + 1)**a, recency=1 + recent**p, window=w)")
    assert family.names == {"a", "p", "w"}
    model = family.with_values(a=0.6, p=2, w=2.5)
    assert (model.kernel.argument, model.recency.argument) == ("received", "recent")
    assert models.parse(str(model)) == model


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kernel": "k + received"}, "both k and received"),
        ({"kernel": "received"}, "is 0 at received = 0"),
        ({"kernel": lambda received: received + 1}, "always given the degree k"),
        ({"kernel": "k + recent"}, "recent is reserved"),
        ({"kernel": "k", "fitness": "power(received)"}, "received is reserved"),
        ({"kernel": "k", "recency": "1 + recent"}, "go together"),
        ({"kernel": "k", "window": 3}, "go together"),
        ({"kernel": "k", "recency": "recent", "window": 3}, "is 0 at recent = 0"),
        ({"kernel": "k", "recency": "1 + recent", "window": 0}, "window must lie"),
    ],
)
def test_what_is_no_model_is_refused(fields, message):
    with pytest.raises(ValueError, match=message):
        models.Preferential(**fields)


def igraph_recent_degree(n, seed, window=3):
    igraph.set_random_number_generator(random.Random(seed))
    return igraph.Graph.Recent_Degree(n, 1, window, directed=True, power=2, zero_appeal=1)


def test_igraphs_window_is_one_longer_than_ours():
    """igraph counts the newcomer's own step in its window."""
    nodes = {"fitness": np.ones(6)}
    links = np.array([0, 1, 1, 1, 1, 1])

    def fit(seen, window):
        model = models.Preferential(1, recency="recent**2 + 1", window=window)

        def rates(edges, t):
            return plain_rates(model, edges, t, nodes, links)

        return fit_to_enumeration(seen, dict(continuations(rates, [], 1, links)))

    graphs = (igraph_recent_degree(6, seed) for seed in range(3000))
    theirs = [tuple(target for _, target in graph.get_edgelist()) for graph in graphs]
    assert fit(theirs, 2) > SIGNIFICANCE > max(fit(theirs, 1), fit(theirs, 3))

    model = models.Preferential(1, recency="recent**2 + 1", window=2)
    ours = [tuple(simulate.grow(model, 6, seed).edges[:, 1].tolist()) for seed in range(3000)]
    assert fit(ours, 2) > SIGNIFICANCE


def test_igraphs_degrees_are_ours():
    model = models.Preferential(1, recency="recent**2 + 1", window=19)
    theirs = [np.std(igraph_recent_degree(200, seed, 20).indegree()) for seed in range(300)]
    ours = [simulate.grow(model, 200, seed).indegree.std() for seed in range(300)]
    assert stats.ks_2samp(theirs, ours).pvalue > SIGNIFICANCE


RECENT = "preferential(k, links=2, recency=1 + 5*recent, window=50)"
RECEIVED = "preferential((received + 1)**0.6, links=poisson(3))"


@pytest.mark.parametrize(
    ("model", "other"),
    [
        (RECENT, "preferential(k, links=2)"),
        (RECENT, "preferential(k, links=2, recency=1 + 10*recent, window=50)"),
        (RECENT, "preferential(k, links=2, recency=1 + 5*recent, window=25)"),
        (RECEIVED, "preferential((k + 1)**0.6, links=poisson(3))"),
        (
            "preferential(received + 1, pareto(3), exp(-age/99), 3, recency=1 + recent, window=20)",
            "preferential(k + 1, pareto(3), exp(-age/99), 3, recency=1 + recent, window=20)",
        ),
    ],
)
def test_an_audit_tells_each_model_from_the_other(model, other):
    for grown, wrong in [(model, other), (other, model)]:
        network = simulate.grow(grown, 20_000, rng=1)
        assert validation.audit(network).verdict == "agrees"
        assert validation.audit(replace(network, model=None), grown).verdict == "agrees"
        assert validation.audit(network, wrong).verdict == "disagrees"


@pytest.mark.parametrize("model", [RECENT, RECEIVED, "preferential(received + 1, links=2)"])
def test_a_comparison_agrees_by_the_rule(model):
    assert validation.compare(model, 3000, 5, rng=1).verdict == "agrees"


@pytest.mark.parametrize("model", ["additive(1, 2)", RECENT, "ranking(1, 0.7)"])
def test_a_dated_network_is_not_held_to_the_undated_rule(model):
    network = simulate.grow(model, 3000, 1, {"time": np.arange(3000) // 300})
    result = validation.audit(network)
    assert result.verdict == "inconclusive"
    assert "given times" in result.reason
    assert validation.history(network, [500]).table.theory.isna().all()


@pytest.mark.parametrize(
    "verb",
    [
        theory.solve,
        theory.derive,
        theory.table,
        theory.sides,
        theory.KernelSolution,
        theory.KernelDerivation,
        lambda model: theory.solve(model, n=1000),
        lambda model: theory.solve(model.with_values(ageing="exp(-age/1000)")),
        lambda model: theory.solve(model.with_values(ageing="exp(-age/1000)"), n=1000),
        lambda model: theory.derive(model.with_values(ageing="exp(-age/1000)")),
    ],
)
@pytest.mark.parametrize("model", [RECENT, RECEIVED])
def test_the_theory_ignores_nothing(model, verb):
    with pytest.raises(theory.NoTheory, match="Use sweep"):
        verb(models.parse(model))


def test_the_limit_in_received_is_that_in_k():
    assert theory.solve("preferential(received + 1, links=2)").exponent == pytest.approx(2.5)
    assert theory.derive("preferential(received + a, links=l)").exponent.equals("2 + a/l")
    model = "preferential((received + 1)**0.6, links=3)"
    degree = simulate.grow(model, 200_000, rng=1).degree
    k = np.array([4, 6, 10])
    shares = simulate.share_at_least(degree, k)
    errors = np.sqrt(shares * (1 - shares) / len(degree))
    assert (abs(theory.solve(model).degree.ccdf(k) - shares) < Z_LIMIT * errors).all()
    with pytest.raises(theory.NoTheory, match="k - links"):
        theory.solve(model, n=1000)
