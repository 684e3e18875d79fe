"""The powers with which a fitness's own density falls, in symbols."""

import math
from typing import NamedTuple

import sympy
from sympy import Expr

from ...models import Law
from ...models.text import X, exact
from ..population import JointLaw
from .leading_terms import HIGH_END, LOW_END, known_near_end, near_end, unreadable


class DensityPower(NamedTuple):
    """A density that falls as constant·y^−power. The constant is None where it is not known."""

    power: Expr
    constant: Expr | None = None


def density_powers(law: Law, name: str) -> list[DensityPower]:
    """The power tail of each part of a law that has one. Messages call the law `name`."""
    powers = []
    falls = law.tail_decay
    if falls and falls.rate[0] < math.inf:
        if not falls.pure[0]:
            raise unreadable(name)
        powers.append(DensityPower(exact(round(float(falls.rate[0]), 12)) + 1))
    for piece in law.pieces:
        if piece.high == sympy.oo:
            constant, power = known_near_end(piece.pdf, X, piece, HIGH_END)
            if power != sympy.oo:
                powers.append(DensityPower(power, piece.weight * constant))
    return powers


def second_density_powers(joint: JointLaw) -> list[DensityPower]:
    """Each power tail of η, from its own law or from a parameter that blows up with ζ."""
    if joint.unknown or joint.tied:
        return []
    tails = density_powers(joint.second, joint.second_name)
    if not joint.dependent:
        return tails
    least = [_least_over_first(tail.power, joint) for tail in tails]
    powers = [power for power in least if power != sympy.oo] + _blow_ups(joint)
    return [DensityPower(power) for power in powers]


def _least_over_first(power: Expr, joint: JointLaw) -> Expr:
    """The least value of a power that is linear in the first fitness."""
    if not power.has(joint.symbol):
        return power
    if power.diff(joint.symbol).has(joint.symbol):
        raise unreadable(joint.second_name)
    ends = [*joint.first.lows, *joint.first.highs]
    return sympy.Min(*(joint.at(power, end) for end in ends))


def _blow_ups(joint: JointLaw) -> list[Expr]:
    """Where ζ has the density d^θ and η the mean d^−g, η has the power 1 + (θ + 1)/g."""
    powers = []
    for piece in joint.pieces:
        mean = joint.second.mean
        if not mean.has(sympy.Pow):
            break
        for end in (LOW_END, HIGH_END):
            growth = near_end(mean, joint.symbol, piece, end)
            if growth is not None and growth.power.could_extract_minus_sign():
                theta = known_near_end(piece.pdf, X, piece, end).power
                powers.append(1 - (theta + 1) / growth.power)
    return powers
