"""A degree law at many degrees, from its values at a few.

The degrees are cut into *blocks*, each from some r to 4r. Within a block the logarithm of a law is
close to a polynomial in log₂ r.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

UNDERFLOW = -760.0  # a logarithm below that of any float

_POINTS = chebyshev.chebpts2(19)
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_POINTS, len(_POINTS) - 1))
_FIRST_DEGREE = 16  # a lower block has fewer whole degrees than there are points
_NO_BLOCK = -1
_CONVERGED = 2e-10  # the size of a series' last two terms, which stands for its error
_FINITE_FLOOR = -1e200  # stands for ln 0, which would turn a series into NaN


def interpolated(log_values: Callable[[np.ndarray], np.ndarray], r: np.ndarray) -> np.ndarray:
    """The logarithm of a smooth, falling function at many sorted r.

    A block with more degrees than Chebyshev points is interpolated, unless its series has not
    converged. Everything else is computed by `log_values`.
    """
    block_of = np.where(r < _FIRST_DEGREE, _NO_BLOCK, np.log2(np.maximum(r, 1)) // 2)
    blocks, starts, sizes = np.unique(block_of, return_index=True, return_counts=True)
    crowded = np.flatnonzero((sizes > len(_POINTS)) & (blocks != _NO_BLOCK))
    direct = ~np.isin(block_of, blocks[crowded])

    anchors = 2 ** (2 * blocks[crowded, None] + 1 + _POINTS)
    computed = log_values(np.append(anchors, r[direct]))
    at_anchors = computed[: anchors.size].reshape(anchors.shape)
    logs = np.full(len(r), -np.inf)
    logs[direct] = computed[anchors.size :]

    for index, anchor_logs in zip(crowded, at_anchors, strict=True):
        if anchor_logs[0] < UNDERFLOW:
            continue
        inside = slice(starts[index], starts[index] + sizes[index])
        series = _TO_CHEBYSHEV @ np.maximum(anchor_logs, _FINITE_FLOOR)
        if np.abs(series[-2:]).sum() < _CONVERGED:
            place = np.log2(r[inside]) - 2 * blocks[index] - 1
            logs[inside] = chebyshev.chebval(place, series)
        else:
            logs[inside] = log_values(r[inside])
    return logs
