"""Where a family of laws starts to condense."""

from itertools import pairwise
from typing import overload

import numpy as np

from ...models import (
    AccuracyError,
    Additive,
    Bollobas,
    Directed,
    Model,
    Multiplicative,
    Preferential,
    as_model,
)
from ..values import Pair, one_or_pair
from .moment import Equation
from .rates import sides

# Eight decades, with more values just below 1, where a probability's range ends.
_SCAN = np.unique([*np.geomspace(1e-4, 1e4, 33), *(1 - np.geomspace(1e-4, 0.4, 8))]).tolist()

Range = tuple[float, float]


@overload
def critical_value(
    model: Additive | Multiplicative | Preferential, name: str, between: Range | None = None
) -> float: ...
@overload
def critical_value(
    model: Directed | Bollobas, name: str, between: Range | None = None
) -> Pair[float | None]: ...
@overload
def critical_value(
    model: Model | str, name: str, between: Range | None = None
) -> float | Pair[float | None]: ...
def critical_value(
    model: Model | str, name: str, between: Range | None = None
) -> float | Pair[float | None]:
    r"""The value of a field or free constant at which links start to condense.

    That is where :math:`E[\eta/(\zeta^*-\zeta)] = \ell`.

    Parameters
    ----------
    model : Model or str
    name : str
    between : tuple of float, optional
        A range that holds one such value. By default 1e-4 to 1e4 is searched.

    Returns
    -------
    float
        For a directed model a pair, with None for a side that keeps one phase.

    Examples
    --------
    >>> from netgrowth import theory
    >>> round(theory.critical_value("multiplicative(zeta=beta(1, b))", "b"), 10)
    2.0
    """
    family = as_model(model)
    members = _valid_members(family, name, list(between or _SCAN))
    values = list(members)
    example = members[values[0]]
    example.require_values()

    crossings = [_crossing(family, name, values, index) for index in range(len(sides(example)))]
    if not any(crossings):
        raise ValueError(
            f"{family} keeps one phase for {name} from {min(values):g} to {max(values):g}. Give "
            "another range with between=."
        )
    return one_or_pair(crossings)


def _valid_members(family: Model, name: str, values: list[float]) -> dict[float, Model]:
    """The model at each value that it allows, of which there must be two."""
    members = {}
    problem = ValueError("between must be a range, such as (1, 3).")
    for value in values:
        try:
            members[value] = family.with_values(**{name: value})
        except ValueError as error:  # the scan passes outside the parameter's range
            problem = error
    if len(members) < 2:
        raise problem
    return members


def _crossing(family: Model, name: str, values: list[float], side_index: int) -> float | None:
    """The value among these at which one side changes phase, if it does."""
    from scipy.optimize import brentq

    def excess(value: float) -> float:
        """Positive where links condense. The load may be infinite, so it is inverted."""
        side = sides(family.with_values(**{name: value}))[side_index]
        return 1 / Equation(side).load() - 1

    condensed = {}
    for value in values:
        try:
            condensed[value] = excess(value) > 0
        except AccuracyError:  # far out in the scan, a law may be too narrow to integrate
            if value == values[len(values) // 2]:
                raise
    ranges = [(low, high) for low, high in pairwise(condensed) if condensed[low] != condensed[high]]
    if not ranges:
        return None
    if len(ranges) > 1:
        raise ValueError(f"The phase changes in each of {ranges}. Choose one with between=.")
    low, high = ranges[0]
    return brentq(excess, low, high, xtol=1e-300, rtol=1e-13)
