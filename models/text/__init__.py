"""The text form: exact expressions, reading them, and the values and names that text identifies.

`syntax` reads text into `expressions` and `values`, and `printing` writes it. A Python function has
no text, so `naming` gives it an identity, from its `sources` or else from `digests`.
"""

from .bytecode import Unidentifiable
from .digests import digest
from .expressions import Number, X, diverges, exact, names_in, substitute, to_float, vectorised
from .naming import AUTOMATIC_NAME, identities, identity, named, python_parts
from .printing import to_text
from .syntax import OF_LAW, WORDS, Pairs, expression, read
from .values import Value, free_names

__all__ = [
    "AUTOMATIC_NAME",
    "OF_LAW",
    "WORDS",
    "Number",
    "Pairs",
    "Unidentifiable",
    "Value",
    "X",
    "digest",
    "diverges",
    "exact",
    "expression",
    "free_names",
    "identities",
    "identity",
    "named",
    "names_in",
    "python_parts",
    "read",
    "substitute",
    "to_float",
    "to_text",
    "vectorised",
]
