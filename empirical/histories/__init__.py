"""An observed network's history: its `dates`, and a `canonical` order within each date."""

from .canonical import canonical_links, canonical_nodes
from .dates import Dates, node_times

__all__ = ["Dates", "canonical_links", "canonical_nodes", "node_times"]
