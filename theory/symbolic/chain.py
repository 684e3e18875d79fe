"""From a rate to its rate equation, its recurrence and the recurrence's solution."""

from collections.abc import Iterator
from functools import cached_property

import sympy
from sympy import Expr

from ..derivation import Step, equals, put, verify
from ..population import Tail


class Chain:
    """The nodes of one class, which climb from degree `start` at the `rate` A(k).

    In a step, `flux` links and `arrivals` nodes are added, and the total rate M(t) grows by m.
    """

    def __init__(
        self, rate: Expr, k: Expr, start: Expr, flux: Expr, arrivals: Expr, m: Expr, t: Expr
    ) -> None:
        self.rate, self.k, self.start, self.flux, self.m = rate, k, start, flux, m
        count, total, self.share = sympy.Function("N"), sympy.Function("M")(t), sympy.Function("n")
        gain = self.at(k - 1) * count(k - 1, t) - rate * count(k, t)
        arriving = arrivals * sympy.KroneckerDelta(k, start)
        self.rate_equation = equals(count(k, t).diff(t), flux * gain / total + arriving)

        steady = {count(j, t): arrivals * t * self.share(j) for j in (k, k - 1)} | {total: m * t}
        self.ansatz = tuple(equals(name, steady[name]) for name in (count(k, t), total))
        growth = steady[count(k, t)].diff(t) - self.rate_equation.rhs.xreplace(steady)
        balance = sympy.expand_mul(growth * m / (flux * arrivals))
        self._loss = balance.coeff(self.share(k))
        self._gain = -balance.coeff(self.share(k - 1))
        source = -balance.coeff(sympy.KroneckerDelta(k, start))
        self.recurrence = equals(
            self._loss * self.share(k),
            self._gain * self.share(k - 1) + source * sympy.KroneckerDelta(k, start),
        )
        verify("recurrence", self.recurrence.lhs - self.recurrence.rhs - balance)
        self.first = source / self._loss.xreplace({k: start})

    def at(self, degree: Expr) -> Expr:
        """The rate at a degree."""
        return self.rate.xreplace({self.k: degree})

    @property
    def linear(self) -> bool:
        """Whether the rate is linear in the degree."""
        return not self.rate.diff(self.k).has(self.k)

    @cached_property
    def _shifts(self) -> tuple[Expr, Expr]:
        """The a and b of n(k)/n(k − 1) = (k − 1 + a)/(k − 1 + b)."""
        gain, loss = (
            sympy.expand_mul(side.xreplace({self.k: 1}) / side.diff(self.k))
            for side in (self._gain, self._loss)
        )
        return gain, loss

    @cached_property
    def distribution(self) -> Expr:
        """n(k): the first share times the product of the recurrence's ratios."""
        k, ratio = self.k, self._gain / self._loss
        if not self.linear:
            j = sympy.Dummy("j")
            return self.first * sympy.Product(ratio.xreplace({k: j}), (j, self.start + 1, k))
        if not self.rate.has(k):
            return self.first * ratio ** (k - self.start)
        a, b = sympy.Dummy(), sympy.Dummy()  # with numbers here, the check would multiply them out
        product = _gamma_ratio(k + a, k + b) * _gamma_ratio(self.start + b, self.start + a)
        shifts, unstarted = (
            dict(zip((a, b), self._shifts, strict=True)),
            product.as_independent(k)[1],
        )
        step = sympy.cancel(sympy.expand_func(unstarted / unstarted.xreplace({k: k - 1})))
        verify("solution", product.xreplace({k: self.start}) - 1)
        verify("solution", step.xreplace(shifts) - ratio)
        product = put(product, shifts)
        return self.first * product

    @cached_property
    def tail(self) -> Tail:
        """The class's large-k form, from Γ(k + a)/Γ(k + b) ~ k^(a − b)."""
        if not self.rate.has(self.k):
            return Tail(sympy.oo, sympy.S.Zero, sympy.S.Zero)
        a, b = self._shifts
        # A power k^−γ has n(k)/n(k − 1) = 1 − γ/k + ..., so γ must be the limit of this.
        top, bottom = sympy.fraction(sympy.cancel(self.k * (1 - self._gain / self._loss)))
        verify("large k", top.diff(self.k) / bottom.diff(self.k) - (b - a))
        return Tail(b - a, sympy.S.Zero, self.distribution.as_independent(self.k, as_Add=False)[0])

    @cached_property
    def mean_received(self) -> Expr:
        """The class's mean of k − start, from the first moment of the recurrence."""
        mean = sympy.Dummy()
        balance = self.m * mean - self.flux * self.at(self.start + mean)
        result = sympy.factor(-balance.xreplace({mean: 0}) / balance.diff(mean))
        verify("first moment", balance.xreplace({mean: result}))
        return result

    def steps(self) -> Iterator[Step]:
        """The steps from the rate to the solution."""
        yield Step(
            "Rate equation",
            "N counts the nodes of one fitness class, per unit of that class's probability, and M "
            "is the total rate. Nodes enter a degree from the one below, leave it, or arrive.",
            (equals(sympy.Function("A")(self.k), self.rate), self.rate_equation),
        )
        yield Step(
            "Moments",
            "Each step adds nodes and links at a steady pace, so the counts and their moments "
            "grow in proportion to time. This defines the reduced moment.",
            self.ansatz,
        )
        yield Step("Recurrence", "Substituting these removes time.", (self.recurrence,))
        yield Step(
            "Solution",
            "The product of the recurrence's ratios gives the degree law of the class.",
            (equals(self.share(self.k), self.distribution),),
        )


def _gamma_ratio(top: Expr, bottom: Expr) -> Expr:
    return sympy.gamma(top) / sympy.gamma(bottom)
