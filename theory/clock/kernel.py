"""The degree law on a given clock, under the rate ζA(k).

A node reaches degree k after a sum of exponential waits, with means 1/A(j). The Laplace transform
of that sum is a product, which is inverted by Abate and Whitt's Euler method (ORSA Journal on
Computing 7, 36–43, 1995).
"""

import math
from collections.abc import Callable

import numpy as np

from ...models.numerics import NODES, WEIGHTS
from .thinning import cell_width, thinned

_DAMPING = 18.4  # the method's A. Its error is e^−A, which is 1e-8.
_SUMMED = 36  # terms of its series, enough for a sum as sharp as that of 600 equal waits
_AVERAGED = 11  # further terms, over which the partial sums are averaged
_BLOCK_RATIO = 17 / 16  # the waits between degrees this close are taken as one gamma variable
_WHOLE_DEGREES = 4500  # in a mean, blocks are summed up to here, and integrated beyond
_SINGLE_DEGREES = 100  # past a node's start, each of which is a block of its own in a mean
_LAST_DEGREE = 1e29
_RATES = 1e-150, 1e150  # so that a wait's square is a float
_LOG_TIMES = -345, 345  # and so is a wait over a time
_NODES_AT_ONCE = 32  # of similar times, which can all stop at about the same degree
_NEVER = 1e140  # a wait over a time, whose square is still a float
_LOG_UNREACHED = -35  # a transform below this leaves a chance of under 1e-11


def kernel_ccdf(
    k: np.ndarray,
    degree: np.ndarray,
    kernel: np.ndarray,
    time: np.ndarray,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """P(K ≥ k) among some nodes, each of which starts from its `degree` and runs for its `time`.

    `kernel` is A by degree, and no node passes its end. `time` includes the node's fitness.
    Nodes count alike, unless they have positive `weights`.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth.theory.clock import kernel_ccdf
    >>> time = np.log(1000 / np.arange(0.5, 1000)) / 2  # as under Barabási and Albert's rule
    >>> kernel_ccdf(np.array([1, 2, 3]), np.ones(1000, int), np.arange(9.0), time).round(3)
    array([1.   , 0.333, 0.167])
    """
    end = len(kernel)
    with np.errstate(divide="ignore"):
        log_time = np.clip(np.log(time), *_LOG_TIMES)
    # A hub's degree grows exponentially with its time, so the cells are the narrower.
    width = cell_width(float(degree.mean())) / 2
    nodes = thinned(degree, log_time[None], [width], weights)

    spaced = _BLOCK_RATIO ** np.arange(math.log(end, _BLOCK_RATIO))
    marks = np.unique(np.concatenate([[0, end], spaced, k[k < end], nodes.degree]).astype(int))
    waits = 1 / np.clip(kernel, *_RATES)
    mean = np.add.reduceat(waits, marks[:-1])
    scale = np.add.reduceat(waits**2, marks[:-1]) / mean  # of the gamma law with that variance

    ccdf = np.zeros(len(k))
    goal = np.searchsorted(marks, np.minimum(k, end))
    in_order = np.lexsort([nodes.coordinates[0], nodes.degree])
    for some in np.array_split(in_order, math.ceil(len(in_order) / _NODES_AT_ONCE)):
        origin = np.searchsorted(marks, nodes.degree[some])
        reached = _reached(mean / scale, scale, origin, goal, np.exp(nodes.coordinates[0, some]))
        ccdf += nodes.share[some] @ reached
    return np.where(k > end, 0, np.clip(ccdf, 0, 1))


def kernel_mean(
    start: int, kernel: Callable[[np.ndarray], np.ndarray], slope: float, time: np.ndarray
) -> np.ndarray:
    """The mean links that a node of degree `start` receives in each of some rising times.

    `kernel` gives A at any degrees, and must be smooth far out, where A(k)/k tends to `slope`.
    """
    from scipy.interpolate import CubicSpline

    single = start + np.arange(_SINGLE_DEGREES)
    steps = np.arange(math.log(_LAST_DEGREE / single[-1], _BLOCK_RATIO))
    marks = np.union1d(single, np.round(single[-1] * _BLOCK_RATIO**steps))
    summed = marks[marks <= max(_WHOLE_DEGREES, 2 * single[-1])]
    waits = 1 / np.clip(kernel(np.arange(start, summed[-1])), *_RATES)
    lows = marks[len(summed) - 1 : -1, None] - 0.5
    widths = np.diff(marks)[len(summed) - 1 :, None]
    points = lows + widths * (NODES + 1) / 2
    far_waits = 1 / np.clip(kernel(points.ravel()), *_RATES).reshape(points.shape)

    def by_block(power: int) -> np.ndarray:
        near = np.add.reduceat(waits**power, (summed[:-1] - start).astype(int))
        return np.append(near, (widths / 2 * far_waits**power) @ WEIGHTS)

    scale = by_block(2) / by_block(1)
    shape = by_block(1) / scale
    goals = np.arange(1, len(marks))
    means = []
    for some in np.array_split(time, math.ceil(len(time) / 4)):
        origin = np.zeros(len(some), int)
        chances = _reached(shape, scale, origin, goals, some, slope, np.log(marks[1:]))
        # Past the single degrees the sum is an integral, with half of its first term.
        far = slice(_SINGLE_DEGREES - 2, None)
        log_k = np.log(marks[1:][far])
        spline = CubicSpline(log_k, chances[:, far] * marks[1:][far], axis=1)
        beyond = spline.integrate(log_k[0], log_k[-1]) + chances[:, far.start] / 2
        means.append(chances[:, : far.start].sum(axis=1) + beyond)
    return np.concatenate(means)


def _reached(
    shape: np.ndarray,
    scale: np.ndarray,
    origin: np.ndarray,
    goal: np.ndarray,
    time: np.ndarray,
    growth: float = 0,
    log_worth: np.ndarray | float = 0,
) -> np.ndarray:
    """By node and goal: the chance of passing the blocks from its origin to there in time.

    A sum of them that grows as e^(growth·time) stays accurate if that is given, with the logarithm
    of the weight that each block has in it.
    """
    points, weights = _euler_rule()
    points = points + growth * time[:, None, None]  # by node, and then by term
    is_ahead = np.arange(len(scale)) >= origin[:, None]
    ratio = np.where(is_ahead, np.minimum(scale / time[:, None], _NEVER), 0)  # by node and block
    log_terms = log_worth - np.cumsum(shape * np.log1p(ratio * points[:, :, 0].real), axis=1)
    log_terms += growth * time[:, None]
    (matter,) = np.nonzero(log_terms.max(axis=0) > _LOG_UNREACHED)
    blocks = matter.max(initial=-1) + 1

    log_factors = -shape[:blocks, None] * _log1p(ratio[:, :blocks, None] * points)
    log_products = np.pad(np.cumsum(log_factors, axis=1), ((0, 0), (1, 0), (0, 0)))
    in_reach = goal <= blocks
    chances = np.zeros((len(time), len(goal)))
    chances[:, in_reach] = (np.exp(log_products[:, goal[in_reach]]) / points).real @ weights
    chances *= np.exp(growth * time[:, None])
    return np.where(goal > origin[:, None], chances, 1)


def _log1p(z: np.ndarray) -> np.ndarray:
    """ln(1 + z). NumPy's loses the real part of a small complex z."""
    x = np.real(z)
    y = np.imag(z)
    return np.log1p(x * (2 + x) + y**2) / 2 + 1j * np.arctan2(y, 1 + x)


def _euler_rule() -> tuple[np.ndarray, np.ndarray]:
    """The points s·t at which the transform is taken, and the weights of its real parts."""
    terms = np.arange(_SUMMED + _AVERAGED + 1)
    binomial = np.array([math.comb(_AVERAGED, i) for i in range(_AVERAGED + 1)]) / 2**_AVERAGED
    kept = np.append(np.ones(_SUMMED), np.cumsum(binomial[::-1])[::-1])
    kept[0] = 0.5
    return _DAMPING / 2 + 1j * np.pi * terms, math.exp(_DAMPING / 2) * (-1.0) ** terms * kept
