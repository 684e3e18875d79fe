"""How data crosses between Python and a loop.

A loop's arrays are grouped in a named tuple, such as `Tree`. Numba types a named tuple slowly at
each call, and caches it badly. So Python passes ``tuple(tree)``, and the loop's first line names
the fields again with ``Tree(*fields)``.

The numbers that a loop changes and needs at its next call are its *state*: a NumPy record in an
array of length one. A `Record` subclass declares the fields.
"""

from typing import Annotated, Any

import numpy as np

Fields = tuple[Any, ...]  # a named tuple, passed as a plain one
Unsigned = Annotated[int, "uint64"]  # in compiled code, a plain `int` is an int64


class Record:
    """The fields of a NumPy record, as annotations. No instance is ever made."""


class RandomRecord(Record):
    """A state that includes the loop's own random generator."""

    random: Unsigned


def record_type(record: type[Record]) -> np.dtype[np.void]:
    """The NumPy type with the declared fields. An `int` or a `float` takes 64 bits."""
    formats = {int: "i8", float: "f8", Unsigned: "u8"}
    fields = []
    for base in reversed(record.__mro__):
        for name, kind in getattr(base, "__annotations__", {}).items():
            fields.append((name, formats[kind]))
    return np.dtype(fields, align=True)
