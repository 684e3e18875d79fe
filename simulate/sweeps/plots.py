"""Curves and heat maps of a sweep's table."""

from typing import TYPE_CHECKING, Any

from ...models.output import COLOURS, MARKERS, axis_label, new_axes, plain
from .summaries import require_columns, summarise

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_MOST_TICKS = 12  # more labels would run into each other


def plot_curve(
    table: "pd.DataFrame", x: str, y: str, by: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Draw the mean of `y` against `x` with standard errors, a line for each value of `by`.

    Parameters
    ----------
    table : DataFrame
        From `sweep`, `summarise` or `contrast`. Nothing but `x` and `by` may vary in it.
    x, y : str
        A varied name, and a measure.
    by : str, optional
        Another varied name.
    ax : Axes, optional

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(a)", 100, {"a": [1, 2]})
    >>> simulate.plot_curve(table, "a", "largest_degree").get_ylabel()
    'largest_degree'
    """
    points = _means(table, [x, by] if by else [x], y)
    axes: Axes = ax or new_axes()
    curves = points.groupby(by, sort=False) if by else [("", points)]
    for number, (name, curve) in enumerate(curves):
        if curve[x].dtype.kind in "if":
            curve = curve.sort_values(x)
            positions = curve[x]
        else:
            positions = curve[x].map(plain)
        # Once the colours run out, each is paired with another marker.
        rounds, colour = divmod(number, len(COLOURS))
        axes.errorbar(
            positions,
            curve[y],
            curve[f"{y}_error"],
            label=plain(name),
            capsize=2,
            color=COLOURS[colour],
            marker=MARKERS[(number + rounds) % len(MARKERS)],
            ms=4,
        )
    axes.set(xlabel=axis_label(x), ylabel=axis_label(y))
    if by:
        axes.legend(title=plain(by), fontsize=8)
    return axes


def plot_heat_map(
    table: "pd.DataFrame", x: str, y: str, value: str, ax: "Axes | None" = None, **style: Any
) -> "Axes":
    """Draw the mean of `value` over two varied names.

    Parameters
    ----------
    table : DataFrame
        From `sweep`, `summarise` or `contrast`. Nothing but `x` and `y` may vary in it.
    x, y : str
        The varied names.
    value : str
        A measure.
    ax : Axes, optional
    **style
        Passed to Matplotlib's `imshow`.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> table = simulate.sweep("additive(a)", 100, {"a": [1, 2], "links": [1, 2]})
    >>> simulate.plot_heat_map(table, "a", "links", "largest_degree").get_ylabel()
    'links'
    """
    means = _means(table, [x, y], value).pivot(index=y, columns=x, values=value)
    axes: Axes = ax or new_axes()
    image = axes.imshow(means, origin="lower", aspect="auto", **style)
    _label_ticks(axes.xaxis, means.columns)
    _label_ticks(axes.yaxis, means.index)
    axes.set(xlabel=axis_label(x), ylabel=axis_label(y))
    axes.figure.colorbar(image, ax=axes, label=plain(value))
    return axes


def _means(table: "pd.DataFrame", varied: list[str], measure: str) -> "pd.DataFrame":
    """One row for each combination of the varied names."""
    require_columns(table, *varied, measure)
    points = summarise(table) if "replicate" in table else table
    if points.duplicated(varied).any():
        raise ValueError(
            f"More than {' and '.join(varied)} varies in this table. Select rows first."
        )
    return points


def _label_ticks(axis: "Axis", values: "pd.Index") -> None:
    step = 1 + len(values) // _MOST_TICKS
    names = [f"{value:g}" if isinstance(value, float) else plain(value) for value in values]
    axis.set_ticks(range(0, len(values), step), names[::step])
