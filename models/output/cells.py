"""A table's cells as a paper shows them: symbols for names, and a value with its error."""

import math
from typing import NamedTuple

from .latex import GREEK, greek_name, latex_text, math_width, text_width

Entry = int | float | str | None

_ERROR_DIGITS = 2
_ROUNDING = 1e-14  # a smaller relative error is only that of floats
_PLAIN_POWERS = range(-4, 7)  # of ten, for which a number is written out
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LETTERS = {name: chr(code) for code in range(0x391, 0x3CA) if (name := greek_name(chr(code)))}
_SYMBOLS = {"exponent": "gamma", "reduced_moment": "m"}
_SIDES = ("in", "out")


class Cell(NamedTuple):
    """What a cell shows as plain text, and its formula if it is one."""

    text: str
    formula: str | None = None

    @property
    def latex(self) -> str:
        """The cell on one line."""
        return latex_text(self.text) if self.formula is None else f"${self.formula}$"

    @property
    def width(self) -> float:
        """About the points that LaTeX gives it."""
        return text_width(self.text) if self.formula is None else math_width(self.formula)


def is_missing(entry: Entry) -> bool:
    """Whether a cell is to be left empty."""
    return entry is None or (isinstance(entry, float) and math.isnan(entry))


def header(name: str) -> Cell:
    """A column's name as its symbol, if it has one, or else as words."""
    stem, _, side = name.rpartition("_")
    stem, side = (stem, side) if side in _SIDES else (name, "")
    symbol = _SYMBOLS.get(stem, stem)
    if symbol in GREEK:
        text = _LETTERS[symbol]
        formula = f"\\{symbol}"
    elif len(symbol) == 1 and symbol.isascii() and symbol.isalpha():
        text = formula = symbol
    else:
        return Cell(name.replace("_", " "))
    return Cell(f"{text} {side}", rf"{formula}_\mathrm{{{side}}}") if side else Cell(text, formula)


def error_columns(names: list[str]) -> dict[str, str]:
    """The column of errors for each column that has one. A bare `error` is that of the last."""
    errors = {name: f"{name}_error" for name in names if f"{name}_error" in names}
    if "error" in names[1:]:
        errors.setdefault(names[names.index("error") - 1], "error")
    return errors


def cell(entry: Entry, digits: int, error: Entry = None) -> Cell:
    """A value to so many digits. With an error, both end at the error's second digit."""
    if is_missing(entry):
        return Cell("")
    if not isinstance(entry, int | float) or isinstance(entry, bool):
        return Cell(str(entry))
    if math.isinf(entry):
        return Cell("∞", r"\infty") if entry > 0 else Cell("-∞", r"-\infty")
    if isinstance(error, int | float) and _ROUNDING * abs(entry) < error < math.inf:
        return _with_error(entry, error, digits)
    shown = str(entry) if isinstance(entry, int) else f"{entry:.{digits}g}"
    mantissa, _, power = shown.partition("e")
    return _scaled(mantissa, int(power or 0))


def _with_error(value: float, error: float, digits: int) -> Cell:
    leading = _power_of(max(abs(value), error), digits)
    last = max(_power_of(error, _ERROR_DIGITS) - _ERROR_DIGITS + 1, leading - digits + 1)
    power = 0 if leading in _PLAIN_POWERS else leading
    decimals = max(power - last, 0)
    shown_error = max(round(error, -last), 10.0**last)  # rounding must not make it 0
    numbers = (round(value, -last) + 0.0, shown_error)
    pair = " ± ".join(f"{number / 10.0**power:.{decimals}f}" for number in numbers)
    return _scaled(f"({pair})" if power else pair, power)


def _power_of(number: float, digits: int) -> int:
    """The power of ten of a number's first digit, once it is rounded to so many."""
    return int(f"{number:.{digits - 1}e}".partition("e")[2])


def _scaled(mantissa: str, power: int) -> Cell:
    formula = mantissa.replace("±", r"\pm")
    if not power:
        return Cell(mantissa, formula)
    text = f"{mantissa}×10{str(power).translate(_SUPERSCRIPTS)}"
    return Cell(text, rf"{formula} \times 10^{{{power}}}")
