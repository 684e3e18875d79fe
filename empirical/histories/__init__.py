"""An observed network, as a model of growth can have made it.

`history` is the contract, which `citations` and `messages` meet, and `kinds` chooses between them.
`dates` puts times in years, and `canonical` gives an order within each date.
"""

from .canonical import canonical_links, canonical_nodes
from .citations import Citations
from .dates import Dates, node_times
from .history import FIRST_STEP, History, NodeValues, Side
from .kinds import history_of
from .messages import End, Messages

__all__ = [
    "FIRST_STEP",
    "Citations",
    "Dates",
    "End",
    "History",
    "Messages",
    "NodeValues",
    "Side",
    "canonical_links",
    "canonical_nodes",
    "history_of",
    "node_times",
]
