"""A model's rule, followed along a given network instead of drawn from.

`replay_of` gives a model's `Replay` of a network. That finds what the model cannot do at all, and
*tallies* the rest: how often each kind of thing happened, and how often it was expected to.

contract    what a replay gives, and how a model's is found
tallies     observed and expected counts, by class
choices     the steps that chose nodes, and the nodes' rates
clocks      the chance of each link, and the time on each node's clock
links       the tallies of the links, from those chances or from shadows
values      the nodes' values and times, against their laws
newcomers, preferential, two_sided, ranking    the replay of each kind of model
places      where a ranker would have shown each node
"""

# Importing a model's file registers its replay.
from . import newcomers, preferential, ranking, two_sided  # noqa: F401
from .choices import Choices
from .clocks import Clock
from .contract import Fault, Hidden, Replay, loops_and_repeats, replay_of
from .places import TiedPlaces, tied_places
from .tallies import Shadows, Tally, pooled
from .two_sided import drawn_ends

__all__ = [
    "Choices",
    "Clock",
    "Fault",
    "Hidden",
    "Replay",
    "Shadows",
    "Tally",
    "TiedPlaces",
    "drawn_ends",
    "loops_and_repeats",
    "pooled",
    "replay_of",
    "tied_places",
]
