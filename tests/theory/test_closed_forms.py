"""Kernels' tails, the condensate in symbols, and Bollobás' joint law, by two routes each."""

import numpy as np
import pytest
import sympy

from netgrowth import simulate, theory


@pytest.mark.parametrize("power", [0.75, 0.6, 0])
def test_the_stretched_exponential_is_the_solved_law(power):
    derivation = theory.derive("preferential(3*k**a, 2, links=2)")
    solution = theory.solve(derivation.model.with_values(a=power))
    k = {0.75: 1e8, 0.6: 3e5, 0: 1000}[power]
    leading = derivation.log_tail.subs({"a": power, "m": solution.reduced_moment, "k": k})
    # The ccdf has no power of k before its exponential.
    assert np.log(solution.degree.ccdf(k)) == pytest.approx(float(leading), rel=0.04)
    if power:
        tail = solution.tail
        assert -tail.rate * k**tail.stretch == pytest.approx(float(leading))


def test_a_kernels_exponent_has_its_conditions():
    assert theory.derive("preferential(k**a)").exponent.subs("a", 2) is sympy.nan
    derivation = theory.derive("preferential(k**a, pareto(s))")
    solved = theory.solve(derivation.model.with_values(a=0.5, s=5))
    assert derivation.exponent.subs({"a": 0.5, "s": 5}) == pytest.approx(solved.exponent)


def test_the_constant_of_a_kernels_power_law():
    linear = theory.solve("preferential(k + 1, {1: 0.5, 2: 0.5})").tail
    disguised = theory.solve("preferential(sqrt(k**2 + 2*k + 1), {1: 0.5, 2: 0.5})").tail
    assert vars(disguised) == pytest.approx(vars(linear), rel=1e-4)
    with pytest.raises(theory.AccuracyError, match="local_slope"):
        _ = theory.solve("preferential(k + sqrt(k), uniform(0, 1))").tail


@pytest.mark.parametrize("eta", ["zeta", "0.1", "1"])
@pytest.mark.parametrize(("a", "b"), [(1, 3), (0.5, 0.3), (2, 2), (0.5, 5), (0.1, 0.5)])
def test_the_condensate_in_symbols(eta, a, b):
    derivation = theory.derive(f"multiplicative(beta(a, b), {eta})")
    model = derivation.model.with_values(a=a, b=b)
    expected = pytest.approx(theory.solve(model).condensate, abs=1e-9)
    assert float(derivation.condensate.subs({"a": a, "b": b})) == expected
    assert float(theory.derive(model).condensate) == expected


@pytest.mark.parametrize("model", ["bollobas(0.3, 0.4, 1, 0.5)", "bollobas(0.41, 0.54, 0.2, 0)"])
def test_bollobas_joint_law(model):
    solution = theory.solve(model)
    network = simulate.grow(model, 200_000, rng=1)
    i, j = np.ogrid[:4, :4]
    counts = np.histogram2d(network.indegree, network.outdegree, [range(6), range(6)])[0][:4, :4]
    expected = network.n * solution.joint_pmf(i, j)
    assert np.all(abs(counts - expected) <= 5 * np.sqrt(expected) + 0.01 * expected)
    marginal = solution.joint_pmf(2, np.arange(3000)).sum()
    assert marginal == pytest.approx(solution.indegree.pmf(2), rel=1e-3)


def test_bollobas_derivation_is_short():
    steps = theory.derive("bollobas(a, b, delta_in, delta_out)").steps
    assert max(len(str(equation)) for step in steps for equation in step.equations) < 400
