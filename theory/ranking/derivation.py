"""The derivation of the ranking model's mean field."""

from collections.abc import Iterator

import sympy
from sympy import Expr

from ...models import Ranking
from ...models.laws import Fixed
from ...models.text import exact
from ..derivation import Derivation, Step, derivation_of, equals, fresh, verify
from ..population import NoStationaryLaw, Side
from ..symbolic import Chain, expectation, tails as symbolic_tails
from .solution import is_stale, no_theory, require_theory, treats_all_alike


class RankingDerivation(Derivation):
    """The derivation of `Ranking`.

    Where the ranking favours some nodes, the mean field is that of the same model at β = 0, and
    the recurrence and exponent are those of the indegree ranker for α < 1.
    """

    def __init__(self, model: Ranking) -> None:
        require_theory(model)
        self.model, self._alike = model, treats_all_alike(model)
        self.q, self.k, self.t, self.i, self.n = (fresh(name, model) for name in "qktin")
        self._links, self._alpha, self._beta = map(exact, (model.links, model.alpha, model.beta))
        if self._alike and (self._alpha > 1) is sympy.true and self._beta != 0 and self._links != 1:
            raise no_theory("a random ranking at alpha > 1 in closed form; solve has it in numbers")
        law = model.quality
        mean = expectation(self.q, self.q) if law.unknown else law.mean
        if mean == sympy.oo:
            raise no_theory(f"quality={law}, whose mean is infinite")
        self._relative = self.q / mean if mean != 0 else sympy.S.One
        share = self._beta if self._alike else 0
        self._rate = self._links * ((1 - share) * self._relative + share)

    @property
    def _sum(self) -> Expr:
        return sympy.Sum(self._rate / (self.t - 1), (self.t, self.i + 1, self.n))

    @property
    def _mean_field(self) -> Expr:
        """The sum as an integral, by the primitive of its term c/(t − a)."""
        constant, varying = self._sum.function.as_independent(self.t, as_Add=False)
        primitive = sympy.log(1 / varying)
        verify("mean field", constant * primitive.diff(self.t) - self._sum.function)
        ends = (primitive.args[0].xreplace({self.t: end}) for end in (self.n, self.i))
        return constant * sympy.log(next(ends) / next(ends))

    def _only_if_alike(self, expr: Expr) -> Expr:
        if not self._alike:
            raise NoStationaryLaw(
                "This has a closed form only at beta = 0, alpha = 0 or under the random ranker. "
                "Use solve(model, n=) for numbers."
            )
        return expr

    @property
    def mean_indegree(self) -> Expr:
        """k̄ of the node of quality q that arrived i-th, among n nodes."""
        return self._only_if_alike(self._mean_field)

    @property
    def distribution(self) -> Expr:
        """The share of the nodes of quality q at each indegree."""
        return self._only_if_alike(self._stationary.distribution)

    @property
    def _climb(self) -> Expr:
        """λ_k under the indegree ranker. The nodes at k fill the places from F(k + 1) to F(k)."""
        if self._alike:
            return self._rate
        place, share = sympy.Dummy(positive=True), sympy.Function("F")
        below = place ** (1 - self._alpha)  # the weight of the places up to a share of the list
        verify("places", sympy.powsimp(below.diff(place) * place**self._alpha) - (1 - self._alpha))
        here, above = share(self.k), share(self.k + 1)
        weight = (below.xreplace({place: here}) - below.xreplace({place: above})) / (here - above)
        return self._links * ((1 - self._beta) * self._relative + self._beta * weight)

    @property
    def _obstacle(self) -> str | None:
        """Why there is no stationary law, if there is none."""
        if (self._alpha >= 1) is not sympy.true:
            return None
        if not self._alike:
            return "For alpha of 1 or more there is no stationary law; solve it at a given n."
        if is_stale(self.model):
            return (
                "For alpha of 1 or more, a random ranking that is kept for several steps gives "
                "bursts of links, for which there is no theory. Set refresh to 1."
            )
        return None

    @property
    def _stationary(self) -> Chain:
        if self._obstacle:
            raise NoStationaryLaw(self._obstacle)
        one = sympy.S.One
        rate = self._rate if self._alike else sympy.Function("lambda")(self.k)
        return Chain(rate, self.k, sympy.S.Zero, one, one, one, self.t)

    @property
    def rate_equation(self) -> Expr:
        """dN/dt for the nodes of one quality, with M(t) = t."""
        return self._stationary.rate_equation.xreplace({sympy.Function("M")(self.t): self.t})

    @property
    def recurrence(self) -> Expr:
        """Its steady state."""
        return self._stationary.recurrence

    @property
    def exponent(self) -> Expr:
        """The smaller of the ranking's 1 + 1/α and the exponent of quality's own tail."""
        if self._obstacle:
            raise NoStationaryLaw(self._obstacle)
        own = sympy.oo if self._alike else 1 + 1 / self._alpha
        side = Side(Fixed(1), self.model.quality, ("_one", "quality"), sympy.S.One)
        tails = (
            [fresh("s", self.model)]
            if side.unknown
            else [s for s, _ in symbolic_tails.eta_powers(side)]
        )
        return own if self._beta == 1 else sympy.Min(own, *tails)

    def _steps(self) -> Iterator[Step]:
        mean = sympy.Symbol("kbar")
        yield Step(
            "Sum over arrivals",
            ("" if self._alike else "First leave out the ranking, so that beta = 0. ")
            + "The node that arrived i-th gains from each later arrival t. The total quality "
            "before t is replaced by t - 1 times the mean.",
            (equals(mean, self._sum),),
        )
        yield Step(
            "Mean field",
            "For late arrivals the sum is an integral.",
            (equals(mean, self._mean_field),),
        )
        if self._obstacle:
            yield Step("With the ranking", self._obstacle, ())
            return
        yield Step(
            "Rate equation",
            "N counts the nodes of one quality, which climb at the rate lambda/t."
            + (
                ""
                if self._alike
                else " Now F(k) is the share of all nodes at k or above, and alpha < 1."
            ),
            (equals(sympy.Function("lambda")(self.k), self._climb), self.rate_equation),
        )
        yield Step("Recurrence", "The counts grow in proportion to time.", (self.recurrence,))
        if self._alike:
            law = equals(self._stationary.share(self.k), self.distribution)
            yield Step("Solution", "Each quality has a geometric law.", (law,))
        yield Step(
            "Tail",
            "The heavier tail wins: that of the ranking, or that of quality's density.",
            (equals(fresh("gamma", self.model), self.exponent),),
        )

    @property
    def steps(self) -> list[Step]:
        return list(self._steps())


derivation_of.register(Ranking, RankingDerivation)
