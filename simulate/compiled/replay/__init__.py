"""The loops that follow a rule along a given network.

A *step* chooses some distinct nodes. Step s chose ``chosen[starts[s] : starts[s + 1]]``, and a
*link* is an index into `chosen`. No loop here knows a model: they are told the rates.

counts      what each link's node had already received, and each value's class
totals      the rate of the nodes that a step passed over
orders      each step's share of the clock, summed over the orders of its draws
expected    the links that each class of nodes was expected to get
shadows     second draws from the rule, where its chances cannot be summed
"""

from .counts import classify, count_received, mark_repeats, recall
from .expected import LEAST_TICK, Lives, Sums, add_expected, sort_by_node
from .orders import new_room, sum_over_orders
from .shadows import SHADOW_STATE, add_differences, draw_shadows
from .totals import TOTAL_STATE, Changes, aged_totals, passed_over

__all__ = [
    "LEAST_TICK",
    "SHADOW_STATE",
    "TOTAL_STATE",
    "Changes",
    "Lives",
    "Sums",
    "add_differences",
    "add_expected",
    "aged_totals",
    "classify",
    "count_received",
    "draw_shadows",
    "mark_repeats",
    "new_room",
    "passed_over",
    "recall",
    "sort_by_node",
    "sum_over_orders",
]
