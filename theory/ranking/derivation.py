"""The derivation of the ranking model's mean field."""

from collections.abc import Iterator

import sympy
from sympy import Expr

from ...models import Ranking
from ...models.text import exact
from ..derivation import Derivation, Step
from ..errors import NoLimit, NoStationaryLaw, NoTheory, no_theory
from ..symbolic import Chain, density_powers, equals, expectation, fresh, verify
from .scope import is_stale, require_theory, treats_all_alike


def _surely(condition: Expr) -> bool:
    """Whether a condition holds whatever the free constants in it are."""
    return condition is sympy.true


class RankingDerivation(Derivation):
    """The derivation of `Ranking`.

    Where the ranking favours some nodes, the mean field is that of the same model at β = 0, and
    the recurrence and exponent are those of the indegree ranker for α < 1.

    Attributes
    ----------
    q, k, t, i, n : Symbol
        A node's quality and indegree, the time, the node's arrival, and the number of nodes.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("ranking(alpha=a, beta=1)").exponent
    1 + 1/a
    """

    def __init__(self, model: Ranking) -> None:
        require_theory(model)
        self.model = model
        self.q, self.k, self.t, self.i, self.n = (fresh(name, model) for name in "qktin")
        self._alike = treats_all_alike(model)
        self._links = exact(model.links)
        self._alpha = exact(model.alpha)
        self._beta = exact(model.beta)
        repeats = _surely(self._alpha > 1) and self._beta != 0 and self._links != 1
        if self._alike and repeats:
            raise no_theory("a random ranking at alpha > 1 in closed form; solve has it in numbers")

        mean = expectation(self.q, self.q) if model.quality.unknown else model.quality.mean
        if mean == sympy.oo:
            raise no_theory(f"quality={model.quality}, whose mean is infinite")
        self._relative_quality = self.q / mean if mean != 0 else sympy.S.One
        share = self._beta if self._alike else 0
        self._mean_field_rate = self._links * ((1 - share) * self._relative_quality + share)

    @property
    def _sum(self) -> Expr:
        """The links that the i-th node expects from all the later ones."""
        return sympy.Sum(self._mean_field_rate / (self.t - 1), (self.t, self.i + 1, self.n))

    @property
    def _mean_field(self) -> Expr:
        """The sum as an integral, by the primitive of its term c/(t − a)."""
        constant, varying = self._sum.function.as_independent(self.t, as_Add=False)
        primitive = sympy.log(1 / varying)
        verify("mean field", constant * primitive.diff(self.t) - self._sum.function)
        (argument,) = primitive.args
        at_end = argument.xreplace({self.t: self.n})
        at_arrival = argument.xreplace({self.t: self.i})
        return constant * sympy.log(at_end / at_arrival)

    def _only_if_alike(self, expr: Expr) -> Expr:
        if not self._alike:
            raise NoTheory(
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
    def _rate(self) -> Expr:
        """λ_k under the indegree ranker. The nodes at k fill the places from F(k + 1) to F(k)."""
        if self._alike:
            return self._mean_field_rate
        place = sympy.Dummy(positive=True)  # as a share of the list
        weight_above = place ** (1 - self._alpha)
        density = weight_above.diff(place)
        verify("places", sympy.powsimp(density * place**self._alpha) - (1 - self._alpha))

        ccdf = sympy.Function("F")
        first = ccdf(self.k + 1)
        last = ccdf(self.k)
        between = weight_above.xreplace({place: last}) - weight_above.xreplace({place: first})
        weight = between / (last - first)
        return self._links * ((1 - self._beta) * self._relative_quality + self._beta * weight)

    @property
    def _obstacle(self) -> NoStationaryLaw | None:
        """Why there is no stationary law, if there is none."""
        if not _surely(self._alpha >= 1):
            return None
        if not self._alike:
            return NoLimit(
                "For alpha of 1 or more there is no stationary law; solve it at a given n."
            )
        if is_stale(self.model):
            return NoTheory(
                "For alpha of 1 or more, a random ranking that is kept for several steps gives "
                "bursts of links, for which there is no theory. Set refresh to 1."
            )
        return None

    @property
    def _stationary(self) -> Chain:
        if self._obstacle:
            raise self._obstacle
        one = sympy.S.One
        rate = self._mean_field_rate if self._alike else sympy.Function("lambda")(self.k)
        return Chain(rate, self.k, start=sympy.S.Zero, flux=one, arrivals=one, m=one, t=self.t)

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
            raise self._obstacle
        by_ranking = sympy.oo if self._alike else 1 + 1 / self._alpha
        if self.model.quality.unknown:
            by_quality = [fresh("s", self.model)]
        else:
            by_quality = [tail.power for tail in density_powers(self.model.quality, "quality")]
        return by_ranking if self._beta == 1 else sympy.Min(by_ranking, *by_quality)

    @property
    def steps(self) -> list[Step]:
        return [*self._mean_field_steps(), *self._stationary_steps()]

    def _mean_field_steps(self) -> Iterator[Step]:
        mean = sympy.Symbol("kbar")
        sentence = (
            "The node that arrived i-th gains from each later arrival t. The total quality "
            "before t is replaced by t - 1 times the mean."
        )
        if not self._alike:
            sentence = f"First leave out the ranking, so that beta = 0. {sentence}"
        yield Step("Sum over arrivals", sentence, (equals(mean, self._sum),))
        yield Step(
            "Mean field",
            "For late arrivals the sum is an integral.",
            (equals(mean, self._mean_field),),
        )

    def _stationary_steps(self) -> Iterator[Step]:
        if self._obstacle:
            yield Step("With the ranking", str(self._obstacle), ())
            return
        sentence = "N counts the nodes of one quality, which climb at the rate lambda/t."
        if not self._alike:
            sentence += " Now F(k) is the share of all nodes at k or above, and alpha < 1."
        rate = equals(sympy.Function("lambda")(self.k), self._rate)
        yield Step("Rate equation", sentence, (rate, self.rate_equation))
        yield Step("Recurrence", "The counts grow in proportion to time.", (self.recurrence,))
        if self._alike:
            law = equals(self._stationary.share(self.k), self.distribution)
            yield Step("Solution", "Each quality has a geometric law.", (law,))
        yield Step(
            "Tail",
            "The heavier tail wins: that of the ranking, or that of quality's density.",
            (equals(fresh("gamma", self.model), self.exponent),),
        )
