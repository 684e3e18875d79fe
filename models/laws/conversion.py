"""Making a law from whatever the user gave."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from ..text import Pairs, read
from .adapters import from_scipy, from_sympy, is_random, is_scipy_law
from .base import Law
from .discrete import FEW_VALUES, Fixed, Observed
from .mixtures import mixture, mixture_of_values


def law(value: Any) -> Law:
    """Make a `Law` from any of the forms that models accept.

    Parameters
    ----------
    value : number, dict, array, str, SciPy distribution or SymPy expression

    Examples
    --------
    >>> from netgrowth import models
    >>> models.law([1, 1, 1, 2])
    {1: 0.75, 2: 0.25}
    """
    if isinstance(value, str):
        value = read(value)
    if isinstance(value, Law):
        return value
    if isinstance(value, int):
        return Fixed(value)
    if isinstance(value, Mapping | Pairs):
        pairs = value.items() if isinstance(value, Mapping) else value
        return mixture((law(component), weight) for component, weight in pairs)
    if isinstance(value, Expr):
        return from_sympy(value) if is_random(value) else Fixed(value)
    if is_scipy_law(value):
        return from_scipy(value)
    return Fixed(value) if np.isscalar(value) else _resampled(value)


def _resampled(observed: Any) -> Law:
    """The law of a value drawn at random from an array."""
    data = observed.compressed() if np.ma.isMaskedArray(observed) else np.asarray(observed)
    if data.dtype.kind not in "iuf":
        raise TypeError(
            "A law is a number, a dict, an array of numbers, a SciPy or SymPy distribution, or "
            f"text such as 'uniform(0, 1)', but got {repr(observed)[:60]}."
        )
    if data.ndim != 1 or not data.size or not np.isfinite(data).all():
        raise ValueError(
            "Values to resample must be a flat, non-empty array without NaN or inf. Remove the "
            "missing values."
        )
    values, counts = np.unique(data.astype(float), return_counts=True)
    if len(values) > FEW_VALUES:
        return Observed(values, counts / data.size)
    shares = (sympy.Rational(count, data.size) for count in counts.tolist())
    return mixture_of_values(zip(values.tolist(), shares, strict=True))
