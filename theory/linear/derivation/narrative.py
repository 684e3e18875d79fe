"""The steps of a linear side's derivation, each with its sentence."""

from collections.abc import Iterator

import sympy

from ....models import AccuracyError, Power
from ...derivation import Step
from ...symbolic import equals, fresh
from .network_tail import NetworkTail
from .symbolic_side import SymbolicSide

_ROOT_DIGITS = 11  # as a solution prints


def narrate(symbolic: SymbolicSide, tail: NetworkTail) -> Iterator[Step]:
    """The steps in order."""
    chain = symbolic.chain
    yield from chain.steps()
    if chain.tail.exponent != sympy.oo:
        power_law = chain.tail.constant * chain.k**-chain.tail.exponent
        yield Step(
            "Large degrees",
            "A ratio of gamma functions tends to a power, so to leading order",
            (equals(chain.share(chain.k), power_law),),
        )
    yield Step(
        "Implicit equation",
        "The first moment of the recurrence gives the mean r̄ of the links that the class "
        "receives. Over all classes it must equal the links per node.",
        (equals(sympy.Symbol("rbar"), chain.mean_received), symbolic.moment_equation),
    )
    if step := _root_step(symbolic):
        yield step
    if step := _limits_step(symbolic):
        yield step
    yield _tail_step(symbolic, tail)


def _root_step(symbolic: SymbolicSide) -> Step | None:
    """The most that can be said of the implicit equation's root."""
    root = symbolic.root
    m = symbolic.m
    solved = equals(m, symbolic.reduced_moment)
    has_closed_form = symbolic.reduced_moment != m

    if root and root.phase != "regular":
        return Step(
            "No root",
            "The equation has no root above the largest fitness, and the phase is "
            f"{root.phase}. The reduced moment sticks there, and the links left over "
            "condense on the fittest.",
            (solved, equals(sympy.Symbol("condensate"), 1 - symbolic.threshold)),
        )
    if symbolic.polynomial is not None and sympy.degree(symbolic.polynomial, m) > 1:
        cleared = equals(symbolic.polynomial, 0)
        return Step(
            "Closed form",
            "Clearing fractions gives a polynomial, of which we need the largest root.",
            (cleared, solved) if has_closed_form else (cleared,),
        )
    if has_closed_form:
        return Step("Closed form", "The equation can be solved.", (solved,))
    if root:
        value = symbolic.side.flux * symbolic.side.scale * sympy.Float(root.mu, _ROOT_DIGITS)
        sentence = "There is no closed form. The root above the largest fitness is"
        return Step("Root", sentence, (equals(m, value),))
    return _phase_step(symbolic)


def _phase_step(symbolic: SymbolicSide) -> Step | None:
    if symbolic.threshold == sympy.oo:
        return None
    equations = [equals(fresh("L", symbolic.model), symbolic.threshold)]
    for constant, value in symbolic.critical.items():
        equations.append(equals(sympy.Symbol(f"{constant}_c"), value))
    return Step(
        "Phase",
        "There is a root above the largest fitness if this mean diverges or its value L is "
        "above 1. Otherwise the reduced moment sticks there, and 1 - L of the links condense.",
        tuple(equations),
    )


def _limits_step(symbolic: SymbolicSide) -> Step | None:
    """m at the extremes of a power law's free parameter, if nothing else depends on that."""
    side = symbolic.side
    if not isinstance(side.first, Power) or side.tied or side.unknown:
        return None
    a = side.first.a
    if not a.is_Symbol or a.name in side.second.names or side.links.has(a):
        return None
    m = sympy.Function(symbolic.m.name)(a)
    limits = [equals(sympy.Limit(m, a, end), symbolic.limit(a.name, end)) for end in (0, sympy.oo)]
    sentence = "At either extreme the law gathers at one end of its support."
    return Step("Limits", sentence, tuple(limits))


def _tail_step(symbolic: SymbolicSide, tail: NetworkTail) -> Step:
    k = symbolic.k
    gamma = fresh("gamma", symbolic.model)
    constant = fresh("C", symbolic.model)
    try:
        equations = [equals(gamma, tail.exponent)]
    except AccuracyError as error:
        return Step("Tail", str(error), ())
    if tail.exponent == sympy.oo:
        return Step("Tail", "The degree law falls faster than any power.", tuple(equations))

    sentence = (
        "P is the share of all nodes at a degree, with the exponent γ and the constant C. The "
        "fittest classes set its tail, unless that of η is heavier."
    )
    if tail.heavy_eta and not symbolic.root:
        sentence += " The mean of η must be finite."
    try:
        form = tail.form
    except AccuracyError as error:
        return Step("Tail", f"{sentence} {error}", tuple(equations))
    share = constant * k**-gamma / sympy.log(k) ** form.log_power
    equations.append(equals(sympy.Function("P")(k), share))
    if form.constant != constant:
        equations.append(equals(constant, form.constant))
    return Step("Tail", sentence, tuple(equations))
