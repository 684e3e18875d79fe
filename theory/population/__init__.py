"""The nodes' fitnesses as a population: means over their laws, and those laws' own tails."""

from .cells import Cell, check_mass, column, joined_rule, log_mean, starting_boxes
from .joint_cells import JointCell, JointSample, joint_cells
from .joint_law import JointLaw, Term
from .power_tails import SAME_POWER, PowerTail, exponential_rate, heavier, power_tail, second_tail
from .single_law import LawSample, ScaledLaw

__all__ = [
    "SAME_POWER",
    "Cell",
    "JointCell",
    "JointLaw",
    "JointSample",
    "LawSample",
    "PowerTail",
    "ScaledLaw",
    "Term",
    "check_mass",
    "column",
    "exponential_rate",
    "heavier",
    "joined_rule",
    "joint_cells",
    "log_mean",
    "power_tail",
    "second_tail",
    "starting_boxes",
]
