"""Plain text made safe for pdfLaTeX, and about how wide LaTeX will set something."""

import re
import unicodedata
from collections.abc import Iterator

TEXT_WIDTH = 345.0  # points, in a plain article at 10 points

_ESCAPES = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, [ and * would be read as options of the line break
    "*": "{*}",
    "\n": " ",
    "–": "--",
}
_SIGNS = {"−": "-", "±": r"\pm", "×": r"\times", "≥": r"\geq", "≤": r"\leq", "∞": r"\infty"}
_SIGNS["ℓ"] = r"\ell"
_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = frozenset(f"{_SMALL_GREEK} {_CAPITAL_GREEK}".split())  # those that LaTeX has commands for
_LAST_LATIN = 0x17F  # pdfLaTeX sets accented letters up to here, and no others
_UNBROKEN = 10  # characters of a word, after which a line may break

# Widths in points, a little over those of Computer Modern.
_CHARACTER_WIDTHS = {
    **dict.fromkeys("ilj.,:;!'ft()[]|r ", 3.9),
    **dict.fromkeys("0123456789", 5.0),
    **dict.fromkeys("mwMW%&@+=<>", 9.2),
}
_SMALL_LETTER = 5.6
_CAPITAL = 7.8
_OPERATOR = 13.4  # with its spaces
_COMMAND_WIDTHS = {"left": 3, "right": 3, "int": 12, "sum": 16, "prod": 15, "sqrt": 10, "infty": 10}
_COMMAND_WIDTHS |= dict.fromkeys(["log", "exp", "lim", "max", "min", "sin", "cos", "binom"], 20)
_COMMAND_WIDTHS |= dict.fromkeys(["pm", "times", "cdot", "leq", "geq", "wedge", "vee", "to"], 13.4)
_COMMAND_WIDTHS |= dict.fromkeys(["mathrm", "text", "operatorname", "limits", "bar"], 0)
_SCRIPT = 0.78  # the size of an index, beside its line's
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")


def greek_name(letter: str) -> str | None:
    """The name of LaTeX's command for a Greek letter, such as ``"eta"``."""
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if not found:
        return None
    name = found[2].lower().replace("lamda", "lambda")
    name = name.capitalize() if found[1] == "CAPITAL" else name
    return name if name in GREEK else None


def latex_text(text: object) -> str:
    """Text that LaTeX sets as it stands. A character that it cannot set is given by its code."""
    parts = re.split("([A-Za-z])\N{COMBINING MACRON}", str(text))
    plain = ("".join(map(_character, part)) for part in parts[::2])
    barred = (rf"$\bar {letter}$" for letter in parts[1::2])
    return "".join(text + next(barred, "") for text in plain)


def breakable(text: object) -> str:
    """The same, where a line may also break within a long word."""

    def broken(word: str) -> str:
        pieces = re.findall(rf".{{1,{_UNBROKEN}}}?(?:[(=,/+]|$)|.{{1,{_UNBROKEN}}}", word)
        return r"\allowbreak{}".join(map(latex_text, pieces))

    return " ".join(map(broken, str(text).split()))


def _character(char: str) -> str:
    if char in _ESCAPES:
        return _ESCAPES[char]
    if char in _SIGNS:
        return f"${_SIGNS[char]}$"
    if name := greek_name(char):
        return f"$\\{name}$"
    is_set = char.isprintable() and (char.isascii() or unicodedata.decomposition(char)[:1] == "0")
    return char if is_set and ord(char) <= _LAST_LATIN else f"U+{ord(char):04X}"


def text_width(text: str) -> float:
    """The points that some plain text takes."""
    return sum(_character_width(char) * (6 if "U+" in _character(char) else 1) for char in text)


def _character_width(char: str) -> float:
    return _CHARACTER_WIDTHS.get(char, _SMALL_LETTER if char.islower() else _CAPITAL)


def math_width(latex: str) -> float:
    """The points that a formula takes in a display. It errs on the wide side."""
    return _row_width(iter(_TOKEN.findall(latex)))


def _row_width(tokens: Iterator[str]) -> float:
    """The width up to the brace or the `end` that closes this group."""
    widest = 0.0
    width = 0.0
    for token in tokens:
        if token == "}":
            break
        if token == r"\end":
            _argument_width(tokens)
            break
        if token == "\\\\":
            widest = max(widest, width)
            width = 0
        else:
            width += _token_width(token, tokens)
    return max(widest, width)


def _argument_width(tokens: Iterator[str]) -> float:
    return _token_width(next(tokens, "{"), tokens)


def _token_width(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _row_width(tokens)
    if token in "^_":
        return _SCRIPT * _argument_width(tokens)
    if token == r"\frac":
        return max(_argument_width(tokens), _argument_width(tokens)) + 3
    if token == r"\begin":  # cases, whose two columns may each be widest in another row
        _argument_width(tokens)
        return 1.25 * _row_width(tokens) + 25
    if token in "+-=<>":
        return _OPERATOR
    return _COMMAND_WIDTHS.get(token[1:], 7) if len(token) > 1 else _character_width(token)
