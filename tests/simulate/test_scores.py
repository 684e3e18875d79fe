"""Scores on any network, and their bias by age."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings, strategies as st

from netgrowth import empirical, models, simulate


def dated(times, indegree=None):
    targets = np.repeat(np.arange(len(times)), 0 if indegree is None else indegree)
    edges = np.stack([np.full(len(targets), len(times) - 1), targets], axis=1)
    return simulate.Network(None, len(times), edges, {"time": np.array(times)})


def plain_rescaled(indegree, times, window):
    dates = sorted(set(times))
    for k, time in zip(indegree, times, strict=True):
        own = dates.index(time)
        peers = []
        for date in sorted(range(len(dates)), key=lambda date: (abs(date - own), date < own)):
            if len(peers) <= window:
                peers += [j for j, its in zip(indegree, times, strict=True) if its == dates[date]]
        yield (k - np.mean(peers)) / np.std(peers) if np.std(peers) else 0


NODES = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4)), min_size=2, max_size=25)


@settings(max_examples=100)
@given(NODES, st.integers(1, 30))
def test_a_window_is_made_of_whole_dates(nodes, window):
    times, indegree = zip(*sorted(nodes, key=lambda node: node[0]), strict=True)
    found = simulate.scores(dated(times, indegree), models.Rescaled(window))
    np.testing.assert_allclose(found, list(plain_rescaled(indegree, times, window)), atol=1e-12)


@pytest.mark.parametrize("ranker", ["rescaled", "rescaled(7)", "rescaled(999)", "indegree"])
def test_no_dates_or_distinct_ones_give_the_models_scores(ranker):
    grown = simulate.grow(f"ranking(1, 0.7, ranker={ranker}, removal=0.001)", 400, rng=1)
    for values in ({}, {"time": np.arange(400) ** 2}):
        bare = simulate.Network(None, 400, grown.edges, values, removed_at=grown.removed_at)
        np.testing.assert_array_equal(simulate.scores(bare, ranker), simulate.scores(grown))


def per_age(so_far, rng):
    return so_far.indegree / (so_far.age + 1)


class Calls(models.Ranker):
    count = 0

    def __call__(self, so_far, rng):
        vars(self)["count"] = self.count + 1
        return np.full(so_far.n, self.count)


def test_the_default_ranker_and_one_with_state():
    grown = simulate.grow(models.Ranking(1, 0.7, ranker=Calls), 50, rng=1)
    other = simulate.grow("additive(1)", 50, rng=1)
    assert simulate.scores(grown)[0] == simulate.scores(grown, Calls)[0] > 1
    assert simulate.scores(other, Calls)[0] == 1
    assert np.array_equal(simulate.scores(grown, "indegree"), grown.indegree)
    assert np.array_equal(simulate.scores(other), simulate.scores(other, "rescaled"))
    with pytest.raises(ValueError, match="grown from a Ranking"):
        simulate.metrics(other)
    with pytest.raises(ValueError, match="needs a number for w"):
        simulate.scores(other, "rescaled(w)")


@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize("ranker", ["rescaled(40)", "indegree", per_age])
def test_names_and_rows_change_nothing(ranker, undirected):
    edges = simulate.grow("additive(3, 3)", 500, rng=1).edges
    years = 1980 + np.sqrt(np.arange(500)).astype(int)
    rng = np.random.default_rng(1)
    found = []
    for names in (np.arange(500), rng.permutation(500)):
        links = pd.DataFrame(rng.permutation(names[edges]), columns=["citing", "cited"])
        network = empirical.read(links, dict(zip(names, years, strict=True)), undirected=undirected)
        by_id = pd.Series(simulate.scores(network, ranker), network.value("id").astype(int))
        found.append((by_id[names].tolist(), simulate.age_bias(network, ranker, 0.1, 7)))
    (first_scores, first), (second_scores, second) = found
    assert first_scores == second_scores
    assert first.row() == pytest.approx(second.row())
    pd.testing.assert_frame_equal(first.table, second.table)


def test_the_bias_without_ties_is_the_hypergeometric_formula():
    values = np.random.default_rng(1).random(2000)
    found = simulate.age_bias(simulate.grow("additive(1)", 2000, rng=1), values, 0.05, 40)
    counts = np.bincount(np.argsort(values)[-100:] // 50, minlength=40)
    assert found.table.in_top.tolist() == counts.tolist()
    assert found.bias == pytest.approx(counts.std() / np.sqrt(2.5 * 39 / 40 * 1900 / 1999) - 1)


@settings(max_examples=25)
@given(
    st.lists(st.integers(0, 3), min_size=6, max_size=6),
    st.lists(st.integers(0, 3), min_size=6, max_size=6),
    st.integers(1, 5),
    st.integers(2, 4),
)
def test_ties_and_shared_dates_against_every_shuffle(times, values, top, groups):
    assume(len(set(times)) > 1 and len(set(values)) > 1)
    times = np.sort(times)
    group_of_part = np.arange(6 * groups) // 6  # each node is cut into `groups` parts
    parts = [group_of_part[np.repeat(times, groups) == time] for time in times]
    shares = np.array([np.bincount(its, minlength=groups) / len(its) for its in parts])
    chances = simulate.in_top(np.array(values), top)
    spreads = (np.array(list(itertools.permutations(chances))) @ shares).std(axis=1)

    found = simulate.age_bias(dated(times), values, top, groups)
    np.testing.assert_allclose(found.table.in_top, chances @ shares, atol=1e-12)
    assert found.bias == pytest.approx(spreads[0] / np.sqrt(np.mean(spreads**2)) - 1, abs=1e-9)
    exact = np.mean(spreads >= spreads[0] - 1e-9)
    assert found.p_value == pytest.approx(exact, abs=0.02)  # four standard errors at most


def test_the_direction():
    network = dated(np.arange(1000))
    age = np.arange(1000)[::-1]
    for values, direction in [(age, "old"), (-age, "young"), (-abs(age - 499.5), "neither")]:
        found = simulate.age_bias(network, values)
        assert (found.direction, found.p_value) == (direction, 0.0001)
        assert f"favour {direction}" in str(found)
    assert found.plot().get_ylabel() == "nodes in the top 10"


def test_removed_nodes_do_not_count():
    network = simulate.grow("ranking(1, 0.7, removal=0.002)", 500, rng=1)
    found = simulate.age_bias(network, top=0.5)
    assert found.top == round(network.active.sum() / 2) < 250
    assert found.table.in_top.sum() == pytest.approx(found.top)


@pytest.mark.parametrize(
    ("times", "arguments", "message"),
    [
        ([1, 2, 3], ([1, 2],), "for each of the 3 nodes"),
        ([1, 2, 3], (["a", "b", "c"],), "not all numbers"),
        ([1, 2, 3], ([1, np.nan, 2],), "Node 1 has NaN"),
        ([1, 2, 3], (pd.Series([3, 1, 2]).sort_values(),), "index"),
        ([1, 2, 3], ([1, 1, 1],), "All scores are equal"),
        ([1, 1, 1], ([1, 2, 3],), "one time"),
        ([1, 2, 3], ([1, 2, 3], 3), "top.* limited to 2"),
        ([1, 2, 3], ([1, 2, 3], 0), "top.* at least 1"),
        ([1, 2, 3], ([1, 2, 3], 1, 1), "groups"),
    ],
)
def test_bad_input(times, arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate.age_bias(dated(times), *arguments)
