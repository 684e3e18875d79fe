"""Files and other libraries' graphs, in and out."""

from .exports import check_table_names, optional, write_tables
from .files import STORE_MARK, FileName, check_outputs, is_store, located, replacing
from .imports import GraphParts, as_network, graph_parts

__all__ = [
    "STORE_MARK",
    "FileName",
    "GraphParts",
    "as_network",
    "check_outputs",
    "check_table_names",
    "graph_parts",
    "is_store",
    "located",
    "optional",
    "replacing",
    "write_tables",
]
