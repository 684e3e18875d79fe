"""What results share, and their tables and plots."""

from .latex import latex_text
from .plots import COLOURS, MARKERS, new_axes, plain, stacked
from .results import Result, package_version
from .tables import FORMULA, Format, inert, render

__all__ = [
    "COLOURS",
    "FORMULA",
    "MARKERS",
    "Format",
    "Result",
    "inert",
    "latex_text",
    "new_axes",
    "package_version",
    "plain",
    "render",
    "stacked",
]
