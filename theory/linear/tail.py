"""The tail of a side's degree law in numbers: its exponent, logarithmic correction and constant."""

import math
from typing import NamedTuple

import numpy as np

from ...models import AccuracyError
from ...models.text import to_float
from ..population import (
    SAME_POWER,
    JointCell,
    JointSample,
    PowerTail,
    column,
    heavier,
    joint_cells,
    log_mean,
    power_tail,
    second_tail,
)
from ..values import Tail
from .side import Side
from .survival import log_rising, scaled_zeta

_LOG_LARGEST_CONSTANT = 700  # within the range of floats
_LOG_RANGE = 600
_LOG_ZERO = -1e250  # a finite stand-in for ln 0
_LOG_ABSENT = -1e5  # the share of a cell that does not reach ζ*
# ln(ζ*/ε) at three even steps, so deep that only the leading power of ε is left.
_DEEPEST = 100
_DEPTH_STEP = 20
_DEPTHS = _DEEPEST - _DEPTH_STEP * np.array([2.0, 1.0, 0.0])
_STRAIGHT = 1e-7  # the most that a pure power may bend over those steps


class _Correction(NamedTuple):
    """The p and ln C of a tail C·k^−γ/(ln k)^p."""

    log_power: float
    log_constant: float


def power_of_fittest(side: Side, mu: float) -> float:
    """μ/ζ*, the power with which the ccdf of the fittest nodes falls."""
    top = to_float(side.top)
    return mu / top if top else math.inf


def exponent_of(side: Side, mu: float) -> float:
    """1 + μ/ζ*, or the exponent of η's law or of the law of links where that is smaller."""
    power = heavier(power_of_fittest(side, mu), second_tail(side), side.second_name)
    if side.offsets.tail_decay:
        power = heavier(power, power_tail(side.offsets), "links")
    return 1 + power


def tail_of(side: Side, cells: list[JointCell], mu: float) -> Tail[float]:
    """The tail of the side's degree law."""
    exponent = exponent_of(side, mu)
    if exponent == math.inf:
        return Tail(exponent, 0.0, 0.0)
    eta_tail = second_tail(side)
    if eta_tail.power > power_of_fittest(side, mu) + SAME_POWER:
        log_power, log_constant = _from_fittest(cells, mu, to_float(side.top))
    else:
        log_power, log_constant = _from_eta(side, mu, eta_tail)
    if abs(log_constant) > _LOG_LARGEST_CONSTANT:
        raise AccuracyError(f"The tail's constant, exp({log_constant:.6g}), is too large a number.")
    return Tail(exponent, log_power, math.exp(log_constant))


def _from_fittest(cells: list[JointCell], mu: float, top: float) -> _Correction:
    """n_k·k^γ is the mean of W·exp(−(ζ* − ζ)/ε) with ε = ζ*²/(μ ln k), and that is a power of ε.

    W = b·Γ(a + b)/Γ(a) is the constant of one class's tail, for a = η/ζ* and b = μ/ζ*.
    """
    b = mu / top

    def weighted(at: JointSample) -> np.ndarray:
        log_a = np.maximum(at.log_eta - math.log(top), _LOG_ZERO)
        held = np.clip(log_a, -_LOG_RANGE, _LOG_RANGE)
        beyond = (log_a - held) * np.where(held > 0, b, 1)  # out there W is a power of a
        log_w = math.log(b) + log_rising(np.exp(held), b) + beyond
        log_decay = at.log_drop - math.log(top) + column(_DEPTHS)
        return log_w - np.exp(np.minimum(log_decay, _LOG_RANGE))

    by_cell = []
    for cell in cells:
        shallow, middle, deep = cell.integrate(weighted).log
        if not deep > _LOG_ABSENT:
            continue
        power = (middle - deep) / _DEPTH_STEP
        if abs(shallow - 2 * middle + deep) < _STRAIGHT * (1 + power):
            log_constant = deep + power * (_DEEPEST + math.log(top / mu))
            by_cell.append(_Correction(round(power, 9), log_constant))
        else:
            by_cell.append(_Correction(power, math.nan))

    least = min((part.log_power for part in by_cell), default=math.nan)
    constants = [part.log_constant for part in by_cell if part.log_power <= least + SAME_POWER]
    if not by_cell or np.isnan(constants).any():
        raise AccuracyError(
            "The density is not a power of the distance from the top of its support, so the tail "
            "is not of the form C·k^−γ/(ln k)^p. Use local_slope on the degree law."
        )
    log_power = float(least) + 0.0  # never −0.0
    return _Correction(log_power, float(np.logaddexp.reduce(constants)))


def _from_eta(side: Side, mu: float, eta_tail: PowerTail) -> _Correction:
    """A node with a large η has r ≈ η·(e^{ζT} − 1)/ζ, for an exponential age T of rate μ."""
    power = eta_tail.power
    coincide = abs(power_of_fittest(side, mu) - power) <= SAME_POWER
    top_atoms = [atom for atom in side.first.atoms if atom.value == side.top] if coincide else []
    if eta_tail.log_constant is None or (coincide and not top_atoms):
        raise AccuracyError(
            f"The tail of {side.second_name} sets the exponent, {power + 1:g}, and varies with "
            f"{side.first_name}. Its constant is not known; use local_slope on the degree law."
        )
    if coincide:
        weight = sum(to_float(atom.weight) for atom in top_atoms)
        log_top = math.log(to_float(side.top))
        return _Correction(-1.0, eta_tail.log_constant + math.log(weight * power) - power * log_top)

    def log_moment(at: JointSample) -> np.ndarray:
        """ln E[((e^{ζT} − 1)/ζ)^power], over the age."""
        b = 1 / scaled_zeta(at, mu)
        log = power * np.log(b / mu) + math.lgamma(power + 1) - log_rising(b - power, power)
        return log[None]

    over_zeta = log_mean(joint_cells(side.marginal()), log_moment)[0]
    return _Correction(0.0, eta_tail.log_constant + float(over_zeta))
