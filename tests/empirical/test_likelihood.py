import numpy as np
import oracle
import pytest
from scipy import special, stats

from netgrowth import models, simulate
from netgrowth.empirical.families.ranking import RankingFamily
from netgrowth.empirical.families.ranking.posterior import Posterior
from netgrowth.empirical.families.ranking.priors import PRIORS
from netgrowth.empirical.families.ranking.stated import StatedRanking
from netgrowth.empirical.histories import Citations

N = 300


def likelihood_of(history, ranker, prior):
    return RankingFamily(history, ranker, PRIORS[prior], "power").likelihood()


def law_of(prior, spread):
    if prior == "pareto":
        return stats.pareto(1 / spread, scale=1 - spread)
    return stats.lognorm(spread, scale=np.exp(-(spread**2) / 2))


def exact_log_likelihood(history, ranker, alpha, beta, ageing, quality):
    """For each row of qualities, by adding up every order in which a step's targets could come."""
    total = np.zeros(len(quality))
    for t in range(1, history.n):
        if t <= 100 or t % 10 == 0:
            k = np.bincount(history.targets[: history.choices.starts[t]], minlength=t)
            scores = oracle.plain_scores(ranker, k, history.n)
        chosen = history.targets[history.choices.starts[t] : history.choices.starts[t + 1]]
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
        total += oracle.log_chance_of_set(p)
    return total


def grown(model, most_links, quality=None):
    given = {"links": np.random.default_rng(0).integers(0, most_links + 1, N)}
    return Citations(
        simulate.grow(model, N, 1, given | ({} if quality is None else {"quality": quality}))
    )


@pytest.mark.parametrize("ranker", [models.Indegree(), models.Rescaled()])
@pytest.mark.parametrize(("alpha", "beta"), [(0.5, 0.3), (1.3, 0.6), (3, 0.95)])
def test_with_equal_qualities_the_likelihood_is_exact(ranker, alpha, beta):
    history = grown(models.Ranking(alpha, beta, ranker=ranker), 6)
    likelihood = likelihood_of(history, ranker.word, "lognormal")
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
    likelihood = likelihood_of(history, "indegree", prior)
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
    likelihood = likelihood_of(grown("ranking(1.3, 0.6)", 8), ranker, prior)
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
    points, log_weights = PRIORS[prior].tabulated({"spread": spread}).table.at({"spread": spread})
    posterior = Posterior(*arrays, np.array([points, np.exp(log_weights)]))
    found, _, means = posterior.integrate(np.empty(links))
    assert found == pytest.approx(special.logsumexp(logs), abs=1e-3)
    assert means[0] == pytest.approx(mean, rel=1e-3)


def test_the_gradient_holds_next_to_full_reliance():
    likelihood = likelihood_of(grown("ranking(0.3, 1)", 8), "indegree", "pareto")
    near, nearer = (
        likelihood({"alpha": 0.3, "beta": 1 - gap, "spread": 0.4}).gradient["beta"]
        for gap in (1e-4, 1e-6)
    )
    assert nearer == pytest.approx(near, abs=0.5)


def test_draws_follow_the_posterior():
    likelihood = likelihood_of(grown("ranking(1, 0.3)", 8), "indegree", "lognormal")
    mean, posterior = likelihood.posterior({"alpha": 1, "beta": 0.3, "spread": 0.7})
    rng = np.random.default_rng(0)
    draws = np.array([posterior.quantiles(rng.random(N)) for _ in range(1000)])
    assert abs((draws.mean(axis=0) - mean) / stats.sem(draws)).max() < 5


def test_a_sharpened_history_keeps_its_ties_and_leaves_the_first_alone():
    network = simulate.grow("ranking(2, 0.95, ranker=rescaled)", N, rng=1)
    history = Citations(network)
    usable = history.usable_count
    ties = history.ties(network.model)
    sharpened = history.sharpened(network.model)
    assert sharpened.ties(network.model) is ties
    assert np.array_equal(sharpened.usable, Citations(network).sharpened(network.model).usable)
    assert sharpened.usable_count < history.usable_count == usable


@pytest.mark.parametrize(
    ("prior", "law"), [("pareto", "pareto(1/spread)"), ("lognormal", "lognormal(3, spread)")]
)
def test_a_stated_ranking_has_the_likelihood_of_the_same_usual_one(prior, law):
    # A giant would lie in a different part of each one's table, which moves ln L by 0.01.
    history = grown("ranking(1.3, 0.6, quality=uniform(1, 4))", 8)
    text = f"ranking(alpha, beta, quality={law}, ageing=7*exp(-age*(exp(decay) - 1)/{N}))"
    stated = StatedRanking.of(history, models.parse(text)).likelihood()
    values = {"alpha": 1.1, "beta": 0.5, "spread": 0.6, "decay": 1}
    found = stated(values, None, lambda _: 1e-9)
    usual = likelihood_of(history, "indegree", prior)(values, None, lambda _: 1e-9)
    assert found.log_likelihood == pytest.approx(usual.log_likelihood, abs=0.05)
    assert found.gradient == pytest.approx(usual.gradient, abs=0.3)


@pytest.mark.parametrize("dates", ["years", "closer than a tick"])
def test_under_dates_the_likelihood_is_exact(dates):
    times = np.arange(N) // 20 * 1.0
    if dates != "years":
        times += np.arange(N) % 20 // 5 * 1e-7
    model = models.parse("ranking(0, 0.3, links=3, quality=1, ageing=exp(-age/T))")
    history = Citations(simulate.grow(model.with_values(T=4), N, 1, {"time": times}))
    likelihood = StatedRanking.of(history, model).likelihood()

    def exact(memory):
        total = 0
        for t in range(history.first_step, N):
            aged = np.exp((times[times < times[t]] - times[t]) / memory)
            chances = 0.3 / len(aged) + 0.7 * aged / aged.sum()
            total += oracle.log_chance_of_set(chances[history.targets[history.sources == t]])
        return total

    found = likelihood({"T": 3})
    assert found.log_likelihood == pytest.approx(exact(3), abs=0.05)
    assert found.gradient["T"] == pytest.approx((exact(3.01) - exact(2.99)) / 0.02, abs=0.05)
