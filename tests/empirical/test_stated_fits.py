"""`fit` with a model of the user's own."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from netgrowth import empirical, models, simulate
from netgrowth.empirical.inference import optimiser

N = 3000
KERNEL = simulate.grow("preferential(k**0.7, lognormal(0, 0.5), links=5)", N, rng=1)


def assert_recovered(fit, truth):
    """Within twice the half-width is about four standard errors."""
    assert fit.converged
    assert fit.parameters.keys() == fit.intervals.keys() == truth.keys()
    for name, value in truth.items():
        low, high = fit.intervals[name]
        assert low <= fit.parameters[name] <= high
        assert abs(fit.parameters[name] - value) < high - low < 1.5 * abs(value)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("preferential(k**a, lognormal(0, s), links=5)", {"a": 0.7, "s": 0.5}),
        ("preferential(k**a, gamma(s, 1), exp(-c*age), links=5)", {"a": 1, "s": 4, "c": 0.002}),
        ("preferential(k**a, ageing=(c + age)**g, links=5)", {"a": 0.5, "c": 10, "g": -1}),
        ("preferential(k + c, links=3)", {"c": -2}),
        ("preferential(k**a, links=3)", {"a": -0.5}),
        ("preferential(1, recency=recent**p + 1, window=w, links=5)", {"p": 0.8, "w": 70}),
        ("additive(c, links=3)", {"c": 0.5}),
        ("additive(exponential(c), links=3)", {"c": 3}),
        ("multiplicative(power(a), links=3)", {"a": 2}),
        ("multiplicative(power(a), uniform(0, c*zeta), links=3)", {"a": 2, "c": 3}),
        (
            "ranking(a, b, quality=pareto(s), ageing=exp(-age/T))",
            {"a": 1, "b": 0.5, "s": 2, "T": 900},
        ),
        ("ranking(a, 0.5, ranker=rescaled, quality={1: 1 - p, 5: p})", {"a": 1, "p": 0.1}),
        ("bollobas(a, b, c, d)", {"a": 0.3, "b": 0.5, "c": 1, "d": 0.5}),
        ("bollobas(a, 1 - a, c, 1)", {"a": 0.3, "c": 2}),
        ("directed(p, power(a), lognormal(0, s))", {"p": 0.2, "a": 2, "s": 0.3}),
        ("directed(p, power(a), alpha)", {"p": 0.2, "a": 2}),
    ],
)
def test_free_constants_are_recovered(text, truth):
    model = models.parse(text)
    fit = empirical.fit(simulate.grow(model.with_values(**truth), N, rng=1), model=text, rng=1)
    assert_recovered(fit, truth)
    assert type(fit.model) is type(model)
    assert not fit.model.names
    assert fit.effect is None
    assert fit.resembles


def test_a_wrong_law_is_said_and_a_free_one_finds_the_kernel():
    network = simulate.grow("preferential(sqrt(k), {1: 0.5, 4: 0.5}, 1/(10 + age), 5)", 5000, rng=1)
    wrong = empirical.fit(
        network, model="preferential(k**a, lognormal(0, s), (10 + age)**g)", rng=1
    )
    assert wrong.intervals["a"][1] < 0.3
    assert "reject this law" in wrong.notes[0]
    free = empirical.fit(network, model="preferential(k**a, unknown(), (10 + age)**g)", rng=1)
    assert_recovered(free, {"a": 0.5, "g": -1})
    assert np.corrcoef(free.quality, network.value("fitness"))[0, 1] > 0.75


def test_nodes_that_no_message_shows_are_allowed_for():
    links = simulate.grow("directed(0.2, lognormal(0, 0.4), 1)", N, rng=1).edges
    table = pd.DataFrame(
        {"sender": links[:, 0], "recipient": links[:, 1], "time": range(len(links))}
    )
    network = empirical.read(table)
    assert network.n < 0.6 * N
    fit = empirical.fit(network, model="directed(p, lognormal(0, s), 1)", rng=1)
    assert_recovered(fit, {"p": 0.2, "s": 0.4})


def test_a_constant_that_does_nothing_is_said():
    fit = empirical.fit(KERNEL, model="preferential(c*k**a, lognormal(mu, s))", rng=1)
    plain = empirical.fit(KERNEL, model="preferential(k**a, lognormal(0, s))", rng=1)
    assert [note.split(".")[0] for note in fit.notes] == [
        "The data do not determine c",
        "The data do not determine mu",
    ]
    assert fit.intervals["a"] == pytest.approx(plain.intervals["a"], abs=0.005)
    assert not plain.notes


def test_a_bound_is_said():
    network = simulate.grow("preferential(k, ageing=1 + age, links=3)", 1000, rng=1)
    fit = empirical.fit(network, model="preferential(k, ageing=exp(-age/T))", rng=1)
    assert fit.intervals["T"][1] == np.inf
    assert fit.notes == ["The data hardly bound T, so its value says little."]
    network = simulate.grow("ranking(0, 0, quality=lognormal(0, 1))", 1000, rng=1)
    fit = empirical.fit(network, model="ranking(0, b, quality=lognormal(0, 0.2))", rng=1)
    assert fit.notes == ["b is at its bound of 0."]


def test_a_climb_that_does_not_end_is_said(monkeypatch):
    monkeypatch.setattr(optimiser, "MOST_STEPS", 1)
    monkeypatch.setattr(optimiser, "_STEPS_PER_PARAMETER", 0)
    fit = empirical.fit(KERNEL, model="preferential(k**a, ageing=(c + age)**-g)", rng=1)
    assert not fit.converged
    assert "did not converge" in str(fit)


def test_the_table_of_nodes_has_honest_intervals():
    fit = empirical.fit(KERNEL, model="preferential(k**a, lognormal(0, s))", rng=1)
    nodes = fit.nodes
    true = KERNEL.value("fitness") / KERNEL.value("fitness").mean()
    assert list(nodes) == ["id", "indegree", "quality", "quality_low", "quality_high"]
    assert np.array_equal(nodes.indegree, KERNEL.indegree)
    assert 0.93 < ((nodes.quality_low < true) & (true < nodes.quality_high)).mean() < 0.97
    regrown = fit.regrow(0)
    assert np.array_equal(regrown.outdegree, KERNEL.outdegree)
    assert np.corrcoef(regrown.value("fitness"), fit.quality)[0, 1] > 0.5


def test_free_curves_follow_the_truth_and_not_a_wrong_formula():
    truth = "preferential(k**0.7, lognormal(0, 0.5), 1/(100 + age), links=5)"
    network = simulate.grow(truth, N, rng=1)
    wrong = "preferential(k**a, lognormal(0, s), exp(-age/T))"
    curves = empirical.fit(network, model=wrong, rng=1).curves
    by_curve = dict(iter(curves.table.groupby("curve")))
    for name, true in (("kernel", lambda k: k**0.7), ("ageing", lambda age: 1 / (100 + age))):
        rows = by_curve[name]
        errors = np.log(rows.free / true(rows["at"]))
        half_widths = np.log(rows.high / rows.free)
        assert (abs(errors - errors[half_widths.idxmin()]) < 2 * half_widths + 0.03).all()
        assert half_widths.median() < 0.2
    ageing = by_curve["ageing"]
    assert (ageing.formula < ageing.low).mean() > 0.5
    law = by_curve["fitness"]
    true = stats.lognorm(0.5).sf(law["at"])
    assert ((law.low <= true) & (true <= law.high)).mean() > 0.9
    assert (law.high - law.low).median() < 0.2
    assert len(curves.plot().figure.axes) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "preferential(k**a)"}, "by name"),
        ({"method": "paper", "model": "ranking(a, b)"}, "Leave out one"),
        ({"model": "preferential(k**a, links=poisson(c))"}, "Leave links out"),
        ({"model": "preferential(k**a*t)"}, "cannot change as the network grows"),
        ({"model": "preferential(k, recency=1 + recent, window=2*w)"}, "one free constant"),
        ({"model": "preferential(k**a*(k - 7)**2)"}, "above 0 wherever a link was made"),
        ({"model": "additive(unknown())"}, "leaves a law unknown"),
        ({"model": "ranking(a, b, ranker=promoted)"}, "Use indegree, rescaled or random"),
        ({"model": "ranking(a, b, removal=c)"}, "removal"),
        ({"model": "ranking(a, b, refresh=c)"}, "c changes every place"),
        ({"model": "ranking(a, b, quality={1: p, uniform(0, 1): 1 - p})"}, "one smooth density"),
        ({"model": "bollobas(a, b, c, d)"}, "this network is not"),
    ],
)
def test_what_cannot_be_fitted_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        empirical.fit(KERNEL, **arguments)


def test_a_kernel_that_is_zero_where_links_were_made_is_refused():
    network = simulate.grow("additive(1, links={0: 0.2, 3: 0.8})", 500, rng=1)
    with pytest.raises(ValueError, match=r"write \(k \+ c\)"):
        empirical.fit(network, model="preferential(k**a)")


def test_constants_that_only_count_by_their_ratio_are_said():
    fit = empirical.fit(KERNEL, model="multiplicative({0: 0.2, z: 0.8}, eta=c)", rng=1)
    assert all(high > 1e4 * low for low, high in fit.intervals.values())
    assert len(fit.notes) == 2
