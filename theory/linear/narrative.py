"""The steps of a linear side's derivation, each with its sentence."""

from collections.abc import Iterator

import sympy

from ...models import AccuracyError, Power
from ..derivation import Step, equals, fresh
from .symbolic_side import SymbolicSide


def narrate(own: SymbolicSide) -> Iterator[Step]:
    """The steps in order."""
    chain, k = own.chain, own.k
    share = chain.share(k)
    yield from chain.steps()
    if chain.tail.exponent != sympy.oo:
        yield Step(
            "Large degrees",
            "A ratio of gamma functions tends to a power, so to leading order",
            (equals(share, chain.tail.constant * k**-chain.tail.exponent),),
        )
    yield Step(
        "Implicit equation",
        "The first moment of the recurrence gives the mean of the links that the class "
        "receives. Over all classes it must equal the links per node.",
        (equals(sympy.Symbol("rbar"), chain.mean_received), own.moment_equation),
    )
    yield from _solution_steps(own)
    yield _tail_step(own)


def _solution_steps(own: SymbolicSide) -> Iterator[Step]:
    side, root = own.side, own.root
    result = equals(own.m, own.reduced_moment)
    if root and root.phase != "regular":
        yield Step(
            "No root",
            "The equation has no root above the largest fitness, and the phase is "
            f"{root.phase}. The reduced moment sticks there, and the links left over "
            "condense on the fittest.",
            (result, equals(sympy.Symbol("condensate"), 1 - own.threshold)),
        )
    elif own.polynomial is not None and sympy.degree(own.polynomial, own.m) > 1:
        found = () if own.reduced_moment == own.m else (result,)
        sentence = "Clearing fractions gives a polynomial, of which we need the largest root."
        yield Step("Closed form", sentence, (equals(own.polynomial, 0), *found))
    elif own.reduced_moment != own.m:
        yield Step("Closed form", "The equation can be solved.", (result,))
    elif root:
        value = side.flux * side.scale * sympy.Float(root.mu, 11)
        sentence = "There is no closed form. The root above the largest fitness is"
        yield Step("Root", sentence, (equals(own.m, value),))
    elif own.threshold != sympy.oo:
        yield Step(
            "Phase",
            "There is a root above the largest fitness if this mean diverges or its value L is "
            "above 1. Otherwise the reduced moment sticks there, and 1 - L of the links "
            "condense.",
            (
                equals(fresh("L", own.model), own.threshold),
                *(equals(sympy.Symbol(f"{s}_c"), value) for s, value in own.critical.items()),
            ),
        )
    if isinstance(side.first, Power) and side.first.a.is_Symbol and not side.tied:
        a = side.first.a
        if a.name not in side.second.names and not side.links.has(a) and not side.unknown:
            m = sympy.Function(own.m.name)(a)
            ends = [(sympy.Limit(m, a, end), own.limit(a.name, end)) for end in (0, sympy.oo)]
            sentence = "At either extreme the law gathers at one end of its support."
            yield Step("Limits", sentence, tuple(equals(*end) for end in ends))


def _tail_step(own: SymbolicSide) -> Step:
    gamma, k = fresh("gamma", own.model), own.k
    try:
        equations = [equals(gamma, own.exponent)]
    except AccuracyError as error:
        return Step("Tail", str(error), ())
    if own.exponent == sympy.oo:
        return Step("Tail", "The degree law falls faster than any power.", tuple(equations))
    sentence = "The fittest classes set the network's tail, unless that of eta is heavier."
    if own.heavy_eta and not own.root:
        sentence += " The mean of eta must be finite."
    try:
        constant = fresh("C", own.model)
        form = constant * k**-gamma / sympy.log(k) ** own.tail.log_power
        equations.append(equals(sympy.Function("P")(k), form))
        equations += [equals(constant, own.tail.constant)] * (own.tail.constant != constant)
    except AccuracyError as error:
        sentence += f" {error}"
    return Step("Tail", sentence, tuple(equations))
