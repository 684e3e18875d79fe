"""Grids of values over which a model is varied, and those values' labels in a table."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from .checks import MAX_GRID
from .curves import display_name
from .laws import is_scipy_law, law
from .text import Value, exact, read, to_float, to_text


def grid(vary: Mapping[str, Any] | None) -> list[dict[str, Any]]:
    """Every combination of the values in `vary`, the last name changing fastest."""
    axes = {name: _axis(name, values) for name, values in (vary or {}).items()}
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise ValueError(f"A grid is limited to {MAX_GRID:,} points. Use fewer values.")
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]


def _axis(name: str, values: Any) -> list[Any]:
    """The values of one name. Text is one value, and so is a dict, which is a law."""
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        return [values]
    listed = list(itertools.islice(values, MAX_GRID + 1))  # an iterator may never end
    if not listed:
        raise ValueError(f"vary has no values for {name}. Give at least one.")
    return listed


def label(value: Any) -> int | float | str:
    """A varied value as it stands in a table: a number if it is one, and otherwise its text."""
    if isinstance(value, str):
        value = read(value)
    if value is None or isinstance(value, Value):
        return str(value)
    if isinstance(value, type) and issubclass(value, Value):
        return str(value())
    try:
        expr = exact(value)
    except TypeError:
        is_function = callable(value) and not is_scipy_law(value)
        return display_name(value) if is_function else str(law(value))
    if not expr.is_number:
        return to_text(expr)
    return int(expr) if expr.is_Integer else to_float(expr)
