"""The likelihood of the models of rates, against plain sums."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings, strategies as st
from scipy import integrate, special, stats

from netgrowth import models, simulate
from netgrowth.empirical.compiled import Track, lives
from netgrowth.empirical.families.rates import RateFamily, TwoSidedFamily
from netgrowth.empirical.families.rates.hidden import Evidence, Table
from netgrowth.empirical.families.stated import FreeLaw, StatedPrior
from netgrowth.empirical.histories import Citations, Messages

N = 400
YEARS = 1990 + np.floor(np.sqrt(np.arange(N)))


def grown(model, times=None):
    nodes = {"links": np.random.default_rng(0).integers(1, 5, N)}
    return Citations(simulate.grow(model, N, 1, nodes | ({} if times is None else {"time": times})))


def exact_log_likelihood(history, rate, times=None, window=np.inf):
    """`rate` takes arrays by node: its own links, those received, the recent ones, and its age."""
    clock = np.arange(N) if times is None else times
    total = 0
    for t in range(history.first_step, N):
        present = int((clock < clock[t]).sum())
        seen = history.sources < present
        is_recent = seen & (clock[t] - clock[history.sources] <= window)
        received, recent = (
            np.bincount(history.targets[links], minlength=present) for links in (seen, is_recent)
        )
        age = clock[t] - clock[:present] - (times is None)
        rates = rate(history.outdegree[:present], received, recent, age)
        chances = rates[..., history.targets[history.sources == t]] / rates.sum(-1, keepdims=True)
        total += oracle.log_chance_of_set(chances)
    return total


@pytest.mark.parametrize("times", [None, YEARS], ids=["undated", "dated"])
@pytest.mark.parametrize(
    ("text", "rate"),
    [
        ("preferential(k**1.6)", lambda own, r, recent, age: (own + r) ** 1.6),
        ("additive(0.3)", lambda own, r, recent, age: r + 0.3),
        ("multiplicative(2, zeta + 1)", lambda own, r, recent, age: 2.0 * r + 3),
        (
            "preferential(sqrt(received + 1), ageing=exp(-age/4))",
            lambda own, r, recent, age: np.sqrt(r + 1) * np.exp(-age / 4),
        ),
        (
            "preferential(k, ageing=1/(1 + age), recency=1 + recent, window=3)",
            lambda own, r, recent, age: (own + r) * (1 + recent) / (1 + age),
        ),
    ],
)
def test_with_no_fitness_the_likelihood_is_exact(text, rate, times):
    model = models.parse(text)
    history = grown(model, times)
    window = model.fields.get("window")
    found = RateFamily.of(history, model, window).likelihood()({})
    exact = exact_log_likelihood(history, rate, times, window or np.inf)
    assert found.log_likelihood == pytest.approx(exact, abs=0.3)


@pytest.mark.parametrize(
    ("text", "rate"),
    [
        ("preferential(sqrt(k), {1: 0.6, 3: 0.4})", lambda q, own, r: q * np.sqrt(own + r)),
        ("additive({1: 0.6, 3: 0.4})", lambda q, own, r: r + q),
        ("multiplicative({1: 0.6, 3: 0.4}, 4)", lambda q, own, r: q * r + 4),
    ],
)
def test_the_likelihood_is_near_the_exact_one_with_fitness_sampled_out(text, rate):
    model = models.parse(text)
    history = grown(model)
    family = RateFamily.of(history, model, None)
    likelihood = family.likelihood()
    # Importance sampling is right for any proposal. The fit's posterior is an efficient one.
    ((means,),) = (group.means.values() for group in family.hidden(likelihood, {}, None))
    chance_of_3 = np.clip((means - 1) / 2, 1e-9, 1 - 1e-9)
    is_3 = np.random.default_rng(0).random((1000, N)) < chance_of_3
    log_ratio = np.log(np.where(is_3, 0.4 / chance_of_3, 0.6 / (1 - chance_of_3))).sum(axis=1)
    fitness = 1.0 + 2 * is_3
    exact = exact_log_likelihood(history, lambda own, r, *_: rate(fitness[:, : len(r)], own, r))
    gap = special.logsumexp(exact + log_ratio, b=1e-3) - likelihood({}).log_likelihood
    assert -0.2 < gap < 1.5  # ours is a lower bound


@pytest.mark.parametrize(
    "text",
    [
        "preferential((k + c)**a, gamma(s, 1), (T + age)**-g, recency=1 + b*recent, window=30)",
        "preferential(k**a, {1: p, uniform(0, c): 1 - p}, exp(-age/T))",
        "preferential(k**a, unknown())",
        "additive(lognormal(mu, s))",
        "multiplicative(power(a), exponential(c*zeta))",
        "directed(p, power(a), alpha**g)",
        "bollobas(a, b, c, d)",
    ],
)
def test_the_gradient_is_the_slope_of_the_likelihood(text):
    model = models.parse(text)
    if model.repeats:
        history = Messages(simulate.grow("bollobas(0.3, 0.5, 1, 1)", N, rng=1))
        family = TwoSidedFamily.of(history, model)
    else:
        history = grown("preferential(k, lognormal(0, 0.5), exp(-age/100))")
        family = RateFamily.of(history, model, model.fields.get("window"))
    likelihood = family.likelihood()
    values = {name: 0.9 * value for name, value in family.starts(likelihood)[0].items()}

    def at(**changed):
        return likelihood(values | changed, None, lambda _: 1e-11)

    gradient = at().gradient
    assert gradient.keys() == values.keys()
    for name, value in values.items():
        above, below = (at(**{name: value * (1 + side * 1e-3)}).log_likelihood for side in (1, -1))
        assert gradient[name] * value == pytest.approx((above - below) / 2e-3, rel=2e-3, abs=0.1)


@pytest.mark.parametrize(
    ("prior", "law"),
    [
        (StatedPrior(models.law("gamma(0.5, 2)")), stats.gamma(0.5, scale=2)),
        (StatedPrior(models.law("pareto(1.5)")), stats.pareto(1.5)),
        (StatedPrior(models.law("beta(2, 0.5)")), stats.beta(2, 0.5)),
        (StatedPrior(models.law("lognormal(4, 0.03)")), stats.lognorm(0.03, scale=np.exp(4))),
        (FreeLaw.lognormal(1.5), stats.lognorm(1.5)),
    ],
)
@pytest.mark.parametrize("links", [0, 3, 100, 20_000])
def test_a_nodes_integral_holds_from_no_links_to_a_giants(prior, law, links):
    values = getattr(prior, "start", {})
    exposure = (links + 0.5) / law.ppf(0.9)
    table = Table(
        Evidence(np.zeros(1, np.int32), np.array([[links * 1.0]]), np.eye(1)), prior, values
    )
    unit = table.units.item()
    found = table.integrate(table.part.at(values), np.array([[exposure * unit]]))

    def log_integrand(level):
        return special.xlogy(links, law.ppf(level) / unit) - exposure * law.ppf(level)

    top = log_integrand(0.9)
    mass, _ = integrate.quad(
        lambda u: np.exp(log_integrand(u) - top), 0, 1, points=[0.88, 0.9, 0.92]
    )
    assert found.log_likelihood == pytest.approx(np.log(mass) + top, abs=2e-3)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.floats(-9, 2), min_size=1, max_size=5))
def test_a_race_gives_the_chance_of_its_set(log_odds):
    rates = np.exp(log_odds)
    total = np.array([1 + rates.sum()])
    arrays = np.array([0, len(rates)]), np.zeros(1, int), total, rates
    track = tuple(Track.for_steps_of(5))
    found = lives.run_races(*arrays, track, np.empty(len(rates)), np.zeros((2, 2)))
    exact = oracle.log_chance_of_set(rates / total) - np.log(rates / total).sum()
    assert found == pytest.approx(exact, abs=2e-4 + 2e-3 * rates.max() ** 2)
