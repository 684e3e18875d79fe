"""Functions of laws, and the named laws on the whole numbers."""

import math
import pickle

import numpy as np
import pytest
from scipy import special, stats

from netgrowth import models, simulate, theory


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("exp(-power(2))", 2 - 4 / math.e),
        ("1/uniform(1, 2)", math.log(2)),
        ("1 - beta(2, 3)", 0.6),
        ("uniform(0, 1)**2", 1 / 3),
        ("-log(uniform(0, 1))", 1),
        ("1/pareto(2)", 2 / 3),
        ("exp(-exponential(1))", 0.5),
        ("exp(uniform(-1, 1))", math.sinh(1)),
        ("2**{1: 0.5, uniform(0, 1): 0.5}", 1 + 0.5 / math.log(2)),
        ("{1 + uniform(0, 1): 0.5, 3: 0.5}", 2.25),
        ("1 + poisson(2)", 3),
        ("geometric(0.3)", 1 / 0.3),
        ("zipf(4.5)", special.zeta(3.5) / special.zeta(4.5)),
        ("zipf(2, 100)", stats.zipfian(2, 100).mean()),
    ],
)
def test_the_theory_and_the_draws_have_the_laws_mean(text, mean):
    model = models.parse(f"additive({text})")
    assert model == models.parse(str(model)) == pickle.loads(pickle.dumps(model))
    assert theory.solve(model).reduced_moment == pytest.approx(1 + mean, rel=1e-10)
    drawn = simulate.grow(model, 20_000, rng=1).value("eta")
    assert abs(drawn.mean() - mean) < 4 * stats.sem(drawn)


def test_the_critical_temperature_of_bianconi_and_barabasi():
    model = models.parse("multiplicative(zeta=exp(-power(2)/T))")
    assert theory.critical_value(model, "T") == pytest.approx(0.7117163083, abs=1e-10)
    phases = theory.table(model, {"T": [0.7, 0.72]}).phase.tolist()
    assert phases == ["condensed", "regular"]


def test_a_long_tail_is_drawn_and_solved_beyond_its_list():
    solution = theory.solve("additive(zipf(2.5))")
    assert solution.exponent == pytest.approx(2.5)
    assert solution.degree.local_slope(1e12) == pytest.approx(2.5, abs=0.02)
    drawn = simulate.grow("additive(zipf(1.5))", 50_000, rng=1).value("eta")
    assert np.mean(drawn > 1e5) == pytest.approx(stats.zipf(1.5).sf(1e5), rel=0.3)


def test_text_and_scipy_give_the_same_solution():
    ours = theory.solve("preferential(sqrt(k), links=1 + poisson(3))")
    theirs = theory.solve(models.Preferential("sqrt(k)", links=stats.poisson(3, loc=1)))
    assert ours.mu == theirs.mu


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("additive((uniform(0, 1) - 0.5)**2)", "monotone"),
        ("additive(sin(uniform(0, 1)))", "monotone"),
        ("additive(uniform(0, 1)*uniform(0, 1))", "one law"),
        ("additive(log(uniform(0, 2)))", "must be positive"),
        ("additive(2**uniform(0, 1e30))", "limited"),
        ("additive(exp(exp(exp(exp(uniform(1, 9))))))", "limited"),
        ("additive(2*poisson(2))", "Only a constant"),
        ("additive(geometric(2))", "between 0 and 1"),
        ("additive({1: uniform(0, 1)})", "probability"),
        ("additive(1 + additive(1))", "one law"),
        ("additive(1, zipf(2))", "finite mean"),
        ("preferential(sqrt(k), links=zipf(2.5))", "too long a tail"),
        ("additive(1, links=t)", "t is unsupported"),
        ("additive(1, links=n/100)", "n is unsupported"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message) as error:
        theory.solve(text)
    assert "--vary" not in str(error.value)


def test_no_such_law_differs_from_no_theory():
    for model in ("multiplicative(pareto(3))", "preferential(k**2)", "ranking(1, 0.7)"):
        with pytest.raises(theory.NoLimit):
            theory.solve(model)
    with pytest.raises(theory.NoTheory):
        theory.solve("ranking(0.5, 0.7, ranker=rescaled)")
