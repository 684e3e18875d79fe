"""Means, paired contrasts and plots of a sweep's table."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...models import label, suggest
from ...models.output import COLOURS, MARKERS, new_axes, plain

if TYPE_CHECKING:
    import pandas as pd


def columns_of(table: Any) -> tuple[list[str], list[str]]:
    """The names that were varied, and the numbers that were measured."""
    names = list(table.columns)
    split = names.index("replicate")
    return names[:split], list(table[names[split + 1 :]].select_dtypes(["number", "bool"]))


def _require(table: Any, *names: str | None) -> None:
    for name in names:
        if name is not None and name not in table:
            raise ValueError(f"The table has no column {name!r}. {suggest(name, table.columns)}")


def _grouped(table: Any, keys: list[str]) -> Any:
    return table.groupby(keys or np.zeros(len(table)), sort=False, dropna=False)


def _side_by_side(means: Any, errors: Any, keys: list[str]) -> "pd.DataFrame":
    order = [name for measure in means for name in (measure, f"{measure}_error")]
    return means.join(errors.add_suffix("_error"))[order].reset_index(drop=not keys)


def summarise(table: "pd.DataFrame") -> "pd.DataFrame":
    """The mean of each measure at each point, with its standard error as ``NAME_error``.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(1)", 100, {"links": [1, 2]}, measure=lambda g: g.n)
    >>> simulate.summarise(table)
       links  value  value_error
    0      1  100.0          0.0
    1      2  100.0          0.0
    """
    keys, measures = columns_of(table)
    groups = _grouped(table, keys)[measures]
    return _side_by_side(groups.mean(), groups.sem(), keys)


def contrast(
    table: "pd.DataFrame", name: str, first: Any, second: Any, ratio: bool = False
) -> "pd.DataFrame":
    r"""`first` less, or over, `second` for the varied `name`, at each value of the other names.

    Replicates are paired, so what the two points share cancels from the error. For a ratio
    :math:`R = \bar a/\bar b` the error is that of the mean of :math:`(a - Rb)/\bar b`.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("ranking(1, 0)", 500, {"ranker": ["indegree", "random"]}, rng=1)
    >>> simulate.contrast(table, "ranker", "random", "indegree", ratio=True).promotion_r.tolist()
    [1.0]
    """
    _require(table, name)
    keys, measures = columns_of(table)
    keys.remove(name)

    def chosen(value: Any) -> Any:
        rows = table[table[name] == (value if value in set(table[name]) else label(value))]
        if rows.empty:
            raise ValueError(
                f"The table has no {name}={value}. It has {list(table[name].unique())}."
            )
        return rows.set_index([*keys, "replicate"])[measures].astype(float)

    a, b = chosen(first).align(chosen(second), join="inner")
    a, b = a.where(b.notna()), b.where(a.notna())

    def by_point(values: Any) -> Any:
        return _grouped(values, keys)

    if not ratio:
        return _side_by_side(by_point(a - b).mean(), by_point(a - b).sem(), keys)
    scale = by_point(b).transform("mean")
    residual = (a - by_point(a).transform("mean") / scale * b) / scale
    return _side_by_side(by_point(a).mean() / by_point(b).mean(), by_point(residual).sem(), keys)


def _points(table: Any, axes: list[str], value: str) -> Any:
    _require(table, *axes, value)
    points = summarise(table) if "replicate" in table else table
    if points.duplicated(axes).any():
        raise ValueError(f"More than {' and '.join(axes)} varies in this table. Select rows first.")
    return points


def plot_curve(table: "pd.DataFrame", x: str, y: str, by: str | None = None, ax: Any = None) -> Any:
    """Draw the mean of `y` against `x` with standard errors, a line for each value of `by`.

    `table` comes from `sweep`, `summarise` or `contrast`.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(a)", 100, {"a": [1, 2]})
    >>> simulate.plot_curve(table, "a", "largest_degree").get_ylabel()
    'largest_degree'
    """
    points, ax = _points(table, [x, by] if by else [x], y), ax or new_axes()
    for index, (name, own) in enumerate(points.groupby(by, sort=False) if by else [("", points)]):
        style = {"color": COLOURS[index % 7], "marker": MARKERS[(index + index // 7) % 7], "ms": 4}
        own, places = (
            (own.sort_values(x), None) if own[x].dtype.kind in "if" else (own, own[x].map(plain))
        )
        ax.errorbar(
            own[x] if places is None else places,
            own[y],
            own[f"{y}_error"],
            label=plain(name),
            capsize=2,
            **style,
        )
    ax.set(xlabel=plain(x), ylabel=plain(y))
    if by:
        ax.legend(title=plain(by), fontsize=8)
    return ax


def plot_heat_map(
    table: "pd.DataFrame", x: str, y: str, value: str, ax: Any = None, **style: Any
) -> Any:
    """Draw the mean of `value` over two varied names. `style` goes to Matplotlib's `imshow`.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(a)", 100, {"a": [1, 2], "links": [1, 2]})
    >>> simulate.plot_heat_map(table, "a", "links", "largest_degree").get_ylabel()
    'links'
    """
    cells, ax = (
        _points(table, [x, y], value).pivot(index=y, columns=x, values=value),
        ax or new_axes(),
    )
    image = ax.imshow(cells, origin="lower", aspect="auto", **style)
    for axis, ticks in ((ax.xaxis, cells.columns), (ax.yaxis, cells.index)):
        step = 1 + len(ticks) // 12
        names = [f"{tick:g}" if isinstance(tick, float) else plain(tick) for tick in ticks]
        axis.set_ticks(range(0, len(ticks), step), names[::step])
    ax.set(xlabel=plain(x), ylabel=plain(y))
    ax.figure.colorbar(image, ax=ax, label=plain(value))
    return ax
