"""Where a family of laws starts to condense."""

from itertools import pairwise
from typing import Any

import numpy as np

from ...models import Model, as_model
from ..population import each_side, sides
from .moment import Equation

_SCAN = np.unique([*np.geomspace(1e-4, 1e4, 33), *(1 - np.geomspace(1e-4, 0.4, 8))]).tolist()


def critical_value(
    model: Model | str, name: str, between: tuple[float, float] | None = None
) -> Any:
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
    from scipy.optimize import brentq

    family, valid, problem = as_model(model), {}, None
    for value in between or _SCAN:
        try:
            valid[value] = family.with_values(**{name: value})
        except ValueError as error:  # the scan passes outside the parameter's range
            problem = error
    if len(valid) < 2:
        raise problem or ValueError("between must be a range, such as (1, 3).")
    example = next(iter(valid.values()))
    example.require_values()

    def crossing(index: int) -> Any:
        def excess(value: float) -> float:
            return 1 / Equation(sides(family.with_values(**{name: value}))[index]).load() - 1

        signs = [(value, excess(value) > 0) for value in valid]
        ranges = [(a, b) for (a, one), (b, other) in pairwise(signs) if one != other]
        if len(ranges) > 1:
            raise ValueError(f"The phase changes in each of {ranges}. Choose one with between=.")
        return brentq(excess, *ranges[0], xtol=1e-300, rtol=1e-13) if ranges else None

    found = [crossing(index) for index in range(len(sides(example)))]
    if not any(found):
        raise ValueError(
            f"{family} keeps one phase for {name} from {min(valid):g} to {max(valid):g}. Give "
            "another range with between=."
        )
    return each_side(found, lambda value: value)
