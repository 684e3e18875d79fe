"""An observed network from the forms in which people have one.

`files` opens a file, and `tables` makes a `Table` of it. `links` and `graphs` find
the links, `nodes` the nodes and their times, and `ordering` the order of arrival,
in which `arranging` puts them. `degrees` reads only as much as a degree needs.
"""

from .degrees import read_degrees
from .network import read
from .options import Options

__all__ = ["Options", "read", "read_degrees"]
