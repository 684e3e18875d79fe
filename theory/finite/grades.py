"""*Grades*: a few kinds of node that stand for a model's fitnesses and degrees of arrival."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...models import AccuracyError, Curve, Preferential
from ...models.laws import Fixed, law
from ...models.text import to_float
from ..clock import thinned
from ..kernel import arrival_degrees
from ..linear import Side
from ..population import JointLaw, joined_rule, joint_cells, starting_boxes
from ..scope import require_degree_kernel

_MOST_GRADES = 700
_RARE_NODES = 0.01  # values with fewer nodes expected above them are lowered to there
_RARE_START = 1e-7  # a degree of arrival that is less likely is left out
# Cells are this wide in ζ, as a share of its top, and in the logarithms of ζ and η. A value below
# a small share of the mean differs little in its links from 0.
_ZETA_CELL = 0.2
_LOG_CELL = 0.7
_LOG_CELL_FOR_TWO = 1.4  # where both laws vary, as their cells multiply
_LOW = 0.05


class Grades(NamedTuple):
    """Each grade's probability and degree of arrival, and its rates by the links received."""

    weights: np.ndarray
    starts: np.ndarray
    rates: Callable[[np.ndarray], np.ndarray]
    zeta_varies: bool


def linear_grades(side: Side, n: int) -> Grades:
    """For the rate ζr + η."""
    parts = []
    for chance, start, cohort in side.cohorts():
        if to_float(chance) > _RARE_START:
            weights, zeta, eta = _thinned_law(cohort, n)
            parts.append([to_float(chance) * weights, np.full(len(zeta), int(start)), zeta, eta])
    weights, starts, zeta, eta = _checked(np.hstack(parts))
    return Grades(weights, starts.astype(int), partial(_linear_rates, zeta, eta), _varies(zeta))


def kernel_grades(model: Preferential, n: int) -> Grades:
    """For the rate ζA(k)."""
    require_degree_kernel(model)
    shares, values = fitness_grades(model, n)
    degrees, chances = arrival_degrees(law(model.links))
    parts = [
        [chance * shares, np.full(len(values), degree), values]
        for degree, chance in zip(degrees, chances, strict=True)
        if chance > _RARE_START
    ]
    weights, starts, fitness = _checked(np.hstack(parts))
    rates = partial(_kernel_rates, model.kernel, fitness, starts)
    return Grades(weights, starts.astype(int), rates, _varies(fitness))


def fitness_grades(model: Preferential, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Weights and values that stand for the fitness alone."""
    shares, values, _ = _thinned_law(JointLaw(model.fitness, law(1)), n)
    return shares, values


def _varies(values: np.ndarray) -> bool:
    return not np.allclose(values, values[0], rtol=1e-6, atol=0)


def _linear_rates(zeta: np.ndarray, eta: np.ndarray, received: np.ndarray) -> np.ndarray:
    return zeta[:, None] * received + eta[:, None]


def _kernel_rates(
    kernel: Curve, fitness: np.ndarray, starts: np.ndarray, received: np.ndarray
) -> np.ndarray:
    degrees = starts[:, None] + received
    whole = np.floor(degrees)
    at, above = kernel.at(np.append(whole, whole + 1), "kernel").reshape(2, *whole.shape)
    # Between whole degrees, the harmonic mean is the speed of a climb through both.
    between = 2 * at * above / np.maximum(at + above, np.finfo(float).tiny)
    return fitness[:, None] * np.where(degrees == whole, at, between)


def _checked(grades: np.ndarray) -> np.ndarray:
    if grades.shape[1] > _MOST_GRADES:
        raise AccuracyError(
            "These laws of fitness and of links have too many combinations to follow at a finite "
            "size. Make one of them simpler, or use sweep to simulate it."
        )
    grades[0] /= grades[0].sum()
    return grades


def _thinned_law(joint: JointLaw, n: int) -> np.ndarray:
    """Rows of weights, ζ and η."""
    cells = joint_cells(joint)
    boxes = [
        cell.integrate(lambda at: np.zeros_like(at.log_weight)[None], boxes=start).boxes
        for cell, start in zip(cells, starting_boxes(cells), strict=True)
    ]
    rule = joined_rule(cells, boxes)
    weights = np.exp(rule.log_weight)
    kept = weights > 0
    weights = weights[kept]
    zeta, eta = (_capped(logs[kept], weights, n) for logs in (rule.log_zeta, rule.log_eta))

    # Growth is exponential in ζ, so its cells are even near the top, and logarithmic below.
    low_zeta, low_eta = (_LOW * (weights @ values) or 1 for values in (zeta, eta))
    cell = np.floor(zeta / (zeta.max() or 1) / _ZETA_CELL * (1 - 1e-9)).astype(int)
    both_vary = not (isinstance(joint.first, Fixed) or isinstance(joint.second, Fixed))
    width = _LOG_CELL_FOR_TWO if both_vary and not joint.tied else _LOG_CELL
    for values, low in ((zeta, low_zeta), (eta, low_eta)):
        index = (np.log1p(values / low) / width).astype(int)
        cell = cell * (index.max() + 1) + index
    points = thinned(cell, np.array([zeta, eta]), [math.inf, math.inf], weights)

    # Where a law has fewer dimensions than two, its points come twice, but for rounding.
    scaled = np.round(points.coordinates.T / [low_zeta, low_eta], 5)
    _, first, which = np.unique(scaled, axis=0, return_index=True, return_inverse=True)
    return np.vstack([np.bincount(which.ravel(), points.share), abs(points.coordinates[:, first])])


def _capped(logs: np.ndarray, weights: np.ndarray, n: int) -> np.ndarray:
    falling = np.argsort(-logs)
    common = falling[np.cumsum(weights[falling]) >= _RARE_NODES / n]
    return np.exp(np.minimum(logs, logs[common[0]]))
