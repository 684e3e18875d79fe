"""The order in which an observed network came about: that of its `nodes`, and of its `links`."""

from .links import (
    are_in_step,
    are_rows_as_made,
    come_with,
    in_order_of,
    links_before_nodes,
    ranks_by_first_link,
)
from .nodes import (
    NEARLY_ALL,
    arrival_ranks,
    first_seen,
    ranks_by,
    require_direction,
    time_ranks,
    undirected_ranks,
)

__all__ = [
    "NEARLY_ALL",
    "are_in_step",
    "are_rows_as_made",
    "arrival_ranks",
    "come_with",
    "first_seen",
    "in_order_of",
    "links_before_nodes",
    "ranks_by",
    "ranks_by_first_link",
    "require_direction",
    "time_ranks",
    "undirected_ranks",
]
