"""The rules of the layout, which contributing.md explains."""

import ast
import graphlib
import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
LEVELS = {"models": 0, "theory": 1, "simulate": 1, "validation": 2, "empirical": 2, "cli": 3}
MOST_FILES = 12
SOURCES = sorted(path.relative_to(ROOT) for name in LEVELS for path in (ROOT / name).rglob("*.py"))
TREES = {path: ast.parse((ROOT / path).read_text(encoding="utf-8")) for path in SOURCES}


class Import(NamedTuple):
    importer: Path
    file: Path
    name: str | None  # None where the whole file is imported


def file_of(module):
    candidates = module / "__init__.py", module.with_suffix(".py")
    return next((path for path in candidates if path in TREES), None)


def imports():
    """Each import within the project, those in functions and for type checkers included."""
    for path, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                for alias in node.names:
                    if submodule := file_of(module / alias.name):
                        yield Import(path, submodule, None)
                    else:
                        yield Import(path, file_of(module), alias.name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                assert "netgrowth" not in ast.unparse(node)


def exported(package):
    """The names in `__all__`, and those that are imported `as` themselves."""
    names = set()
    for node in TREES[package / "__init__.py"].body:
        if isinstance(node, ast.ImportFrom):
            names |= {alias.name for alias in node.names if alias.asname == alias.name}
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            names |= set(ast.literal_eval(node.value))
    return names


def test_imports_run_one_way():
    crossings = {(found.importer.parts[0], found.file.parts[0]) for found in imports()}
    assert ("theory", "models") in crossings
    assert [(a, b) for a, b in crossings if a != b and LEVELS[a] <= LEVELS[b]] == []


def test_no_imports_run_in_a_circle():
    graph = graphlib.TopologicalSorter()
    for found in imports():
        graph.add(found.importer, found.file)
    assert len(list(graph.static_order())) > len(LEVELS)


def is_allowed(importer, file, name):
    """A file may use those in its own folder or one above, and what any package exports."""
    if name and name.startswith("_"):
        return False
    if file.name == "__init__.py":
        return name is None or name in exported(file.parent)
    return file.parent in importer.parents or file.stem in exported(file.parent)


def test_packages_import_only_each_others_public_names():
    assert [found for found in imports() if not is_allowed(*found)] == []


def test_no_folder_is_crowded():
    sizes = Counter(path.parent for path in SOURCES if path.name != "__init__.py")
    assert [folder for folder, size in sizes.items() if size > MOST_FILES] == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("netgrowth", *path.parts[:-1])) for path in SOURCES}
