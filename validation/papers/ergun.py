"""The numbers and claims of Ergün and Rodgers, each set against our own result."""

import math
from collections.abc import Iterator

import numpy as np

from ... import theory
from ...models import Additive, Directed, Multiplicative
from .claims import Claim, number
from .runs import Runs

_NO_FITNESS = Additive(eta=1)
_TWO_UNIFORM = Multiplicative(zeta="uniform(0, 1)", eta="uniform(0, 1)")
_BIANCONI = Multiplicative(zeta="uniform(0, 1)")
_RECONSTRUCTED = Multiplicative(zeta="density(6*x*(1 - x), 0, 1)", eta=1)  # their law is lost
_COUPLED = Directed(p=0.7, alpha="power(2)", beta="uniform(0, alpha)")  # a law of our own
EXAMPLES = (
    _NO_FITNESS,
    Additive(eta="uniform(0, 4)"),
    _TWO_UNIFORM,
    _BIANCONI,
    Multiplicative(zeta="power(2)"),
    _RECONSTRUCTED,
    Directed(p=0.5, alpha="power(2)", beta="power(3)"),
    _COUPLED,
)
_POWER_LAW = Multiplicative(zeta="power(a)")
_SAME = 1e-10  # the accuracy of a solution


def claims(runs: Runs) -> Iterator[Claim]:
    """Every row for this paper."""
    yield from _additive()
    yield from _multiplicative()
    yield from _directed()
    yield from _assumptions(runs)


def _same_text(claim: str, theirs: str, ours: object, spelt: str) -> Claim:
    return Claim(claim, theirs, str(ours), str(ours) == spelt)


def _additive() -> Iterator[Claim]:
    exponent = theory.derive(Additive(eta="eta")).exponent
    for where, shift in (("section II", 2), ("the conclusion", 1)):
        claim = f"Additive exponent, in {where}"
        yield _same_text(claim, f"⟨η⟩ + {shift}", exponent, f"eta + {shift}")
    law = theory.derive(_NO_FITNESS).distribution
    claim = "η = 1 gives the law without fitness"
    yield _same_text(claim, "4/(k(k+1)(k+2))", law, "4/(k*(k + 1)*(k + 2))")


def _multiplicative() -> Iterator[Claim]:
    exponent = theory.derive(Multiplicative("unknown()", "unknown()")).class_tail.exponent
    yield _same_text("Each fitness has its own exponent", "1 + m/ζ", exponent, "m/zeta + 1")
    two_uniform = theory.solve(_TWO_UNIFORM)
    yield number("m for two uniform fitnesses", "1.156", two_uniform.reduced_moment)
    yield number("Their tail's power of 1/ln k", "1.0", two_uniform.tail.log_power)
    yield number("Bianconi–Barabási exponent", "2.255", theory.solve(_BIANCONI).exponent)

    undirected = theory.derive(_POWER_LAW)
    directed = theory.derive(Directed(p="p", alpha="power(a)", beta=1))
    for claim, derivation, point, theirs in (
        ("m as a → 0", undirected, 0, "1"),
        ("m as a → ∞", undirected, math.inf, "2"),
        ("Directed m₁ as a → 0", directed, 0, "1 - p"),
        ("Directed m₁ as a → ∞", directed, math.inf, "1"),
    ):
        yield _same_text(claim, theirs, derivation.limit("a", point), theirs)
    exponents = theory.table(_POWER_LAW, {"a": np.geomspace(0.05, 1000, 30)}).exponent
    yield Claim(
        "Exponents for a power law of fitness",
        "2 to 3",
        f"{exponents.min():.9f} to {exponents.max():.4f}",
        bool(exponents.between(2, 3).all()),
    )
    claim = "m of their last example (its law is our reconstruction)"
    yield number(claim, "1.550", theory.solve(_RECONSTRUCTED).reduced_moment)


def _directed() -> Iterator[Claim]:
    symmetric = theory.solve(Directed(p=0.5, alpha="power(2)", beta="power(2)"))
    degrees = np.arange(100)
    gap = np.abs(symmetric.indegree.pmf(degrees) - symmetric.outdegree.pmf(degrees)).max()
    claim = "Symmetric fitness gives one law for both degrees"
    yield Claim(claim, "equal", f"differ by {gap:.0e}", bool(gap < _SAME))
    incoming, outgoing = (tail.log_power for tail in theory.solve(_COUPLED).tail)
    yield Claim(
        "Coupling changes the form of one tail (a coupled law of our own)",
        "forms differ",
        f"powers of 1/ln k: {incoming:g}, {outgoing:g}",
        incoming != outgoing,
    )


def _assumptions(runs: Runs) -> Iterator[Claim]:
    verdicts = [runs.compare(example).verdict for example in EXAMPLES]
    yield Claim(
        "The rate equations describe the process",
        "assumed",
        f"{verdicts.count('agrees')} of {len(verdicts)} examples agree",
        "disagrees" not in verdicts,
    )
    rootless = theory.solve(Multiplicative(zeta="beta(1, 3)"))
    claim = "The implicit equation has a root"
    yield Claim(claim, "assumed", f"beta(1, 3) is {rootless.phase}", rootless.regular)
