"""The limit law under a kernel that is not a*k + b."""

import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import integrate

from netgrowth import models, theory, validation
from netgrowth.models.curves import Curve
from netgrowth.theory.kernel.growth import growth


def summed_ccdf(kernel, mu, last, first=1):
    """P(K ≥ k) for k from `first` to `last`, as the plain product."""
    rates = np.array([kernel(k) for k in range(first, last)], float)
    return np.append(1, np.cumprod(rates / (rates + mu)))


@pytest.mark.parametrize(
    ("kernel", "power", "slope"),
    [
        ("k + sqrt(k)", 1, 1),
        ("k - k**0.7/2", 1, 1),
        ("3*k + k**0.999", 1, 3),
        ("k*(2 - 1/log(k + 2))", 1, 2),
        ("k + sin(k)", 1, 1),
        ("k*(1 + 1/k)**k", 1, math.e),
        ("k/log(k + 1)", 1, 0),
        ("k**0.999999", 0.999999, 0),
        ("k**2/(1 + k**2/1e40)", 0, 0),
        ("log(log(k + 2))", 0, 0),
        ("2 + sin(k)", 0, 0),
        ("(k + 1)**1.5 - k**1.5", 0.5, 0),
        ("k**3*exp(-k/1e20)", -math.inf, 0),
    ],
)
def test_the_limit_of_a_kernel_in_text(kernel, power, slope):
    assert growth(Curve("k", kernel)) == (power, pytest.approx(slope, rel=1e-12), True)


@pytest.mark.parametrize("kernel", ["k + k**1.000001/1e30", "k*log(log(k + 9))", "k**k"])
def test_a_kernel_that_outgrows_k_however_late(kernel):
    with pytest.raises(theory.NoStationaryLaw, match="superlinear"):
        theory.solve(models.Preferential(kernel))


TERMS = st.recursive(
    st.sampled_from(["k", "k", "2", "0.3"]),
    lambda inner: st.one_of(
        st.builds("({}{}{})".format, inner, st.sampled_from("+*/"), inner),
        st.builds("{}**{}".format, inner, st.sampled_from(["0.5", "-1", "2"])),
        st.builds("log(2 + {})".format, inner),
    ),
    max_leaves=5,
)


@settings(max_examples=100)
@given(TERMS)
def test_the_rules_agree_with_the_kernel_far_out(text):
    kernel = Curve("k", text)
    near, far = kernel.precise(np.array([1e200, 1e300]))
    measured = math.log10(far / near) / 100 if 1e-300 < far / near < 1e300 else None
    try:
        power = growth(kernel).power
    except theory.NoStationaryLaw:
        assert far / 1e300 > near / 1e200
        return
    assert measured is None or power == pytest.approx(measured, abs=0.02)  # logarithms are slow


@pytest.mark.parametrize(
    ("model", "exponent"),
    [
        ("preferential(k + sqrt(k))", 4.304834294),
        (models.Preferential(lambda k: k + k**0.5), 4.304834294),
        ("preferential(log(k + 1), pareto(3))", 4),
        ("preferential(1/k, pareto(3))", 7),
        ("preferential(k**0.9, uniform(0, 1))", math.inf),
        ("preferential(abs(k - 7000))", math.inf),
        (models.Preferential(lambda k: min(k, 30), "pareto(8)"), 9),
    ],
    ids=str,
)
def test_exponents(model, exponent):
    assert theory.solve(model).exponent == pytest.approx(exponent, rel=1e-9)
    assert float(theory.derive(model).exponent) == pytest.approx(exponent, rel=1e-9)


@pytest.mark.parametrize(
    "kernel",
    [
        lambda k: k + k**0.5,
        lambda k: k**0.8 * (1 + k % 2),
        lambda k: 0 if k == 7000 else k**0.9,
        lambda k: k**0.9 * (1e-3 if 50_000 < k < 50_100 else 1),
        lambda k: 50 * k**0.5 if k < 4400 else 1,
        lambda k: min(k, 3000),
    ],
    ids=["smooth", "odd and even", "a zero", "a narrow dip", "a fall", "a cap"],
)
def test_the_law_is_the_plain_product(kernel):
    solution = theory.solve(models.Preferential(kernel))
    exact = summed_ccdf(kernel, solution.mu, 200_000)
    k = np.array([2, 1499, 1500, 1501, 4600, 7000, 7001, 8000, 60_000, 199_999])
    np.testing.assert_allclose(solution.degree.ccdf(k), exact[k - 1], rtol=1e-8)
    np.testing.assert_allclose(solution.degree.pmf(k), exact[k - 1] - exact[k], rtol=1e-8)
    assert exact[1:].sum() == pytest.approx(1, abs=1e-9)


def test_a_kernel_that_is_linear_from_below():
    solution = theory.solve("preferential(k - k**0.7/2)")
    assert solution.exponent == 1 + solution.mu
    exact = summed_ccdf(lambda k: k - k**0.7 / 2, solution.mu, 100_000)
    log_k = np.linspace(math.log(100_000.5), math.log(9e17), 3000)
    k = np.exp(log_k)
    beyond = integrate.simpson(k * solution.degree.ccdf(k.round()), x=log_k)
    beyond += k[-1] * solution.degree.ccdf(k[-1]) / (solution.mu - 1)
    assert exact[1:].sum() + beyond == pytest.approx(1, abs=1e-6)


def test_the_far_tail_comes_from_the_rarest_fitnesses():
    solution = theory.solve("preferential(1/k, pareto(3))")
    assert solution.degree.local_slope([1e9, 1e15]) == pytest.approx(7, rel=1e-8)
    # The ccdf tends to E[exp(−μk²/2ζ)] = Γ(4)·(2/μk²)³.
    assert solution.degree.ccdf(1e12) == pytest.approx(6 * (2 / solution.mu / 1e24) ** 3, 1e-8, 0)


def test_many_degrees_at_once_are_the_same_as_a_few():
    law = theory.solve("preferential(sqrt(k), pareto(4), links={1: 0.5, 3: 0.5})").indegree
    k = np.arange(20_000, 30_000)
    np.testing.assert_allclose(law.pmf(k)[::3000], law.pmf(k[::3000]), rtol=1e-8)


@pytest.mark.parametrize(
    ("model", "ask", "reason"),
    [
        (models.Preferential(lambda k: k / np.log(k + 1)), str, "not settled"),
        (models.Preferential(lambda k: k * (1 + k % 2)), str, "not smooth"),
        (models.Preferential(np.log1p, "pareto(3)"), lambda s: s.exponent, "does not settle"),
        (
            models.Preferential(lambda k: k**0.8 * (1 + k % 2)),
            lambda s: s.degree.ccdf(2e6),
            "only as far as",
        ),
        ("preferential(k/log(k + 1), exponential(1))", str, "logarithm"),
        ("preferential(k + 1/k, beta(1, 9))", str, "condense"),
        ("preferential(1)", lambda s: s.degree.local_slope(1e6), "no slope"),
    ],
    ids=range(7),
)
def test_what_cannot_be_known_is_refused(model, ask, reason):
    with pytest.raises(theory.AccuracyError, match=reason):
        ask(theory.solve(model))


def test_a_kernel_that_leaves_no_room_to_spare_has_no_law():
    with pytest.raises(theory.NoStationaryLaw, match="falls to 0"):
        theory.solve("preferential(abs(k - 2))")
    assert theory.solve("preferential(abs(k - 3))").degree.pmf([1, 2, 3, 4]) == pytest.approx(
        [1 / 3, 1 / 3, 1 / 3, 0]
    )


POWER = {"value": 0.5}


def changing(k):
    return k ** POWER["value"]


def test_a_kernel_is_read_afresh_for_each_solution_and_then_kept(monkeypatch):
    model = models.Preferential(changing)
    first = validation.compare(model, 2000, 2, rng=1).solution
    monkeypatch.setitem(POWER, "value", 0)
    assert validation.compare(model, 2000, 2, rng=1).solution.mu == pytest.approx(1)
    assert first.degree.pmf(5) == pytest.approx(theory.solve("preferential(sqrt(k))").degree.pmf(5))
