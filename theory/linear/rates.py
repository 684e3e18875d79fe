"""Each linear model's rates, written as one or two sides."""

from functools import singledispatch

import sympy
from sympy import Expr

from ...models import Additive, Bollobas, Directed, Law, Model, Multiplicative, Preferential
from ...models.laws import Fixed, law
from ...models.text import exact
from ..errors import NoLimit, no_theory
from ..scope import in_degree, require_degree_kernel
from .side import OFFSET, Side, linked_side

_K = sympy.Symbol("k")


@singledispatch
def sides(model: Model) -> list[Side]:
    """The only side of a linear model, or its incoming and outgoing sides.

    A new model that registers its sides here needs nothing more for `solve`, `derive`, `table` and
    `critical_value`. This is all that `Additive` does::

        @theory.sides.register
        def _(model: Additive) -> list[theory.Side]:
            return [theory.linked_side(models.law(1), model.eta, model.links)]
    """
    raise TypeError(f"{model.word} is not a linear model.")


def has_sides(model: Model) -> bool:
    """Whether sides are registered for this kind of model."""
    return sides.dispatch(type(model)) is not sides.dispatch(Model)


@sides.register
def _additive(model: Additive) -> list[Side]:
    return [linked_side(Fixed(1), model.eta, model.links)]


@sides.register
def _multiplicative(model: Multiplicative) -> list[Side]:
    eta = model.eta or OFFSET * sympy.Symbol("zeta")  # without an η the rate is ζk
    return [linked_side(model.zeta, eta, model.links, zeta_name="zeta")]


@sides.register
def _directed(model: Directed) -> list[Side]:
    p = exact(model.p)

    def independent(fitness: Law, name: str) -> Side:
        """The rate is fitness × (r + 1), so η equals ζ."""
        return Side(fitness, Fixed(sympy.Symbol(name)), name, name, flux=1 - p, arrivals=p)

    incoming = independent(model.alpha, "alpha")
    if "alpha" in model.beta.names:
        outgoing = Side(model.alpha, model.beta, "alpha", "beta", tied=True, flux=1 - p, arrivals=p)
    else:
        outgoing = independent(model.beta, "beta")
    return [incoming, outgoing]


@sides.register
def _bollobas(model: Bollobas) -> list[Side]:
    a, b, c = exact(model.a), exact(model.b), model.c
    arrivals = sympy.expand(a + c)

    def side(delta_name: str, born_linked: Expr, flux: Expr) -> Side:
        """Some newcomers arrive with a link on this side. The other steps draw an old node."""
        linked_share = born_linked / arrivals
        eta = exact(getattr(model, delta_name)) + OFFSET
        mean_eta = eta.xreplace({OFFSET: linked_share})
        if flux == 0 or mean_eta == 0:
            raise NoLimit(
                f"On the side of {delta_name}, nearly every node keeps the degree that it arrived "
                f"with, so there is no exponent. Make b and {delta_name} positive; grow still "
                "works."
            )
        return Side(
            Fixed(1),
            Fixed(mean_eta),
            flux=sympy.expand(flux),
            arrivals=arrivals,
            offsets=law({0: 1 - linked_share, 1: linked_share}),
            eta_by_offset=eta,
        )

    return [side("delta_in", c, a + b), side("delta_out", a, b + c)]


def has_linear_kernel(model: Preferential) -> bool:
    """Whether the kernel is written as a·k + b. A model with ageing is refused."""
    require_degree_kernel(model)
    if model.ageing:
        raise no_theory("the phases of a kernel with ageing")
    if model.kernel.unnamed:
        return False
    slope = sympy.expand(model.kernel.function).diff(_K)
    return slope != 0 and not slope.has(_K) and not slope.is_negative


@sides.register
def _preferential(model: Preferential) -> list[Side]:
    model = in_degree(model)
    if not has_linear_kernel(model):
        raise ValueError(f"This needs a kernel that is written as a*k + b, but got {model.kernel}.")
    kernel = sympy.expand(model.kernel.function)
    slope = kernel.diff(_K)
    eta = sympy.Symbol("fitness") * sympy.expand(kernel.xreplace({_K: OFFSET}) / slope)
    return [linked_side(model.fitness, eta, model.links, zeta_name="fitness", scale=slope)]
