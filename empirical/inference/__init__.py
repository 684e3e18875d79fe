"""Fitting by maximum likelihood, for any family of models. Nothing here knows a particular one.

A `Family` (in `family`) declares its `parameters` and gives a likelihood. `optimiser` maximises
that, learning its `curvatures`. `selection` compares families, and `intervals` and `resampling` say
how sure an estimate is. A likelihood can get its gradient through `chain`, and be `iterated` until
`settling` ends that.
"""

from .chain import Invalid, Linearised, Part, summed
from .family import IMPOSSIBLE, Evaluation, Family, LogLikelihood, State, Tolerance
from .intervals import Uncertainty
from .iterated import IteratedLikelihood, finely
from .optimiser import Estimate, Surface
from .parameters import Asinh, Interval, Log, Logit, Parameter, Values
from .resampling import Bootstrap, bootstrap, without_bias
from .selection import ROUGH, climb, explore, penalised, refine
from .settling import Pass

__all__ = [
    "IMPOSSIBLE",
    "ROUGH",
    "Asinh",
    "Bootstrap",
    "Estimate",
    "Evaluation",
    "Family",
    "Interval",
    "Invalid",
    "IteratedLikelihood",
    "Linearised",
    "Log",
    "LogLikelihood",
    "Logit",
    "Parameter",
    "Part",
    "Pass",
    "State",
    "Surface",
    "Tolerance",
    "Uncertainty",
    "Values",
    "bootstrap",
    "climb",
    "explore",
    "finely",
    "penalised",
    "refine",
    "summed",
    "without_bias",
]
