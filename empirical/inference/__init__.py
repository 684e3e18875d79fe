"""Fitting by maximum likelihood, for any family of models. Nothing here knows a particular one.

A `Family` (in `family`) declares its `parameters` and gives a likelihood. `optimiser` maximises
that, `selection` compares families, and `intervals` says how sure an estimate is.
"""

from .family import Evaluation, Family, LogLikelihood, State, Tolerance
from .intervals import Bootstrap, bootstrap
from .optimiser import Estimate, Surface
from .parameters import Interval, Logit, Parameter, Values
from .selection import ROUGH, explore, penalised, refine

__all__ = [
    "ROUGH",
    "Bootstrap",
    "Estimate",
    "Evaluation",
    "Family",
    "Interval",
    "LogLikelihood",
    "Logit",
    "Parameter",
    "State",
    "Surface",
    "Tolerance",
    "Values",
    "bootstrap",
    "explore",
    "penalised",
    "refine",
]
