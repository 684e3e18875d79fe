import csv
import io
import json
import subprocess
import sys

import pytest
from cyclopts import App

from netgrowth.cli import commands, main
from netgrowth.models.output.tables import render
from netgrowth.models.text.syntax import CALLS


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
        ["solve", "additive(1)", "--vary", "eta=indegree"],
        ["solve", "additive(a)", "--vary", "a=uniform(0,1):2:1"],
        ["sweep", "ranking(1, 1)", "--vary", "alpha=None"],
        ["sweep", "additive(1)", "--vary", "n=a"],
        ["grow", "additive(1)", "--seed", "1.5"],
        ["grow", "additive(1)", "--n", "100.000000000000001"],
        ["sweep", "additive(1)", "--workers", "1.5"],
        ["sweep", "additive(1)", "--measure", "mean_degree"],
        ["reproduce", "ergun-1", "--seed", "1.5"],
        ["reproduce", "ergun-1", "--workers", "0"],
        ["reproduce", "ergun-1", "--time", "year"],
        ["reproduce", "ergun-1", "--list"],
    ],
)
def test_bad_input_is_one_line_and_status_2(run, arguments):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(("text", "seed"), [(str(2**127 + 1), 2**127 + 1), ("1e23", 10**23)])
def test_a_long_seed_is_not_rounded(run, text, seed):
    _, out, _ = run("grow", "additive(1)", "--n", "10", "--seed", text, "--format", "json")
    assert json.loads(out)[0]["seed"] == seed


@pytest.mark.parametrize("command", commands(), ids=lambda command: command.__name__)
def test_each_option_has_help_of_its_own(command):
    arguments = App(default_command=command).assemble_argument_collection(parse_docstring=True)
    texts = [argument.parameter.help for argument in arguments if not argument.children]
    assert all(texts)
    assert len(set(texts)) == len(texts)


def test_a_sweep_over_sizes_does_not_claim_one_size(run):
    _, _, err = run("sweep", "additive(1)", "--n", "77", "--vary", "n=20,30", "--seed", "1")
    assert "in place of --n" in err
    assert "77" not in err


def test_only_a_measure_can_be_plotted(run):
    sweep = ["sweep", "additive(1)", "--n", "20", "--vary", "eta=1,2", "--plot", "p.png"]
    assert run(*sweep, "--measure", "replicate")[0] == 2


def test_solve_imports_nothing_heavy():
    script = (
        "import sys; from netgrowth.cli import main; main(['solve', 'multiplicative(power(2))']);"
        "print({'numba', 'pandas', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def test_text_in_a_table_stays_text():
    rows = [{"name": r"=1+a_b&\x|", "value": -1.5}, {"name": "-2", "value": float("inf")}]
    assert render(rows, "csv").splitlines()[1:] == [r"'=1+a_b&\x|,-1.5", "-2,inf"]
    assert r"=1+a\_b\&\textbackslash{}x\textbar{} & $-1.5$" in render(rows, "latex")
    assert r"| =1+a_b\&\\x\| | -1.5 |" in render(rows, "markdown")
    assert json.loads(render(rows, "json"))[1]["value"] == "inf"
