import gzip

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from netgrowth import empirical, simulate

LINKS = [(2, 1), (3, 1), (4, 2), (4, 3), (5, 1), (5, 4)]
EXPECTED = sorted((s - 1, t - 1) for s, t in LINKS)


def lines(pattern, links=LINKS):
    return "".join(
        pattern.format(s, t, y=2000 + s, d=10 + s, a="xabcde"[s], b="xabcde"[t]) for s, t in links
    )


def read(tmp_path, text, name="e.csv", **options):
    data = text.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    return empirical.read(tmp_path / name, **options)


def edges_of(network):
    return sorted(map(tuple, network.edges.tolist()))


@pytest.mark.parametrize("name", ["e[1].csv", "e.txt.gz"])
@pytest.mark.parametrize(
    "text",
    [
        lines("{},{}\n"),
        lines("{a},{b}\n"),
        "Target , Source\r\n" + lines(" {1} , {0} \r\n\r\n"),
        "paper,ref\n" + lines("{},{}\n"),
        "# a note, with commas\n# FromNodeId\tToNodeId\n" + lines("{}\t{}\n") + "# the end\n",
        "% one\n%two words\n" + lines("  {}   {}  1 \n"),
        "\ufeffMy links, 2020;;\n;;\nCITED;Citing;Date\n"
        + lines("{b};{a};{d}.01.{y}\n", LINKS[::-1]),
        "sep=|\nfrom|to|year|\n" + lines('"{a}"|"{b}"|{y}|\n', LINKS[::-1]),
        "citing,cited,when published date\n" + lines('{a},{b},"March {d}, {y}"\n', LINKS[::-1]),
        "citing,cited\n" + lines("{a},{b}\n", LINKS[::-1]),
        "citing,cited\n------,-----\n" + lines("{},{}\n"),
        " citing | cited \n--------+-------\n" + lines("      {} |     {}\n"),
        "| citing | cited |\n|---|:--|\n" + lines("| {} | {} |\n"),
    ],
    ids=range(13),
)
def test_files_as_people_save_them(tmp_path, text, name):
    assert edges_of(read(tmp_path, text, name)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message", "remedy"),
    [
        (lines("{1},{0}\n"), "swap=True", {"swap": True}),
        (lines("{b},{a}\n"), "swap=True", {"swap": True}),
        ("u,v,w\n" + lines("9,{},{}\n"), "source=", {"source": "v", "target": "w"}),
        ("u,v\n" + lines("{a},{b}\n"), "header=", {"header": True}),
        ("from,to,date\n" + lines("{a},{b},0{0}/01/2004\n"), "dayfirst=", {"dayfirst": True}),
        ("from,to,year,date\n" + lines("{a},{b},{y},x\n"), "time=", {"time": "year"}),
    ],
    ids=range(6),
)
def test_an_ambiguous_file_names_the_option_that_settles_it(tmp_path, text, message, remedy):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)
    assert edges_of(read(tmp_path, text, **remedy)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("from,to\n", {}, "no links"),
        ("cited,date\na,2001\nb,2002\n", {}, "needs a source and a target"),
        ("from,to\n2,1\n3,\n", {}, "lacks one end"),
        ("from,to\n2,1\n3,Smith, J\n", {}, "more than 2 cells"),
        ("from,to\na,b\nb,c\nc,a\nb,a\nc,b\na,c\n", {}, "Give times"),
        (lines("{},{}.0\n"), {}, r"spelt in two ways, as \['2', '2.0'"),
        (lines("{},{}\n") + "1.23457E+11,5\n", {}, "a spreadsheet has rounded"),
        (lines("00{},{}\n"), {}, "spelt in two ways"),
        ("from,to\n10.1/AB,10.1/aa\n10.1/AC,10.1/ab\n", {}, "spelt in two ways"),
        ("from,to,year\n2,1,2001\n3,1,soon\n", {}, "'soon'"),
        (lines("{},{}\n"), {"nodes": {1: 2001, 2: 2002}}, r"misses 3 linked nodes, such as \['3'"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text, **options)


def test_ids_stay_text_and_every_link_and_node_is_kept(tmp_path):
    (tmp_path / "n.csv").write_text(
        "id,year,zip\n007,2003,01\nNA,2001,02\nC#,2002,03\n7,2000,04\n0704.10,2004,05\n"
    )
    text = "citing,cited\nC#,NA\nC#,NA\n007,007\n007,C#\nNA,007\n0704.10,NA\n"
    network = read(tmp_path, text, nodes=tmp_path / "n.csv")
    assert network.nodes.id.tolist() == ["7", "NA", "C#", "007", "0704.10"]
    assert network.nodes.zip[0] == "04"
    assert edges_of(network) == [(1, 3), (2, 1), (2, 1), (3, 2), (3, 3), (4, 1)]
    assert network.to_networkx().number_of_edges("C#", "NA") == 2
    assert len(network.at(3).edges) == 2


def test_tables_and_graphs(tmp_path):
    frame, years = pd.DataFrame(LINKS, columns=["source", "target"]), np.arange(2001, 2006)
    graph = igraph.Graph(n=5, edges=EXPECTED, directed=True, vertex_attrs={"year": years.tolist()})
    for kind in ("graphml", "gml", "net"):
        graph.write(str(tmp_path / f"g.{kind}"))
    (tmp_path / "y.clu").write_text("*vertices 5\n" + "\n".join(map(str, years)))
    for edges, nodes in [
        (frame, None),
        (frame.astype(float), years),
        (frame, pd.Series(pd.date_range("2001", periods=5), index=range(1, 6))),
        (nx.DiGraph(LINKS), None),
        (nx.Graph(LINKS), None),
        (graph, None),
        (tmp_path / "g.graphml", None),
        (tmp_path / "g.gml", None),
        (tmp_path / "g.net", tmp_path / "y.clu"),
    ]:
        assert edges_of(empirical.read(edges, nodes)) == EXPECTED


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("model", ["directed(0.4, power(2), 1)", "ranking(1, 0.5, removal=0.01)"])
def test_a_grown_network_reads_back(tmp_path, model, suffix):
    network, paths = (
        simulate.grow(model, 200, rng=1),
        (tmp_path / f"e.{suffix}", tmp_path / f"n.{suffix}"),
    )
    network.write(*paths)
    again = empirical.read(*paths)
    assert np.array_equal(again.edges, network.edges)
    pd.testing.assert_frame_equal(
        again.nodes.drop(columns="id"), network.nodes, check_dtype=False, check_exact=True
    )


IDS = st.text("=+-@'\",;#%0a. é", min_size=1, max_size=4).filter(lambda text: text == text.strip())


@settings(max_examples=40)
@given(st.lists(IDS, min_size=4, max_size=4, unique=True), st.sampled_from(["csv", "tsv", "txt"]))
def test_any_ids_read_back_and_none_is_a_formula(tmp_path_factory, ids, suffix):
    folder = tmp_path_factory.mktemp("ids")
    nodes = pd.DataFrame({"id": ids, "date": pd.date_range("2001-02-01", periods=4)})
    network = empirical.read(pd.DataFrame({"citing": ids[1:3], "cited": ids[:2]}), nodes)
    paths = folder / f"e.{suffix}", folder / f"n.{suffix}"
    network.write(*paths)
    written = pd.read_csv(paths[1], sep={"csv": ",", "tsv": "\t", "txt": " "}[suffix], dtype=str).id
    assert not written.str.startswith(("=", "@")).any()
    again = empirical.read(*paths)
    assert again.nodes.id.tolist() == ids
    assert np.array_equal(again.value("time"), network.value("time"))
    assert np.array_equal(again.edges, network.edges)
