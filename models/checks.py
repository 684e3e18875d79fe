"""Checks on plain arguments, and the limits past which input is refused."""

import difflib
import math
import numbers
from collections.abc import Iterable
from typing import Any, cast

MAX_NODES = 2_000_000_000  # node numbers are 32-bit

# Model text may come from anyone, so these keep the work of reading it small.
MAX_TEXT = 20_000  # characters
MAX_DEPTH = 60  # levels of nesting, well within Python's limit on recursion
MAX_POWER = 10_000  # the largest exponent, as SymPy works out powers of fractions in full
MAX_MAGNITUDE = 300  # numbers lie between 1e-300 and 1e300, so a float can hold them

MAX_DIGITS = 500  # of a precise solution
MAX_GRID = 100_000  # combinations of varied values

_ROUNDING = 1e-9  # a mean that is whole but for rounding must not be raised to the next number


class AccuracyError(ValueError):
    """A result cannot be computed to its stated accuracy. The message says why."""


def whole_number(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """Return `value` as an int, accepting 1e6 but not 1.5."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, but got {value!r}.")
    number = cast(float, value)  # type checkers cannot compare a Real
    if number > most:
        raise ValueError(f"{name} is limited to {most:,}, but got {value}. Use a smaller {name}.")
    if not number >= least or number == math.inf or number != int(number):
        raise ValueError(f"{name} must be a whole number of at least {least}, but got {value}.")
    return int(number)


def rounded_up(links: float) -> int:
    """A mean number of links, as a whole number. It sets the size of a model's start graph."""
    return math.ceil(links - _ROUNDING)


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not one of `known`."""
    known = sorted(known)
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
