from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netgrowth import simulate, validation
from netgrowth.cli import main
from netgrowth.simulate import parallel
from netgrowth.validation.papers import claims, runs


def test_every_figure_is_listed(capsys):
    assert main(["reproduce", "--list"]) == 0
    names = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert names >= {f"zhang-s{i}" for i in range(1, 28)} | {f"zhang-{i}" for i in range(1, 6)}


def test_figures_share_their_networks(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "N", 300)
    monkeypatch.setattr(runs, "ALPHAS", (0.5, 1))
    written = validation.reproduce(
        ["zhang-1", "zhang-2", "zhang-3", "zhang-5"], tmp_path, quick=True
    )
    assert [path.suffix for path in written] == [".csv", ".png"] * 4
    kept = simulate.read_store(tmp_path / "networks-seed-1.db")
    assert len(kept) == 2 * 2 * 11 * 12 + 2 * 2 * 3 * 3 + 4 * 5 * 3
    drawn = pd.read_csv(tmp_path / "zhang-2.csv").query(
        "ranker == 'random' and alpha == 1 and beta == 0.8"
    )
    rows = kept.query("ranker == 'random' and alpha == 1 and beta == 0.8")
    assert np.isclose(drawn.promotion_r.item(), rows.promotion_r.mean())


def reproduce(folder, quick=False, seed=1, **options):
    """Write a table that shows the replicates and threads of its run, and read it back."""

    def draw(runs):
        with parallel.threads() as pool:
            row = {"replicates": runs.count(400), "threads": pool._max_workers}
        return pd.DataFrame([row]), None

    validation.reproduce("zhang-6", folder, quick, seed, supplied={"zhang-6": draw}, **options)
    return pd.read_csv(folder / "zhang-6.csv").iloc[0]


def test_a_full_run_follows_a_quick_one_and_is_then_kept(tmp_path):
    marks = ["replicates", "seed", "quick"]
    assert reproduce(tmp_path, quick=True, seed=2)[marks].tolist() == [10, 2, True]
    assert reproduce(tmp_path, quick=True)[marks].tolist() == [10, 1, True]
    assert reproduce(tmp_path)[marks].tolist() == [400, 1, False]
    full = (tmp_path / "zhang-6.csv").read_bytes()
    for other_run in ({"quick": True}, {"seed": 2}):
        with pytest.raises(ValueError, match="another folder"):
            reproduce(tmp_path, **other_run)
    assert (tmp_path / "zhang-6.csv").read_bytes() == full
    assert reproduce(tmp_path).replicates == 400


def test_a_result_without_marks_is_taken_for_a_full_run(tmp_path):
    (tmp_path / "zhang-6.csv").write_text("replicates\n400\n")
    (tmp_path / "networks-seed-1.db").touch()
    for other_run in ({"quick": True}, {"seed": 2}):
        with pytest.raises(ValueError, match="another folder"):
            reproduce(tmp_path, **other_run)
    assert reproduce(tmp_path).seed == 1


def test_workers_also_bound_the_work_that_is_no_sweep(tmp_path):
    assert reproduce(tmp_path, workers=37).threads == 37


def test_a_figure_is_not_drawn_from_part_of_its_networks(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "N", 50)
    quick = runs.Runs(tmp_path / "s.db", 1, True, None, 1)
    with pytest.warns(simulate.FailedPoint), pytest.raises(ValueError, match="3 networks failed"):
        quick.sweep(100, links=(2, 400))


def test_the_scorecard_and_table_s1_run(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "N", 400)
    monkeypatch.setattr(runs, "ALPHAS", (0.5, 1, 2))
    monkeypatch.setattr(runs, "BETAS", (0.3, 0.7))
    validation.reproduce(["scorecard", "zhang-table-s1"], tmp_path, quick=True)
    ours = pd.read_csv(tmp_path / "scorecard.csv")
    published = pd.read_csv(Path(__file__).parents[2] / "docs" / "results" / "scorecard.csv")
    assert ours.claim.tolist() == published.claim.tolist()
    exact = ours.paper == "Ergün–Rodgers"  # these rows do not depend on the size of the run
    assert ours.holds[exact].tolist() == published.holds[exact].tolist()
    table = pd.read_csv(tmp_path / "zhang-table-s1.csv")
    assert table[["beta", "A_paper", "delta_paper"]].iloc[-1].tolist() == [0.8, 2.71, 0.89]


def test_the_scorecard_can_say_no():
    assert claims.number("", "0.35", 0.347, 0.01).holds
    assert not claims.number("", "0.35", 0.25, 0.01).holds
    table = simulate.sweep("ranking(1, 0.7)", 500, {"ranker": ["indegree", "random"]}, rng=1)
    assert claims.beats("", table, "random", ["indegree"], "effective_nodes").holds
    assert claims.beats("", table, "indegree", ["random"], "effective_nodes").holds is False
