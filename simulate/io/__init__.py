"""Files and other libraries' graphs, in and out."""

from . import exports as exports
from .extras import optional
from .files import STORE_MARK, FileName, check_outputs, is_store, located, replacing
from .imports import GraphParts, graph_parts
from .tables import check_table_names, write_tables
from .times import never_falling

__all__ = [
    "STORE_MARK",
    "FileName",
    "GraphParts",
    "check_outputs",
    "check_table_names",
    "graph_parts",
    "is_store",
    "located",
    "never_falling",
    "optional",
    "replacing",
    "write_tables",
]
