"""The text form: exact expressions, reading them, and the values and names that text identifies."""

from .expressions import Number, X, diverges, exact, names_in, text, to_float, vectorised
from .identity import Unidentifiable, digest
from .naming import AUTOMATIC_NAME, identities, identity, named, python_parts
from .syntax import WORDS, Pairs, expression, read
from .values import Value, free_names

__all__ = [
    "AUTOMATIC_NAME",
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
    "text",
    "to_float",
    "vectorised",
]
