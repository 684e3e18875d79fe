"""The ranking sampler against its process, with no asymptotics."""

import itertools
from collections import Counter

import numpy as np
import oracle
import pytest

from netgrowth import models, simulate
from netgrowth.simulate.rankers import boards
from netgrowth.simulate.samplers import ranking


def all_orders(ranker, nodes, k, n):
    """Every ranking that a rebuild can give. They are equally likely."""
    scores = oracle.plain_scores(ranker, [k[node] for node in nodes], n)
    score = dict(zip(nodes, scores, strict=True))
    for order in itertools.permutations(nodes):
        if any(score[a] < score[b] for a, b in itertools.pairwise(order)):
            continue
        if not isinstance(ranker, models.Promoted) or len(nodes) <= ranker.top:
            yield order
            continue
        for lucky in itertools.permutations(nodes, ranker.count):
            for seats in itertools.combinations(range(ranker.top), ranker.count):
                rest = [node for node in order if node not in lucky]
                for seat, node in zip(seats, lucky, strict=True):
                    rest.insert(seat, node)
                yield tuple(rest)


def step_weights(model, by_place, quality, active, t):
    """P(j), from each node's weight in the ranking."""
    ageing = model.ageing.at(np.arange(t)[::-1], "ageing") if model.ageing else 1
    merit = quality[:t] * ageing * active
    merit = merit if merit.any() else active * 1.0
    return model.beta * by_place / by_place.sum() + (1 - model.beta) * merit / merit.sum()


def draws(weights, active, count, taken=()):
    if len(taken) == count:
        yield taken, 1.0
        return
    left = weights if np.delete(weights, taken).any() else active
    for node, chance in enumerate(oracle.chances(left, taken)):
        for targets, rest in draws(weights, active, count, (*taken, node)) if chance else ():
            yield targets, chance * rest


def enumerate_ranking(model, n, quality):
    """The law of (the last three steps' targets, the active nodes), rebuilding only on schedule."""
    first = model.links
    states = {((1,) * first, tuple(range(first)), ()): 1.0}
    for t in range(first, n):
        ranked = Counter()
        for (k, order, past), chance in states.items():
            fates = itertools.product([0, 1] if model.removal else [1], repeat=len(order))
            for stays in fates:
                left = tuple(itertools.compress(order, stays))
                own = (
                    chance
                    * (1 - model.removal) ** len(left)
                    * model.removal ** (len(order) - len(left))
                )
                rebuilt = t == first or t % model.refresh == 0
                orders = list(all_orders(model.ranker, sorted(left), k, n)) if rebuilt else [left]
                for new in orders:
                    ranked[k, new, past] += own / len(orders)
        states = Counter()
        for (k, order, past), chance in ranked.items():
            by_place, active = np.zeros(t), np.isin(range(t), order)
            by_place[list(order)] = np.arange(1.0, len(order) + 1) ** -model.alpha
            weights = step_weights(model, by_place, quality, active, t) if order else by_place
            for targets, own in draws(weights, active, min(model.links, len(order))):
                after = tuple(k[node] + (node in targets) for node in range(t))
                states[(*after, 0), (*order, t), (*past, frozenset(targets))[-3:]] += chance * own
    exact = Counter()
    for (_, order, past), chance in states.items():
        exact[past, frozenset(order)] += chance
    return exact


def sampled(model, n, runs):
    for seed in range(runs):
        network = simulate.grow(model, n, rng=seed)
        sources, targets = network.edges.T
        past = (
            frozenset(targets[sources == t].tolist()) for t in range(max(n - 3, model.links), n)
        )
        yield (
            network.value("quality"),
            (tuple(past), frozenset(np.flatnonzero(network.active).tolist())),
        )


@pytest.mark.parametrize(
    ("fields", "n"),
    [
        ("1.5, 0.8, 1, indegree, refresh=3", 6),
        ("2, 0.9, 3, indegree, refresh=4", 6),
        ("2, 1, 1, random, refresh=3", 6),
        ("2, 1, 2, rescaled(2), refresh=2", 6),
        ("3, 1, 1, promoted(2, 3, indegree), refresh=4", 6),
        ("3, 1, 1, promoted(1, 2, rescaled(2)), removal=0.15, refresh=4", 6),
        ("2, 0.7, 2, indegree, removal=0.2, refresh=3", 5),
        ("50, 0.99, 3, indegree, ageing=1/(1 + age)**6", 6),
    ],
)
def test_small_networks_match_the_enumeration(fields, n, monkeypatch):
    monkeypatch.setattr(boards, "EVERY_STEP_UNTIL", 0)
    model = models.parse(f"ranking({fields}, quality=1)")
    seen = [outcome for _, outcome in sampled(model, n, 4000)]
    assert (
        oracle.fit_to_enumeration(seen, enumerate_ranking(model, n, np.ones(n)))
        > oracle.SIGNIFICANCE
    )


@pytest.mark.parametrize(("beta", "low"), [(0, 0), (0.002, 0.001)])
def test_qualities_that_vanish_match_the_enumeration(beta, low):
    model, exact = models.Ranking(1, beta, 2, quality={low: 0.5, 1: 0.5}, refresh=1), Counter()
    for quality in itertools.product([low, 1], repeat=4):
        for outcome, chance in enumerate_ranking(model, 5, np.array(quality)).items():
            exact[quality, outcome] += chance / 16
    seen = [(tuple(quality[:4]), outcome) for quality, outcome in sampled(model, 5, 4000)]
    assert oracle.fit_to_enumeration(seen, exact) > oracle.SIGNIFICANCE


def untied(so_far, rng):
    return so_far.indegree + np.sin(np.arange(so_far.n)) / 3


def active_before(network, t):
    return np.ones(t, bool) if network.removed_at is None else network.removed_at[:t] > t


@pytest.mark.parametrize(
    "options",
    [
        {"alpha": 1, "beta": 0.7},
        {"alpha": 4, "beta": 0.9, "removal": 0.01, "refresh": 50},
        {"alpha": 0.5, "beta": 0.01, "quality": "pareto(0.3)"},
        {"alpha": 1, "beta": 0.3, "ageing": "(1 + age)*exp(-age/40)"},
    ],
    ids=str,
)
def test_every_link_replays_under_a_stale_ranking(options):
    model = models.Ranking(links=3, ranker=untied, **options)
    network, replay, order = simulate.grow(model, 2000, rng=1), oracle.Replay(), []
    for t in range(3, network.n):
        start, active = network.links_before[t], active_before(network, t)
        k = np.bincount(network.edges[:start, 1], minlength=t)
        if t <= 100 or t % model.refresh == 0:
            order = np.argsort(-k - np.sin(np.arange(t)) / 3)
        order, by_place = order[active[order]], np.zeros(t)
        by_place[order] = np.arange(1.0, len(order) + 1) ** -model.alpha
        weights = step_weights(model, by_place, network.value("quality"), active, t)
        targets = network.edges[network.edges[:, 0] == t, 1]
        for i, node in enumerate(targets):
            replay.see(oracle.chances(weights, targets[:i]), node, np.log(by_place + 1e-9), k == 0)
        order = np.append(order, t)
    assert replay.z < oracle.Z_LIMIT


@pytest.mark.parametrize("removal", [0, 0.002])
@pytest.mark.parametrize("ranker", ["indegree", "rescaled(7)", "rescaled(40)"])
def test_the_first_link_after_each_rebuild_replays(ranker, removal):
    model = models.Ranking(1.2, 0.9, 2, ranker, removal=removal, refresh=2)
    network, replay = simulate.grow(model, 3000, rng=1), oracle.Replay()
    for t in range(102, network.n, 2):
        start, active = network.links_before[t], active_before(network, t)
        k = np.bincount(network.edges[:start, 1], minlength=t)[active]
        score = k if ranker == "indegree" else simulate.rescaled_scores(k, model.ranker.window)
        _, tie, sizes = np.unique(-score, return_inverse=True, return_counts=True)
        sums = np.append(0, np.cumsum(np.arange(1.0, len(k) + 1) ** -1.2))[
            np.append(0, sizes.cumsum())
        ]
        by_place = np.zeros(t)
        by_place[active] = (np.diff(sums) / sizes)[tie]
        weights = step_weights(model, by_place, network.value("quality"), active, t)
        replay.see(weights, network.edges[start, 1], np.log(by_place + 1e-9), by_place > 0.05)
    assert replay.z < oracle.Z_LIMIT


@pytest.mark.parametrize("window", [1, 2, 7, 50, 5000])
@pytest.mark.parametrize("removal", [0, 0.003])
def test_kept_scores_equal_plain_ones(window, removal, monkeypatch):
    made, build = [], ranking.new_board
    monkeypatch.setattr(
        ranking, "new_board", lambda *a, **k: made.append(build(*a, **k)) or made[0]
    )
    model = models.Ranking(1, 0.5, ranker=models.Rescaled(window), removal=removal)
    network = simulate.grow(model, 2001, rng=1)
    active = active_before(network, 2000)
    k = np.bincount(network.edges[: network.links_before[2000], 1], minlength=2000)[active]
    plain = oracle.plain_scores(model.ranker, k, 2001)
    np.testing.assert_allclose(made[0][1].score[:2000][active], plain * abs(plain), atol=1e-7)
    final = oracle.plain_scores(model.ranker, network.indegree[network.active], 2001)
    np.testing.assert_allclose(simulate.scores(network)[network.active], final, atol=1e-8)


@pytest.mark.parametrize("ranker", ["indegree", "rescaled", "promoted", "random", untied])
@pytest.mark.parametrize(
    "fields",
    [
        {"alpha": 0},
        {"alpha": 50, "beta": 1},
        {"alpha": 100, "beta": 1, "links": 40},
        {"alpha": 50, "quality": "{1: 0.999, 1e40: 0.001}"},
        {"beta": 0, "quality": "{0: 0.999, 1: 0.001}"},
        {"quality": 0},
        {"links": 1},
        {"removal": 0.5},
        {"removal": 1},
    ],
    ids=str,
)
def test_extremes_run_and_give_distinct_active_targets(fields, ranker):
    model = models.Ranking(**{"alpha": 1, "beta": 0.7, **fields}, ranker=ranker)
    network = simulate.grow(model, 1500, rng=1)
    sources, targets = network.edges[model.links :].T
    assert (targets < sources).all()
    assert network.to_scipy().max() == 1
    for t in (model.links, 700, 1499):
        active = active_before(network, t)
        assert network.outdegree[t] == min(model.links, active.sum())
        assert active[targets[sources == t]].all()
    assert 0 < simulate.metrics(network)["promotion_precision"] <= 1 + 1e-12
