"""The derivation of `Preferential` under ageing."""

import sympy
from sympy import Expr

from ...models import Preferential
from ...models.laws import Fixed, law
from ..derivation import Derivation, Step
from ..errors import no_theory
from ..kernel import leading_power
from ..scope import require_degree_kernel
from ..symbolic import average, equals, fresh
from .fading import fading_power
from .solution import AgeingSolution

_K = sympy.Symbol("k")
_DIGITS = 9  # of a root that has no closed form


class AgeingDerivation(Derivation):
    """The derivation of `Preferential` under ageing.

    Attributes
    ----------
    nu : Expr
        The ageing fades as age^−ν. If ν is a free constant, the steps are those for ν < 1.
    clock : Expr
        The time that has passed for the node that came at a share y of the present.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("preferential(k, ageing=exp(-age/theta))").moment_equation
    Eq(exp(1/mu) - 1, 1)
    """

    def __init__(self, model: Preferential) -> None:
        require_degree_kernel(model)
        self.model = model
        ageing = model.ageing
        self.nu = -leading_power(ageing) if ageing.names else _exact(fading_power(ageing))
        self._is_integrable = sympy.posify(self.nu - 1)[0].is_extended_nonnegative is True
        self._mu, self._y, self._x, self._t = (fresh(name, model) for name in ("mu", *"yxt"))

        self._links = law(model.links)
        self._start = self._links.value if isinstance(self._links, Fixed) else fresh("l", model)
        fitness = model.fitness
        self._fitness = fitness.value if isinstance(fitness, Fixed) else fresh("zeta", model)
        self._kernel = sympy.Function("K")(_K) if model.kernel.unnamed else model.kernel.function
        slope = sympy.expand(self._kernel).diff(_K)
        self._slope = slope if slope != 0 and not slope.has(_K) else None

        s = fresh("s", model)
        span = sympy.Integral((1 - s) ** -self.nu / s, (s, self._y, 1))
        self.clock = (1 if self._is_integrable else span) / self._mu

    @property
    def rate_equation(self) -> Expr:
        """dp/dx, for the chance p that one node has degree k when its clock shows x."""
        p = sympy.Function("p")
        inflow = self._kernel.xreplace({_K: _K - 1}) * p(_K - 1, self._x)
        change = self._fitness * (inflow - self._kernel * p(_K, self._x))
        return equals(p(_K, self._x).diff(self._x), change)

    @property
    def distribution(self) -> Expr:
        """The share of the nodes of one fitness at each degree."""
        return self._over_arrivals(self._chance)

    @property
    def moment_equation(self) -> Expr:
        """The mean of the links that a node receives is the links per node."""
        mean = self._over_arrivals(self._received)
        if not isinstance(self.model.fitness, Fixed):
            mean = average(self.model.fitness, self._fitness, mean)
        if not isinstance(self._links, Fixed):
            mean = average(self._links, self._start, mean)
            return equals(mean, average(self._links, self._start, self._start))
        return equals(mean, self._start)

    @property
    def exponent(self) -> Expr:
        """γ: a number, or else in terms of the root μ."""
        model = self.model
        if not model.names and not any(part.unknown for part in model.laws.values()):
            return sympy.Float(AgeingSolution(model).exponent, _DIGITS)
        top = sympy.oo if model.fitness.unknown else sympy.Max(*model.fitness.highs)
        if self._slope is None or top == sympy.oo:
            raise no_theory("the exponent of this model in symbols; solve has it in numbers")
        return sympy.Piecewise((1 + self._mu / (self._slope * top), self.nu < 1), (sympy.oo, True))

    @property
    def steps(self) -> list[Step]:
        return [
            Step(
                "Rate equation",
                "Let a node's clock x advance at each draw by its ageing over the total rate. The "
                "chance p that it has degree k then follows a birth process.",
                (self.rate_equation,),
            ),
            Step("Clock", self._of_the_clock(), (equals(self._x, self.clock),)),
            self._solution_step(),
            Step(
                "Implicit equation",
                "Over all the nodes, the links received must equal the links per node. That fixes "
                "μ.",
                (self.moment_equation,),
            ),
            *self._tail_steps(),
        ]

    @property
    def _chance(self) -> Expr:
        """p(k, x), which is negative binomial under a linear kernel."""
        if self._slope is None:
            return sympy.Function("p")(_K, self._x)
        shape = self._shape
        received = _K - self._start
        unlinked = sympy.exp(-self._slope * self._fitness * self._x)
        ways = 1 if shape == 1 else sympy.binomial(received + shape - 1, received)
        return ways * unlinked**shape * (1 - unlinked) ** received

    @property
    def _shape(self) -> Expr:
        return sympy.expand(self._kernel.xreplace({_K: self._start}) / self._slope)

    @property
    def _received(self) -> Expr:
        if self._slope is None:
            return sympy.Sum((_K - self._start) * self._chance, (_K, self._start, sympy.oo))
        return self._shape * (sympy.exp(self._slope * self._fitness * self._x) - 1)

    def _over_arrivals(self, expr: Expr) -> Expr:
        """The mean of something that depends on the clock."""
        at_its_clock = expr.xreplace({self._x: self.clock})
        return (
            at_its_clock if self._is_integrable else sympy.Integral(at_its_clock, (self._y, 0, 1))
        )

    def _of_the_clock(self) -> str:
        if self._is_integrable:
            return (
                "This ageing fades at least as fast as 1/age, so nearly every node has run the "
                "whole of its clock. If the memory is long, that is one constant."
            )
        return (
            "For ageing like a power of age that is above −1, the total rate grows as the time "
            "times that power of it. The node that came at a share y of the present then has this "
            "clock, for some constant μ."
        )

    def _solution_step(self) -> Step:
        equations = [equals(sympy.Function("n")(_K), self.distribution)]
        sentence = "The share n of a fitness's nodes at degree k is p at their clocks."
        if self._slope is not None:
            equations.insert(0, equals(sympy.Function("p")(_K, self._x), self._chance))
            sentence = f"Under a linear kernel the links are negative binomial. {sentence}"
        return Step("Solution", sentence, tuple(equations))

    def _tail_steps(self) -> list[Step]:
        try:
            exponent = self.exponent
        except ValueError as error:
            return [Step("Tail", str(error), ())]
        sentence = "The exponent γ is infinite where the law falls faster than any power."
        return [Step("Tail", sentence, (equals(fresh("gamma", self.model), exponent),))]


def _exact(number: float) -> Expr:
    return sympy.nsimplify(number, rational=True) if number < float("inf") else sympy.oo
