"""The command `tail`, on each form in which a file holds degrees."""

import json

import networkx
import pytest

from netgrowth import empirical, simulate
from netgrowth.cli import main

NETWORK = simulate.grow("additive(eta=1, links={1: 0.5, 2: 0.3, 5: 0.2})", 600, rng=1)
EXPECTED = empirical.tail(NETWORK, resamples=100, rng=1)
NUMBERED = list(enumerate(NETWORK.degree))


def run(path, capsys, *options):
    arguments = ["tail", str(path), "--seed", "1", "--resamples", "100", "--format", "json"]
    status = main([*arguments, *options])
    out, err = capsys.readouterr()
    return (json.loads(out) if status == 0 else status), err


def rows(form, head=""):
    return head + "".join(form.format(node=node, k=k) + "\n" for node, k in NUMBERED)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (rows("{k}"), []),
        (rows("{k}.0\r\n", "\ufeffDegree\r\n"), []),
        (rows(" {k}", "# my degrees\n"), []),
        (rows("{k}", "Degrees of my network\n\ndegree\n"), []),
        (rows("{k},", "degree,\n"), []),
        (rows("n{node};{k}", "Node;Degree\n"), ["--column", "degree"]),
        (rows("{node}\t{k}"), ["--column", "1"]),
    ],
    ids=range(7),
)
def test_listed_degrees(text, options, tmp_path, capsys):
    path = tmp_path / "degrees.txt"
    path.write_bytes(text.encode())
    (fit,), _ = run(path, capsys, *options)
    assert (fit["exponent"], fit["p_value"]) == (EXPECTED.exponent, EXPECTED.p_value)


def test_an_edge_list_needs_no_order_and_is_given_no_direction(tmp_path, capsys):
    path = tmp_path / "links.csv"
    links = sorted(f"n{a},n{b}" if (a + b) % 2 else f"n{b},n{a}" for a, b in NETWORK.edges.tolist())
    path.write_text("\n".join(["source,target", *links]))
    fits, _ = run(path, capsys)
    assert [fit["kind"] for fit in fits] == ["degree", "indegree", "outdegree"]
    assert fits[0]["exponent"] == EXPECTED.exponent
    (swapped,), _ = run(path, capsys, "--swap", "--kind", "indegree")
    assert swapped["exponent"] == fits[2]["exponent"] != fits[1]["exponent"]


def test_an_undirected_file_has_only_its_degree(tmp_path, capsys):
    networkx.write_graphml(NETWORK.to_networkx(), tmp_path / "graph.graphml")
    (fit,), _ = run(tmp_path / "graph.graphml", capsys)
    assert (fit["kind"], fit["exponent"]) == ("degree", EXPECTED.exponent)


def test_a_constant_outdegree_is_passed_over_aloud(tmp_path, capsys):
    simulate.grow("additive(eta=1)", 500, rng=1).write(tmp_path / "tree.csv")
    fits, err = run(tmp_path / "tree.csv", capsys)
    assert [fit["kind"] for fit in fits] == ["degree", "indegree"]
    assert "different outdegrees" in err


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (rows("{node},{k}", "node,degree\n"), [], "--column"),
        (rows("{node},{k}", "degree,count\n"), ["--column", "degree"], "histogram"),
        (rows("{k}") + "NA\n", [], "Line 601"),
        (rows("{k}", "degree\nNA\n"), [], "header"),
        (rows("{k}") + f"{NETWORK.degree.sum()}\n", [], "total"),
        (rows("{k}") + "2.5\n", [], "Line 601"),
        (rows("{k}") + "1,204\n", ["--column", "0"], "Line 601"),
        (rows("{k}") + "1,204\n", [], "Line"),
        (rows("{node},{k}", "node,degree\n"), ["--column", "degre"], "Did you mean degree"),
    ],
    ids=range(9),
)
def test_what_is_not_a_list_of_degrees_is_refused(text, options, message, tmp_path, capsys):
    (tmp_path / "degrees.csv").write_text(text)
    status, err = run(tmp_path / "degrees.csv", capsys, *options)
    assert status == 2
    assert message in err
