"""A few weighted nodes that stand for all of them, in the mean of a smooth function."""

import itertools
import math
from typing import NamedTuple

import numpy as np

_WIDEST_CELL = 0.25  # in a logarithm. A mean then errs by 1e-6 of the function's fourth derivative.
_CELL_AT_ONE_LINK = 0.35  # with ℓ links a degree can be as sharp as 1/√ℓ, and cells must follow
_MOST_LINKS = 10_000  # more can only be a clock that has run away


class Thinned(NamedTuple):
    """Some stand-ins: the share of the nodes that each is for, its degree, and its coordinates."""

    share: np.ndarray
    degree: np.ndarray
    coordinates: np.ndarray


def cell_width(links: float) -> float:
    """The range of ln(links expected) over which nodes are alike, if they average `links`."""
    return min(_WIDEST_CELL, _CELL_AT_ONE_LINK / math.sqrt(min(max(links, 1), _MOST_LINKS)))


def thinned(
    degree: np.ndarray,
    coordinates: np.ndarray,
    widths: list[float],
    weights: np.ndarray | None = None,
) -> Thinned:
    """Stand-ins for the nodes of one degree in each cell, with the same mean and covariance.

    `coordinates` has a row for each axis and a column for each node, and `widths` gives the cells.
    Nodes count alike, unless they have positive `weights`.
    """
    key = degree.astype(np.int64)
    for row, width in zip(coordinates, widths, strict=True):
        index = ((row - row.min()) / width).astype(np.int64)
        key = key * (index.max() + 1) + index
    cell = _numbered(key)
    counts = np.bincount(cell, weights)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(cell, values if weights is None else values * weights) / counts

    centres = np.array([mean(row) for row in coordinates])
    offsets = coordinates - centres[:, cell]
    covariance = np.array([[mean(row * other) for row in offsets] for other in offsets]).T
    variances, axes = np.linalg.eigh(covariance)
    steps = axes * np.sqrt(np.maximum(variances, 0))[:, None, :]

    corners = list(itertools.product((-1, 1), repeat=len(coordinates)))
    points = np.hstack([centres + (steps @ corner).T for corner in corners])
    share = np.tile(counts / counts.sum() / len(corners), len(corners))
    return Thinned(share, np.tile(mean(degree).round().astype(np.int64), len(corners)), points)


def _numbered(keys: np.ndarray) -> np.ndarray:
    """Each key's number among the distinct ones."""
    import pandas as pd

    numbers, _ = pd.factorize(keys)
    return numbers
