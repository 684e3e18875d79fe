import numpy as np
import pandas as pd
import pytest

from netgrowth import simulate

UNDIRECTED, DIRECTED = "multiplicative(uniform(0, 1), links=2)", "directed(0.2, power(2), 1)"


@pytest.mark.parametrize("model", [UNDIRECTED, DIRECTED])
def test_a_seed_gives_one_network(model):
    first = simulate.grow(model, 500)
    assert np.array_equal(simulate.grow(model, 500, rng=first.seed).edges, first.edges)
    assert not np.array_equal(simulate.grow(model, 500, rng=first.seed + 1).edges, first.edges)
    sequence = np.random.SeedSequence(5).spawn(1)[0]
    for make in (lambda: sequence, lambda: np.random.default_rng(3)):
        assert np.array_equal(*(simulate.grow(model, 500, rng=make()).edges for _ in range(2)))


def test_the_start_graph_comes_first_and_at_gives_the_past():
    network = simulate.grow(UNDIRECTED, 100, rng=1)
    assert network.edges[:3].tolist() == [[1, 0], [2, 0], [2, 1]]
    assert network.nodes.links_before[:5].tolist() == [0, 0, 1, 3, 5]
    assert np.array_equal(network.nodes.eta, 2 * network.nodes.zeta)
    early = network.at(10)
    assert (early.n, len(early.edges), early.degree.sum()) == (10, 17, 34)
    pd.testing.assert_frame_equal(early.nodes, network.nodes[:10])
    assert len(early.at(5).edges) == 7


def test_a_directed_network_ends_with_its_last_node():
    network = simulate.grow(DIRECTED, 200, rng=1)
    for stage in (network, network.at(50)):
        assert stage.degree[-1] == 0
        assert len(stage.edges) == stage.nodes.links_before.iloc[-1]


@pytest.mark.parametrize("model", [UNDIRECTED, DIRECTED])
def test_exports_keep_every_node_and_link(model):
    network = simulate.grow(model, 300, rng=1)
    graph, other, matrix = network.to_networkx(), network.to_igraph(), network.to_scipy()
    assert graph.is_directed() == other.is_directed() == network.directed
    assert [graph.degree(node) for node in range(300)] == other.degree() == network.degree.tolist()
    column = network.indegree if network.directed else network.degree
    assert np.array_equal(matrix.sum(axis=0), column)
    name = network.nodes.columns[0]
    assert graph.nodes[7][name] == other.vs[7][name] == network.nodes[name][7]


@pytest.mark.parametrize("name", ["e.csv", "e.tsv.gz", "it's.parquet"])
def test_files_hold_the_edges_and_exact_fitness(tmp_path, name):
    import duckdb

    network = simulate.grow(DIRECTED, 300, rng=1)
    network.write(tmp_path / name, nodes=tmp_path / f"n{name}")
    read = duckdb.read_parquet if "parquet" in name else duckdb.read_csv
    assert np.array_equal(read(str(tmp_path / name)).df()[["source", "target"]], network.edges)
    assert np.array_equal(read(str(tmp_path / f"n{name}")).df().alpha, network.nodes.alpha)
    assert len(list(tmp_path.iterdir())) == 2


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "e.csv").write_text("old")
    with pytest.raises(ValueError, match="Cannot write"):
        simulate.grow(DIRECTED, 30).write(tmp_path / "e.csv", nodes=tmp_path / "no" / "n.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("model", "n", "message"),
    [
        ("additive(1, links=3)", 3, "n must be larger than links"),
        ("additive(1)", 10.5, "whole number"),
        ("additive(1, links=1000)", 1e9, "memory is free"),
        ("directed(1e-12, 1, 1)", 100, "memory is free"),
        ("additive(a)", 10, "no value for a"),
        ("additive(unknown())", 10, "unknown"),
        ("additive(pareto(0.001))", 100, "Truncate"),
    ],
)
def test_bad_runs_are_refused(model, n, message):
    with pytest.raises(ValueError, match=message):
        simulate.grow(model, n, rng=1)
