"""Drawing from any density, by inverting the polynomials that quadrature fitted to it.

A panel is one of quadrature's ranges of u. It is cut into equal slots. Each slot has its exact
mass, and the cdf is taken to be straight within it.
"""

import numpy as np
from numpy.polynomial import legendre

from . import quadrature
from .parts import NOTHING, Given, Piece, integrate_piece

_SLOTS = 1024  # to a panel, which keeps the error in the cdf below 1e-6
_BATCH = 2_000  # nodes inverted at once, as each holds a cdf over a panel's slots
_LEAST_MASS = 1e-300  # of a slot, so that an empty one can be divided by
_SLOT_EDGES = np.linspace(-1, 1, _SLOTS + 1)
# From a density at a panel's nodes to its integral up to each slot's edge.
_TO_CDF = legendre.legval(_SLOT_EDGES, legendre.legint(quadrature.TO_LEGENDRE, lbnd=-1))


def quantile(piece: Piece, share: np.ndarray, given: Given) -> np.ndarray:
    """The value below which each `share` of the piece's mass lies."""
    if given is NOTHING:
        u = _invert_shared(piece, share)
    else:
        u = np.empty(len(share))
        for start in range(0, len(share), _BATCH):
            batch = slice(start, start + _BATCH)
            u[batch] = _invert_each(piece, share[batch], given.select(batch))
    return np.exp(piece.point(np.sinh(u), given).log)


def _panels(piece: Piece, given: Given) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The panels' starts in order, their widths, and the normalised density at their nodes.

    The density's axes are the given value, the panel and the node.
    """
    integral = integrate_piece(piece, given)
    boxes = integral.boxes[np.argsort(integral.boxes[:, 0, 0])]
    points = quadrature.points(boxes, [piece.reach, None])
    with np.errstate(all="ignore"):
        log_weight = piece.nodes(points.s1, given.one_per_integral()).log_weight
        logs = log_weight + points.log_volume - integral.log[:, None, None, None]
    starts, ends = boxes[:, 0].T
    return starts, ends - starts, np.exp(logs[..., 0])


def _invert_shared(piece: Piece, share: np.ndarray) -> np.ndarray:
    """u for nodes that all have the same density."""
    starts, widths, density = _panels(piece, NOTHING)
    slot_masses = np.maximum(np.diff(density[0] @ _TO_CDF), 0)
    slot_ends = starts[:, None] + widths[:, None] * (_SLOT_EDGES[1:] + 1) / 2
    cdf = np.append(0, slot_masses.cumsum())
    return np.interp(share, cdf, np.append(starts[0], slot_ends))


def _invert_each(piece: Piece, share: np.ndarray, given: Given) -> np.ndarray:
    """u for nodes that each have a density of their own."""
    starts, widths, density = _panels(piece, given)
    rows = np.arange(len(share))

    mass = density @ quadrature.WEIGHTS
    mass_before = mass.cumsum(axis=1) - mass
    panel = (mass_before <= share[:, None]).sum(axis=1) - 1

    # The cdf less the share, at the edges of that panel's slots. It passes 0 at the answer.
    remaining = share - mass_before[rows, panel]
    excess = density[rows, panel] @ _TO_CDF - remaining[:, None]
    slot = np.clip((excess <= 0).sum(axis=1) - 1, 0, _SLOTS - 1)

    slot_mass = np.maximum(excess[rows, slot + 1] - excess[rows, slot], _LEAST_MASS)
    within_slot = np.clip(-excess[rows, slot] / slot_mass, 0, 1)
    within_panel = (slot + within_slot) / _SLOTS
    return starts[panel] + widths[panel] * within_panel
