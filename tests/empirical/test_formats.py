"""Each format that is read directly, and the account of every row."""

import bz2
import gzip
import io
import lzma
import zipfile

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from test_reading import EXPECTED, LINKS, edges_of, lines

from netgrowth import empirical, simulate
from netgrowth.cli import main

CSV = "citing,cited\n" + lines("{a},{b}\n")
NAMED = [("xabcde"[s], "xabcde"[t]) for s, t in LINKS]
YEARS = {name: 2001 + i for i, name in enumerate("abcde")}
REFERENCES = {name: [t for s, t in NAMED if s == name] for name in "edcba"}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, name="e.txt", nodes=None, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if isinstance(nodes, str):
            (tmp_path / "n.csv").write_text(nodes)
            nodes = "n.csv"
        return empirical.read(name, nodes, **options)

    return read


def named_edges(network):
    return sorted(map(tuple, network.value("id")[network.edges].tolist()))


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as writer:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return buffer.getvalue()


MATRIX = "%%MatrixMarket matrix coordinate pattern general\n% a note\n5 5 6\n" + lines("{} {}\n")
PAJEK = "*Vertices 5\n*Arcs\n" + lines("{} {}\n")
FILES = {
    "e.tsv": "citing\tcited\ttitle\n" + lines("{a}\t{b}\tok\n").replace("ok", '"open', 2),
    "returns.csv": CSV.replace("\n", "\r\r\n"),
    "mac.csv": CSV.replace("\n", "\r"),
    "joined.csv": CSV.replace("d,b\n", "d,b\n\ufeffciting,cited\n"),
    "comment.txt": lines("{} {}\n").replace("4 2\n", "4 2\n#second batch\n#2 5\n"),
    "words.txt": lines("{a} {b}\n").replace("d b\n", 'd b\n#second batch\n# a "note\n'),
    "padded.csv": "from,to\n" + lines('"{a}" , "{b}" \n'),
    "gephi.csv": "Source,Target,timeset,sentiment,candidate\n" + lines("{},{},,1,x\n"),
    "decimal.txt": lines("{} {} 0,5\n"),
    "newline.csv": "from,to,note\n" + lines('{a},{b},"one\n# two\n\n9,9,three"\n'),
    "long.csv": "from,to,note\n" + lines("{a},{b}," + '"' + "x, " * 800_000 + '"\n'),
    "e.csv.bz2": bz2.compress(CSV.encode()),
    "e.xz": lzma.compress(CSV.encode()),
    "misnamed.csv": gzip.compress(CSV.encode()),
    "e.zip": zipped(**{"README.md": "Links", "__MACOSX/._e.csv": "x", "data/e.csv": CSV}),
    "matrix.zip": zipped(**{"readme.html": "<p>", "e.mtx": MATRIX.replace("%%", "%")}),
    "e.xlsx": workbook(Sheet=[["My links", ""], ["", ""], ["citing", "cited"], *LINKS]),
    "two.xlsx": workbook(Notes=[["x"]], Edges=[["from", "to"], *NAMED]),
    "matrix.txt": MATRIX,
    "symmetric.mtx": MATRIX.replace("general", "symmetric"),
    "e.adjlist": "#script.py -x\n# GMT\n# \na\nb a\nc a\nd b c\ne a d\n",
    "ragged.txt": "1\n2 1\n3 1\n4 2 3\n5 1 4\n",
    "e.edgelist": lines("{} {} {{'weight': np.float64(1.0), 'kind': 'a, b'}}\n"),
    "bare.edgelist": lines("{a},{b},{{}}\n"),
    "arcs.net": PAJEK + "*Edges\n",
    "edges.net": PAJEK.replace("*Arcs", "*Edges\n*Arcs"),
    "e.net.gz": gzip.compress(PAJEK.encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_formats(read, name):
    assert edges_of(read(FILES[name], name)) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "names", "told"),
    [
        ("utf-16", "Åsa Böhm Çelik Dörr Évora", False),
        ("cp1252", "Åsa Böhm Çelik Dörr Évora", False),
        ("cp1251", "Иванов Петров Сидоров Попов Смирнов", False),
        ("cp1250", "Wałęsa Dvořák Żak Šimek Kovács", True),
        ("utf-8", "é ;é +é- =é é#", False),
    ],
)
def test_encodings(read, encoding, names, told):
    names = names.split()
    text = "citing,cited\n" + "".join(f"{names[s]},{names[t]}\n" for s, t in EXPECTED)
    network = read(text.encode(encoding), encoding=encoding if told else None)
    assert network.nodes.id.tolist() == names
    assert encoding in network.origin.format


def test_a_compressed_file_behind_a_link(tmp_path):
    (tmp_path / "blob").write_bytes(gzip.compress(CSV.encode()))
    (tmp_path / "e.csv.gz").symlink_to(tmp_path / "blob")
    assert edges_of(empirical.read(tmp_path / "e.csv.gz")) == EXPECTED


REFUSED = {
    "cut.gz": (gzip.compress(CSV.encode() * 999)[:-9], "cut short"),
    "cut.zip": (zipped(a=CSV)[:-30], "cut short"),
    "two.zip": (zipped(a=CSV, b=CSV), "not one table"),
    "sheets.xlsx": (workbook(A=LINKS, B=LINKS), "has the sheets"),
    "rounded.xlsx": (workbook(A=[["from", "to"], [10**17 + 1, 1]]), "rounded"),
    "open.csv": ('from,to,note\nb,a,x\nc,a,"open\nc,b,x\n', "Line 3 .* stray quote"),
    "pair.csv": ('from,to,note\nb,a,"open\nc,a,x\nc,b,12"\n', "Line 2 .* stray quote"),
    "long.csv": ("from,to\n" + "2,1\n" * 5000 + "3,1,x\n", "Line 5,002 .* more than 2"),
    "short.txt": ("2 1\n" * 5000 + "3\n", "Line 5,001 .* lacks one end"),
    "ragged.txt": ("2 1\n" * 5000 + "3 1 2\n", "Line 5,001 .* another number of cells"),
    "na.csv": (lines("{},{}\n") + "NA,5\n", "Line 7 .* lacks one end"),
    "error.csv": (CSV + "#N/A,a\n", "Line 8 .* lacks one end"),
    "respelt.csv": (lines("{},{}\n") + "5,3.0\n", "spelt in two ways"),
    "digits.csv": (lines("{},{}\n") + "5,\uff13\n", "spelt in two ways"),
    "size.txt": ("5 5 6\n" + lines("{} {}\n"), "another number of cells"),
    "even.txt": ("2 0 1\n3 1 2\n4 1 3\n5 2 4\n", "may not start with the two ends"),
    "papers.csv": ("b,2002,a\nc,2003,a; b\n", "may not start with the two ends"),
    "dense.csv": ("0,0,0\n1,0,0\n1,1,0\n", "3 columns and no header"),
    "nodes.csv": ("id,title\n1,One\n2,Two\n", "table of nodes"),
    "e.json": ('{"links": [\n[2, 1],\n[3, 1]]}', "JSON"),
    "doubt.csv": (CSV + "#c,a\n", "comments="),
    "short.mtx": (MATRIX.replace("5 5 6", "5 5 7"), "Matrix Market"),
    "oblong.mtx": (MATRIX.replace("5 5 6", "5 6 6"), "square"),
    "mixed.net": (PAJEK + "*Edges\n1 2\n", "both with and without"),
    "prose.csv": ("id,year,references\na,2001,\nb,2002,Smith (1990); Lee\n", "no reference"),
    "span.csv": ("citing,cited,timespan\n" + lines("{},{},P{d}Y\n"), "timespan"),
    "cited.csv": ("citing,cited,cited_year\n" + lines("{},{},{y}\n"), "cited_year"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_no_whole_edge_list_is_refused(read, name):
    content, message = REFUSED[name]
    with pytest.raises(ValueError, match=message):
        read(content, name)


OTHER_LINES = {"": "blank", " , ": "blank", "# a, b": "comment", "%note": "comment"}


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*OTHER_LINES, "{},{},x", '{},"{}","two\nlines"']), max_size=12))
def test_every_line_is_counted(tmp_path_factory, body):
    body = [*body, "{},{},x"]
    text = "\n".join(["from,to,note", *(line.format(i + 1, 0) for i, line in enumerate(body))])
    path = tmp_path_factory.mktemp("count") / "e.csv"
    path.write_text(text)
    network = empirical.read(path)
    kinds = [OTHER_LINES.get(line, "link") for line in body]
    rows = network.origin.inputs[0].rows
    assert len(network.edges) == kinds.count("link")
    assert all(rows[kind] == kinds.count(kind) for kind in kinds)
    assert sum(rows.values()) == text.count("\n") + 1


def test_ids_that_start_with_a_comment_mark(read):
    tags = "".join(f"#{s} #{t}\n" for s, t in NAMED)
    assert edges_of(read(tags)) == edges_of(read("# tags\nfrom to\n" + tags)) == EXPECTED
    assert len(read(CSV + "#f,e\n").edges) == 7
    assert [len(read(CSV + "#c,a\n", comments=said).edges) for said in (True, False)] == [6, 7]


def test_a_column_by_number_makes_no_header(read):
    for source, target in [(0, 1), ("0", "1")]:
        assert len(read("1 0\n2 0\n2 1\n", source=source, target=target).edges) == 3


def test_incomplete_rows_can_be_skipped_and_are_counted(read):
    network = read(CSV + "f,\n,a\n", skip_incomplete=True)
    assert edges_of(network) == EXPECTED
    assert network.origin.inputs[0].rows == {"link": 6, "header": 1, "skipped": 2}


@pytest.mark.parametrize("name", ["PY", "creation", "Publication Year", "created_at", "pubDate"])
def test_a_name_that_means_arrival_is_the_time(read, name):
    rows = "".join(f"{node},{9 - i},{year}\n" for i, (node, year) in enumerate(YEARS.items()))
    network = read(CSV, nodes=f"ID,Times Cited,{name}\n{rows}")
    assert network.nodes.time.tolist() == list(YEARS.values())
    assert name in str(network)


@pytest.mark.parametrize("name", ["Times Cited", "updated_date", "timespan", "cited_year"])
def test_any_other_is_a_message_that_lists_the_columns(read, name):
    nodes = f"id,{name}\n" + "".join(f"{node},{-year}\n" for node, year in YEARS.items())
    with pytest.raises(ValueError, match=f"'id', '{name}'.*time=False"):
        read(CSV, nodes=nodes)
    assert edges_of(read(CSV, nodes=nodes, time=False)) == EXPECTED


@pytest.mark.parametrize(
    "times",
    [
        "20010315 2002 20030704 2004 20051120",
        "2001-03-15 2002 200307 2004-01 2005.0",
        "2001-03-15 2001-05-01 2001-07-04 2001 2001-12",  # d and e follow what they cite
    ],
)
def test_years_among_full_dates(read, times):
    rows = [f"{node},{time}\n" for node, time in zip("abcde", times.split(), strict=True)]
    assert read(CSV, nodes="id,date\n" + "".join(rows[::-1])).nodes.id.tolist() == list("abcde")


@pytest.mark.parametrize("unknown", ["0", "0000", "9999", "", "NA"])
@pytest.mark.parametrize("form", ["{}", "{}-06-01"])
def test_an_unknown_year_is_not_the_oldest(read, unknown, form):
    times = {node: form.format(year) for node, year in YEARS.items()} | {"c": unknown}
    nodes = "id,year\n" + "".join(f"{node},{time}\n" for node, time in times.items())
    with pytest.raises(ValueError, match=r"Line 4 .* no time"):
        read(CSV, nodes=nodes)
    network = read(CSV, nodes=nodes, skip_incomplete=True)
    assert named_edges(network) == [link for link in NAMED if "c" not in link]
    assert list(network.origin.left_out.values()) == [1, 2]


def test_a_step_of_0_is_a_time(read):
    assert read(CSV, nodes=dict(zip("abcde", [0, 10, 500, 1000, 2000], strict=True))).n == 5


@pytest.mark.parametrize("spell", ["; ".join, "|".join, ", ".join, " ".join, str, list])
def test_papers_with_lists_of_references(tmp_path, spell):
    def address(name):
        return f"https://openalex.org/W{name}"

    papers = pd.DataFrame(
        {
            "doi": [f"10.1/{name}" for name in "edcbaf"],
            "id": [address(name) for name in "edcbaf"],
            "source": "A Journal",
            "publication_year": [2005, 2004, 2003, 2002, 2001, 2006],
            "publication_date": [f"{year}-02-03" for year in (2005, 2004, 2003, 2002, 2001, 2006)],
            "cited_by_count": 1,
            "referenced_works": [
                *(spell([*map(address, cited), "W9"]) for cited in REFERENCES.values()),
                spell([]),
            ],
        }
    )
    path = tmp_path / "papers.csv"
    papers.to_csv(path, index=False)
    for table in (papers, path):
        network = empirical.read(table)
        assert (network.n, edges_of(network)) == (6, EXPECTED)
        assert "5 references to works outside" in str(network)
        assert "publication_date" in network.origin.time


def test_lists_under_any_name_and_dois_as_they_come(read):
    doi = {name: f"10.1/{name.upper()}3.0.CO;2-1" for name in "abcde"}
    rows = [f"{doi[s]},{'; '.join(doi[t].lower() for t in REFERENCES[s])}\n" for s in "abcde"]
    for header in ("DOI,References\n", "citing,cited\n", "paper,bibliography\n"):
        assert edges_of(read(header + "".join(rows))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "citing,cited\nJo,Ann\nJo Ann,Jo\nBo,Jo Ann\nX,Jo Z\n",
        "paper,references\nb,a\nc,b\nd,c\ne,a\n",
        "id,parent\n2,1\n3,1\n4,2\n5,4\n",
    ],
)
def test_a_tree_is_not_taken_for_a_table_of_papers(read, text):
    assert len(read(text).edges) == 4


def test_a_list_column_of_parquet(tmp_path):
    import duckdb

    papers = pd.DataFrame({"id": list(REFERENCES), "refs": list(REFERENCES.values())})
    duckdb.from_df(papers).write_parquet(str(tmp_path / "p.parquet"))
    assert edges_of(empirical.read(tmp_path / "p.parquet")) == EXPECTED


@pytest.mark.parametrize("kind", ["gml", "graphml", "pajek"])
@pytest.mark.parametrize("names", ["abcde", "43210"])
def test_graph_files_match_a_table_of_years_by_label(tmp_path, kind, names):
    graph = nx.DiGraph()
    graph.add_nodes_from(names[i] for i in (3, 1, 4, 0, 2))
    graph.add_edges_from((names[s], names[t]) for s, t in EXPECTED)
    getattr(nx, f"write_{kind}")(graph, tmp_path / f"g.{kind}")
    years = pd.DataFrame({"id": list(names), "year": list(YEARS.values())})
    network = empirical.read(tmp_path / f"g.{kind}", years)
    assert (network.nodes.id.tolist(), edges_of(network)) == (list(names), EXPECTED)


def test_a_partition_under_time(read, tmp_path):
    (tmp_path / "y.clu").write_text("*Vertices 5\n2001\n2002\n2003\n2004\n2005\n")
    assert read(PAJEK, "g.net", time="y.clu").nodes.time.tolist() == list(YEARS.values())


@pytest.mark.parametrize("export", ["to_networkx", "to_igraph"])
@pytest.mark.parametrize(
    "model", ["additive(2, 2)", "ranking(1, 0.5, removal=0.01)", "directed(0.4, power(2), 1)"]
)
def test_an_exported_graph_reads_back(model, export):
    network = simulate.grow(model, 200, rng=1)
    once = empirical.read(getattr(network, export)())
    for again in (once, empirical.read(getattr(once, export)())):
        assert edges_of(again) == edges_of(network)
        assert np.array_equal(again.active, network.active)
        assert again.at(50).n == 50


def test_numbers_as_ids_are_exact_or_refused():
    for large in (np.float64(2**53), np.float32(2**24)):
        frame = pd.DataFrame({"from": [large + 2], "to": [large]})
        with pytest.raises(ValueError, match="too large to be exact"):
            empirical.read(frame, {large: 1, large + 2: 2})
    exact = pd.DataFrame({"from": [2**60 + 1], "to": [2**60]})
    assert empirical.read(exact).nodes.id.tolist() == [str(2**60), str(2**60 + 1)]
    graph = igraph.Graph([(1, 0)], directed=True, vertex_attrs={"name": [704.0, 704.1]})
    assert empirical.read(graph).nodes.id.tolist() == ["704", "704.1"]


def test_the_command_shows_how_it_read_and_the_input_is_safe(read, capsys):
    network = read(CSV, "e.csv", nodes="id,PY\n" + "".join(f"{n},{y}\n" for n, y in YEARS.items()))
    main(["fit", "e.csv", "--nodes", "n.csv"])
    shown = capsys.readouterr().out
    assert str(network) in shown
    assert all(part in shown for part in ("comma-separated", "from 'citing' to 'cited'", "'PY'"))
    with pytest.raises(ValueError, match="overwrite the input"):
        network.write("n.csv")
