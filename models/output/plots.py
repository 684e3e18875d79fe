"""What every plot shares. Matplotlib is imported only when something is drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "osD^vPX"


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


def plain(text: object, width: int = 70) -> str:
    """Text for a plot, wrapped, in which a dollar sign does not start mathematics."""
    import textwrap

    return textwrap.fill(str(text), width, max_lines=3).replace("$", r"\$")
