"""Saving what --plot asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".pdf", ".svg")
_PANEL_INCHES = 6.4, 5.4
_DOTS_PER_INCH = 150


def check_picture_name(path: Path | None) -> None:
    """Refuse, before a long run, a name that asks for no format."""
    if path and path.suffix.lower() not in _FORMATS:
        raise ValueError(f"A picture's name must end in .png, .pdf or .svg, but got {path}.")


def save_picture(
    path: Path | None,
    *panels: Callable[["Axes"], object],
    inches: tuple[float, float] = _PANEL_INCHES,
) -> None:
    """Draw some panels of one size side by side, if a picture was asked for."""
    if path is None:
        return
    from matplotlib.figure import Figure

    from ..simulate.io import replacing

    width, height = inches
    figure = Figure((width * len(panels), height), layout="constrained")
    for number, draw in enumerate(panels, 1):
        draw(figure.add_subplot(1, len(panels), number))
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=_DOTS_PER_INCH)
