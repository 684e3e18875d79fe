"""An observed network from the forms in which people have one.

`files` opens a file, and `tables` makes a `Table` of it. `links` and `graphs` find
the links, `nodes` the nodes and their times, and `ordering` the order of arrival.
"""

from .network import read

__all__ = ["read"]
