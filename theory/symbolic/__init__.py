"""The steps in symbols that all derivations share."""

from .algebra import equals, fresh, gamma, put, verify
from .chain import Chain
from .closed_forms import average, expectation, load
from .density_powers import DensityPower, density_powers, second_density_powers
from .leading_terms import HIGH_END, LOW_END, known_near_end, unreadable

__all__ = [
    "HIGH_END",
    "LOW_END",
    "Chain",
    "DensityPower",
    "average",
    "density_powers",
    "equals",
    "expectation",
    "fresh",
    "gamma",
    "known_near_end",
    "load",
    "put",
    "second_density_powers",
    "unreadable",
    "verify",
]
