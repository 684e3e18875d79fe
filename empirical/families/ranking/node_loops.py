"""The likelihood's compiled pass over the nodes, which integrates each one's quality out."""

import math
from typing import Any

import numpy as np

from .step_loops import vector_helper, vector_kernel

WINDOW = 32  # the points on which a node's quality is integrated
COARSE = 128  # their usual stride in the prior's table
TABLE = 2 * WINDOW * COARSE


@vector_helper
def _weigh(
    share: Any, own: Any, exposure: float, quality: Any, prior: Any, weight: Any, scale: Any
) -> float:
    """ln Σ prior·exp(−exposure·q)·Π(1 − share + share·q), with each q's part in `weight`."""
    for g in range(WINDOW):
        weight[g], scale[g] = prior[g], -exposure / math.log(2) * quality[g]
    for index in range(len(own)):
        part = share[own[index]]
        for g in range(WINDOW):
            weight[g] *= (1 - part) + part * quality[g]
        if index % 16 == 15:  # move the powers of two out before they overflow
            bits = weight.view(np.int64)
            for g in range(WINDOW):
                power = (bits[g] >> 52) - 1023
                bits[g] -= power << 52
                scale[g] += np.int32(power)
    top = scale[0]
    for g in range(WINDOW if len(own) >= 16 else 0):
        top = max(top, scale[g])
    mass = 0.0
    for g in range(WINDOW):  # exp as 2^whole·e^x, written out so that it is vectorised
        y = max(scale[g] - top, -1000.0)
        whole = np.int32(y + 1024.5)
        x = (y - (whole - 1024)) * math.log(2)
        tail = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x / 40320)))
        series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * tail)))
        weight[g] *= series * np.int64(np.int64(whole - 1) << 52).view(np.float64)
        mass += weight[g]
    for g in range(WINDOW):
        weight[g] = weight[g] / mass if weight[g] > 1e-20 * mass else 0.0
    return math.log(mass) + top * math.log(2)


@vector_helper
def _better_window(weight: Any, start: int, stride: int, first: bool) -> tuple[int, int]:
    """A wider window if the weight runs off this one's end, or a finer one round a sharp peak."""
    if first and weight[WINDOW - 1] > 1e-5:
        return 0, 2 * COARSE
    sharpness = 0.0
    for g in range(WINDOW):
        sharpness += weight[g] * weight[g]
    if sharpness > 0.35:  # the peak's standard deviation is under 0.8 strides
        peak = 0
        for g in range(WINDOW):
            peak = g if weight[g] > weight[peak] else peak
        for zoom in (4, 2):
            low, kept = min(max(peak - WINDOW // zoom // 2, 0), WINDOW - WINDOW // zoom), 0.0
            for g in range(low + (low > 0), low + WINDOW // zoom):
                kept += weight[g]
            if kept > 1 - 1e-6 and stride >= zoom:
                return start + low * stride, stride // zoom
    return start, stride


@vector_kernel
def integrate(
    share: Any,
    by_target: Any,
    starts: Any,
    exposure: Any,
    table: Any,
    levels: Any,
    found: Any,
    inverse: Any,
    work: Any,
    singles: Any,
) -> tuple[float, float]:
    """Σ ln E[exp(−exposure·q)·Π(1 − share + share·q)], and its derivative in the prior's spread.

    Under each node's posterior, `found` gets the mean of q and `inverse` that of each factor's
    reciprocal. If there are `levels`, `found` gets those quantiles of q instead.
    """
    quality, prior, moving, weight, scale = work[0], work[1], work[2], work[3], work[4]
    quality32, excess32, motion32 = singles[0], singles[1], singles[2]  # they divide faster
    total = slope = log_mass = 0.0
    window = -1, -1
    for node in range(len(exposure)):
        own, wanted = by_target[starts[node] : starts[node + 1]], (0, COARSE)
        for attempt in range(COARSE):
            if wanted != window:
                window = start, stride = wanted
                for g in range(WINDOW):
                    at = start + g * stride
                    quality[g], moving[g] = table[0, at], table[2, at]
                    quality32[g], prior[g] = quality[g], table[1, at] * stride
            log_mass = _weigh(share, own, exposure[node], quality, prior, weight, scale)
            wanted = _better_window(weight, window[0], window[1], attempt == 0)
            if wanted == window:
                break
        mean = motion = 0.0
        for g in range(WINDOW):
            excess32[g], motion32[g] = weight[g] * (quality[g] - 1), weight[g] * moving[g]
            mean, motion = mean + weight[g] * quality[g], motion + weight[g] * moving[g]
        total, slope, found[node] = total + log_mass, slope - exposure[node] * motion, mean
        if len(levels):
            point, left = 0, levels[node] - weight[0]
            while left > 0 and point < WINDOW - 1:
                point, left = point + 1, left - weight[point + 1]
            found[node] = quality[point]
            continue
        for link in own:
            part, rest = np.float32(share[link]), np.float32(1 - share[link])
            mean32 = slope32 = np.float32(0)
            for g in range(WINDOW):
                reciprocal = np.float32(1) / (rest + part * quality32[g])
                mean32 += excess32[g] * reciprocal
                slope32 += motion32[g] * reciprocal
            # In this form a tiny share, as near β = 1, is not lost to rounding.
            inverse[link], slope = 1 - share[link] * mean32, slope + part * slope32
    return total, slope
