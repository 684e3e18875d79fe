"""Plain text made safe for LaTeX."""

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
    "−": "$-$",
    "±": r"$\pm$",
    "γ": r"$\gamma$",
}


def latex_text(text: object) -> str:
    """Text that LaTeX sets as it stands."""
    return str(text).translate(str.maketrans(_ESCAPES))
