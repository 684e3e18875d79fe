"""The joint law of the nodes' fitnesses: means over it, and its tails."""

from .means import Cell, Sample, cells, check_mass, column, log_mean
from .quality import Quality
from .sides import OFFSET, NoStationaryLaw, Pair, Side, Term, each_side, linked_side, sides
from .survival import log_survival, scaled_fitness
from .tails import Tail, eta_tail

__all__ = [
    "OFFSET",
    "Cell",
    "NoStationaryLaw",
    "Pair",
    "Quality",
    "Sample",
    "Side",
    "Tail",
    "Term",
    "cells",
    "check_mass",
    "column",
    "each_side",
    "eta_tail",
    "linked_side",
    "log_mean",
    "log_survival",
    "scaled_fitness",
    "sides",
]
