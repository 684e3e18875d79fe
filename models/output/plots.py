"""What every plot shares. Matplotlib is imported only when something is drawn."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .cells import header

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "osD^vPX"
CCDF = r"$P(K \geq k)$"  # an axis's label

COLUMN_INCHES = 3.4  # a column of a two-column journal
_WIDTHS = 2, 40  # inches, between which a figure can be laid out
_PRINT_STYLE = {"font.size": 8, "lines.linewidth": 1, "lines.markersize": 3}
_LEGEND_POINTS = 6
_PRINT_STRETCH = 1.15  # on the height, as labels take more of a small figure


def figure_of(
    panels: "Sequence[Callable[[Axes], object]]",
    inches: tuple[float, float],
    width: float | None = None,
) -> "Figure":
    """Some panels side by side, each of that size.

    With a `width` for the whole, it is for print: in type of 8 points, and without the titles,
    which a caption replaces.
    """
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    size = np.array([inches[0] * len(panels), inches[1]])
    if width is not None:
        if not _WIDTHS[0] * len(panels) <= width <= _WIDTHS[1]:
            least = _WIDTHS[0] * len(panels)
            raise ValueError(f"The width must be {least} to {_WIDTHS[1]} inches, but got {width}.")
        size *= np.array([1, _PRINT_STRETCH]) * width / size[0]
    with rc_context(None if width is None else _PRINT_STYLE):  # pyright: ignore[reportArgumentType]
        figure = Figure(tuple(size), layout="constrained")
        for number, draw in enumerate(panels, 1):
            draw(figure.add_subplot(1, len(panels), number))
        for ax in [] if width is None else figure.axes:
            _set_for_print(ax)
    return figure


def _set_for_print(ax: "Axes") -> None:
    ax.set_title("")
    ax.tick_params(labelsize=_PRINT_STYLE["font.size"] - 1)  # ticks are made later, at saving
    if legend := ax.get_legend():
        for text in [*legend.get_texts(), legend.get_title()]:
            text.set_fontsize(_LEGEND_POINTS)


def new_axes(size: tuple[float, float] = (6.4, 4.4)) -> "Axes":
    """Axes on a new pyplot figure, whose width and height are in inches."""
    from matplotlib import pyplot

    _, ax = pyplot.subplots(figsize=size, layout="constrained")
    return ax


def stacked(ax: "Axes", heights: Sequence[float]) -> "list[Axes]":
    """Keep the top part of some axes' room, and give new axes for each part below it."""
    room = ax.get_subplotspec()
    assert room is not None, "The axes must be a subplot."
    parts = room.subgridspec(len(heights), 1, height_ratios=heights)
    ax.set_subplotspec(parts[0])
    return [ax.figure.add_subplot(parts[row]) for row in range(1, len(heights))]


def axis_label(name: str) -> str:
    """A column's name as its symbol, if it has one."""
    formula = header(name).formula
    return plain(name) if formula is None else f"${formula}$"


def plain(text: object, width: int = 70) -> str:
    """Text for a plot, wrapped, in which a dollar sign does not start mathematics."""
    import textwrap

    return textwrap.fill(str(text), width, max_lines=3).replace("$", r"\$")
