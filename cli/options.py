"""The arguments that several commands share."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token

from .output import FormatName

_MAX_DIGITS = 1000  # far more than any seed has; writing out 1e999999999 would fill the memory


def whole(_: type, tokens: Sequence[Token]) -> int:
    """Read a whole number such as 1e6 exactly. Cyclopts would round 1.5, and floats a long seed."""
    text = tokens[0].value
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("nan")
    if not number.is_finite() or number != number.to_integral_value():
        raise ValueError(f"Give a whole number, such as 20 or 1e6, not {text}.")
    if number.adjusted() >= _MAX_DIGITS:
        raise ValueError(f"A number is limited to {_MAX_DIGITS:,} digits.")
    return int(number)


ModelText = Annotated[str, Parameter(help="A model in its text form; see netgrowth --help.")]
Format = Annotated[FormatName, Parameter(help="The form of the output.")]
Nodes = Annotated[int, Parameter(converter=whole, help="The number of nodes, such as 5000 or 1e6.")]
Whole = Annotated[int, Parameter(converter=whole)]
Count = Annotated[int | None, Parameter(converter=whole)]
Seed = Annotated[Count, Parameter(help="Repeats a run. Without it one is drawn and shown.")]
Vary = Annotated[
    list[str] | None,
    Parameter(
        help="NAME=1,2,5 or NAME=START:END:STEP, for a field or free constant. May be repeated.",
        negative=(),
    ),
]
Digits = Annotated[Count, Parameter(help="Significant digits in a table; CSV and JSON keep all.")]
Width = Annotated[
    float | None, Parameter(help="Size the picture for print, in inches, such as 3.4 for a column.")
]
Flag = Annotated[bool, Parameter(negative=())]
Plot = Annotated[Path | None, Parameter(help="Save a picture here: .png, .pdf or .svg.")]
Workers = Annotated[
    Count,
    Parameter(help="Threads to use; by default one for each core, or all that a cluster has."),
]
Scheduler = Annotated[str | None, Parameter(help="Run sweeps on the Dask cluster at this address.")]
