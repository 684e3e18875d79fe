"""How an ageing function fades, and the law of the nodes' clocks that follows.

Under a ~ age^−ν with ν < 1, the total rate grows as t^(1−ν), and the node that came at a share y of
the present has the clock I(y)/μ (Dorogovtsev and Mendes, Physical Review E 62, 1842, 2000), with

    I(y) = ∫ (1 − s)^−ν ds/s, from y to 1.

Where a fades as 1/age or faster, nearly every node has run the whole of its clock, which is 1/μ.
"""

import math
from typing import NamedTuple

import numpy as np

from ...models import AccuracyError, Curve
from ...models.numerics import NODES, WEIGHTS
from ..errors import NoLimit, no_theory
from ..kernel import growth_of

_CLEARLY_INTEGRABLE = -1.1  # a power that is only estimated, and yet tells the regime
_STEEPEST_RISE = 50  # a power of age. Beyond it the clocks of all but the oldest nodes underflow.
_AGES_SUMMED = 100_000
_FAR_AGES = np.geomspace(_AGES_SUMMED, 1e30, 600)
# The range of ln(y/(1 − y)). Outside it, I is −ln y and a constant, or the nodes are too few.
_NEWEST = 36
_OLDEST = -36


class Clocks(NamedTuple):
    """The law of μ times a node's clock, as weighted points.

    The oldest nodes go on from the last point: each is `step` later, with e^−step of the weight.
    The step is infinite if there are none.
    """

    weights: np.ndarray
    times: np.ndarray
    step: float

    def until(self, time: float) -> "Clocks":
        """The same, with the oldest nodes listed as far as some time."""
        steps = self.step * np.arange(1, (time - self.times[-1]) / self.step)
        weights = np.append(self.weights, self.weights[-1] * np.exp(-steps))
        return Clocks(weights, np.append(self.times, self.times[-1] + steps), self.step)


def fading_power(ageing: Curve) -> float:
    """ν, for ageing like age^−ν up to logarithms. It is infinite for anything faster."""
    try:
        found = growth_of(ageing)
    except AccuracyError:
        found = None
    if found and _STEEPEST_RISE < found.power < math.inf:
        raise no_theory(f"an ageing that rises faster than age**{_STEEPEST_RISE}")
    if found and found.power == math.inf:
        raise NoLimit(
            f"ageing={ageing} rises so fast that the oldest nodes take nearly all the links, and "
            "there is no stationary law. Use a power of age; grow still works."
        )
    if found is None or not (found.exact or found.power < _CLEARLY_INTEGRABLE):
        raise AccuracyError(
            f"ageing={ageing} does not settle to a power of age, so its limit is not known. Write "
            "it as text such as (1 + age)**-0.5; grow still works."
        )
    return -found.power + 0.0  # never −0.0


def memory(ageing: Curve) -> float:
    """(Σa)²/Σa²: about how many nodes share the links, under an ageing that can be summed."""
    near = ageing.at(np.arange(_AGES_SUMMED), "ageing")
    far = np.nan_to_num(ageing.raw(_FAR_AGES))
    largest = max(near.max(), far.max(), np.finfo(float).tiny)

    def total(power: int) -> float:
        beyond = np.trapezoid((far / largest) ** power * _FAR_AGES, np.log(_FAR_AGES))
        return float(((near / largest) ** power).sum() + beyond)

    return total(1) ** 2 / (total(2) or 1)


def clocks_of(nu: float, step: float) -> Clocks:
    """The trapezium rule in ln(y/(1 − y)), which is exact to rounding for a small `step`."""
    from scipy.special import expit

    if nu >= 1:
        return Clocks(np.ones(1), np.ones(1), math.inf)
    step /= max(1, math.sqrt(-min(nu, 0)))
    logits = np.arange(_NEWEST, _OLDEST - math.log(1 + abs(nu)), -step)
    # I falls at the rate (1 − y)^(1−ν) in that variable, which is integrated from the newest back.
    inside = logits[1:, None] + step * (NODES + 1) / 2
    pieces = expit(-inside) ** (1 - nu) @ WEIGHTS * step / 2
    newest = expit(-logits[0]) ** (1 - nu) / (1 - nu)
    return Clocks(step * expit(logits) * expit(-logits), np.cumsum([newest, *pieces]), step)
