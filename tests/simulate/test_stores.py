"""Starting a store, and what it says when it cannot be used."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from netgrowth import simulate

JOBS = 4


def sweep(rng=1, **options):
    return simulate.sweep("additive(1)", 50, replicates=2, rng=rng, workers=1, **options)


@pytest.mark.parametrize("rng", [1, None])
def test_jobs_can_start_one_store_together(rng, tmp_path):
    together = threading.Barrier(JOBS)

    def job(path, links):
        together.wait()
        return sweep(vary={"links": [links]}, rng=rng, store=path)

    with ThreadPoolExecutor(JOBS) as pool:
        for attempt in range(5):
            path = tmp_path / f"{attempt}.db"
            tables = list(pool.map(job, [path] * JOBS, range(1, JOBS + 1)))
            kept = simulate.read_store(path)
            assert len(kept) == 2 * JOBS
            assert {table.attrs["seed"] for table in tables} == {kept.attrs["seed"]}


def test_a_damaged_store_does_not_blame_the_disk(tmp_path):
    path = tmp_path / "s.db"
    sweep(store=path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(OSError, match="may be damaged") as refusal:
        sweep(store=path)
    assert "space" not in str(refusal.value)


def test_a_full_disk_is_named_and_the_store_can_be_started_afterwards(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 2")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(OSError, match=r"disk is full\. Free some space"):
            sweep(store=tmp_path / "s.db")
    assert simulate.read_store(tmp_path / "s.db").empty
    assert len(sweep(store=tmp_path / "s.db")) == 2


def test_a_measure_may_share_a_name_with_a_column_of_ours(tmp_path):
    with pytest.warns(simulate.FailedPoint):
        table = sweep(vary={"links": [1, 0]}, measure=clashing, store=tmp_path / "s.db")
    assert table.error_measured[:2].tolist() == [0.5, 0.5]
    kept = simulate.read_store(tmp_path / "s.db")
    assert (kept.links.tolist(), kept.links_measured.tolist()) == ([1, 1], [49, 49])
    assert (kept.replicate.tolist(), kept.replicate_measured.tolist()) == ([0, 1], [7, 7])


def clashing(network):
    return {"links": len(network.edges), "replicate": 7, "error": 0.5}


def test_a_random_state_is_a_source_of_seeds():
    state = np.random.RandomState(1)
    first = simulate.grow("additive(1)", 50, state)
    assert simulate.grow("additive(1)", 50, state).seed != first.seed
    assert simulate.grow("additive(1)", 50, np.random.RandomState(1)).seed == first.seed
