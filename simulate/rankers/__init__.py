"""What the simulator knows of each ranker. `scoring_of` is the one place that tells them apart."""

from .boards import EVERY_STEP_UNTIL, new_board, rebuilds_due, write_order
from .contract import FastPath, Scoring
from .dated import date_bounds
from .final_scores import Scorer, as_ranker, scores
from .kinds import rescaled_scores, scoring_of
from .so_far import SoFar

__all__ = [
    "EVERY_STEP_UNTIL",
    "FastPath",
    "Scorer",
    "Scoring",
    "SoFar",
    "as_ranker",
    "date_bounds",
    "new_board",
    "rebuilds_due",
    "rescaled_scores",
    "scores",
    "scoring_of",
    "write_order",
]
