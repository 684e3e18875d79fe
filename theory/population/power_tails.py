"""How heavy the tail of a fitness's own law is, in numbers. It can set a degree law's exponent."""

import math
from typing import NamedTuple

import numpy as np
import sympy

from ...models import AccuracyError, Law, probes
from ...models.numerics import Piece, decay, mass_decay
from ...models.text import diverges
from .joint_cells import Along
from .joint_law import JointLaw

SAME_POWER = 1e-9  # two measured powers that are closer than this are equal

_ESTIMATE_MARGIN = 1.05  # a power that is only estimated may be this far out
_FLAT = 1e-11  # the most that a power may vary between probes and count as constant
_PROBE_REACH = 3
_FAR_OUT = 200  # how far along the stretched line a blow-up is measured
_LOW_END, _HIGH_END = 0, 1


class PowerTail(NamedTuple):
    """P(Y > y) ~ y^−power. Where known, the density is exp(log_constant)·y^−(power + 1).

    The power is infinite for a lighter tail, and is not `exact` where it is only an estimate.
    """

    power: float
    exact: bool = True
    log_constant: float | None = None


def power_tail(law: Law) -> PowerTail:
    """The tail of a law on its own."""
    return _heaviest(_tail_of_atoms(law) + [_tail_of_piece(piece) for piece in _unbounded(law)])


def exponential_rate(law: Law) -> float:
    """λ in P(Y > y) ~ e^−λy, up to a power. It is infinite for a lighter tail, 0 for a heavier."""
    if power_tail(law).power < math.inf:
        return 0.0
    if law.tail_decay:
        raise AccuracyError(
            f"The tail of {law} sets the exponent here, and is not known for a discrete law. "
            "Truncate it, or give a density."
        )
    return min(map(_exponential_rate, _unbounded(law)), default=math.inf)


def _exponential_rate(piece: Piece) -> float:
    s = min(piece.reach[_HIGH_END], _FAR_OUT) * np.array([0.5, 1.0])
    log_mass, log_value, _ = piece.nodes(s)
    nearer, further = -log_mass / np.exp(log_value)
    if further == math.inf or further > nearer * _ESTIMATE_MARGIN:
        return math.inf
    if further < nearer / _ESTIMATE_MARGIN:
        return 0.0
    if not math.isclose(nearer, further, rel_tol=SAME_POWER):
        raise AccuracyError("The fitness's tail is near an exponential one, but has not settled.")
    return float(further)


def second_tail(joint: JointLaw) -> PowerTail:
    """The heaviest tail of η, from its own law or from a parameter that blows up with ζ."""
    if not joint.dependent:
        return power_tail(joint.second)
    tails = _tail_of_atoms(joint.second)
    tails += [_tail_of_dependent_piece(piece, joint) for piece in _unbounded(joint.second)]
    if not joint.tied and not (joint.second.mean / joint.symbol).is_number:
        for piece in joint.pieces:
            tails += [_blow_up(joint, piece, _LOW_END), _blow_up(joint, piece, _HIGH_END)]
    return _heaviest(tails)


def heavier(power: float, tail: PowerTail, name: str) -> float:
    """The smaller of a power and that of the tail of the law called `name`."""
    if not tail.exact and tail.power < _ESTIMATE_MARGIN * power:
        raise AccuracyError(
            f"The tail of {name} may set the exponent (near {tail.power + 1:.2f}), but is not a "
            "pure power, so its exponent cannot be read off exactly."
        )
    return float(min(power, tail.power))


def _unbounded(law: Law) -> list[Piece]:
    return [piece for piece in law.pieces if piece.high == sympy.oo]


def _tail_of_atoms(law: Law) -> list[PowerTail]:
    """The tail of a law with endlessly many atoms, if it is one."""
    falls = law.tail_decay
    if not falls:
        return []
    pure = bool(falls.pure[0])
    return [PowerTail(falls.rate[0], pure, falls.log_constant[0] if pure else None)]


def _tail_of_piece(piece: Piece) -> PowerTail:
    falls = mass_decay(piece, _HIGH_END)
    pure = bool(falls.pure[0])
    return PowerTail(falls.rate[0], pure, falls.log_constant[0] if pure else None)


def _tail_of_dependent_piece(piece: Piece, joint: JointLaw) -> PowerTail:
    """The heaviest tail at some probes of the first fitness."""
    falls = mass_decay(piece, _HIGH_END, joint.given(probes(joint.first, _PROBE_REACH)))
    heaviest = falls.rate.argmin()
    # A power that varies along a piece has its least value somewhere between the probes.
    as_heavy = (falls.rate <= falls.rate[heaviest] + _FLAT).sum()
    attained = as_heavy > 2 or not joint.first.pieces
    return PowerTail(falls.rate[heaviest], bool(falls.pure[heaviest] and attained))


def _blow_up(joint: JointLaw, piece: Piece, end: int) -> PowerTail:
    """The tail that η gets from a mean that grows without bound at one end of a piece of ζ."""
    if diverges(joint.second.mean):
        return PowerTail(0)

    def log_inverse_mean(s: np.ndarray) -> np.ndarray:
        along = Along(joint, piece, s, piece.point(s).log)
        return -np.asarray(along.log(joint.second.mean))

    growth = decay(log_inverse_mean, float(_FAR_OUT if end == _HIGH_END else -_FAR_OUT))
    mass = mass_decay(piece, end)
    if not growth.rate[0] > SAME_POWER or mass.rate[0] == math.inf:
        return PowerTail(math.inf)
    return PowerTail(mass.rate[0] / growth.rate[0], bool(growth.pure[0] and mass.pure[0]))


def _heaviest(tails: list[PowerTail]) -> PowerTail:
    """The tail of a sum of parts that have these tails."""
    power = min((tail.power for tail in tails), default=math.inf)
    if power == math.inf:
        return PowerTail(power)
    heaviest = [tail for tail in tails if tail.power < power + SAME_POWER]
    known = [tail.log_constant for tail in heaviest if tail.log_constant is not None]
    log_constant = np.logaddexp.reduce(known) if len(known) == len(heaviest) else None
    exact = all(tail.exact for tail in heaviest)
    return PowerTail(round(float(power), 12), exact, log_constant)
