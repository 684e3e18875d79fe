import pytest
import sympy
from sympy import exp, log

from netgrowth import models, theory
from netgrowth.theory.symbolic import chain

a, b, eta, k, m, p, zeta = sympy.symbols("a b eta k m p zeta")
links = sympy.Symbol("l")


def test_additive_with_free_symbols():
    derivation = theory.derive("additive(eta=eta, links=l)")
    assert derivation.reduced_moment == eta + links
    assert derivation.exponent == 2 + eta / links
    own = sympy.Symbol("eta", positive=True)
    assert theory.derive(models.Additive(own)).exponent == own + 2


def test_barabasi_albert():
    assert theory.derive("additive(3, 3)").distribution == 24 / (k * (k + 1) * (k + 2))


def test_closed_forms():
    assert theory.derive("multiplicative(uniform(0, 1), uniform(0, 1))").reduced_moment == 1 / (
        1 - exp(-2)
    )
    derivation = theory.derive("multiplicative(uniform(0, 1))")
    assert derivation.moment_equation == sympy.Eq(m * log(m / (m - 1)), 2)
    assert (derivation.reduced_moment, derivation.exponent) == (m, m + 1)


def test_the_distribution_solves_the_recurrence():
    derivation = theory.derive("multiplicative(unknown(), unknown(), links=2)")
    share = sympy.Lambda(k, derivation.distribution)
    residual = (derivation.recurrence.lhs - derivation.recurrence.rhs).replace(
        sympy.Function("n"), share
    )
    for degree in (2, 3, 9):
        values = {
            k: degree,
            m: sympy.Rational(7, 3),
            eta: sympy.Rational(1, 3),
            zeta: sympy.Rational(2, 7),
        }
        below = share(1).subs(values) * (eta - zeta).subs(values) if degree == 2 else 0
        assert abs((residual.subs(values) + below).evalf(30, chop=True)) < 1e-25


def test_directed_gives_pairs():
    derivation = theory.derive("directed(p, 1, 2)")
    assert derivation.reduced_moment == (1, 2)
    assert sympy.cancel(derivation.exponent.outgoing - 1 - 1 / (1 - p)) == 0


def test_limits_and_critical_parameters():
    directed = theory.derive("directed(p, power(a), 1)")
    assert (directed.limit("a", "inf"), directed.limit("a", 0)) == (1, 1 - p)
    assert theory.derive("multiplicative(beta(a, b))").critical == {a: b - 1, b: a + 1}
    assert theory.derive("multiplicative(beta(1, 3))").reduced_moment == 1


def test_a_symbolic_heavy_tail_takes_over():
    exponent = theory.derive("additive(pareto(a))").exponent
    assert [exponent.subs(a, shape) for shape in (2, 5)] == [3, sympy.Rational(13, 4)]


def test_a_constant_may_share_a_name_with_our_symbols():
    derivation = theory.derive("additive(uniform(0, eta), links=t)")
    assert derivation.exponent == 2 + eta / (2 * sympy.Symbol("t"))
    assert {str(s) for s in derivation.rate_equation.free_symbols} == {"eta_0", "k", "t", "t_0"}


def test_an_awkward_density_stays_an_integral():
    equation = theory.derive(
        "multiplicative(density(exp(sin(x))/sqrt(1 + x**3), 0, 1))"
    ).moment_equation
    assert equation.lhs.has(sympy.Integral)


def test_a_wrong_step_is_caught(monkeypatch):
    monkeypatch.setattr(
        chain, "_gamma_ratio", lambda top, bottom: sympy.gamma(top) / sympy.gamma(bottom + 1)
    )
    with pytest.raises(ArithmeticError, match="solution"):
        str(theory.derive("additive(2)"))


@pytest.mark.parametrize(
    "model",
    [
        "multiplicative(0, 1)",
        "additive(1e9)",
        "multiplicative(beta(1e3, 1e3), 1e9)",
        "bollobas(0.3, 0.3, 9999, 1)",
        "additive((a - exp(0.5))**a)",
        "multiplicative({a: w, 1: 1 - w})",
        "multiplicative(uniform(0, 1), pareto(2 + zeta))",
        "multiplicative(beta(1, 3))",
        "directed(p, unknown(), uniform(0, alpha))",
        "directed(0.8, uniform(0, 1), uniform(0, alpha))",
    ],
)
def test_every_form_of_output_has_every_step(model):
    derivation = theory.derive(model)
    assert len(derivation.steps) >= 6
    for text in (
        str(derivation),
        derivation.markdown(),
        derivation.latex(),
        derivation._repr_latex_(),
    ):
        assert all(step.title in text for step in derivation.steps)
    assert not any(
        e.has(sympy.I, sympy.nan, sympy.exp_polar) for s in derivation.steps for e in s.equations
    )
