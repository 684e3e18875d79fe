"""Saving what --plot asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".pdf", ".svg")
_PANEL_INCHES = 6.4, 5.4
_DOTS_PER_INCH = 150


def check_picture_name(path: Path | None, width: float | None = None) -> None:
    """Refuse, before a long run, a name that asks for no format."""
    if width is not None and not path:
        raise ValueError("--width sizes the picture. Give --plot as well.")
    if path and path.suffix.lower() not in _FORMATS:
        raise ValueError(f"A picture's name must end in .png, .pdf or .svg, but got {path}.")


def save_picture(
    path: Path | None,
    *panels: Callable[["Axes"], object],
    inches: tuple[float, float] = _PANEL_INCHES,
    width: float | None = None,
) -> None:
    """Draw some panels of one size side by side, if a picture was asked for."""
    if path is None:
        return
    from ..models.output import figure_of
    from ..simulate.io import replacing

    figure = figure_of(panels, inches, width)
    with replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=_DOTS_PER_INCH)
