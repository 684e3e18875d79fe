import dataclasses
import pickle

import numpy as np
import pytest
import sympy
import sympy.stats
from hypothesis import given, settings, strategies as st
from scipy import stats

from netgrowth import models, simulate


@pytest.mark.parametrize(
    "text",
    [
        "additive(eta={1: 0.1, uniform(0, 1): 0.9}, links=l)",
        "additive(eta={0.2: 1/3, 1: 2/3}, links=1)",
        "additive(eta=density(exp(-x)*abs(x - 1), 0, inf), links=2)",
        "additive(eta=truncate(lognormal(-1, 1e-06), 0, pi), links=1)",
        "multiplicative(zeta=beta(E, gamma), eta=uniform(0, N*zeta), links=1)",
        "directed(p=0.2, alpha=unknown(), beta=alpha)",
        "additive(eta=2*(a + 1)*(b + 1), links=1)",
        "preferential(kernel=k/(2*(a + 1)), fitness=1, ageing=exp(-0.0003*age), links=1)",
    ],
)
def test_canonical_text_parses_back(text):
    model = models.parse(text)
    assert str(model) == text
    assert pickle.loads(pickle.dumps(model)) == model


def test_models_are_frozen_values():
    one, other = (
        models.Directed(0.1, 1, {2: 0.5, 1: 0.5}),
        models.parse("Directed(1/10, 1.0, {1:.5, 2:.5})"),
    )
    assert one == other
    assert hash(one) == hash(other)
    assert one.p == 0.1
    assert one != one.with_values(p=0.2)
    with pytest.raises(dataclasses.FrozenInstanceError):
        one.p = 0.5


def test_a_key_written_twice_keeps_both_probabilities():
    assert models.law("{1: 0.25, 1.0: 0.25, 2: 0.5}") == models.law({1: 0.5, 2: 0.5})


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (stats.uniform(1, 2), "uniform(1, 3)"),
        (stats.Uniform(a=1, b=2), "uniform(1, 2)"),
        (stats.beta(a=2, b=3), "beta(2, 3)"),
        (stats.gamma(2, scale=3), "gamma(2, 3)"),
        (stats.expon(scale=2), "exponential(2)"),
        (stats.lognorm(0.5), "lognormal(0, 0.5)"),
        (stats.bernoulli(0.25, loc=1), "{1: 0.75, 2: 0.25}"),
        (sympy.stats.Exponential("y", 4), "exponential(0.25)"),
        (sympy.stats.FiniteRV("y", {0.2: 0.5, 1: 0.5}), "{0.2: 0.5, 1: 0.5}"),
        (np.array([2.5, 1, 1, 1]), "{1: 0.75, 2.5: 0.25}"),
    ],
)
def test_other_libraries_laws_keep_their_meaning(given, text):
    assert str(models.law(given)) == text


@pytest.mark.parametrize(
    ("law", "cdf"),
    [
        ("uniform(1, 3)", stats.uniform(1, 2).cdf),
        ("beta(2, 3)", stats.beta(2, 3).cdf),
        ("power(0.3)", lambda x: x**0.3),
        ("pareto(2)", lambda x: 1 - x**-2),
        ("exponential(2)", stats.expon(scale=2).cdf),
        ("lognormal(1, 2)", stats.lognorm(2, scale=np.e).cdf),
        ("gamma(2, 3)", stats.gamma(2, scale=3).cdf),
        ("density(x*(1 - x), 0, 1)", stats.beta(2, 2).cdf),
        ("density(1/sqrt(x*(1 - x)), 0, 1)", stats.beta(0.5, 0.5).cdf),
        ("density(abs(x - 1), 0, 2)", lambda x: (1 + (x - 1) * abs(x - 1)) / 2),
        ("truncate(exponential(1), 1, 2)", stats.truncexpon(1, loc=1).cdf),
        ("{uniform(0, 1): 0.5, power(2): 0.5}", lambda x: (x + x**2) / 2),
        (stats.weibull_min(2), stats.weibull_min(2).cdf),
        (stats.pareto(3, scale=2), stats.pareto(3, scale=2).cdf),
        (stats.truncate(stats.Normal(), 0, 2), stats.truncnorm(0, 2).cdf),
    ],
)
def test_draws_follow_the_law(law, cdf):
    drawn = simulate.grow(models.Additive(law), 50_000, rng=1).nodes.eta
    assert stats.kstest(drawn, cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    ("law", "cdf"),
    [
        ("uniform(0, zeta)", lambda x, z: x / z),
        ("density(x + zeta, 0, 1)", lambda x, z: (x**2 / 2 + z * x) / (0.5 + z)),
        ("truncate(exponential(zeta), 0, 1)", lambda x, z: np.expm1(-x / z) / np.expm1(-1 / z)),
        ("{uniform(0, 1): zeta, power(2): 1 - zeta}", lambda x, z: z * x + (1 - z) * x**2),
    ],
)
def test_dependent_draws_follow_the_law(law, cdf):
    nodes = simulate.grow(models.Multiplicative("uniform(0.1, 1)", law), 10_000, rng=1).nodes
    assert stats.kstest(cdf(nodes.eta, nodes.zeta), "uniform").pvalue > 1e-4


def test_underflow_is_raised_but_a_true_zero_is_kept():
    assert simulate.grow("multiplicative(beta(0.001, 1))", 5000, rng=1).nodes.zeta.min() > 0
    assert simulate.grow("multiplicative({0: 0.5, 1: 0.5}, 1)", 50, rng=1).nodes.zeta.min() == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("additive(uniform(-1, 1))", "reaches -1"),
        ("additive(0)", "must be positive"),
        ("additive(inf)", "finite"),
        ("additive(uniform(2, 1))", "above low"),
        ("additive({1: 0.5, 2: 0.6})", "sum to 1.1"),
        ("additive({1: 1.5, 2: -0.5})", "probabilities must be positive"),
        ("additive(density(x - 0.25, 0, 1))", "at least 0"),
        ("additive(density(1/x, 0, 1))", "finite, positive integral"),
        ("additive(truncate(uniform(0, 1), 2, 3))", "overlap"),
        ("additive(1, links=1.5)", "whole number"),
        ("multiplicative(uniform(0, 1), zeta - 0.5)", "must be positive"),
        ("multiplicative(zeta=power(zeta))", "first fitness"),
        ("multiplicative({0: 0.5, 1: 0.5})", "must be positive"),
        ("directed(1, 1, 1)", r"p must lie in \(0, 1\)"),
        ("aditive(1)", "Did you mean additive"),
        ("additive(eta=1, link=2)", "Did you mean links"),
        ("additive()", "missing"),
        ("additive(m)", "reserved"),
        ("additive(2^3)", r"\*\*"),
        ("additive(1/0)", "no real value"),
        ("additive(9**9**9)", "limited"),
        ("additive(exp(exp(exp(9))))", "limited"),
        ("additive(exp(1e9*log(9)))", "limited"),
        ("additive(1e999999999)", "limited"),
        ("additive(" + "-" * 5000 + "1)", "limited"),
        ("additive(" + "1+" * 20_000 + "1)", "limited"),
        ("__import__('os').system('true')", "not allowed"),
        ("uniform(0, 1)", "not a model"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_text_gets_a_one_line_error(text, message):
    with pytest.raises(ValueError, match=message) as error:
        models.parse(text)
    assert "\n" not in str(error.value)


LEAVES = st.sampled_from(
    ["0", "1", "2", "0.5", "1e-9", "1e9", "a", "x", "zeta", "pi", "inf", "None"]
)
CALLS = ["exp", "log", "sqrt", "abs", "sin", "uniform", "beta", "power", "pareto"]
CALLS += ["gamma", "density", "truncate", "unknown", "open"]
TERMS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds("({}{}{})".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner),
        st.builds(
            "{}({})".format, st.sampled_from(CALLS), st.lists(inner, max_size=3).map(", ".join)
        ),
        st.builds("{{{}: 0.5, {}: 0.5}}".format, inner, inner),
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(st.builds("multiplicative({}, {})".format, TERMS, TERMS) | st.text(max_size=30))
def test_any_text_is_a_model_that_parses_back_or_a_value_error(text):
    try:
        model = models.parse(text)
    except ValueError:
        return
    assert models.parse(str(model)) == model


@pytest.mark.parametrize("number", ["9.9e299 + 1/3", "(1 + 1e-200)**3", "(1 + 1e-200)**3*a"])
def test_a_fraction_with_long_terms_parses_back(number):
    model = models.parse(f"additive({number})")
    assert models.parse(str(model)) == model
    with pytest.raises(ValueError, match="limited"):
        models.parse(f"additive({10**400}/3)")
