"""What results share, and their tables and plots."""

from .results import COLOURS, MARKERS, Result, latex_text, new_axes, package_version, plain, stacked
from .tables import FORMULA, inert, render

__all__ = [
    "COLOURS",
    "FORMULA",
    "MARKERS",
    "Result",
    "inert",
    "latex_text",
    "new_axes",
    "package_version",
    "plain",
    "render",
    "stacked",
]
