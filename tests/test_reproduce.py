import numpy as np
import pandas as pd

from netgrowth import simulate, validation
from netgrowth.cli import main
from netgrowth.validation.papers import runs, scorecard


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


def test_the_scorecard_can_say_no():
    assert scorecard._number("", "0.35", 0.347, 0.01).holds
    assert not scorecard._number("", "0.35", 0.25, 0.01).holds
    table = simulate.sweep("ranking(1, 0.7)", 500, {"ranker": ["indegree", "random"]}, rng=1)
    assert scorecard._over("", table, "random", ["indegree"], "effective_nodes").holds
    assert scorecard._over("", table, "indegree", ["random"], "effective_nodes").holds is False
