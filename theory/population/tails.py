"""The tail of a degree law in numbers: its exponent, logarithmic correction and constant."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import sympy

from ...models import AccuracyError, Law, probes
from ...models.laws import Fixed
from ...models.numerics import NOTHING, Given, decay, mass_decay
from ...models.text import diverges, to_float
from .means import Along, Cell, Sample, cells, column, log_mean
from .sides import Side
from .survival import log_rising, scaled_fitness

_SAME = 1e-9
_TOO_CLOSE = 1.05  # a power that is only estimated may be this far out


@dataclass(frozen=True)
class Tail:
    r"""The large-k form :math:`n_k \sim C\,k^{-\gamma}/(\ln k)^p`.

    Attributes
    ----------
    exponent
        γ.
    log_power
        p, which is 0 for a pure power.
    constant
        C.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("additive(eta=1)").tail
    Tail(exponent=3, log_power=0, constant=4)
    """

    exponent: Any
    log_power: Any
    constant: Any

    def local_slope(self, k: Any) -> Any:
        """γ + p/ln k, the slope of this form on log-log axes.

        The exact slope of a solved law is its own `local_slope`.
        """
        numeric = isinstance(self.exponent, float)
        return self.exponent + self.log_power / (np.log(k) if numeric else sympy.log(k))


class EtaTail(NamedTuple):
    """P(η > y) ~ y^−power. Where known, the density is exp(log_constant)·y^−(power + 1)."""

    power: float
    exact: bool = True
    log_constant: float | None = None


def eta_tail(side: Side) -> EtaTail:
    """The heaviest tail of η, from its own law or from a parameter that blows up with ζ."""
    found = []
    if falls := side.second.tail_decay:
        constant = falls.log_constant[0] if falls.pure[0] else None
        found.append(EtaTail(falls.rate[0], bool(falls.pure[0]), constant))
    for piece in side.second.pieces:
        if piece.high == sympy.oo:
            given = Given(side.names[0], probes(side.first, 3)) if side.dependent else NOTHING
            rate, constant, pure = mass_decay(piece, 1, given)
            least = rate.argmin()
            flat = (rate <= rate[least] + 1e-11).sum() > 2 or not side.first.pieces
            exact = bool(pure[least]) and bool(flat or not side.dependent)
            known = exact and not side.dependent
            found.append(EtaTail(rate[least], exact, constant[0] if known else None))
    if side.dependent and not side.tied and not (side.second.mean / side.symbol).is_number:
        found += [_blow_up(side, piece, end) for piece in side.pieces for end in (0, 1)]
    index = min((tail.power for tail in found), default=math.inf)
    if index == math.inf:
        return EtaTail(index)
    heaviest = [tail for tail in found if tail.power < index + _SAME]
    constants = [tail.log_constant for tail in heaviest if tail.log_constant is not None]
    constant = np.logaddexp.reduce(constants) if len(constants) == len(heaviest) else None
    return EtaTail(round(float(index), 12), all(tail.exact for tail in heaviest), constant)


def _blow_up(side: Side, piece: Any, end: int) -> EtaTail:
    if diverges(side.second.mean):
        return EtaTail(0)

    def inverse_mean(s: np.ndarray) -> Any:
        return -Along(side.names[0], piece, s, piece.point(s).log).log(side.second.mean)

    growth, mass = decay(inverse_mean, math.copysign(200, end - 0.5)), mass_decay(piece, end)
    if not growth.rate[0] > 1e-9 or mass.rate[0] == math.inf:
        return EtaTail(math.inf)
    return EtaTail(mass.rate[0] / growth.rate[0], bool(growth.pure[0] and mass.pure[0]))


def power_tail(law: Law) -> EtaTail:
    """The tail of a law on its own."""
    return eta_tail(Side(Fixed(1), law, ("_one", "value"), sympy.S.One))


def heavier(power: float, tail: EtaTail, name: str) -> float:
    """The smaller of a power and that of the tail of the law called `name`."""
    if not tail.exact and tail.power < _TOO_CLOSE * power:
        raise AccuracyError(
            f"The tail of {name} may set the exponent (near {tail.power + 1:.2f}), but is not a "
            "pure power, so its exponent cannot be read off exactly."
        )
    return float(min(power, tail.power))


def exponent(side: Side, mu: float) -> float:
    """1 + μ/ζ*, or the exponent of η's law or of the law of links where that is smaller."""
    top = to_float(side.top)
    power = heavier(mu / top if top else math.inf, eta_tail(side), side.names[1])
    if side.offsets.tail_decay:
        power = heavier(power, power_tail(side.offsets), "links")
    return 1 + power


def tail(side: Side, parts: list[Cell], mu: float) -> Tail:
    """The tail of the side's degree law."""
    gamma, top, heavy = exponent(side, mu), to_float(side.top), eta_tail(side)
    if gamma == math.inf:
        return Tail(gamma, 0.0, 0.0)
    if heavy.power > (mu / top if top else math.inf) + _SAME:
        log_power, log_constant = _from_fittest(parts, mu, top)
    else:
        log_power, log_constant = _from_eta(side, mu, heavy)
    if abs(log_constant) > 700:
        raise AccuracyError(f"The tail's constant, exp({log_constant:.6g}), is too large a number.")
    return Tail(gamma, log_power, math.exp(log_constant))


def _from_fittest(parts: list[Cell], mu: float, top: float) -> tuple[float, float]:
    """n_k·k^γ is the mean of W·exp(−(ζ* − ζ)/ε) with ε = ζ*²/(μ ln k), and that is a power of ε."""
    depths = np.array([60.0, 80.0, 100.0])

    def weighted(at: Sample) -> np.ndarray:
        b, log_a = mu / top, np.maximum(at.eta - math.log(top), -1e250)
        held = np.clip(log_a, -600, 600)  # beyond this Γ(a + b)/Γ(a) is a power of a
        log_w = (
            math.log(b) + log_rising(np.exp(held), b) + (log_a - held) * np.where(held > 0, b, 1)
        )
        return log_w - np.exp(np.minimum(at.drop - math.log(top) + column(depths), 600))

    found = []
    for cell in parts:
        logs = cell.integrate(weighted).log
        if logs[2] > -1e5:
            power = (logs[1] - logs[2]) / 20
            if abs(logs[0] - 2 * logs[1] + logs[2]) < 1e-7 * (1 + power):
                found.append((round(power, 9), logs[2] + power * (100 + math.log(top / mu))))
            else:
                found.append((power, math.nan))
    power = min((power for power, _ in found), default=math.nan)
    constants = [constant for own, constant in found if own <= power + _SAME]
    if not found or np.isnan(constants).any():
        raise AccuracyError(
            "The density is not a power of the distance from the top of its support, so the tail "
            "is not of the form C·k^−γ/(ln k)^p. Use local_slope on the degree law."
        )
    return float(power) + 0.0, float(np.logaddexp.reduce(constants))


def _from_eta(side: Side, mu: float, heavy: EtaTail) -> tuple[float, float]:
    """A node with a large η has r ≈ η·(e^{ζT} − 1)/ζ, for an exponential age T of rate μ."""
    index, top = heavy.power, to_float(side.top)
    shared = top and abs(mu / top - index) <= _SAME
    if heavy.log_constant is None or (
        shared and side.top not in (a.value for a in side.first.atoms)
    ):
        raise AccuracyError(
            f"The tail of {side.names[1]} sets the exponent, {index + 1:g}, and varies with "
            f"{side.names[0]}. Its constant is not known; use local_slope on the degree law."
        )
    if shared:
        weight = sum(to_float(a.weight) for a in side.first.atoms if a.value == side.top)
        return -1.0, heavy.log_constant + math.log(weight * index) - index * math.log(top)

    def moment(at: Sample) -> np.ndarray:
        b = 1 / scaled_fitness(at, mu)[1]
        return (index * np.log(b / mu) + math.lgamma(index + 1) - log_rising(b - index, index))[
            None
        ]

    marginal = cells(replace(side, second=Fixed(1)))
    return 0.0, heavy.log_constant + float(log_mean(marginal, moment)[0])
