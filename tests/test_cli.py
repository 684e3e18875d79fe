import csv
import io
import json
import subprocess
import sys

import pytest

from netgrowth.cli import main
from netgrowth.models.formats import render
from netgrowth.models.syntax import CALLS


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(list(arguments))
        return status, *capsys.readouterr()

    return run


def test_help_lists_every_model_and_law(run):
    status, out, _ = run("--help")
    assert status == 0
    assert [word for word in CALLS if word not in out] == []


def test_solve_over_a_range_that_includes_its_end(run):
    _, out, _ = run("solve", "additive(a)", "--vary", "a=0.1:0.3:0.1", "--format", "json")
    assert [(row["a"], round(row["exponent"], 12)) for row in json.loads(out)] == [
        (0.1, 2.1),
        (0.2, 2.2),
        (0.3, 2.3),
    ]


def test_vary_takes_laws(run):
    _, out, _ = run(
        "solve", "additive(1)", "--vary", "eta=uniform(0,1),{1:0.5,3:0.5}", "--format", "csv"
    )
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [(row["eta"], float(row["exponent"])) for row in rows] == [
        ("uniform(0, 1)", 2.5),
        ("{1: 0.5, 3: 0.5}", 4),
    ]


def test_derive_and_grow(run, tmp_path):
    assert "gamma = eta/l + 2" in run("derive", "additive(eta=eta, links=l)")[1]
    assert run("grow", "additive(1)", "--n", "1e3", "--out", "e.csv", "--plot", "p.png")[0] == 0
    assert len((tmp_path / "e.csv").read_text().splitlines()) == 1000
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "status"), [([], 0), (["--against", "additive(2)"], 1), (["--n", "100"], 3)]
)
def test_the_exit_status_is_the_verdict(run, options, status):
    assert run("validate", "additive(1)", "--seed", "1", *options)[0] == status


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", "additive(-1)"],
        ["solve", "multiplicative(pareto(2))"],
        ["solve", "additive(a)", "--vary", "a=0:1:1e-9"],
        ["solve", "additive(a)", "--vary", "a"],
        ["slove", "additive(1)"],
        ["grow", "additive(1)", "--n", "10.5"],
        ["grow", "additive(1)", "--n", "1e9", "--out", "missing/e.csv"],
        ["grow", "additive(1)", "--out", "e.xlsx"],
        ["validate", "additive(1)", "--plot", "missing/p.png"],
    ],
)
def test_bad_input_is_one_line_and_status_2(run, arguments):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_solve_imports_nothing_heavy():
    script = (
        "import sys; from netgrowth.cli import main; main(['solve', 'multiplicative(power(2))']);"
        "print({'numba', 'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def test_text_in_a_table_stays_text():
    rows = [{"name": r"=1+a_b&\x|", "value": -1.5}, {"name": "-2", "value": float("inf")}]
    assert render(rows, "csv").splitlines()[1:] == [r"'=1+a_b&\x|,-1.5", "-2,inf"]
    assert r"=1+a\_b\&\textbackslash{}x\textbar{} & -1.5" in render(rows, "latex")
    assert r"| =1+a_b\&\\x\| | -1.5 |" in render(rows, "markdown")
    assert json.loads(render(rows, "json"))[1]["value"] == "inf"
