"""What results share, and their tables and plots."""

from .equations import displays, formula
from .latex import breakable, latex_text
from .plots import (
    CCDF,
    COLOURS,
    COLUMN_INCHES,
    MARKERS,
    axis_label,
    figure_of,
    new_axes,
    plain,
    stacked,
)
from .results import MEASURED_DIGITS, Result, package_version
from .tables import FORMULA, Format, inert, records, render, to_latex, to_markdown

__all__ = [
    "CCDF",
    "COLOURS",
    "COLUMN_INCHES",
    "FORMULA",
    "MARKERS",
    "MEASURED_DIGITS",
    "Format",
    "Result",
    "axis_label",
    "breakable",
    "displays",
    "figure_of",
    "formula",
    "inert",
    "latex_text",
    "new_axes",
    "package_version",
    "plain",
    "records",
    "render",
    "stacked",
    "to_latex",
    "to_markdown",
]
