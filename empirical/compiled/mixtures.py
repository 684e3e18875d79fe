"""The loop that integrates the hidden values out of each node's part of a likelihood of rates."""

import math

import numpy as np

from ...simulate.compiled.bits import U, signed
from ...simulate.compiled.compiler import vector_helper, vector_loop
from .powers import two_to

BLOCK = 8  # every rule has a multiple of this many points
_LEAST_POWER = -200.0  # of two, for a point's weight. Far smaller ones make slow subnormal numbers.


@vector_helper
def _weigh(
    table: np.ndarray, first: int, count: int, exposure: np.ndarray, node: int, weight: np.ndarray
) -> tuple[float, float]:
    """Put one node's posterior in `weight`, as shares of e^top. Give the top, and their sum."""
    for point in range(count):
        weight[U(point)] = table[0, U(first + point)]
    for row in range(len(exposure)):
        exposed = exposure[row, node]
        for point in range(count):
            weight[U(point)] -= exposed * table[row + 1, U(first + point)]

    # Several maxima at once shorten the wait for each comparison.
    tops = -np.inf, -np.inf, -np.inf, -np.inf
    for point in range(0, count, 4):
        tops = (
            max(tops[0], weight[U(point)]),
            max(tops[1], weight[U(point + 1)]),
            max(tops[2], weight[U(point + 2)]),
            max(tops[3], weight[U(point + 3)]),
        )
    top = max(tops)

    mass = 0.0
    for point in range(count):
        weight[U(point)] = two_to(max((weight[U(point)] - top) / math.log(2), _LEAST_POWER))
        mass += weight[U(point)]
    return top, mass


@vector_loop
def integrate(
    table: np.ndarray,
    bounds: np.ndarray,
    kinds: np.ndarray,
    exposure: np.ndarray,
    means: np.ndarray,
    slopes: np.ndarray,
    weight: np.ndarray,
) -> float:
    """The sum over the nodes of ln Σ exp(w − exposure·values), where Σ runs over a rule's points.

    Parameters
    ----------
    table : ndarray
        By point: a row of w, and a row for each hidden value.
    bounds : ndarray
        The rule for nodes of kind c is the points from ``bounds[c]`` to ``bounds[c + 1]``.
    kinds : ndarray
        By node.
    exposure, means : ndarray
        A row for each hidden value, by node. The second gets the posterior means.
    slopes : ndarray
        Zeros like the table, which get the result's derivatives in it.
    weight : ndarray
        Scratch, as long as the longest rule.
    """
    total = 0.0
    for node in range(len(kinds)):
        first = signed(bounds[kinds[node]])
        count = signed(bounds[kinds[node] + 1]) - first
        top, mass = _weigh(table, first, count, exposure, node, weight)
        total += top + math.log(mass)
        per_mass = 1 / mass
        for point in range(count):
            slopes[0, U(first + point)] += weight[U(point)] * per_mass
        for row in range(len(exposure)):
            exposed = exposure[row, node] * per_mass
            mean = 0.0
            for point in range(count):
                mean += weight[U(point)] * table[row + 1, U(first + point)]
            for point in range(count):
                slopes[row + 1, U(first + point)] -= weight[U(point)] * exposed
            means[row, node] = mean * per_mass
    return total


@vector_loop
def find_quantiles(
    table: np.ndarray,
    bounds: np.ndarray,
    kinds: np.ndarray,
    exposure: np.ndarray,
    levels: np.ndarray,
    points: np.ndarray,
    weight: np.ndarray,
) -> None:
    """Fill in `points` by node: where its posterior passes its level. See `integrate`."""
    for node in range(len(kinds)):
        first = signed(bounds[kinds[node]])
        count = signed(bounds[kinds[node] + 1]) - first
        _, mass = _weigh(table, first, count, exposure, node, weight)
        left = levels[node] * mass
        point = 0
        while left > weight[point] and point < count - 1:
            left -= weight[point]
            point += 1
        points[node] = first + point
