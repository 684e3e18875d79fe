"""Adaptive integration of positive functions, in logarithms, over one or two real lines.

A law's support is stretched over the line of s (see `stretch`), and s = sinh(u) is integrated in
u. A density that is infinite at an end, or that matters only within 1e-400 of it, is then a smooth
bump. SciPy's integrators work on values, which underflow here, or on one variable at a time.

A *panel* is a range of u on one axis, and a *box* is a panel on each of the two axes. An axis is
continuous, or else a plain sum over values that the integrand lists itself.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from ..checks import AccuracyError
from .logarithms import LOG_ZERO, Floats

ORDER = 21  # nodes in a panel
FAR = 30.0  # in u, which is 5e12 in s
# On a line, a grid fine enough for ordinary laws is quickest. On the plane it is wasteful.
_LINE_START = (0, 0.8, 1.6, 2.3, 3, 3.7, 4.5, 5.5, 7, FAR)
_PLANE_START = (0, 1.6, 3, 4.5, FAR)
# An integral that needs more than these is taken not to settle.
_MAX_LINE_BOXES = 500
_MAX_PLANE_BOXES = 6_000
_MAX_ROUNDS = 200
_BATCH = 60_000  # values computed at once, so that they stay in the cache
_FIRST_PLANE_BATCH = 4  # boxes, until it is known how many integrals there are
_LEAST_EXPONENT = -700  # exp is slow where it underflows

# Lobatto's rule has nodes on a panel's edges, so it sees a peak that straddles two panels.
_last = legendre.Legendre.basis(ORDER - 1)
NODES = np.concatenate(([-1], np.real(_last.deriv().roots()), [1]))
WEIGHTS = 2 / (ORDER * (ORDER - 1) * _last(NODES) ** 2)
TO_LEGENDRE = np.linalg.inv(legendre.legvander(NODES, ORDER - 1))

# From s1 (boxes, nodes, 1) and s2 (boxes, 1, nodes) to ln f (integrals, boxes, nodes, nodes).
Integrand = Callable[[np.ndarray, np.ndarray], np.ndarray]
# The range of s over which an axis can be evaluated, or None for an axis that is a plain sum.
Reach = tuple[float, float] | None
WHOLE_LINE = (-1e12, 1e12)

_AXIS_SHAPES = ((-1, 1), (1, -1))  # the nodes of s1 run down, and those of s2 across
# What is measured of each box: its value, its error along each axis, and its part out of reach.
_VALUE = 0
_ERRORS = (1, 2)
_OUT_OF_REACH = 3


class Integral(NamedTuple):
    """The logarithms of some integrals, and the boxes of u, (boxes, axis, end), that gave them."""

    log: np.ndarray
    boxes: np.ndarray


class Points(NamedTuple):
    """The nodes of some boxes: their places, and ln of the volume and the rule's weight at each."""

    s1: np.ndarray
    s2: np.ndarray
    log_volume: np.ndarray
    log_weight: np.ndarray


def log_sum(logs: np.ndarray, axis: int | tuple[int, ...] | None = None) -> np.ndarray:
    """ln Σ exp. SciPy's takes ten times as long on the small arrays of a root search."""
    peak = np.maximum(logs.max(axis=axis, keepdims=True), LOG_ZERO)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(logs - peak).sum(axis=axis)) + peak.squeeze(axis=axis)


def points(boxes: np.ndarray, reaches: Sequence[Reach]) -> Points:
    """Where the rule evaluates an integrand in some boxes."""
    continuous = tuple(map(bool, reaches))
    if boxes is first_boxes(*continuous):
        return _first_points(*continuous)
    return _points(boxes, continuous)


@cache
def _first_points(*continuous: bool) -> Points:
    return _points(first_boxes(*continuous), continuous)


def _points(boxes: np.ndarray, continuous: Sequence[bool]) -> Points:
    places = []
    log_volume = np.zeros((len(boxes), 1, 1))
    log_weight = np.zeros((1, 1))
    for axis, shape in enumerate(_AXIS_SHAPES):
        if not continuous[axis]:
            places.append(np.zeros((len(boxes), 1, 1)))
            continue
        low = boxes[:, axis, 0, None, None]
        high = boxes[:, axis, 1, None, None]
        u = (low + high) / 2 + (high - low) / 2 * NODES.reshape(shape)
        places.append(np.sinh(u))
        log_volume = log_volume + np.log(np.cosh(u) * (high - low) / 2)
        log_weight = log_weight + np.log(WEIGHTS).reshape(shape)
    s1, s2 = places
    return Points(s1, s2, log_volume, log_weight)


@cache
def first_boxes(*continuous: bool) -> np.ndarray:
    """The grid that an integral starts from."""
    upper_half = _PLANE_START if all(continuous) else _LINE_START
    edges = sorted({*upper_half, *(-edge for edge in upper_half)})
    panels = list(pairwise(edges))
    axes = [panels if is_continuous else [(0, 0)] for is_continuous in continuous]
    return np.array(list(product(*axes)), float)


def halve(boxes: np.ndarray, axis: np.ndarray | int) -> np.ndarray:
    """Split each box along its given axis."""
    rows = np.arange(len(boxes))
    middles = boxes[rows, axis].mean(axis=-1)
    lower, upper = boxes.copy(), boxes.copy()
    lower[rows, axis, 1] = middles
    upper[rows, axis, 0] = middles
    return np.concatenate([lower, upper])


def _measure(integrand: Integrand, boxes: np.ndarray, reaches: Sequence[Reach]) -> np.ndarray:
    """ln of what is measured of each box. The axes are the measure, the integral and the box."""
    s1, s2, log_volume, _ = points(boxes, reaches)
    logs = integrand(s1, s2) + log_volume
    if not (logs < np.inf).all():
        raise AccuracyError(
            "A law is negative, infinite or undefined inside its support. Check its expression."
        )
    peak = np.maximum(logs.max(axis=(2, 3), keepdims=True), LOG_ZERO)
    values = np.exp(np.maximum(logs - peak, _LEAST_EXPONENT))
    integral_count, box_count, count1, count2 = values.shape
    weights1 = WEIGHTS if reaches[0] else np.ones(count1)
    weights2 = WEIGHTS if reaches[1] else np.ones(count2)
    along1 = values @ weights2
    along2 = weights1 @ values

    measures = np.zeros((4, integral_count, box_count))
    measures[_VALUE] = along2 @ weights2
    for error, reach, s, along in zip(_ERRORS, reaches, (s1, s2), (along1, along2), strict=True):
        if reach:
            last_coefficients = along @ TO_LEGENDRE[-2:].T
            measures[error] = np.abs(last_coefficients).sum(axis=-1)
            low, high = reach
            outside = ((s < low) | (s > high)).reshape(box_count, -1)
            measures[_OUT_OF_REACH] += (along * outside) @ WEIGHTS
    return np.log(measures) + peak[..., 0, 0]


class _Measurer:
    """Measures boxes in batches, whose size it learns from the integrand's results."""

    def __init__(self, integrand: Integrand, reaches: Sequence[Reach], first_batch: int) -> None:
        self.integrand = integrand
        self.reaches = reaches
        self.batch = first_batch
        self.nodes_per_box = ORDER ** (len(reaches) - reaches.count(None))

    def batches(self, boxes: np.ndarray) -> list[np.ndarray]:
        measured = []
        start = 0
        while start < len(boxes):
            # `points` knows the first grid by its identity, which a slice would lose.
            all_at_once = start == 0 and self.batch >= len(boxes)
            some = boxes if all_at_once else boxes[start : start + self.batch]
            with np.errstate(all="ignore"):
                measures = _measure(self.integrand, some, self.reaches)
            measured.append(measures)
            start += self.batch
            integral_count = measures.shape[1]
            self.batch = max(1, _BATCH // (integral_count * self.nodes_per_box))
        return measured


def integrate(
    integrand: Integrand,
    reaches: Sequence[Reach],
    tolerance: float = 1e-10,
    floor: Floats = -1e5,
    boxes: np.ndarray | None = None,
) -> Integral:
    """Integrate exp(integrand) over s1 and s2.

    A box is halved until its last Legendre coefficients are below `tolerance` times the whole
    integral, or times exp(`floor`) if that is larger. The rule is exact to twice that degree, so
    the true error is far smaller.
    """
    on_plane = None not in reaches
    max_boxes = _MAX_PLANE_BOXES if on_plane else _MAX_LINE_BOXES
    fresh = first_boxes(*map(bool, reaches)) if boxes is None else boxes
    measurer = _Measurer(integrand, reaches, _FIRST_PLANE_BATCH if on_plane else len(fresh))
    settled = np.empty((0, 2, 2))
    settled_logs = []
    for _ in range(_MAX_ROUNDS):
        boxes = np.concatenate([settled, fresh])
        logs = np.concatenate(settled_logs + measurer.batches(fresh), axis=2)
        total = log_sum(logs[_VALUE], axis=1)

        # Each measure as a share of its integral, for the integral in which that is largest.
        shares = (logs - np.maximum(total, floor)[:, None]).max(axis=1)
        errors = shares.take(_ERRORS, axis=0)
        rough = errors.max(axis=0) > np.log(tolerance)
        if not rough.any():
            _require_within_reach(shares[_OUT_OF_REACH], tolerance)
            is_zero = total < LOG_ZERO / 10
            return Integral(np.where(is_zero, -np.inf, total), boxes)
        if len(boxes) > max_boxes:
            break

        fresh = halve(boxes[rough], axis=errors[:, rough].argmax(axis=0))
        settled = boxes[~rough]
        settled_logs = [logs[..., ~rough]]
    raise AccuracyError(
        "An integral over a law does not settle: it diverges, or the law is too rough or too "
        "narrow. Truncate the law, or write it as a mixture of smooth parts."
    )


def _require_within_reach(log_shares: np.ndarray, tolerance: float) -> None:
    """Refuse an integral that rests on values which the integrand could only guess."""
    if log_shares.max() > np.log(tolerance / 10):
        raise AccuracyError(
            "An integral over a law diverges, or depends on values closer to an end of its "
            "support than the law can be evaluated. Truncate the law, or use a named family."
        )
