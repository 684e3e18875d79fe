"""What every result shares: its provenance, a short summary, and a place to draw."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

# Okabe and Ito's palette, which readers with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "osD^vPX"


@cache
def package_version() -> str:
    """The installed version of netgrowth."""
    from importlib.metadata import version

    return version("netgrowth")


class Result(ABC):
    """A result knows its `model`, its `seed` (None if it drew nothing) and the `version`."""

    model: Any
    seed: Any

    @property
    def version(self) -> str:
        """The version of netgrowth that made this result."""
        return package_version()

    @abstractmethod
    def summary(self) -> str:
        """A few lines for a person to read."""

    def __repr__(self) -> str:
        return self.summary()


def new_axes(rows: int = 1, columns: int = 1, size: Any = (6.4, 4.4), **options: Any) -> Any:
    """Axes on a new pyplot figure."""
    from matplotlib import pyplot

    return pyplot.subplots(rows, columns, figsize=size, layout="constrained", **options)[1]


def stacked(ax: Any, heights: tuple[int, int], **options: Any) -> Any:
    """Give the lower part of some axes' room to new axes."""
    halves = ax.get_subplotspec().subgridspec(2, 1, height_ratios=heights)
    ax.set_subplotspec(halves[0])
    return ax.figure.add_subplot(halves[1], **options)


def plain(text: Any, width: int = 70) -> str:
    """Text for a plot, wrapped, in which a dollar sign does not start mathematics."""
    import textwrap

    return textwrap.fill(str(text), width, max_lines=3).replace("$", r"\$")


_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    "−": "$-$",
    "±": r"$\pm$",
    "γ": r"$\gamma$",
}


def latex_text(text: Any) -> str:
    """Text that LaTeX sets as it stands."""
    return str(text).translate(str.maketrans(_LATEX))
