"""That the examples and generated tables are true."""

import doctest
import importlib
import re
import runpy
import shlex
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from test_layout import SOURCES

from netgrowth import simulate
from netgrowth.cli import commands, main
from netgrowth.models.text.syntax import CALLS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "path", [path for path in SOURCES if b">>>" in (ROOT / path).read_bytes()], ids=str
)
def test_docstring_examples(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = ".".join(("netgrowth", *path.with_suffix("").parts)).removesuffix(".__init__")
    failed, tried = doctest.testmod(importlib.import_module(name))
    assert tried
    assert not failed


@pytest.mark.parametrize(
    "page", [p for p in PAGES if b"```pycon" in p.read_bytes()], ids=lambda p: p.name
)
def test_page_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.S))
    test = doctest.DocTestParser().get_doctest(source, {"__name__": "example"}, page.name, None, 0)
    with mock.patch.dict(CALLS):  # a page's own models must not outlive it
        assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed


def shell_examples():
    """Every command on the pages, the commands' own help included, except long reproductions."""
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = "|".join(command.__name__ for command in commands())
    found = set(re.findall(rf"(?:^ *|/)netgrowth ((?:{names}) .*)", text, re.M))
    return sorted(line for line in found if not re.search("--quick|zhang", line))


@pytest.mark.parametrize("command", shell_examples())
def test_shell_examples(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if command.startswith(("fit", "scores", "tail")):
        network = simulate.grow("ranking(1, 0.7)", 300, rng=1)
        network.write("citations.csv", nodes="papers.csv")
        edges = pd.read_csv("citations.csv")
        edges.assign(year=1700 + edges.source).to_csv("citations.csv", index=False)
    if command.startswith("audit"):
        simulate.grow(shlex.split(command)[2], 2000, rng=1).write("edges.csv", nodes="nodes.csv")
    seed = ["--seed", "1"] if command.startswith("validate") and "--seed" not in command else []
    assert main(shlex.split(command) + seed) == ("--against" in command)


def test_generated_tables_are_fresh():
    generate = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    for name, make in generate["QUICK"].items():
        page, _, block = generate["locate"](name)
        assert block.strip() == make().strip(), f"Run docs/generate.py: {name} in {page} is stale."
