import itertools

import numpy as np
import oracle
import pytest
from scipy import special, stats

from netgrowth import models, simulate
from netgrowth.empirical.families.ranking.likelihood import Likelihood
from netgrowth.empirical.families.ranking.posterior import Posterior
from netgrowth.empirical.families.ranking.priors import PRIORS
from netgrowth.empirical.history import History

N = 300


def law_of(prior, spread):
    if prior == "pareto":
        return stats.pareto(1 / spread, scale=1 - spread)
    return stats.lognorm(spread, scale=np.exp(-(spread**2) / 2))


def exact_log_likelihood(history, ranker, alpha, beta, ageing, quality):
    """For each row of qualities, by adding up every order in which a step's targets could come."""
    total = np.zeros(len(quality))
    for t in range(1, history.n):
        if t <= 100 or t % 10 == 0:
            k = np.bincount(history.targets[: history.starts[t]], minlength=t)
            scores = oracle.plain_scores(ranker, k, history.n)
        chosen = history.targets[history.starts[t] : history.starts[t + 1]]
        if t < 50 or not len(chosen):
            continue
        places = np.arange(1.0, t + 1) ** -alpha
        ties = [
            slice((scores > scores[j]).sum(), (scores >= scores[j]).sum()) if j < len(scores) else j
            for j in chosen
        ]
        phi = np.array([places[tie].mean() for tie in ties]) / places.sum()
        aged = quality[:, :t] * ageing(np.arange(t)[::-1])
        p = beta * phi + (1 - beta) * aged[:, chosen] / aged.sum(axis=1, keepdims=True)
        orders = p[:, list(itertools.permutations(range(len(chosen))))]
        total += np.log((orders / (1 - orders.cumsum(axis=2) + orders)).prod(axis=2).sum(axis=1))
    return total


def grown(model, most_links, quality=None):
    given = {"links": np.random.default_rng(0).integers(0, most_links + 1, N)}
    return History(
        simulate.grow(model, N, 1, given | ({} if quality is None else {"quality": quality}))
    )


@pytest.mark.parametrize("ranker", [models.Indegree(), models.Rescaled()])
@pytest.mark.parametrize(("alpha", "beta"), [(0.5, 0.3), (1.3, 0.6), (3, 0.95)])
def test_with_equal_qualities_the_likelihood_is_exact(ranker, alpha, beta):
    history = grown(models.Ranking(alpha, beta, ranker=ranker), 6)
    likelihood = Likelihood(history, ranker.word, PRIORS["lognormal"])
    found = likelihood({"alpha": alpha, "beta": beta, "spread": 1e-6, "decay": 1})
    exact = exact_log_likelihood(
        history, ranker, alpha, beta, lambda age: np.exp(-age * np.expm1(1) / N), np.ones((1, N))
    )
    assert found.log_likelihood == pytest.approx(exact[0], abs=0.1)


@pytest.mark.parametrize(
    ("prior", "beta", "rate", "giant"),
    [("pareto", 0.5, 0, 1), ("lognormal", 0.5, 0.02, 1), ("pareto", 0.05, 0, 60)],
)
def test_the_likelihood_is_near_the_exact_one_with_quality_sampled_out(prior, beta, rate, giant):
    law, rng = law_of(prior, 0.5), np.random.default_rng(0)
    quality = law.rvs(N, rng)
    quality[80] *= giant
    history = grown(models.Ranking(1, beta, ageing=f"(1 + {rate}*age/2)**-2"), 4, quality)
    values = {"alpha": 1, "beta": beta, "spread": 0.5}
    if rate:
        values |= {"decay": np.log1p(N * rate), "bend": 0.5}
    likelihood = Likelihood(history, "indegree", PRIORS[prior])
    # Importance sampling is right for any proposal. The fit's posterior is an efficient one.
    posterior = likelihood.posterior(values)[1]
    tails = np.exp(-np.linspace(0, 25, 5001))
    grid, mass = law.isf((tails[1:] + tails[:-1]) / 2), -np.diff(tails)
    draws, log_ratio = np.empty((1000, N)), np.zeros(1000)
    for node in range(N):
        share = posterior.share[posterior.by_target[slice(*posterior.starts[node : node + 2])]]
        tilt = np.log1p(np.outer(grid - 1, share)).sum(axis=1) - posterior.exposure[node] * grid
        tilt -= special.logsumexp(tilt, b=mass)
        picks = rng.choice(len(grid), 1000, p=mass * np.exp(tilt))
        draws[:, node], log_ratio = grid[picks], log_ratio - tilt[picks]
    exact = (
        exact_log_likelihood(
            history, models.Indegree(), 1, beta, lambda age: (1 + rate * age / 2) ** -2.0, draws
        )
        + log_ratio
    )
    gap = special.logsumexp(exact, b=1e-3) - likelihood(values).log_likelihood
    assert -0.2 < gap < 1.5  # ours is a lower bound


@pytest.mark.parametrize(("ranker", "prior"), [("indegree", "pareto"), ("rescaled", "lognormal")])
def test_the_gradient_is_the_slope_of_the_likelihood(ranker, prior):
    likelihood = Likelihood(grown("ranking(1.3, 0.6)", 8), ranker, PRIORS[prior])
    values = {"alpha": 1.1, "beta": 0.5, "spread": 0.6, "decay": 1, "bend": 0.5}

    def at(**changed):
        return likelihood(values | changed, None, lambda _: 1e-9)

    gradient = at().gradient
    for name, value in values.items():
        rise = at(**{name: value + 1e-3}).log_likelihood - at(**{name: value - 1e-3}).log_likelihood
        np.testing.assert_allclose(gradient[name], rise / 2e-3, rtol=1e-3, atol=0.05)


@pytest.mark.parametrize(
    ("prior", "spread"), [("pareto", 0.5), ("pareto", 0.9), ("lognormal", 1.5)]
)
@pytest.mark.parametrize(
    ("links", "exposure"), [(0, 0.01), (3, 2), (0, 200), (100, 30), (5000, 4), (50_000, 0.5)]
)
def test_a_nodes_integral_holds_from_no_links_to_a_giants(prior, spread, links, exposure):
    law, share = law_of(prior, spread), np.full(links, 0.9)
    log_q = np.linspace(np.log(law.ppf(1e-12)), 13, 2_000_001)
    quality = np.exp((log_q[1:] + log_q[:-1]) / 2)
    logs = law.logpdf(quality) + np.log(quality * np.diff(log_q))
    logs += links * np.log(0.1 + 0.9 * quality) - exposure * quality
    mean = special.softmax(logs) @ quality
    arrays = share, np.arange(links), np.array([0, links]), np.array([float(exposure)])
    posterior = Posterior(*arrays, PRIORS[prior].table(spread))
    found, _, means = posterior.integrate(np.empty(links))
    assert found == pytest.approx(special.logsumexp(logs), abs=1e-3)
    assert means[0] == pytest.approx(mean, rel=1e-3)


def test_the_gradient_holds_next_to_full_reliance():
    likelihood = Likelihood(grown("ranking(0.3, 1)", 8), "indegree", PRIORS["pareto"])
    near, nearer = (
        likelihood({"alpha": 0.3, "beta": 1 - gap, "spread": 0.4}).gradient["beta"]
        for gap in (1e-4, 1e-6)
    )
    assert nearer == pytest.approx(near, abs=0.5)


def test_draws_follow_the_posterior():
    likelihood = Likelihood(grown("ranking(1, 0.3)", 8), "indegree", PRIORS["lognormal"])
    mean, posterior = likelihood.posterior({"alpha": 1, "beta": 0.3, "spread": 0.7})
    rng = np.random.default_rng(0)
    draws = np.array([posterior.draw(rng) for _ in range(1000)])
    assert abs((draws.mean(axis=0) - mean) / stats.sem(draws)).max() < 5


def test_a_sharpened_history_keeps_its_ties_and_leaves_the_first_alone():
    network = simulate.grow("ranking(2, 0.95, ranker=rescaled)", N, rng=1)
    history = History(network)
    usable = history.usable_count
    ties = history.ties("rescaled")
    sharpened = history.sharpened("rescaled")
    assert sharpened.ties("rescaled") is ties
    assert np.array_equal(sharpened.usable, History(network, "rescaled").usable)
    assert sharpened.usable_count < history.usable_count == usable
