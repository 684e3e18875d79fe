import json

import numpy as np
import oracle
import pytest
from scipy import integrate, special, stats
from test_ranking_sampler import plain_scores

from netgrowth import empirical, models, simulate
from netgrowth.cli import main
from netgrowth.empirical.history import History
from netgrowth.empirical.likelihood import Candidate, Likelihood, prior_grid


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


def plain_log_likelihood(history, ranker, alpha, beta, quality, weights, memory):
    n, total = history.n, 0.0
    logs = np.zeros((n, len(quality)))
    for t in range(1, n):
        if t <= 100 or t % 10 == 0:
            k = np.bincount(history.targets[: history.starts[t]], minlength=t)
            scores = plain_scores(ranker, k, n)
        chosen = history.targets[history.starts[t] : history.starts[t + 1]]
        if t < 50 or not len(chosen):
            continue
        places = np.arange(1.0, t + 1) ** -alpha
        ties = [
            slice((scores > scores[j]).sum(), (scores >= scores[j]).sum()) if j < len(scores) else j
            for j in chosen
        ]
        phi = np.array([places[tie].mean() for tie in ties]) / places.sum()
        share = np.exp(-np.arange(t)[::-1] / memory)
        share /= share.sum()
        p = beta * phi + (1 - beta) * share[chosen]
        left, (s, w) = 1 - p.sum(), special.roots_genlaguerre(8, len(chosen))
        g = special.exprel(-np.outer(p, s) / left).prod(axis=0) * w / w.sum()
        tau = (g @ s / g.sum() - 1) / left
        total += np.log(g.sum() / left ** len(chosen)) + (1 - beta) * tau
        logs[:t] -= (1 - beta) * tau * np.outer(share, quality)
        logs[chosen] += np.log(beta * phi[:, None] + (1 - beta) * np.outer(share[chosen], quality))
    return total + special.logsumexp(logs, axis=1, b=weights).sum()


@pytest.mark.parametrize("ranker", [models.Indegree(), models.Rescaled()])
@pytest.mark.parametrize(("prior", "decay"), [("pareto", 0), ("lognormal", 1.5)])
def test_the_likelihood_equals_its_plain_form(ranker, prior, decay):
    links = np.random.default_rng(0).integers(0, 9, 400)
    history = History(simulate.grow("ranking(1.3, 0.6)", 400, 1, {"links": links}))
    found = Likelihood(history)(Candidate(ranker.word, prior, True), [1.2, 0.5, 0.6, decay])
    memory = 400 / np.expm1(decay) if decay else np.inf
    assert found == pytest.approx(
        plain_log_likelihood(history, ranker, 1.2, 0.5, *prior_grid(prior, 0.6), memory), abs=1e-3
    )


@pytest.mark.parametrize(
    ("prior", "law"),
    [
        ("pareto", stats.pareto(2.5, scale=0.6)),
        ("lognormal", stats.lognorm(0.4, scale=np.exp(-0.08))),
    ],
)
def test_the_prior_grid_integrates_its_law(prior, law):
    quality, weights = prior_grid(prior, 0.4)
    exact = integrate.quad(lambda q: q**3 * np.exp(-2 * q) * law.pdf(q), law.support()[0], 60)[0]
    assert weights @ (quality**3 * np.exp(-2 * quality)) == pytest.approx(exact, rel=2e-4)


@pytest.mark.parametrize(
    "fields", ["1, 0.7, ranker=rescaled", "1.5, 0.3, quality=lognormal(0, 1), ageing=exp(-age/400)"]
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
    assert fit.resembles
    quality = network.value("quality")
    assert np.corrcoef(fit.quality, quality)[0, 1] > np.corrcoef(network.indegree, quality)[0, 1]
    assert len(fit.plot().figure.axes) == 2


def test_no_effect_is_said():
    fit = empirical.fit(simulate.grow("ranking(1, 0)", 2000, rng=1), rng=1)
    assert "no effect of ranking" in str(fit)


def test_a_model_that_does_not_fit_is_said(capsys):
    sources = np.repeat(np.arange(3, 1000), 3)
    lattice = np.column_stack([sources, sources - np.tile([1, 2, 3], 997)])
    fit = empirical.fit(empirical.read(np.vstack([lattice, [[5, 5], [4, 3], [7, 9]]])), rng=1)
    assert "does not resemble" in str(fit)
    assert "1 loops, 1 links to later nodes, 1 repeats" in capsys.readouterr().err


def test_the_papers_method_takes_the_least_error_on_its_grid():
    network = simulate.grow("ranking(1, 0.7, links=3)", 300, rng=1)
    fit = empirical.fit(network, "paper", rng=1, replicates=2)
    history = fit.history
    np.testing.assert_allclose(
        fit.quality,
        np.maximum(plain_scores(models.Rescaled(3), history.indegree, 300), 0),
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
    assert "fitted_quality" in (tmp_path / "q.csv").read_text()
    assert main(["reproduce", "zhang-6"]) == 2
    assert main(["reproduce", "zhang-6", "--quick", "--network", "e.csv", *options]) == 0
    assert (tmp_path / "results" / "zhang-6.png").exists()
