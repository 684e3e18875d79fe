"""Integrating a density, and drawing from it, right up to the ends of its support."""

from .intervals import (
    PRECISION_LOCK,
    Point,
    Profile,
    extend,
    landmarks,
    precisely,
    profile,
    small_polynomial,
    stretch,
)
from .inversion import quantile
from .parts import (
    NOTHING,
    TINY,
    Atom,
    Decay,
    Formula,
    Given,
    Nodes,
    Piece,
    decay,
    integrate_piece,
    mass_decay,
)
from .quadrature import FAR, NODES, TO_LEGENDRE, WEIGHTS, Reach, first_boxes, log_sum
from .vanishing import positive_range, vanishes_throughout

__all__ = [
    "FAR",
    "NODES",
    "NOTHING",
    "PRECISION_LOCK",
    "TINY",
    "TO_LEGENDRE",
    "WEIGHTS",
    "Atom",
    "Decay",
    "Formula",
    "Given",
    "Nodes",
    "Piece",
    "Point",
    "Profile",
    "Reach",
    "decay",
    "extend",
    "first_boxes",
    "integrate_piece",
    "landmarks",
    "log_sum",
    "mass_decay",
    "positive_range",
    "precisely",
    "profile",
    "quantile",
    "small_polynomial",
    "stretch",
    "vanishes_throughout",
]
