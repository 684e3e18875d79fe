import sympy
from sympy import exp, log

from netgrowth import models, theory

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
