"""The ranking model's loops.

A *place* is a position in the ranking, from 0 at the top. A *rebuild* ranks the nodes afresh, and
an *epoch* is the time from one rebuild to the next.

board       the ranking of one epoch, and its ties
rebuilds    bringing the board up to date
places      from a place to its node, and back
z_scores    the rescaled ranker's scores
buckets     those scores, kept nearly in order
ladder      draws from weights that never change
steps       growth
replay      the same ranking, on a given network
"""

from .board import GIVEN, INDEGREE, RESCALED, TIED, Board, new_board
from .buckets import Index, new_index
from .ladder import Ladder, new_ladder
from .replay import note_ties
from .steps import Growth, add_nodes
from .z_scores import score_all

__all__ = [
    "GIVEN",
    "INDEGREE",
    "RESCALED",
    "TIED",
    "Board",
    "Growth",
    "Index",
    "Ladder",
    "add_nodes",
    "new_board",
    "new_index",
    "new_ladder",
    "note_ties",
    "score_all",
]
