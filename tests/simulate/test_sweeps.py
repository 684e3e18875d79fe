import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from netgrowth import models, simulate
from netgrowth.cli import main
from netgrowth.simulate.sweeps import running

MODEL, VARY = "ranking(1, 0.7)", {"alpha": [0.5, 1], "ranker": ["indegree", "random"]}
FIXTURE = Path(__file__).parents[1] / "data" / "store-v1.db"
GROWN = []


def run(**options):
    return simulate.sweep(
        **{"model": MODEL, "n": 300, "vary": VARY, "replicates": 4, "rng": 1} | options
    )


def counting(network):
    GROWN.append(network.model)
    return simulate.metrics(network)


def test_the_table_does_not_depend_on_how_it_is_run():
    expected = run(workers=1)
    with (
        ProcessPoolExecutor(2, get_context("spawn")) as processes,
        ThreadPoolExecutor(3) as threads,
    ):
        for options in ({"workers": 4}, {"executor": threads}, {"executor": processes}):
            found = run(measure=lambda network: simulate.metrics(network), **options)
            pd.testing.assert_frame_equal(found, expected, check_exact=True)
    row = expected.iloc[-2]
    again = simulate.grow(
        models.Ranking(1, 0.7, ranker="random"), 300, simulate.replicate_seed(1, 2)
    )
    assert simulate.metrics(again) == row[3:].to_dict()


def test_points_meet_the_same_nodes_and_contrasts_use_that():
    table = run(
        replicates=30, measure=lambda g: {"q": g.value("quality").sum(), "k": g.indegree.max()}
    )
    difference = simulate.contrast(table, "ranker", "indegree", "random")
    assert difference.q.tolist() == difference.q_error.tolist() == [0, 0]
    a, b = (
        table.query(f"alpha == 1 and ranker == '{name}'").k.to_numpy() for name in VARY["ranker"]
    )
    ratio = simulate.contrast(table, "ranker", "indegree", "random", ratio=True).iloc[1]
    resampled = stats.bootstrap(
        (a, b), lambda a, b: a.mean() / b.mean(), paired=True, rng=1, n_resamples=2000
    )
    assert ratio.k == pytest.approx(a.mean() / b.mean())
    assert ratio.k_error == pytest.approx(resampled.standard_error, rel=0.1)


def test_a_store_computes_only_what_is_new(tmp_path):
    path = tmp_path / "s.db"
    GROWN.clear()
    run(store=path, measure=counting, vary=VARY | {"alpha": [1.0]}, replicates=3)
    wider = run(store=path, measure=counting, rng=None)
    assert len(GROWN) == 16
    pd.testing.assert_frame_equal(wider, run(), check_exact=True)
    assert len(simulate.read_store(path)) == 16


@pytest.mark.parametrize(
    "change", [{"rng": 2}, {"n": 301}, {"model": "ranking(1, 0.6)"}, {"measure": counting}]
)
def test_another_experiment_is_refused_untouched(tmp_path, change):
    run(store=tmp_path / "s.db")
    before = (tmp_path / "s.db").read_bytes()
    with pytest.raises(ValueError, match="another experiment"):
        run(store=tmp_path / "s.db", **change)
    assert (tmp_path / "s.db").read_bytes() == before


def test_another_file_is_refused_untouched(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    with closing(sqlite3.connect(tmp_path / "other")) as database:
        database.execute("CREATE TABLE rows (x)")
    for path in list(tmp_path.iterdir()):
        before = path.read_bytes()
        with pytest.raises(ValueError, match="not a netgrowth store"):
            run(store=path)
        assert path.read_bytes() == before


def test_what_text_cannot_express_needs_a_name(tmp_path):
    law = stats.weibull_min(2)
    for options in ({"measure": lambda g: g.n}, {"model": models.Ranking(1, 1, quality=law)}):
        with pytest.raises(ValueError, match=r"models\.named"):
            run(store=tmp_path / "s.db", **options)
    model = models.Ranking(1, 1, quality=models.named("weibull", law))
    run(store=tmp_path / "s.db", model=model, measure=models.named("size", lambda g: g.n))
    assert "<weibull>" in simulate.read_store(tmp_path / "s.db").attrs["model"]


def test_a_version_1_store_opens_and_its_seeds_still_give_its_rows(tmp_path, monkeypatch):
    path = shutil.copy(FIXTURE, tmp_path)
    kept = simulate.read_store(path)
    assert (len(kept), kept.attrs["seed"], kept.attrs["n"]) == (16, 1, 300)
    # If this fails, seeds give other networks: raise the sampler's stream_version.
    if kept.attrs["streams"] == running.stream_version(models.parse(MODEL)):
        pd.testing.assert_frame_equal(kept.drop(columns="model"), run())
    monkeypatch.setattr(running, "stream_version", lambda model: 99)
    assert len(simulate.read_store(path)) == 16
    with pytest.raises(ValueError, match="cannot be extended"):
        run(store=path)


def test_a_failing_point_is_reported_and_the_rest_kept():
    with pytest.warns(simulate.FailedPoint) as caught:
        table = run(vary={"links": [2, 400, 0]})
    assert sorted(str(w.message)[:20] for w in caught) == [
        "The point links=0 fa",
        "The point links=400 ",
    ]
    assert table.error.notna().tolist() == [False] * 4 + [True] * 8
    assert table.promotion_r[:4].notna().all()
    with pytest.raises(ValueError, match="Did you mean alpha"):
        run(vary={"alpah": [1]})


COMMAND = ["sweep", MODEL, "--n", "3000", "--replicates", "1000", "--seed", "1", "--format", "csv"]


def rows_in(path):
    return len(simulate.read_store(path)) if path.exists() else 0


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT", "a full disk"])
def test_the_same_command_carries_on_after(stop, tmp_path, capsys):
    resource = pytest.importorskip("resource")
    path, limit = tmp_path / "s.db", 60_000 if stop == "a full disk" else resource.RLIM_INFINITY
    script = f"""
import resource, signal, sys
from netgrowth import simulate
from netgrowth.cli import main
simulate.grow({MODEL!r}, 10)
signal.signal(signal.SIGINT, signal.default_int_handler)
resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
sys.exit(main())"""
    command = [*COMMAND, "--store", str(path)]
    child = subprocess.Popen(
        [sys.executable, "-c", script, *command], stderr=subprocess.PIPE, text=True
    )
    while stop.startswith("SIG") and child.poll() is None:
        time.sleep(0.05)
        if rows_in(path):
            child.send_signal(getattr(signal, stop))
            break
    assert "Traceback" not in child.communicate()[1]
    assert child.returncode == {"SIGKILL": -9, "SIGINT": 130}.get(stop, 2)
    assert 0 < rows_in(path) < 1000
    assert main(command) == 0
    resumed = capsys.readouterr().out
    main(COMMAND)
    assert resumed == capsys.readouterr().out


def test_a_dask_cluster_survives_a_killed_worker(tmp_path, capsys):
    import os

    from distributed import LocalCluster

    marker = tmp_path / "killed"

    def deadly(network):
        if network.seed.spawn_key == (2,) and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), 9)
        return simulate.metrics(network)

    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with cluster.get_client() as client:
            found = run(executor=client.get_executor(pure=False), measure=deadly)
        command = ["sweep", MODEL, "--n", "300", "--seed", "1", "--format", "json"]
        assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
    assert marker.exists()
    pd.testing.assert_frame_equal(found, run(), check_exact=True)
    remote = capsys.readouterr().out
    main(command)
    assert remote == capsys.readouterr().out


def test_plots_show_the_means():
    table = run()
    means = simulate.summarise(table).promotion_r.to_numpy().reshape(2, 2)
    curve = simulate.plot_curve(table, "alpha", "promotion_r", by="ranker")
    np.testing.assert_allclose(curve.containers[1][0].get_ydata().astype(float), means[:, 1])
    heat = simulate.plot_heat_map(table, "alpha", "ranker", "promotion_r")
    np.testing.assert_allclose(heat.images[0].get_array(), means.T)
    with pytest.raises(ValueError, match="Select rows"):
        simulate.plot_curve(table, "alpha", "promotion_r")
