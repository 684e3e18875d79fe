"""The layout's rules, and that the examples and generated tables are true."""

import ast
import doctest
import importlib
import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pandas as pd
import pytest

from netgrowth import simulate
from netgrowth.cli import main

ROOT = Path(__file__).parent.parent
LEVELS = {"models": 0, "theory": 1, "simulate": 1, "validation": 2, "empirical": 2, "cli": 3}
SOURCES = sorted(path.relative_to(ROOT) for name in LEVELS for path in (ROOT / name).rglob("*.py"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_imports_run_one_way():
    crossings = set()
    for path in SOURCES:
        for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(path.parts):
                names = [node.module.split(".")[0]] if node.module else [n.name for n in node.names]
                crossings |= {(path.parts[0], name) for name in names}
            elif isinstance(node, ast.Import | ast.ImportFrom):
                assert "netgrowth" not in ast.unparse(node)
    assert ("theory", "models") in crossings
    assert [(a, b) for a, b in crossings if LEVELS[a] <= LEVELS[b]] == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("netgrowth", *path.parts[:-1])) for path in SOURCES}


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
    assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test).failed


def shell_examples():
    """Every command on the pages, the commands' own help included, except long reproductions."""
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    found = set(
        re.findall(
            r"(?:^ *|/)netgrowth ((?:solve|derive|grow|validate|sweep|fit|reproduce) .*)",
            text,
            re.M,
        )
    )
    return sorted(line for line in found if not re.search("--quick|zhang", line))


@pytest.mark.parametrize("command", shell_examples())
def test_shell_examples(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if command.startswith("fit"):
        network = simulate.grow("ranking(1, 0.7)", 300, rng=1)
        network.write("citations.csv", nodes="papers.csv")
        edges = pd.read_csv("citations.csv")
        edges.assign(year=1700 + edges.source).to_csv("citations.csv", index=False)
    seed = ["--seed", "1"] if command.startswith("validate") and "--seed" not in command else []
    assert main(shlex.split(command) + seed) == ("--against" in command)


def test_generated_tables_are_fresh():
    generate = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    for name, make in generate["QUICK"].items():
        page, _, block = generate["locate"](name)
        assert block.strip() == make().strip(), f"Run docs/generate.py: {name} in {page} is stale."
