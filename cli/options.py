"""The arguments that several commands share."""

from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter, Token

from .output import print_as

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
Format = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"], Parameter(help="The form of the output.")
]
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
Flag = Annotated[bool, Parameter(negative=())]
Plot = Annotated[Path | None, Parameter(help="Save a picture here: .png, .pdf or .svg.")]


def varied(options: list[str] | None) -> dict[str, list[Any]]:
    """The values of each --vary, by name."""
    found = {}
    for option in options or ():
        name, _, values = (part.strip() for part in option.partition("="))
        if not values or name in found:
            raise ValueError(
                f"Write --vary once for each name, as a=1,2 or a=0:1:0.1, not {option}."
            )
        found[name] = [value for item in _split(values, ",") for value in _expand(item)]
    return found


def _split(text: str, separator: str) -> list[str]:
    """Split where no bracket is open."""
    parts, depth = [""], 0
    for char in text:
        depth += (char in "({") - (char in ")}")
        if char == separator and not depth:
            parts.append("")
        else:
            parts[-1] += char
    return [part.strip() for part in parts]


def _expand(item: str) -> list[Any]:
    from ..models import MAX_GRID
    from ..models.text import expression

    parts = _split(item, ":")
    if len(parts) == 1:
        return parts
    numbers = [expression(part) for part in parts]
    if len(parts) != 3 or not all(x.is_Rational for x in numbers) or numbers[2] == 0:
        raise ValueError(f"A range is START:END:STEP, such as 0:1:0.1, but got {item}.")
    start, end, step = numbers
    steps = (end - start) // step
    if not 0 <= steps < MAX_GRID:
        raise ValueError(f"A range must hold 1 to {MAX_GRID:,} values. Change the step of {item}.")
    return [start + i * step for i in range(steps + 1)]


def picture(path: Path | None) -> Callable[..., None]:
    """A function that saves results' pictures side by side. A bad ending is refused now."""
    if path is None:
        return lambda *results: None
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise ValueError(f"A picture's name must end in .png, .pdf or .svg, but got {path}.")
    from ..simulate.io import replacing

    def save(*results: Any) -> None:
        from matplotlib.figure import Figure

        figure = Figure((6.4 * len(results), 5.4), layout="constrained")
        for number, result in enumerate(results, 1):
            result.plot(figure.add_subplot(1, len(results), number))
        with replacing(path) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower(), dpi=150)

    return save


def show(rows: Any, format: Any, digits: int = 10) -> None:
    """Print a DataFrame or a list of rows."""
    from ..models.output import render

    records = rows if isinstance(rows, list) else rows.to_dict("records")
    print_as(render(records, format, digits), format)
