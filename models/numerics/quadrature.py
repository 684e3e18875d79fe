"""Adaptive integration of positive functions, in logarithms, over one or two real lines.

A law's support is stretched over the line of s (see `Interval`), and s = sinh(u) is integrated in
u. A density that is infinite at an end, or that matters only within 1e-400 of it, is then a smooth
bump. SciPy's integrators work on values, which underflow here, or on one variable at a time.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from ..checks import AccuracyError

ORDER = 21
FAR = 30.0  # in u, which is 5e12 in s
# On a line, a grid fine enough for ordinary laws is quickest. On the plane it is wasteful.
_LINE_START = (0, 0.8, 1.6, 2.3, 3, 3.7, 4.5, 5.5, 7, FAR)
_PLANE_START = (0, 1.6, 3, 4.5, FAR)
_MAX_BOXES = (500, 6_000)  # on a line, and on the plane
_BATCH = 60_000  # values computed at once, so that they stay in the cache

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


class Integral(NamedTuple):
    """The logarithms of some integrals, and the boxes of u, (boxes, axis, end), that gave them."""

    log: np.ndarray
    boxes: np.ndarray


def log_sum(logs: np.ndarray, axis: int | tuple[int, ...] | None = None) -> np.ndarray:
    """ln Σ exp. SciPy's takes ten times as long on the small arrays of a root search."""
    peak = np.maximum(logs.max(axis=axis, keepdims=True), -1e300)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(logs - peak).sum(axis=axis)) + peak.squeeze(axis=axis)


def points(boxes: np.ndarray, reaches: Sequence[Reach]) -> tuple[np.ndarray, ...]:
    """s1, s2, and the logarithms of the volume and of the rule's weight at each node."""
    continuous = tuple(map(bool, reaches))
    if boxes is first_boxes(*continuous):
        return _first_points(*continuous)
    return _points(boxes, continuous)


@cache
def _first_points(*continuous: bool) -> tuple[np.ndarray, ...]:
    return _points(first_boxes(*continuous), continuous)


def _points(boxes: np.ndarray, reaches: Sequence[bool]) -> tuple[np.ndarray, ...]:
    lines, log_volume, log_weight = [], np.zeros((len(boxes), 1, 1)), np.zeros((1, 1))
    for axis, (reach, shape) in enumerate(zip(reaches, [(-1, 1), (1, -1)], strict=True)):
        if not reach:
            lines.append(np.zeros((len(boxes), 1, 1)))
            continue
        low, high = boxes[:, axis, 0, None, None], boxes[:, axis, 1, None, None]
        u = (low + high) / 2 + (high - low) / 2 * NODES.reshape(shape)
        lines.append(np.sinh(u))
        log_volume = log_volume + np.log(np.cosh(u) * (high - low) / 2)
        log_weight = log_weight + np.log(WEIGHTS).reshape(shape)
    return *lines, log_volume, log_weight


@cache
def first_boxes(*continuous: bool) -> np.ndarray:
    """The grid that an integral starts from."""
    half = np.array(_PLANE_START if all(continuous) else _LINE_START)
    edges = np.append(-half[:0:-1], half)
    panels = [np.stack([edges[:-1], edges[1:]], 1) if c else np.zeros((1, 2)) for c in continuous]
    return np.stack(np.broadcast_arrays(panels[0][:, None], panels[1]), 2).reshape(-1, 2, 2)


def halve(boxes: np.ndarray, axis: np.ndarray | int) -> np.ndarray:
    """Split each box along its given axis."""
    rows = np.arange(len(boxes))
    lower, upper = boxes.copy(), boxes.copy()
    lower[rows, axis, 1] = upper[rows, axis, 0] = boxes[rows, axis].mean(axis=-1)
    return np.concatenate([lower, upper])


def _measure(integrand: Integrand, boxes: np.ndarray, reaches: Sequence[Reach]) -> np.ndarray:
    """ln of each box's value, its error on each axis and its part out of reach."""
    *lines, log_volume, _ = points(boxes, reaches)
    logs = integrand(*lines) + log_volume
    if not (logs < np.inf).all():
        raise AccuracyError(
            "A law is negative, infinite or undefined inside its support. Check its expression."
        )
    peak = np.maximum(logs.max(axis=(2, 3), keepdims=True), -1e300)
    values = np.exp(np.maximum(logs - peak, -700))  # underflow is slow
    first, second = (WEIGHTS if r else np.ones(values.shape[2 + i]) for i, r in enumerate(reaches))
    result = np.zeros((4, *values.shape[:2]))
    for axis, along in enumerate([values @ second, first @ values]):
        result[0] = along @ (second if axis else first)
        if reach := reaches[axis]:
            result[1 + axis] = np.abs(along @ TO_LEGENDRE[-2:].T).sum(axis=-1)
            s = lines[axis].reshape(len(boxes), -1)
            result[3] += (along * ((s < reach[0]) | (s > reach[1]))) @ WEIGHTS
    return np.log(result) + peak[..., 0, 0]


def integrate(
    integrand: Integrand,
    reaches: Sequence[Reach],
    tolerance: float = 1e-10,
    floor: np.ndarray | float = -1e5,
    boxes: np.ndarray | None = None,
) -> Integral:
    """Integrate exp(integrand) over s1 and s2.

    A box is halved until its last Legendre coefficients are below `tolerance` times the whole
    integral, or times exp(`floor`) if that is larger. The rule is exact to twice that degree, so
    the true error is far smaller.
    """
    fresh = first_boxes(*map(bool, reaches)) if boxes is None else boxes
    boxes, measured = fresh[:0], []
    batch = len(fresh) if None in reaches else 4
    for _ in range(200):
        start = 0
        while start < len(fresh):
            with np.errstate(all="ignore"):
                some = fresh if batch >= len(fresh) and not start else fresh[start : start + batch]
                measured.append(_measure(integrand, some, reaches))
            start += batch
            size = measured[-1].shape[1] * ORDER ** sum(r is not None for r in reaches)
            batch = max(1, _BATCH // size)
        boxes, logs = np.concatenate([boxes, fresh]), np.concatenate(measured, axis=2)
        total = log_sum(logs[0], axis=1)
        shares = (logs[1:] - np.maximum(total, floor)[:, None]).max(axis=1)
        rough = shares[:2].max(axis=0) > np.log(tolerance)
        if not rough.any():
            if shares[2].max() > np.log(tolerance / 10):
                raise AccuracyError(
                    "An integral over a law diverges, or depends on values closer to an end of its "
                    "support than the law can be evaluated. Truncate the law, or use a named "
                    "family."
                )
            return Integral(np.where(total < -1e299, -np.inf, total), boxes)
        if len(boxes) > _MAX_BOXES[None not in reaches]:
            break
        fresh = halve(boxes[rough], shares[:2, rough].argmax(axis=0))
        boxes, measured = boxes[~rough], [logs[..., ~rough]]
    raise AccuracyError(
        "An integral over a law does not settle: it diverges, or the law is too rough or too "
        "narrow. Truncate the law, or write it as a mixture of smooth parts."
    )
