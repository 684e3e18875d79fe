"""Models from random laws, kernels and options: the theory against itself and a simulation."""

import math

import numpy as np
import pytest
from hypothesis import given, reject, settings, strategies as st
from scipy import integrate, stats

from netgrowth import models, simulate, theory


def numbers(*values):
    return st.sampled_from(values)


def uniform(low, width):
    """Each law and kernel comes in two spellings, which take different routes."""
    edges = [low, low + width, low + width + 1]
    return f"uniform({low}, {low + width})", stats.rv_histogram(([1, 0], edges), density=True)


def beta(a, b):
    return f"beta({a}, {b})", f"density(x**{a - 1}*(1 - x + abs(1 - x))**{b - 1}, 0, 2)"


def coin(chance, shift):
    return {shift: 1 - chance, shift + 1: chance}, stats.bernoulli(chance, loc=shift)


def pareto(shape):
    return f"pareto({shape})", f"density(x**-{shape + 1}, 1, inf)"


def gamma(scale):
    return f"gamma(2, {scale})", stats.erlang(2, scale=scale)


BOUNDED = st.one_of(
    st.builds(uniform, numbers(0.25, 1, 3), numbers(0.5, 2)),
    st.builds(beta, numbers(3, 5.5), numbers(1.5, 2)),
    st.builds(coin, numbers(0.25, 0.5), numbers(0.1, 2)),
)
LAWS = BOUNDED | st.builds(pareto, numbers(5, 8.5)) | st.builds(gamma, numbers(0.5, 3))
LINKS = numbers(1, 3, "{1: 0.5, 4: 0.5}", "{0: 0.25, 2: 0.75}")
SUBLINEAR = st.builds(
    lambda power, shift: (f"(k + {shift})**{power}", lambda k: (k + shift) ** power),
    numbers(-1, 0.25, 0.5),
    numbers(1, 4),
)
LINEAR = numbers(
    ("2*k + 1", lambda k: 2 * k + 1),
    ("k + sqrt(k) + 1", lambda k: k + k**0.5 + 1),
    ("(k + 1)**2/(k + 3)", lambda k: (k + 1) ** 2 / (k + 3)),
)
MODELS = st.one_of(
    st.tuples(st.just(models.Additive), LAWS),
    st.tuples(st.just(models.Multiplicative), BOUNDED, LAWS),
    st.tuples(st.just(models.Multiplicative), BOUNDED),
    st.tuples(st.just(models.Preferential), SUBLINEAR, LAWS),
    st.tuples(st.just(models.Preferential), LINEAR, BOUNDED),
)
HEAD = 300  # degrees that are summed one by one
FAR = 1e17


def check_mass_and_mean(solution):
    law = solution.degree
    k = np.arange(HEAD)
    pmf = law.pmf(k)
    assert pmf.min() >= 0
    assert pmf.sum() + law.ccdf(HEAD) == pytest.approx(1, abs=1e-9)
    # The mean is the sum of the ccdf. Far out it is integrated, and then continued as a power.
    degrees = np.unique(np.geomspace(HEAD, FAR, 300).round())
    ccdf = law.ccdf(degrees)
    beyond = integrate.simpson(degrees * ccdf, x=np.log(degrees)) + ccdf[0] / 2
    rest = FAR * ccdf[-1] / (solution.exponent - 2)
    mean = law.ccdf(k[1:]).sum() + beyond
    assert mean - 1e-5 <= 2 * law.links <= mean + rest + 1e-5
    assert law.mean == pytest.approx(2 * law.links, rel=1e-9)


def check_exponent(solution):
    law, exponent = solution.degree, solution.exponent
    if exponent == math.inf:  # so it is steeper, further out, than any power that we meet here
        assert law.ccdf(FAR) < FAR**-15
    elif exponent < 15:  # any steeper would underflow
        degrees = np.array([1e11, 1e14, FAR])
        limit = np.polyfit(1 / np.log(degrees), law.local_slope(degrees), 2)[-1]
        assert limit == pytest.approx(exponent, abs=0.01)


def check_simulation(model, solution):
    """Where the limit is not remote, less of the way to it is left than two decades have gone."""
    n, law = 30_000, solution.degree
    k = law.least + np.array([1, 2, 4, 8])
    networks = [simulate.grow(model, n, seed) for seed in range(8)]
    early, late = (
        np.array([(network.at(size).degree[:, None] >= k).mean(0) for network in networks])
        for size in (n // 100, n)
    )
    drift = np.abs(late.mean(0) - early.mean(0))
    allowed = 6 * stats.sem(late) + drift + 2 * law.shortfall(n) * law.ccdf(k) + 10 / n
    assert np.all(np.abs(late.mean(0) - law.ccdf(k)) <= allowed)


@settings(max_examples=40)
@given(MODELS, LINKS)
def test_the_theory_agrees_with_itself_and_a_simulation(parts, links):
    kind, *fields = parts
    spellings = [kind(*spelling, links=links) for spelling in zip(*fields, strict=True)]
    solution = theory.solve(spellings[0])
    if solution.remote:  # no degree that can be asked for is near the limit
        reject()
    other = theory.solve(spellings[1])
    assert other.reduced_moment == pytest.approx(solution.reduced_moment, rel=1e-8)
    assert other.exponent == pytest.approx(solution.exponent, rel=1e-8)
    k = [1, 5, 100, 1e4]
    np.testing.assert_allclose(other.degree.pmf(k), solution.degree.pmf(k), 1e-6, 1e-200)
    check_mass_and_mean(solution)
    check_exponent(solution)
    check_simulation(spellings[1], solution)
