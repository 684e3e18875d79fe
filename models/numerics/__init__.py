"""Integrating a density, and drawing from it, right up to the ends of its support.

Start with `stretching`, which maps a support to the real line, and `parts`, the atoms and pieces
that laws are made of. `quadrature` integrates over that line, and `inversion` draws.
"""

from . import quadrature
from .decays import Decay, decay
from .inversion import quantile
from .logarithms import Floats
from .parts import (
    LOWER,
    NOTHING,
    TINY,
    UPPER,
    Atom,
    Formula,
    Given,
    Nodes,
    Piece,
    integrate_piece,
    mass_decay,
)
from .polynomials import landmarks, small_polynomial
from .precision import PRECISION_LOCK, precisely
from .profiles import Profile, extend, profile
from .quadrature import FAR, NODES, TO_LEGENDRE, WEIGHTS, Reach, first_boxes, log_sum
from .stretching import Point, stretch
from .vanishing import positive_range, vanishes_throughout

__all__ = [
    "FAR",
    "LOWER",
    "NODES",
    "NOTHING",
    "PRECISION_LOCK",
    "TINY",
    "TO_LEGENDRE",
    "UPPER",
    "WEIGHTS",
    "Atom",
    "Decay",
    "Floats",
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
    "quadrature",
    "quantile",
    "small_polynomial",
    "stretch",
    "vanishes_throughout",
]
