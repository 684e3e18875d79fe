"""The likelihood's compiled loop over the nodes, which integrates each one's quality out.

The prior is tabulated at many points. A node's integral takes only a *window* of them, which is
`WINDOW` points from some start at some stride. `Posterior` owns the arrays.
"""

import math

import numpy as np

from ....simulate.compiled.compiler import vector_helper, vector_loop

WINDOW = 32  # the points on which a node's quality is integrated
COARSE = 128  # their usual stride in the prior's table
TABLE = 2 * WINDOW * COARSE  # room for a window of twice the usual stride

_QUALITY, _PRIOR, _QUALITY_SLOPE = range(3)  # the rows of `Prior.table`
WORK_ROWS = 5
WORK32_ROWS = 3

# A float64 is 2^(exponent − bias) times a mantissa, whose bits lie below the exponent's.
_MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023
_LEAST_POWER = -1000.0  # of two, which a float64 can still hold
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
                exponent = (bits[point] >> _MANTISSA_BITS) - _EXPONENT_BIAS
                bits[point] -= exponent << _MANTISSA_BITS
                power[point] += np.int32(exponent)

    top = power[0]  # the greatest, unless exponents were moved, as q rises along the window
    if len(received) >= _SAFE_FACTORS:
        for point in range(WINDOW):
            top = max(top, power[point])

    mass = 0.0
    for point in range(WINDOW):
        # 2^y as 2^whole·e^x with |x| ≤ ln(2)/2, written out so that it is vectorised.
        y = max(power[point] - top, _LEAST_POWER)
        raised = np.int32(y + 1024.5)  # whole + 1024, which is positive and so rounds down
        x = (y - (raised - 1024)) * math.log(2)
        tail = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x / 40320)))
        series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * tail)))
        two_to_whole = np.int64(np.int64(raised - 1) << _MANTISSA_BITS).view(np.float64)
        weight[point] *= series * two_to_whole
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


@vector_loop
def integrate(
    share: np.ndarray,
    by_target: np.ndarray,
    starts: np.ndarray,
    exposure: np.ndarray,
    table: np.ndarray,
    levels: np.ndarray,
    found: np.ndarray,
    inverse: np.ndarray,
    work: np.ndarray,
    work32: np.ndarray,
) -> tuple[float, float]:
    """Σ ln E[exp(−exposure·q)·Π(1 − share + share·q)], and its derivative in the prior's spread.

    Given their exposures the nodes are independent, so each has its own integral over q. The spread
    moves the table's qualities but not their weights. So the derivative is the posterior mean of
    dq/d(spread) times −exposure + Σ share/(1 − share + share·q).

    Parameters
    ----------
    share, by_target, starts, exposure, table : ndarray
        The attributes of a `Posterior`.
    levels : ndarray
        Empty, or a probability for each node. With them, `inverse` and the derivative are left out.
    found : ndarray
        By node, it gets the posterior mean of q, or else the quantile at its level.
    inverse : ndarray
        By link, it gets the posterior mean of 1/(1 − share + share·q).
    work, work32 : ndarray
        Scratch: `WORK_ROWS` windows of float64, and `WORK32_ROWS` of float32, which divides faster.
    """
    quality = work[0]
    prior = work[1]
    quality_slope = work[2]  # dq/d(spread)
    weight = work[3]
    power = work[4]
    quality32 = work32[0]
    weighted_excess32 = work32[1]  # weight·(q − 1)
    weighted_slope32 = work32[2]  # weight·dq/d(spread)

    total = by_spread = log_mass = 0.0
    window = -1, -1  # the start and stride of the one that is loaded
    for node in range(len(exposure)):
        received = by_target[starts[node] : starts[node + 1]]
        wanted = 0, COARSE
        for attempt in range(COARSE):  # ample, as all but one at least halve the stride
            if wanted != window:
                window = wanted
                start, stride = wanted
                for point in range(WINDOW):
                    entry = start + point * stride
                    quality[point] = table[_QUALITY, entry]
                    quality_slope[point] = table[_QUALITY_SLOPE, entry]
                    quality32[point] = quality[point]
                    prior[point] = table[_PRIOR, entry] * stride
            log_mass = _weigh(share, received, exposure[node], quality, prior, weight, power)
            wanted = _better_window(weight, window[0], window[1], attempt == 0)
            if wanted == window:
                break

        mean = mean_slope = 0.0
        for point in range(WINDOW):
            weighted_excess32[point] = weight[point] * (quality[point] - 1)
            weighted_slope32[point] = weight[point] * quality_slope[point]
            mean += weight[point] * quality[point]
            mean_slope += weight[point] * quality_slope[point]
        total += log_mass
        by_spread -= exposure[node] * mean_slope
        found[node] = mean

        if len(levels):
            quantile = 0
            left = levels[node] - weight[0]
            while left > 0 and quantile < WINDOW - 1:
                quantile += 1
                left -= weight[quantile]
            found[node] = quality[quantile]
            continue

        for link in received:
            part = np.float32(share[link])
            rest = np.float32(1 - share[link])
            excess32 = slope32 = np.float32(0)
            for point in range(WINDOW):
                reciprocal = np.float32(1) / (rest + part * quality32[point])
                excess32 += weighted_excess32[point] * reciprocal
                slope32 += weighted_slope32[point] * reciprocal
            # In this form a tiny share, as near β = 1, is not lost to rounding.
            inverse[link] = 1 - share[link] * excess32
            by_spread += part * slope32
    return total, by_spread
