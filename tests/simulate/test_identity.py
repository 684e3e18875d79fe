"""A store tells a function from any that could give other rows."""

import importlib
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from netgrowth import models, simulate
from netgrowth.models.text import identity

IMPORTS = """
import collections, dataclasses, enum, functools, os, threading, types
import numpy as np
import pandas as pd
from scipy import stats
from netgrowth import models
"""
# Each defines f, which depends on the number that is put in place of VALUE.
PROGRAMS = {
    "code": "def f(g): return VALUE",
    "global": "X = VALUE\ndef f(g): return X",
    "nested code": "X = VALUE\ndef f(g): return [(lambda: X)() for _ in g]",
    "inner class": "X = VALUE\ndef f(g):\n class C: x = X\n return C.x",
    "default": "def f(g, *, x=VALUE): return x",
    "long default": "A = np.zeros(5000); A[2500] = VALUE\ndef f(g, a=A): return a",
    "attribute": "def f(g): return f.x\nf.x = VALUE",
    "helper": "X = VALUE\ndef h(g): return f(g) + X\ndef f(g): return h(g)",
    "closure": "h = (lambda x: lambda: x)(VALUE)\ndef f(g): return h()",
    "cached helper": "@functools.cache\ndef h(): return VALUE\ndef f(g): return h()",
    "partial": "h = functools.partial(max, VALUE)\ndef f(g): return h(0)",
    "vectorised": "h = np.vectorize(lambda k: VALUE)\ndef f(g): return h(0)",
    "library choice": "h = [np.mean, np.median][VALUE - 1]\ndef f(g): return h(g)",
    "ufunc choice": "h = [np.log, np.sqrt][VALUE - 1]\ndef f(g): return h(g)",
    "law choice": "h = [stats.norm, stats.expon][VALUE - 1]\ndef f(g): return h(g)",
    "set": "X = {'a', 'b', 'c', ('d', VALUE)}\ndef f(g): return g in {'x', 'y', 'z'} or X",
    "list also read": "X = [VALUE]\ndef f(g): X.append(1); return X[0]",
    "table": "X = pd.DataFrame({'a': [VALUE], 'b': ['x']})\ndef f(g): return X",
    "namespace": "X = types.SimpleNamespace(x=VALUE)\ndef f(g): return X.x",
    "dataclass": "@dataclasses.dataclass\nclass C: x: int = 0\nX = C(VALUE)\ndef f(g): return X",
    "named tuple": "X = collections.namedtuple('C', 'x')(VALUE)\ndef f(g): return X",
    "enum": "class C(enum.Enum): A = VALUE\ndef f(g): return C.A",
    "model": "X = models.Additive(VALUE)\ndef f(g): return X",
    "module": "m = types.ModuleType('m'); m.x = VALUE; m.y = threading.Lock()\ndef f(g): m.x",
    "whole module": "m = types.ModuleType('m'); m.x = VALUE\ndef f(g): return getattr(m, g)",
    "class attribute": "class f: x = 0\nf.x = VALUE",
    "base class": "class B: x = VALUE\nclass f(B):\n def __init__(self): super().__init__()",
    "property": "X = VALUE\nclass f:\n @property\n def x(self): return X",
    "static method": "class f:\n @staticmethod\n def x(): return VALUE",
    "named helper": "h = models.named('vVALUE', lambda: os.environ)\ndef f(g): return h()",
}


def typed(program, value=1):
    """The f of a program that has no file, as at a prompt."""
    namespace = {}
    exec(IMPORTS + program.replace("VALUE", str(value)), namespace)
    return namespace["f"]


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Save a module of the user's, and import it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = set()

    def load(source, name="study"):
        (tmp_path / f"{name}.py").write_text(source)
        names.add(name)
        sys.modules.pop(name, None)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield load
    for name in names:
        del sys.modules[name]


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_an_identity_changes_with_what_is_read(program, load):
    assert identity(typed(program, 1)) == identity(typed(program, 1)) != identity(typed(program, 2))
    first, again, second = (
        identity(load(IMPORTS + program.replace("VALUE", value)).f) for value in "112"
    )
    assert first == again != second


def test_an_identity_is_the_same_in_another_process():
    script = "from test_identity import *; print(*(identity(typed(p)) for p in PROGRAMS.values()))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, env=environment, text=True
    )
    assert there.split() == [identity(typed(program)) for program in PROGRAMS.values()]


@pytest.mark.parametrize("body", ["import settings; settings.TOP", "from settings import TOP"])
def test_an_import_inside_a_function_is_followed(body, load):
    settings = load("TOP = 1", "settings")
    function = load(f"def f(g): {body}").f
    before = identity(function)
    settings.TOP = 2
    assert identity(function) != before


def test_a_file_edited_after_its_import_does_not_speak_for_the_old_code(load, tmp_path):
    old = load("def f(g): return 1\n").f
    new = load("def f(g): return 20\n").f
    assert identity(old) != identity(new)


@pytest.mark.parametrize(
    "program",
    [
        "X = threading.Lock()\ndef f(g): return X",
        "X = np.random.default_rng(1)\ndef f(g): return X.random()",
        "X = stats.norm(1)\ndef f(g): return X.mean()",
        "X = np.frompyfunc(lambda k: k, 1, 1)\ndef f(g): return X(g)",
        "def f(g): return globals()['X']",
        "def f(g): return os.environ['X']",
    ],
)
def test_what_cannot_be_identified_needs_a_name(program):
    with pytest.raises(ValueError, match=r"as it reads .*models\.named"):
        identity(typed(program))


PLAIN = """
import numpy as np
from math import pi
from numpy import median
from scipy.special import gammaln
from netgrowth import simulate

LOG = []

def hubs(network, top=3, kind=float):
    LOG.append(network.n)
    largest = [kind(k) for k in np.sort(network.degree)[-top:]]
    return gammaln(median(largest)) * pi + len(simulate.__all__)
"""


def test_a_plain_def_keeps_the_identity_that_version_0_1_gave_it(load):
    assert identity(load(PLAIN).hubs) == "hubs@ff7849dcff8d"


STUDY = """
POWER = 1
def measure(network): return int(network.degree.max()) ** POWER
def kernel(k): return k ** (1 / POWER)
def ranker(so_far, rng): return so_far.indegree * (-1) ** POWER
"""


def sweep_with(role, function, store):
    experiments = {
        "measure": lambda: {"model": "additive(1)", "measure": function},
        "kernel": lambda: {"model": models.Preferential(function)},
        "ranker": lambda: {"model": models.Ranking(1, 0.7, ranker=function)},
    }
    return simulate.sweep(n=100, replicates=2, rng=1, store=store, **experiments[role]())


@pytest.mark.parametrize("role", ["measure", "kernel", "ranker"])
def test_a_store_refuses_a_changed_global_and_its_remedy_works(role, load, tmp_path):
    study = load(STUDY)
    function = getattr(study, role)
    path = tmp_path / "s.db"
    kept = sweep_with(role, function, path)
    study.POWER = 2
    assert not sweep_with(role, function, None).equals(kept)
    with pytest.raises(ValueError, match="something that it reads has changed") as refusal:
        sweep_with(role, function, path)
    held = re.search(r"models\.named\('(.*?)'", str(refusal.value))[1]
    assert sweep_with(role, models.named(held, function), path).equals(kept)
    assert len(simulate.read_store(path)) == 2


def test_a_worker_with_other_globals_adds_nothing_to_a_store(load, tmp_path):
    study = load(STUDY)
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:

        def table(measure, store):
            options = {"measure": measure, "executor": processes, "store": tmp_path / store}
            return simulate.sweep("additive(1)", 50, replicates=1, rng=1, **options)

        assert len(table(study.measure, "imported.db")) == 1
        assert len(table(typed(PROGRAMS["dataclass"] + ".x"), "sent.db")) == 1
        assert len(table(typed("h = stats.norm\ndef f(g): return h.cdf(1)"), "copied.db")) == 1
        study.POWER = 2  # the worker imports the file, where it is still 1
        with pytest.warns(simulate.FailedPoint), pytest.raises(ValueError, match="other globals"):
            table(study.measure, "changed.db")
    assert simulate.read_store(tmp_path / "changed.db").empty


def test_a_varied_ranker_is_grown_again_after_a_change(load, tmp_path):
    study = load(STUDY)

    def table(store):
        vary = {"ranker": [study.ranker]}
        return simulate.sweep("ranking(1, 0.7)", 100, vary, 2, rng=1, store=store)

    table(tmp_path / "s.db")
    study.POWER = 2
    assert table(tmp_path / "s.db").equals(table(None))
