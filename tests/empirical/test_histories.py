"""The nodes' dates as numbers, and orders that do not depend on names."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats

from netgrowth import empirical, simulate
from netgrowth.empirical.histories import canonical_links, canonical_nodes, node_times

LINKS = pd.DataFrame({"citing": ["b", "c"], "cited": ["a", "b"]})
YEARS = [2004, 2004 + (1 + 14 / 29) / 12, 2005.5]
SECONDS = [1072915200, 1076803200, 1120176000]


def dates_of(times):
    return node_times(empirical.read(LINKS, dict(zip("abc", times, strict=True))))


@pytest.mark.parametrize(
    ("times", "years"),
    [
        (["2004-01-01", "2004-02-15", "2005-07-01"], YEARS),
        ([20040101, 20040215, 20050701], YEARS),
        ([20040000, 20040215, 20050700], YEARS),
        ([20040101000000, 20040215000000, 20050701000000], YEARS),
        (SECONDS, YEARS),
        ([1000 * second for second in SECONDS], YEARS),
        ([200401, 200404, 200512], [2004, 2004.25, 2005 + 11 / 12]),
        ([1754, 1800.5, 2002], [1754, 1800.5, 2002]),
        (["2003", "2004-04-01", "2004"], [2003, 2004.25, 2004.25]),  # c follows what it cites
    ],
)
def test_dates_become_years(times, years):
    found = dates_of(times)
    assert found.unit == "years"
    np.testing.assert_allclose(found.times, years, rtol=0, atol=1e-11)


@pytest.mark.parametrize(
    "times", [[0, 5, 2004], [200401, 200413, 200501], [10, 20, 10**9], [-3.5, -2, -0.5]]
)
def test_other_numbers_stay(times):
    found = dates_of(times)
    assert (found.times.tolist(), found.unit) == (times, "units of time")


def test_times_that_cannot_be_used():
    assert node_times(empirical.read(LINKS)) is None
    with pytest.raises(ValueError, match=r"one time.*time=False"):
        dates_of([2004] * 3)
    with pytest.raises(ValueError, match="20040231 is no day"):
        dates_of([20040101, 20040231, 20050101])
    for times, message in [("abc", "number or a date"), ([1, np.nan, 3], "number or a date")]:
        network = simulate.Network(None, 3, np.array([[1, 0]]), {"time": np.array(list(times))})
        with pytest.raises(ValueError, match=message):
            node_times(network)
    with pytest.raises(ValueError, match="not in order of time"):
        node_times(simulate.Network(None, 3, np.array([[1, 0]]), {"time": np.array([1, 3, 2])}))


def shuffled_within(times, rng):
    return np.lexsort((rng.random(len(times)), times))


@st.composite
def copied_networks(draw):
    """Copies of a small network, some of whose nodes are shared, so that symmetries abound."""
    size, copies, shared = draw(st.integers(2, 7)), draw(st.integers(1, 4)), draw(st.integers(0, 2))
    node = st.integers(0, size - 1)
    edges = np.array(draw(st.lists(st.tuples(node, node), min_size=1, max_size=9)))
    dates = np.array(draw(st.lists(st.integers(0, 2), min_size=size, max_size=size)))
    times = np.array(draw(st.lists(st.integers(0, 1), min_size=len(edges), max_size=len(edges))))
    edges = np.concatenate([edges + copy * size * (edges >= shared) for copy in range(copies)])
    dates, times = np.tile(dates, copies), np.tile(times, copies)
    edges = np.argsort(np.argsort(dates, kind="stable"))[edges]
    return edges[np.argsort(times, kind="stable")], np.sort(dates), np.sort(times)


@settings(max_examples=200)
@given(copied_networks(), st.integers(0, 99))
def test_names_and_rows_do_not_change_the_canonical_network(network, seed):
    edges, dates, _ = network
    rng = np.random.default_rng(seed)
    found = []
    for links in (edges, rng.permutation(shuffled_within(dates, rng)[edges])):
        order = canonical_nodes(links, dates)
        assert sorted(order) == list(range(len(dates)))
        assert np.array_equal(dates[order], dates)
        found.append(sorted(np.argsort(order)[links].tolist()))
    assert found[0] == found[1]


@settings(max_examples=200)
@given(copied_networks(), st.integers(0, 99))
def test_names_and_rows_do_not_change_the_canonical_links(network, seed):
    edges, dates, times = network
    rng = np.random.default_rng(seed)
    found = []
    for links in (edges, rng.permutation(len(dates))[edges][shuffled_within(times, rng)]):
        order = canonical_links(links, times)
        assert sorted(order) == list(range(len(times)))
        assert np.array_equal(times[order], times)
        found.append(pd.factorize(links[order].ravel())[0].tolist())
    assert found[0] == found[1]


def test_the_order_says_nothing_of_degree_and_spreads_ties():
    network = simulate.grow("additive(1)", 3000, rng=1)
    position = np.argsort(canonical_nodes(network.edges, np.zeros(4000))) / 4000
    for nodes in (np.flatnonzero(network.indegree > 3), np.arange(3000, 4000)):  # hubs; isolated
        assert stats.kstest(position[nodes], "uniform").pvalue > 0.001
    edges = np.concatenate([network.edges[:2000], [[1, 0]] * 1000])
    position = np.argsort(canonical_links(edges, np.zeros(3000))) / 3000
    assert stats.kstest(position[2000:], "uniform").pvalue > 0.001


def test_distinct_times_keep_their_order_and_falling_ones_are_refused():
    edges = np.array([[1, 0], [2, 0], [2, 1]])
    for canonical in (canonical_nodes, canonical_links):
        assert canonical(edges, np.array([1, 2, 5])).tolist() == [0, 1, 2]
        with pytest.raises(ValueError, match="never fall"):
            canonical(edges, np.array([1, 3, 2]))
