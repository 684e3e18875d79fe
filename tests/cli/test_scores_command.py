"""The command `scores`."""

import json
from pathlib import Path

import pandas as pd
import pytest

from netgrowth.cli import main

COMMAND = ["scores", "e.csv", "--nodes", "n.csv"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("e.csv").write_text("citing,cited\nc,a\nd,a\nd,c\ne,a\ne,b\ne,c\n")
    dates = ["2001-02-03"] * 2 + ["2002-02-03"] * 3
    pd.DataFrame({"id": list("abcde"), "date": dates}).to_csv("n.csv", index=False)


def test_it_shows_the_top_and_saves_all(capsys):
    options = ["--ranker", "rescaled(1)", "--top", "1", "--output", "s.csv", "--plot", "b.png"]
    assert main([*COMMAND, *options, "--format", "json"]) == 0
    shown = capsys.readouterr()
    best = {"rank": 1, "id": "c", "time": "2002-02-03", "indegree": 2, "score": 2**0.5}
    assert json.loads(shown.out) == [pytest.approx(best)]
    assert "Age bias" in shown.err
    saved = pd.read_csv("s.csv")
    assert (saved.id.tolist(), saved["rank"].tolist()) == (list("cadeb"), [1, 2, 3, 3, 5])
    assert Path("b.png").stat().st_size


def test_scores_are_shown_even_if_there_is_no_bias_to_measure(capsys):
    Path("n.csv").write_text("id,year\n" + "".join(f"{name},2001\n" for name in "abcde"))
    assert main(COMMAND) == 0
    shown = capsys.readouterr()
    assert "indegree" in shown.out and "one time" in shown.err


@pytest.mark.parametrize("options", [["--output", "n.csv"], ["--ranker", "best"], ["--top", "0"]])
def test_bad_options_are_refused_before_reading(options, capsys):
    assert main(COMMAND + options) == 2
    assert not capsys.readouterr().out
