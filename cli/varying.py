"""The lists and ranges of --vary."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sympy import Expr


def varied(options: list[str] | None) -> dict[str, list["str | Expr"]]:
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
    parts = [""]
    depth = 0
    for character in text:
        if character in "({":
            depth += 1
        elif character in ")}":
            depth -= 1
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _expand(item: str) -> list["str | Expr"]:
    """A value as it stands, or the exact numbers of a range."""
    from ..models import MAX_GRID
    from ..models.text import expression

    parts = _split(item, ":")
    if len(parts) == 1:
        return [item]
    numbers = [expression(part) for part in parts]
    if len(parts) != 3 or not all(x.is_Rational for x in numbers) or numbers[2] == 0:
        raise ValueError(f"A range is START:END:STEP, such as 0:1:0.1, but got {item}.")
    start, end, step = numbers
    steps = (end - start) // step
    if not 0 <= steps < MAX_GRID:
        raise ValueError(f"A range must hold 1 to {MAX_GRID:,} values. Change the step of {item}.")
    return [start + i * step for i in range(steps + 1)]
