"""Fitting the models in which nodes are chosen in proportion to their rates.

`likelihood` has the mathematics. It sums over the pieces of the nodes' `lives`, and integrates
their `hidden` values out. `newcomers` and `two_sided` are the families. `search` climbs a user's
own, or those that `recipes` makes, with `windows` for the recent links.
"""

from .lives import Lives
from .newcomers import Rate, RateFamily
from .search import (
    RateSearch,
    on_all_steps,
    stated_rates,
    stated_two_sided,
    usual_two_sided,
    with_richer_law,
)
from .two_sided import TwoSidedFamily

__all__ = [
    "Lives",
    "Rate",
    "RateFamily",
    "RateSearch",
    "TwoSidedFamily",
    "on_all_steps",
    "stated_rates",
    "stated_two_sided",
    "usual_two_sided",
    "with_richer_law",
]
