"""A network of n nodes: the expected counts of its nodes, evolved in time.

bins        counts by binned degree, and one step of their climb. The ranking model shares it.
grades      a few kinds of node that stand for a model's laws
evolution   the chances under attachment by rates
solution    the laws that follow, and when they cannot be trusted
"""

from .bins import BinnedLaw, Group, arrivals, climb, sums_from, time_steps
from .grades import fitness_grades
from .solution import (
    ACCURACY_NOTE,
    COMMON,
    ERROR,
    FiniteSolution,
    checked_arrivals,
    expected_largest,
    too_few_hubs,
)

__all__ = [
    "ACCURACY_NOTE",
    "COMMON",
    "ERROR",
    "BinnedLaw",
    "FiniteSolution",
    "Group",
    "arrivals",
    "checked_arrivals",
    "climb",
    "expected_largest",
    "fitness_grades",
    "sums_from",
    "time_steps",
    "too_few_hubs",
]
