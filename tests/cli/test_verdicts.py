"""The commands `audit` and `validate`."""

import io

import networkx
import pandas as pd
import pytest

from netgrowth import simulate
from netgrowth.cli import main


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(uniform(0, 1), links={1: 0.5, 3: 0.5})",
        "directed(0.3, power(2), 1)",
        "bollobas(0.3, 0.4, 1, 0.5)",
        "ranking(1, 0.7, ranker=promoted, removal=0.002)",
    ],
)
def test_a_saved_network_needs_its_node_table(model, capsys):
    simulate.grow(model, 3000, rng=1).write("edges.csv", "nodes.csv")
    assert main(["audit", "edges.csv", model, "--nodes", "nodes.csv"]) == 0
    assert capsys.readouterr().out.startswith("Verdict: agrees")
    # Bollobás' nodes have no values, and the rows show when each came.
    statuses = (0,) if model.startswith("bollobas") else (2, 3)
    assert main(["audit", "edges.csv", "--model", model]) in statuses


@pytest.mark.parametrize("name", [str, "n{}".format])
def test_an_undirected_edge_list_may_run_either_way(name, capsys):
    links = sorted(networkx.barabasi_albert_graph(5000, 2, 1).edges, key=max)
    pd.DataFrame([map(name, link) for link in links], columns=["source", "target"]).to_csv(
        "edges.csv", index=False
    )
    assert main(["audit", "edges.csv", "additive(2, 2)", "--plot", "audit.png"]) == 0
    capsys.readouterr()
    assert main(["audit", "edges.csv", "additive(5, 2)", "--format", "csv"]) == 1
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table.observed[table.key == "degree"].sum() == 2 * 4900


def test_validate_is_short_unless_asked(capsys):
    arguments = ["validate", "additive(1)", "--n", "5000", "--seed", "1"]
    assert main(arguments) == 0
    short = capsys.readouterr().out
    assert short.startswith("Verdict: agrees")
    assert len(short.splitlines()) < 12
    main([*arguments, "--table"])
    long = capsys.readouterr().out
    assert long.startswith(short)
    assert "simulated" in long.removeprefix(short)
