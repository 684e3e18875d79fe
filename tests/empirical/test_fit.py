import json
from types import SimpleNamespace

import numpy as np
import oracle
import pandas as pd
import pytest

from netgrowth import empirical, models, simulate
from netgrowth.cli import main


@pytest.mark.parametrize("model", ["ranking(1, 0.5)", "multiplicative(uniform(0, 1))"])
def test_given_outdegrees_and_values_are_used(model):
    links, own = np.arange(300) % 5, np.where(np.arange(300) % 2, 1.0, 1e-12)
    name = next(iter(models.parse(model).laws))
    network = simulate.grow(
        models.parse(model.replace("0.5", "0")), 300, 1, {"links": links, name: own}
    )
    assert np.array_equal(network.outdegree[10:], links[10:])
    assert np.array_equal(network.value(name), own)
    assert network.indegree[20::2].sum() == 0
    with pytest.raises(ValueError, match="node 1 has -1"):
        simulate.grow(model, 2, 1, {"links": [0, -1]})


def test_given_outdegrees_replay():
    rng = np.random.default_rng(0)
    links, zeta = rng.integers(0, 6, 1500), rng.random(1500)
    network = simulate.grow("multiplicative(1)", 1500, 1, {"links": links, "zeta": zeta})
    counts = np.minimum(links, np.append(0, np.cumsum(links > 0)[:-1]))
    replay = oracle.replay_steps(
        oracle.Replay(), network.edges, lambda r, t: zeta[:t] * (r + links)[:t], zeta, 1, counts
    )
    assert replay.z < oracle.Z_LIMIT


@pytest.mark.parametrize(
    "fields",
    [
        "1, 0.7, ranker=rescaled",
        "2, 0.9",
        "1, 0.3, ageing=(20 + age)**-1.5",
        "1.5, 0.3, quality=lognormal(0, 1), ageing=exp(-age/400)",
    ],
)
def test_known_parameters_are_recovered(fields):
    model = models.parse(f"ranking({fields})")
    network = simulate.grow(model, 3000, rng=1)
    fit = empirical.fit(network, rng=1)
    assert (fit.model.ranker, type(fit.model.quality), bool(fit.model.ageing)) == (
        model.ranker,
        type(model.quality),
        bool(model.ageing),
    )
    for name, (low, high) in fit.intervals.items():
        assert high - low < 0.15
        assert abs(getattr(fit.model, name) - getattr(model, name)) < high - low
    assert fit.effect
    assert "close" not in str(fit)
    assert fit.resembles
    quality = network.value("quality")
    assert np.corrcoef(fit.quality, quality)[0, 1] > np.corrcoef(network.indegree, quality)[0, 1]
    assert len(fit.plot().figure.axes) == 2


def with_giant(model, n=2000):
    """A network in which one node has a third of the quality when it arrives."""
    quality = np.random.default_rng(0).pareto(2, n) + 1
    quality[n // 5] = n / 5
    return simulate.grow(model, n, 1, {"quality": quality})


@pytest.mark.parametrize(
    "network",
    [
        lambda: simulate.grow("ranking(1, 0)", 2000, rng=1),
        lambda: simulate.grow("ranking(0, 0.5, quality=lognormal(0, 1))", 2000, rng=1),
        lambda: simulate.grow("ranking(1, 0, quality=exponential(1))", 2000, rng=1),
        lambda: simulate.grow("ranking(1, 0, ageing=(20 + age)**-1.5)", 2000, rng=1),
        lambda: with_giant("ranking(1, 0)"),
    ],
    ids=["no reliance", "flat ranking", "another prior", "slow ageing", "a giant"],
)
def test_no_effect_is_said(network):
    network = network()
    fit = empirical.fit(network, rng=1)
    assert "no effect of ranking" in str(fit)
    assert (fit.effect, fit.table.ranker[0]) == (False, "none")
    assert getattr(fit.model, "alpha", 0) == 0


def test_a_giant_does_not_pass_for_a_steep_ranking():
    network = with_giant("ranking(0.75, 0.4)")
    fit = empirical.fit(network, rng=1)
    for name, (low, high) in fit.intervals.items():
        assert low < getattr(network.model, name) < high < low + 0.2


@pytest.mark.parametrize(
    ("model", "links"),
    [
        ("ranking(2, 0.95, ranker=rescaled)", 6),
        ("ranking(2, 1)", 6),
        ("ranking(1, 0.5)", np.where(np.arange(4000) % 200 == 199, 3000, 3)),
    ],
    ids=["ties at the top", "hubs that could pass for giants", "nodes that link to nearly all"],
)
def test_hard_networks_are_fitted(model, links):
    network = simulate.grow(model, 4000, 1, {"links": np.broadcast_to(links, 4000)})
    fit = empirical.fit(network, rng=1)
    assert fit.model.alpha == pytest.approx(network.model.alpha, abs=0.04)
    assert fit.model.beta == pytest.approx(network.model.beta, abs=0.02)
    assert (any("count only in" in note for note in fit.notes)) == (model != "ranking(2, 1)")


def test_a_model_that_does_not_fit_is_said(capsys):
    sources = np.repeat(np.arange(30, 1000), 3)
    lattice = np.column_stack([sources, sources - np.tile([1, 10, 30], 970)])
    fit = empirical.fit(empirical.read(np.vstack([lattice, [[5, 5], [40, 39], [7, 9]]])), rng=1)
    assert "does not resemble" in str(fit)
    assert "1 loops, 1 links to later nodes, 1 repeats" in capsys.readouterr().err


def test_a_fit_too_large_for_memory_is_refused(monkeypatch):
    network = simulate.grow("ranking(1, 0.5, links=1)", 200_000, rng=1)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1e8))
    with pytest.raises(ValueError, match="of memory is free"):
        empirical.fit(network)


def test_the_papers_method_takes_the_least_error_on_its_grid():
    network = simulate.grow("ranking(1, 0.7, links=3)", 300, rng=1)
    fit = empirical.fit(network, "paper", rng=1, replicates=2)
    history = fit.history
    np.testing.assert_allclose(
        fit.quality,
        np.maximum(oracle.plain_scores(models.Rescaled(3), history.indegree, 300), 0),
        atol=1e-8,
    )
    errors = [np.abs(fit.regrow(r).indegree - history.indegree).mean() for r in range(2)]
    assert fit.table.error_per_node.min() == pytest.approx(np.mean(errors))


def test_the_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simulate.grow("ranking(1, 0.7)", 1000, rng=1).write("e.csv", "n.csv")
    options = ["--nodes", "n.csv", "--seed", "1"]
    assert (
        main(
            ["fit", "e.csv", *options, "--counterfactual", "--quality", "q.csv", "--format", "json"]
        )
        == 0
    )
    rows = json.loads(capsys.readouterr().out)
    assert rows[0]["beta_low"] < rows[0]["beta"] < rows[0]["beta_high"]
    assert rows[-4]["top_age"] > rows[-3]["top_age"]
    assert rows[-5]["ranker"] == "observed"
    saved = pd.read_csv("q.csv")
    assert {"id", "quality", "indegree", "fitted_quality", "fitted_quality_low"} <= set(saved)
    assert main(["reproduce", "zhang-6"]) == 2
    assert main(["reproduce", "zhang-6", "--quick", "--network", "e.csv", *options]) == 0
    assert (tmp_path / "results" / "zhang-6.png").exists()


def test_the_command_fits_a_model_and_forecasts(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simulate.grow("ranking(1, 0.7)", 500, rng=1).write("e.csv")
    command = ["fit", "e.csv", "--seed", "1", "--model"]
    assert main([*command, "ranking(a, 0.7)", "--counterfactual", "--forecast", "50"]) == 0
    _, *results = capsys.readouterr().out.split("\n\n")
    assert [len(part.splitlines()) for part in results[1:]] == [7, 11]
    assert max(len(line) for part in results for line in part.splitlines()) <= 80

    options = ["--forecast", "50", "--format", "json", "--curves", "c.png"]
    assert main([*command, "preferential(k**a)", *options]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert (len(rows), list(rows[0])) == (500, ["id", "indegree", "expected", "low", "high"])
    assert (tmp_path / "c.png").exists()
    assert main([*command, "preferential(k^a)"]) == 2
