"""Means and paired contrasts of a sweep's table."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...models import label, suggest

if TYPE_CHECKING:
    import pandas as pd
    from pandas.api.typing import DataFrameGroupBy


class Columns(NamedTuple):
    """The names in a sweep's table."""

    varied: list[str]
    measures: list[str]  # only those that are numbers


def columns_of(table: "pd.DataFrame") -> Columns:
    """The names that were varied, and the numbers that were measured. `replicate` lies between."""
    names = list(table.columns)
    split = names.index("replicate")
    numbers = table[names[split + 1 :]].select_dtypes(["number", "bool"])
    return Columns(names[:split], list(numbers.columns))


def require_columns(table: "pd.DataFrame", *names: str | None) -> None:
    """Refuse a name that the table lacks."""
    for name in names:
        if name is not None and name not in table:
            raise ValueError(f"The table has no column {name!r}. {suggest(name, table.columns)}")


def summarise(table: "pd.DataFrame") -> "pd.DataFrame":
    """The mean of each measure at each point, with its standard error as ``NAME_error``.

    Parameters
    ----------
    table : DataFrame
        From `sweep` or `read_store`.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(1)", 100, {"links": [1, 2]}, measure=lambda g: g.n)
    >>> simulate.summarise(table)
       links  value  value_error
    0      1  100.0          0.0
    1      2  100.0          0.0
    """
    varied, measures = columns_of(table)
    points = _by_point(table, varied)[measures]
    return _side_by_side(points.mean(), points.sem(), varied)


def contrast(
    table: "pd.DataFrame", name: str, first: Any, second: Any, ratio: bool = False
) -> "pd.DataFrame":
    r"""`first` less, or over, `second` for the varied `name`, at each value of the other names.

    Replicates are paired, so what the two points share cancels from the error. For a ratio
    :math:`R = \bar a/\bar b` the error is that of the mean of :math:`(a - Rb)/\bar b`.

    Parameters
    ----------
    table : DataFrame
        From `sweep` or `read_store`.
    name : str
    first, second
        Two of the values that `name` took.
    ratio : bool
        Whether to divide the means, instead of subtracting them.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("ranking(1, 0)", 500, {"ranker": ["indegree", "random"]}, rng=1)
    >>> simulate.contrast(table, "ranker", "random", "indegree", ratio=True).promotion_r.tolist()
    [1.0]
    """
    require_columns(table, name)
    others, measures = columns_of(table)
    others.remove(name)

    def measured_at(value: Any) -> "pd.DataFrame":
        rows = _rows_with(table, name, value)
        return rows.set_index([*others, "replicate"])[measures].astype(float)

    a, b = measured_at(first).align(measured_at(second), join="inner")
    a = a.where(b.notna())  # only whole pairs count
    b = b.where(a.notna())
    if not ratio:
        differences = _by_point(a - b, others)
        return _side_by_side(differences.mean(), differences.sem(), others)

    a_points = _by_point(a, others)
    b_points = _by_point(b, others)
    a_mean = a_points.transform("mean")  # repeated for each replicate
    b_mean = b_points.transform("mean")
    residuals = (a - a_mean / b_mean * b) / b_mean
    ratios = a_points.mean() / b_points.mean()
    return _side_by_side(ratios, _by_point(residuals, others).sem(), others)


def _rows_with(table: "pd.DataFrame", name: str, value: Any) -> "pd.DataFrame":
    """The rows at one varied value, given as it stands in the table or as it was in `vary`."""
    as_in_table = value if value in set(table[name]) else label(value)
    rows = table.loc[table[name] == as_in_table]
    if rows.empty:
        raise ValueError(f"The table has no {name}={value}. It has {list(table[name].unique())}.")
    return rows


def _by_point(table: "pd.DataFrame", varied: list[str]) -> "DataFrameGroupBy":
    """The rows grouped by the varied names, or in one group if there are none."""
    return table.groupby(varied or np.zeros(len(table)), sort=False, dropna=False)


def _side_by_side(
    means: "pd.DataFrame", errors: "pd.DataFrame", varied: list[str]
) -> "pd.DataFrame":
    """The varied names, and then each measure followed by its error."""
    order = []
    for measure in means:
        order += [measure, f"{measure}_error"]
    joined = means.join(errors.add_suffix("_error"))
    return joined[order].reset_index(drop=not varied)
