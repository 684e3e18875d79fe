"""A container's limits, and a cache of compiled code that cannot be used."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from netgrowth.simulate import machine, parallel

HOST = 10_000
V2_JOB = {
    "job/memory.max": 1000,
    "job/memory.current": 900,
    "job/memory.stat": "anon 250\nfile 650\nshmem 50\nactive_file 200\ninactive_file 400",
}
V1_CONTAINER = {
    "memory/memory.limit_in_bytes": 1000,
    "memory/memory.usage_in_bytes": 900,
    "memory/memory.stat": "inactive_file 1\ntotal_active_file 100\ntotal_inactive_file 400",
}


@pytest.mark.parametrize(
    ("memberships", "files", "free"),
    [
        (None, {}, HOST),
        ("0::/job", V2_JOB, 700),
        ("0::/job/step", V2_JOB | {"job/step/memory.max": "max"}, 700),
        ("0::/job/step", V2_JOB | {"job/step/memory.max": 500}, 500),
        ("0::/another", V2_JOB, HOST),
        ("0::/", {"memory.max": 1000, "memory.current": 1200}, 0),
        ("5:cpu,cpuacct:/\n4:memory:/docker/name\n0::/", V1_CONTAINER, 600),
        ("4:memory:/", V1_CONTAINER | {"memory/memory.limit_in_bytes": 2**63 - 4096}, HOST),
    ],
)
def test_free_memory_heeds_cgroups(memberships, files, free, tmp_path, monkeypatch):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    if memberships:
        (tmp_path / "cgroup").write_text(f"{memberships}\n")
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=HOST))
    assert machine.free_memory() == free


def test_the_default_workers_heed_a_quota(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 37)
    assert parallel.worker_count(None) == 37


LOOP = """
from netgrowth.simulate.compiled.compiler import loop

@loop
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"


def test_a_loop_runs_when_its_cache_cannot_be_written(tmp_path):
    pytest.importorskip("resource")
    (tmp_path / "loops.py").write_text(LOOP)

    def answer_and_cache_hits(preamble=""):
        command = [sys.executable, "-B", "-c", preamble + "import loops"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert answer_and_cache_hits(FULL_DISK) == ["42", "0"]
    assert answer_and_cache_hits() == ["42", "0"]
    assert answer_and_cache_hits() == ["42", "1"]
