"""Links that arrive between old nodes keep their order."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from netgrowth import empirical, simulate, validation

BOLLOBAS = "bollobas(0.3, 0.5, 1, 1)"
DIRECTED = "directed(0.3, 1, 1)"
MESSAGES = pd.DataFrame(
    [("bo", "ann", 10), ("ann", "bo", 40), ("ann", "cy", 20), ("cy", "bo", 30), ("di", "ann", 50)],
    columns=["from", "to", "time"],
)


def named(network):
    return network.value("id")[network.edges].tolist()


def table_of(network, columns=("source", "target")):
    return pd.DataFrame(network.edges, columns=list(columns))


def citations(columns=("source", "target")):
    table = table_of(simulate.grow("additive(3, 3)", 2000, rng=1), columns)
    return table.assign(year=1900 + table[columns[0]] // 20)


ROWS = st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef"), st.integers(1, 9)))


@settings(max_examples=40)
@given(ROWS)
def test_every_stage_is_the_messages_before_the_next_node(rows):
    rows = [("b", "a", 5), *rows]
    network = empirical.read(pd.DataFrame(rows, columns=["sender", "recipient", "time"]))
    rows.sort(key=lambda row: row[2])
    first_row = {}
    for number, (sender, recipient, _) in enumerate(rows):
        first_row.setdefault(recipient, number)
        first_row.setdefault(sender, number)
    assert network.nodes.id.tolist() == list(first_row)
    assert network.links_before.tolist() == list(first_row.values())
    assert network.nodes.time.tolist() == [rows[number][2] for number in first_row.values()]
    stops = [*first_row.values(), len(rows)][1:]
    for t, stop in enumerate(stops, 1):
        assert named(network.at(t)) == [list(row[:2]) for row in rows[:stop]]
        assert network.at(t).link_times.tolist() == [row[2] for row in rows[:stop]]
    for _, t, degree in network.history(0).to_numpy():
        assert degree == network.at(t).indegree[0]


def test_shuffled_rows_with_times_give_the_grown_network():
    grown = simulate.grow("bollobas(0.02, 0.3, 50, 0.1)", 500, rng=1)  # most links point forward
    table = table_of(grown).assign(time=lambda t: t.index).sample(frac=1, random_state=1)
    network = empirical.read(table)
    assert np.array_equal(network.value("id").astype(int)[network.edges], grown.edges)
    assert np.array_equal(network.links_before[3:], grown.links_before[3:])


def test_messages_may_all_point_to_later_nodes():
    rows = [("a", "a", 0)] + [("a", f"n{i % 20}", i + 1) for i in range(60)]
    assert len(empirical.read(pd.DataFrame(rows, columns=["from", "to", "time"])).link_times) == 61


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("with_nodes", [False, True])
@pytest.mark.parametrize("dated", [False, True])
def test_link_times_read_back(tmp_path, suffix, with_nodes, dated):
    times = pd.to_datetime(MESSAGES.time + 10**9, unit="s") if dated else MESSAGES.time
    network = empirical.read(MESSAGES.assign(time=times))
    paths = tmp_path / f"e.{suffix}", tmp_path / f"n.{suffix}" if with_nodes else None
    network.write(*paths)
    again = empirical.read(*paths)
    assert named(again) == named(network)
    assert np.array_equal(again.link_times, network.link_times)
    pd.testing.assert_frame_equal(again.nodes, network.nodes)


def test_citations_have_no_times_of_their_own():
    table = citations()
    years = {node: 1900 + node // 20 for node in range(2000)}
    slipped = citations(["citing", "cited"])
    slipped.loc[500, "year"] += 1
    cited_year = table.assign(year=table.target.map(years))
    for edges, nodes in [(table, None), (table, years), (slipped, None), (cited_year, years)]:
        network = empirical.read(edges, nodes)
        assert network.link_times is None and network.timing is None
        assert np.array_equal(network.edges, table[["source", "target"]])


def test_an_opening_ring_does_not_backdate_a_written_node():
    grown = simulate.grow("ranking(1, 0.7)", 50, rng=1)
    table = table_of(grown).assign(year=lambda t: 1700 + t.source)
    assert empirical.read(table, grown.nodes).node_times.tolist() == list(range(1700, 1750))


@pytest.mark.parametrize("time", [None, False])
@pytest.mark.parametrize("tidy", [True, False])
def test_swapped_citations_are_caught(time, tidy):
    table = citations(["target", "source"])
    if not tidy:
        table = table.sample(frac=1, random_state=1).sort_values("year", kind="stable")
    with pytest.raises(ValueError, match="probably swapped"):
        empirical.read(table, time=time)
    assert empirical.read(table, time=time, swap=True).timing is None


def test_a_node_table_says_when_the_nodes_came():
    network = empirical.read(MESSAGES, {"ann": 1, "bo": 2, "cy": 15, "di": 25, "ed": 45})
    assert network.nodes.id.tolist() == ["ann", "bo", "cy", "di", "ed"]
    assert network.links_before.tolist() == [0, 0, 1, 2, 4]
    assert network.link_times.tolist() == [10, 20, 30, 40, 50]
    assert "Links: in order of their own times" in str(network)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, 2, 25, 26], "'cy' has a link at 20, before its own time"),
        (["2001-01-01"] * 4, "unlike the links'"),
        ([-2004, -2003, -2002, -2001], "unlike the links'"),
    ],
)
def test_two_columns_of_times_must_agree(times, message):
    with pytest.raises(ValueError, match=f"{message}.*delete one"):
        empirical.read(MESSAGES, dict(zip(["ann", "bo", "cy", "di"], times, strict=True)))


@pytest.mark.parametrize("nodes", [None, {"ann": 1, "bo": 2, "cy": 15, "di": 25}])
def test_a_message_without_a_time(nodes):
    table = MESSAGES.assign(time=[10, None, 20, 30, 50]).rename(columns={"from": "sender"})
    with pytest.raises(ValueError, match=r"Row 2 .* has no time"):
        empirical.read(table, nodes)
    network = empirical.read(table, nodes, skip_incomplete=True)
    assert network.link_times.tolist() == [10, 20, 30, 50]


@pytest.mark.parametrize(
    "model", [BOLLOBAS, DIRECTED, "bollobas(0.9, 0.1, 0, 1)", "bollobas(0.5, 0, 1, 1)"]
)
def test_rows_in_order_of_creation_keep_it(model):
    grown = simulate.grow(model, 2000, rng=1)
    network = empirical.read(table_of(grown))
    assert np.array_equal(network.value("id").astype(int)[network.edges], grown.edges)
    if model != DIRECTED:
        assert np.array_equal(network.links_before[3:], grown.links_before[3:])


def test_rows_in_another_order_are_not_believed():
    table = table_of(simulate.grow(BOLLOBAS, 2000, rng=1))
    shuffled = table.sample(frac=1, random_state=1)
    numbered_as_read = pd.factorize(shuffled.to_numpy().ravel())[0].reshape(-1, 2)
    for rows in (shuffled, numbered_as_read, table.sort_values("source"), table[::-1]):
        with pytest.raises(ValueError, match="number them in a column called time"):
            empirical.read(rows)


def test_an_audit_does_not_take_first_links_for_lone_arrivals():
    for model, verdict in [(BOLLOBAS, "agrees"), (DIRECTED, "inconclusive")]:
        table = table_of(simulate.grow(model, 3000, rng=1))
        for rows in (table, table.assign(time=table.index)):
            assert validation.audit(empirical.read(rows), model).verdict == verdict
