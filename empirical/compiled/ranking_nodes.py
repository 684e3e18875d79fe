"""The ranking likelihood's compiled loop over the nodes, which integrates each one's quality out.

The prior is tabulated at many points. A node's integral takes only a *window* of them, which is
`WINDOW` points from some start at some stride. `Posterior` owns the arrays.
"""

import math

import numpy as np

from ...simulate.compiled.compiler import vector_helper, vector_loop
from .powers import EXPONENT_BIAS, MANTISSA_BITS, two_to

WINDOW = 32  # the points on which a node's quality is integrated
COARSE = 128  # their usual stride in the prior's table
TABLE = 2 * WINDOW * COARSE  # room for a window of twice the usual stride

QUALITY, PRIOR = range(2)  # the rows of a prior's table
WORK_ROWS = 6
WORK32_ROWS = 3

_SAFE_FACTORS = 16  # so many links' factors cannot overflow

# Shares of a node's posterior weight.
_NEGLIGIBLE = 1e-20  # set to 0, so that single precision meets no slow subnormal numbers
_RUNS_OFF = 1e-5  # with more on its last point, a window is too narrow
_MAY_BE_LOST = 1e-6  # by a finer window
_SHARP = 0.35  # a sum of their squares above this means a standard deviation under 0.8 strides


@vector_helper
def _weigh(
    share: np.ndarray,
    received: np.ndarray,
    exposure: float,
    quality: np.ndarray,
    prior: np.ndarray,
    weight: np.ndarray,
    power: np.ndarray,
) -> float:
    """ln Σ prior·exp(−exposure·q)·Π(1 − share + share·q) over a window, for one node.

    Each term is kept as weight·2^power. Moving a float's exponent into `power` is exact, so a
    product of any length neither overflows nor needs a logarithm for each factor.

    Parameters
    ----------
    share : ndarray
        By link, for all links.
    received : ndarray
        The links to this node.
    exposure : float
    quality, prior : ndarray
        By point, q and its prior weight.
    weight : ndarray
        By point, it gets the posterior weight. These add up to 1.
    power : ndarray
        Scratch, by point.
    """
    for point in range(WINDOW):
        weight[point] = prior[point]
        power[point] = -exposure / math.log(2) * quality[point]
    for index in range(len(received)):
        part = share[received[index]]
        for point in range(WINDOW):
            weight[point] *= (1 - part) + part * quality[point]
        if index % _SAFE_FACTORS == _SAFE_FACTORS - 1:
            bits = weight.view(np.int64)
            for point in range(WINDOW):
                exponent = (bits[point] >> MANTISSA_BITS) - EXPONENT_BIAS
                bits[point] -= exponent << MANTISSA_BITS
                power[point] += np.int32(exponent)

    top = power[0]  # the greatest, unless exponents were moved, as q rises along the window
    if len(received) >= _SAFE_FACTORS:
        for point in range(WINDOW):
            top = max(top, power[point])

    mass = 0.0
    for point in range(WINDOW):
        weight[point] *= two_to(power[point] - top)
        mass += weight[point]
    for point in range(WINDOW):
        weight[point] = weight[point] / mass if weight[point] > _NEGLIGIBLE * mass else 0.0
    return math.log(mass) + top * math.log(2)


@vector_helper
def _better_window(weight: np.ndarray, start: int, stride: int, is_first: bool) -> tuple[int, int]:
    """The start and stride of a window that suits a posterior better, or else of the same one.

    The trapezium rule is very accurate on a smooth peak that fades at both ends and is about a
    stride wide or more. So the window widens if the weight runs off its end, and closes in on a
    sharp peak if that loses next to nothing.

    Parameters
    ----------
    weight : ndarray
        The posterior weights on this window.
    start, stride : int
        This window, in the prior's table.
    is_first : bool
        Whether it is the node's first. Only that may widen, so the search cannot go in circles.
    """
    if is_first and weight[WINDOW - 1] > _RUNS_OFF:
        return 0, 2 * COARSE
    sharpness = 0.0
    for point in range(WINDOW):
        sharpness += weight[point] * weight[point]
    if sharpness > _SHARP:
        peak = 0
        for point in range(WINDOW):
            peak = point if weight[point] > weight[peak] else peak
        for zoom in (4, 2):
            width = WINDOW // zoom
            low = min(max(peak - width // 2, 0), WINDOW - width)
            # Weight on a new lower end counts as lost, as the posterior has not faded there.
            first_kept = low + 1 if low > 0 else low
            kept = 0.0
            for point in range(first_kept, low + width):
                kept += weight[point]
            if kept > 1 - _MAY_BE_LOST and stride >= zoom:
                return start + low * stride, stride // zoom
    return start, stride


@vector_helper
def _hand_in(sums: np.ndarray, start: int, stride: int, slopes: np.ndarray) -> None:
    """Move the sums over a window's points to their entries in a row of the table's slopes."""
    for point in range(WINDOW):
        slopes[start + point * stride] += sums[point]
        sums[point] = 0


@vector_loop
def integrate(
    share: np.ndarray,
    by_target: np.ndarray,
    starts: np.ndarray,
    exposure: np.ndarray,
    table: np.ndarray,
    is_smooth: bool,
    levels: np.ndarray,
    found: np.ndarray,
    inverse: np.ndarray,
    slopes: np.ndarray,
    work: np.ndarray,
    work32: np.ndarray,
) -> float:
    """Σ ln E[exp(−exposure·q)·Π(1 − share + share·q)], and its derivatives in the prior's table.

    Given their exposures the nodes are independent, so each has its own integral over q. The
    derivative in a point's ln(weight) is its posterior weight. That in its q is the same, times
    −exposure + Σ share/(1 − share + share·q).

    Parameters
    ----------
    share, by_target, starts, exposure, table, is_smooth
        The attributes of a `Posterior`.
    levels : ndarray
        Empty, or a probability for each node. With them, `inverse` and `slopes` are left out.
    found : ndarray
        By node, it gets the posterior mean of q, or else the quantile at its level.
    inverse : ndarray
        By link, it gets the posterior mean of 1/(1 − share + share·q).
    slopes : ndarray
        Zeros like the table, which get the derivatives in each q and each ln(weight).
    work, work32 : ndarray
        `WORK_ROWS` windows of zeros, and `WORK32_ROWS` of float32, which divides faster.
    """
    quality = work[0]
    prior = work[1]
    weight = work[2]
    power = work[3]
    by_quality = work[4]  # the slopes, while one window is loaded
    by_prior = work[5]
    quality32 = work32[0]
    weighted_excess32 = work32[1]  # weight·(q − 1)
    pull32 = work32[2]  # Σ share/(1 − share + share·q)

    total = log_mass = 0.0
    start = stride = 0  # of the window that is loaded
    for node in range(len(exposure)):
        received = by_target[starts[node] : starts[node + 1]]
        wanted = 0, COARSE
        for attempt in range(COARSE):  # ample, as all but one at least halve the stride
            if wanted != (start, stride):
                _hand_in(by_quality, start, stride, slopes[QUALITY])
                _hand_in(by_prior, start, stride, slopes[PRIOR])
                start, stride = wanted
                for point in range(WINDOW):
                    quality[point] = table[QUALITY, start + point * stride]
                    quality32[point] = quality[point]
                    prior[point] = table[PRIOR, start + point * stride] * stride
            log_mass = _weigh(share, received, exposure[node], quality, prior, weight, power)
            if is_smooth:
                wanted = _better_window(weight, start, stride, attempt == 0)
            if wanted == (start, stride):
                break
        total += log_mass
        if len(levels):
            found[node] = _quantile(quality, weight, levels[node], is_smooth)
            continue

        mean = 0.0
        for point in range(WINDOW):
            weighted_excess32[point] = weight[point] * (quality[point] - 1)
            pull32[point] = 0
            mean += weight[point] * quality[point]
        found[node] = mean
        for link in received:
            part = np.float32(share[link])
            rest = np.float32(1 - share[link])
            excess32 = np.float32(0)
            for point in range(WINDOW):
                reciprocal = np.float32(1) / (rest + part * quality32[point])
                excess32 += weighted_excess32[point] * reciprocal
                pull32[point] += part * reciprocal
            # In this form a tiny share, as near β = 1, is not lost to rounding.
            inverse[link] = 1 - share[link] * excess32
        for point in range(WINDOW):
            by_quality[point] += weight[point] * (pull32[point] - exposure[node])
            by_prior[point] += weight[point]
    _hand_in(by_quality, start, stride, slopes[QUALITY])
    _hand_in(by_prior, start, stride, slopes[PRIOR])
    return total


@vector_helper
def _quantile(quality: np.ndarray, weight: np.ndarray, level: float, is_smooth: bool) -> float:
    """A posterior's quantile. Under a smooth prior, a point's weight is spread around it."""
    point = 0
    while level > weight[point] and point < WINDOW - 1:
        level -= weight[point]
        point += 1
    if not is_smooth or weight[point] <= 0:
        return quality[point]
    offset = min(level / weight[point], 1.0) - 0.5
    neighbour = min(point + 1, WINDOW - 1) if offset > 0 else max(point - 1, 0)
    return quality[point] * (quality[neighbour] / quality[point]) ** abs(offset)
