"""A check for each thing that is compared with a model.

structure           what the model can never make
tallied             the rule link by link, and the nodes' values
degree_law          the ccdf, against whichever of the `expected_degrees` can be had
tail_fit            what a power-law fit sees in it, which has no verdict
moment              the total rate, against the implicit equation
quality_response    the ranking model's δ-fits
"""

from .degree_law import DegreeLawCheck
from .expected_degrees import theory_at
from .moment import moment_checks, no_approach
from .quality_response import QualityResponseCheck, Response
from .structure import StructureCheck
from .tail_fit import TailSeen
from .tallied import TALLY_COLUMNS, NodesCheck, RuleCheck

__all__ = [
    "TALLY_COLUMNS",
    "DegreeLawCheck",
    "NodesCheck",
    "QualityResponseCheck",
    "Response",
    "RuleCheck",
    "StructureCheck",
    "TailSeen",
    "moment_checks",
    "no_approach",
    "theory_at",
]
