"""The arguments that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter


def whole(_: type, tokens: Any) -> Any:
    """Read 1e6 as a count. The library refuses one that is not whole, where Cyclopts rounds."""
    number = float(tokens[0].value)
    return int(number) if number.is_integer() else number


ModelText = Annotated[str, Parameter(help="A model in its text form; see netgrowth --help.")]
Format = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"], Parameter(help="The form of the output.")
]
Nodes = Annotated[int, Parameter(converter=whole, help="The number of nodes, such as 5000 or 1e6.")]
Count = Annotated[int | None, Parameter(converter=whole)]
Seed = Annotated[int | None, Parameter(help="Repeats a run. Without it one is drawn and shown.")]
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
    from ..models.checks import MAX_GRID
    from ..models.syntax import expression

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
    """A function that saves results' pictures side by side. A bad path is refused now."""
    if path is None:
        return lambda *results: None
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise ValueError(f"A picture's name must end in .png, .pdf or .svg, but got {path}.")
    from ..simulate.files import check_writable, replacing

    check_writable(path)

    def save(*results: Any) -> None:
        from matplotlib.figure import Figure

        figure = Figure((6.4 * len(results), 5.4), layout="constrained")
        for number, result in enumerate(results, 1):
            result.plot(figure.add_subplot(1, len(results), number))
        with replacing(path) as draft:
            figure.savefig(draft, dpi=150)

    return save


def show(rows: Any, format: Any, digits: int = 10) -> None:
    """Print a DataFrame or a list of rows."""
    from ..models.formats import render

    print(render(rows if isinstance(rows, list) else rows.to_dict("records"), format, digits))
