from collections import Counter

import pandas as pd
import pytest

from netgrowth import validation
from netgrowth.simulate import parallel

BIANCONI = "multiplicative(power(1))"


def verdicts(model, n, seeds, against=None):
    return Counter(validation.compare(model, n, 20, s, against).verdict for s in range(seeds))


@pytest.mark.parametrize(
    "model", ["additive(3, 3)", "additive(exponential(2))", BIANCONI, "directed(0.5, 1, 1)"]
)
def test_correct_models_agree(model):
    assert verdicts(model, 100_000, 6)["agrees"] >= 5
    assert verdicts(model, 10_000, 15)["disagrees"] <= 1


@pytest.mark.parametrize(
    ("model", "against"),
    [
        ("additive(1)", "additive(1.05)"),
        (BIANCONI, "multiplicative(power(1.2))"),
        ("directed(0.5, 1, 1)", "directed(0.512, 1, 1)"),
        ("additive(2, links=2)", "additive(1)"),
        ("additive(1)", "additive(2, links=2)"),
    ],
)
def test_a_near_miss_disagrees(model, against):
    assert verdicts(model, 100_000, 4, against) == {"disagrees": 4}


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(beta(1, 2))",
        "multiplicative(beta(1, 3))",
        "multiplicative(beta(0.01, 1))",
        "multiplicative({0.5: 0.999, 1: 0.001}, zeta/2)",
        "directed(0.05, uniform(0, 1), 1)",
    ],
)
def test_a_remote_limit_is_inconclusive(model):
    assert verdicts(model, 10_000, 2) == {"inconclusive": 2}


@pytest.mark.parametrize(("n", "replicates"), [(5, 20), (200, 20), (10_000, 2)])
def test_a_small_run_is_inconclusive(n, replicates):
    assert validation.compare("additive(1)", n, replicates, rng=1).verdict == "inconclusive"


def test_the_start_graph_of_many_links_raises_no_alarm():
    assert verdicts("additive(20, 20)", 50_000, 2) == {"agrees": 2}


def test_the_result_does_not_depend_on_the_cores(monkeypatch):
    tables = []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        tables.append(validation.compare(BIANCONI, 5000, 6, rng=1).table)
    pd.testing.assert_frame_equal(*tables)


def test_the_plot_has_the_theory_over_the_residuals():
    result = validation.compare(BIANCONI, 5000, 6, rng=1)
    ax = result.plot()
    assert len(ax.figure.axes) == 2
    assert ax.lines[0].get_ydata()[1] == pytest.approx(1 - 0.73544821)
