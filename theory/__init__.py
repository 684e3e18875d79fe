"""The theory of a model: `derive` gives symbols and `solve` numbers. Nothing here is random.

The files here say what a result is, and the folders work results out: `linear` for the rate
ζr + η, `kernel` for any other kernel, `ageing` and `ranking`. They share `population`, which takes
means over the nodes' fitnesses, and `symbolic`. `registry` says which of them serves each model.
`clock` gives the degree law from the time that has passed for each node, and `finite` at n nodes.
"""

from ..models import AccuracyError
from .ageing import AgeingDerivation, AgeingSolution, FiniteAgeingSolution
from .any_model import AnyDerivation, AnySolution
from .degrees import DegreeLaw
from .derivation import Derivation, Step
from .errors import NoLimit, NoStationaryLaw, NoTheory
from .finite import FiniteSolution
from .kernel import KernelDerivation, KernelSolution
from .linear import (
    OFFSET,
    BollobasSolution,
    DirectedDerivation,
    DirectedSolution,
    FitnessDerivation,
    FitnessSolution,
    LinearDerivation,
    LinearLaw,
    LinearSolution,
    Side,
    TwoSidedDerivation,
    TwoSidedSolution,
    critical_value,
    linked_side,
    sides,
)
from .ranking import (
    RankingDerivation,
    RankingSolution,
    RemovalSolution,
    active_nodes,
    mean_indegree,
)
from .registry import derivation_of, solution_of
from .solution import Solution
from .tables import rows as rows, table
from .values import Moment, Pair, Phase, StretchedTail, Tail, one_or_pair as one_or_pair
from .verbs import derive, solve

# The names for users. Those imported `as` themselves are for netgrowth's other packages.
__all__ = [
    "OFFSET",
    "AccuracyError",
    "AgeingDerivation",
    "AgeingSolution",
    "AnyDerivation",
    "AnySolution",
    "BollobasSolution",
    "DegreeLaw",
    "Derivation",
    "DirectedDerivation",
    "DirectedSolution",
    "FiniteAgeingSolution",
    "FiniteSolution",
    "FitnessDerivation",
    "FitnessSolution",
    "KernelDerivation",
    "KernelSolution",
    "LinearDerivation",
    "LinearLaw",
    "LinearSolution",
    "Moment",
    "NoLimit",
    "NoStationaryLaw",
    "NoTheory",
    "Pair",
    "Phase",
    "RankingDerivation",
    "RankingSolution",
    "RemovalSolution",
    "Side",
    "Solution",
    "Step",
    "StretchedTail",
    "Tail",
    "TwoSidedDerivation",
    "TwoSidedSolution",
    "active_nodes",
    "critical_value",
    "derivation_of",
    "derive",
    "linked_side",
    "mean_indegree",
    "sides",
    "solution_of",
    "solve",
    "table",
]
