"""Drawing from any density, by inverting the polynomials that quadrature fitted to it."""

import numpy as np
from numpy.polynomial import legendre

from . import quadrature
from .parts import NOTHING, Given, Piece, integrate_piece

_CELLS = 1024  # to a panel. Each has its exact mass, and the error in the cdf is below 1e-6.
_ROWS = 2_000
_GRID = np.linspace(-1, 1, _CELLS + 1)
_TO_CDF = legendre.legval(_GRID, legendre.legint(quadrature.TO_LEGENDRE, lbnd=-1))


def _panels(piece: Piece, given: Given) -> tuple[np.ndarray, np.ndarray]:
    """The panels of u in order, and the normalised density at their nodes for each given value."""
    integral = integrate_piece(piece, given)
    boxes = integral.boxes[np.argsort(integral.boxes[:, 0, 0])]
    s, _, log_volume, _ = quadrature.points(boxes, [piece.reach, None])
    each = Given(given.symbol.name, given.values.reshape(-1, 1, 1, 1))
    with np.errstate(all="ignore"):
        logs = piece.nodes(s, each).log_weight + log_volume - integral.log[:, None, None, None]
    return boxes[:, 0], np.exp(logs[..., 0])


def quantile(piece: Piece, share: np.ndarray, given: Given) -> np.ndarray:
    """The value below which each `share` of the piece's mass lies."""
    if given is NOTHING:
        panels, density = _panels(piece, given)
        cells = np.maximum(np.diff(density[0] @ _TO_CDF), 0)
        places = panels[:, :1] + np.diff(panels) * (_GRID[1:] + 1) / 2
        u = np.interp(share, np.append(0, cells.cumsum()), np.append(panels[0, 0], places))
    else:
        u = np.empty(len(share))
        for start in range(0, len(share), _ROWS):
            rows = slice(start, start + _ROWS)
            u[rows] = _invert_each(piece, share[rows], Given(given.symbol.name, given.values[rows]))
    return np.exp(piece.point(np.sinh(u), given).log)


def _invert_each(piece: Piece, share: np.ndarray, given: Given) -> np.ndarray:
    panels, density = _panels(piece, given)
    rows = np.arange(len(share))
    mass = density @ quadrature.WEIGHTS
    below = mass.cumsum(axis=1) - mass
    panel = (below <= share[:, None]).sum(axis=1) - 1
    cdf = density[rows, panel] @ _TO_CDF - (share - below[rows, panel])[:, None]
    cell = np.clip((cdf <= 0).sum(axis=1) - 1, 0, _CELLS - 1)
    rise = np.maximum(cdf[rows, cell + 1] - cdf[rows, cell], 1e-300)
    within = (cell + np.clip(-cdf[rows, cell] / rise, 0, 1)) / _CELLS
    return panels[panel, 0] + np.diff(panels)[panel, 0] * within
