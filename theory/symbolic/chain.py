"""From a rate to its rate equation, its recurrence and the recurrence's solution."""

from collections.abc import Iterator
from functools import cached_property

import sympy
from sympy import Expr

from ..derivation import Step
from ..values import Tail
from .algebra import equals, put, verify


class Chain:
    """The nodes of one class, which climb from degree `start` at the `rate` A(k).

    In a step, `flux` links and `arrivals` nodes are added, and the total rate M(t) grows by m.

    Attributes
    ----------
    share : Function
        n, where n(k) is the share of the class at degree k.
    rate_equation, recurrence : Eq
        For the count N(k, t), and for n(k) in the steady state.
    """

    def __init__(
        self, rate: Expr, k: Expr, *, start: Expr, flux: Expr, arrivals: Expr, m: Expr, t: Expr
    ) -> None:
        self.rate = rate
        self.k = k
        self.start = start
        self.flux = flux
        self.m = m
        self.share = sympy.Function("n")
        count = sympy.Function("N")
        total = sympy.Function("M")(t)
        at_start = sympy.KroneckerDelta(k, start)

        net_inflow = self.at(k - 1) * count(k - 1, t) - rate * count(k, t)
        change = flux * net_inflow / total + arrivals * at_start
        self.rate_equation = equals(count(k, t).diff(t), change)

        steady = {count(j, t): arrivals * t * self.share(j) for j in (k, k - 1)}
        steady[total] = m * t
        self._ansatz = tuple(equals(name, steady[name]) for name in (count(k, t), total))

        # The balance is loss·n(k) − gain·n(k − 1) − source·δ(k, start), and must be 0.
        # Its parts are collected under plain names, which SymPy cannot multiply out.
        parts = flux, arrivals, self.at(k - 1), rate
        links, nodes, below, here = names = sympy.symbols("links nodes below here", cls=sympy.Dummy)
        plain = {count(j, t): nodes * t * self.share(j) for j in (k, k - 1)}
        inflow = below * plain[count(k - 1, t)] - here * plain[count(k, t)]
        residual = plain[count(k, t)].diff(t) - links * inflow / (m * t) - nodes * at_start
        collected = sympy.expand_mul(residual * m / (links * nodes))
        named = dict(zip(names, parts, strict=True))
        self._loss = collected.coeff(self.share(k)).xreplace(named)
        self._gain = -collected.coeff(self.share(k - 1)).xreplace(named)
        source = -collected.coeff(at_start).xreplace(named)
        balance = (steady[count(k, t)].diff(t) - change.xreplace(steady)) * m / (flux * arrivals)
        self.recurrence = equals(
            self._loss * self.share(k), self._gain * self.share(k - 1) + source * at_start
        )
        verify("recurrence", self.recurrence.lhs - self.recurrence.rhs - balance)
        self._first_share = source / self._loss.xreplace({k: start})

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

        def shift(line: Expr) -> Expr:
            return sympy.expand_mul(line.xreplace({self.k: 1}) / line.diff(self.k))

        return shift(self._gain), shift(self._loss)

    @cached_property
    def distribution(self) -> Expr:
        """n(k): the first share times the product of the recurrence's ratios."""
        k = self.k
        ratio = self._gain / self._loss
        if not self.linear:
            j = sympy.Dummy("j")
            product = sympy.Product(ratio.xreplace({k: j}), (j, self.start + 1, k))
        elif self.rate.has(k):
            product = self._product_as_gammas(ratio)
        else:
            product = ratio ** (k - self.start)
        return self._first_share * product

    def _product_as_gammas(self, ratio: Expr) -> Expr:
        """The product of the ratios of a linear rate, from `start` to k."""
        k = self.k
        a, b = sympy.Dummy(), sympy.Dummy()  # with numbers here, the check would multiply them out
        product = _gamma_ratio(k + a, k + b) * _gamma_ratio(self.start + b, self.start + a)
        shifts = dict(zip((a, b), self._shifts, strict=True))

        _, varying = product.as_independent(k)
        step = sympy.cancel(sympy.expand_func(varying / varying.xreplace({k: k - 1})))
        verify("solution", product.xreplace({k: self.start}) - 1)
        verify("solution", step.xreplace(shifts) - ratio)
        return put(product, shifts)

    @cached_property
    def tail(self) -> Tail[Expr]:
        """The class's large-k form, from Γ(k + a)/Γ(k + b) ~ k^(a − b)."""
        if not self.rate.has(self.k):
            return Tail(sympy.oo, sympy.S.Zero, sympy.S.Zero)
        a, b = self._shifts
        # A power k^−γ has n(k)/n(k − 1) = 1 − γ/k + ..., so γ must be the limit of this.
        top, bottom = sympy.fraction(sympy.cancel(self.k * (1 - self._gain / self._loss)))
        verify("large k", top.diff(self.k) / bottom.diff(self.k) - (b - a))
        constant, _ = self.distribution.as_independent(self.k, as_Add=False)
        return Tail(b - a, sympy.S.Zero, constant)

    @cached_property
    def mean_received(self) -> Expr:
        """The class's mean of k − start, from the first moment of the recurrence."""
        mean = sympy.Dummy()
        balance = self.m * mean - self.flux * self.at(self.start + mean)
        result = sympy.factor(-balance.xreplace({mean: 0}) / balance.diff(mean))
        verify("first moment", balance.xreplace({mean: result}))
        return result

    def _of_start(self) -> str:
        return f" They arrive with the degree {self.start}." if self.start.is_Symbol else ""

    def steps(self) -> Iterator[Step]:
        """The steps from the rate to the solution."""
        yield Step(
            "Rate equation",
            f"A is the rate of a node of degree {self.k}. N counts the nodes of one fitness class "
            "at that degree, per unit of the class's probability, after t steps, and M is the "
            "total rate. Nodes enter a degree from the one below, leave it, or arrive, which is "
            f"the Kronecker δ.{self._of_start()} Any other symbol in the rate is a fitness of the "
            "class, or a constant of the model.",
            (equals(sympy.Function("A")(self.k), self.rate), self.rate_equation),
        )
        yield Step(
            "Moments",
            "Each step adds nodes and links at a steady pace, so the counts and their moments "
            f"grow in proportion to time. This defines the share n of the class at each degree, "
            f"and the reduced moment {self.m}.",
            self._ansatz,
        )
        yield Step("Recurrence", "Substituting these removes time.", (self.recurrence,))
        yield Step(
            "Solution",
            "The product of the recurrence's ratios gives the degree law of the class.",
            (equals(self.share(self.k), self.distribution),),
        )


def _gamma_ratio(top: Expr, bottom: Expr) -> Expr:
    return sympy.gamma(top) / sympy.gamma(bottom)
