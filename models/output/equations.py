"""SymPy's equations as LaTeX that fits the width of a page."""

import re
from collections.abc import Iterator

import sympy
from sympy import Expr
from sympy.printing.latex import LatexPrinter

from .latex import GREEK, TEXT_WIDTH, greek_name, latex_text, math_width

_ROOM = TEXT_WIDTH - 15
_PART_ROOM = 0.8 * _ROOM  # for what follows a name and a sign
_SHORTEST_NAMED = 30  # points. A name would save nothing on less.
_ROOT_DIGITS = 11  # of a polynomial's root, which has no notation of its own
_SPECIAL = {"l": r"\ell", "rbar": r"\bar r", "lbar": r"\bar\ell"}


class _Printer(LatexPrinter):
    def _print_Symbol(self, expr: Expr, style: str = "plain") -> str:
        """delta_in as δ with an upright index, and a word upright."""
        head, *indices = re.findall(r"[^\W\d_]+|\d+", expr.name) or ["?"]
        index = ",".join(map(_word, indices))
        return f"{_word(head)}_{{{index}}}" if indices else _word(head)

    def _print_Dummy(self, expr: Expr) -> str:
        return self._print_Symbol(expr)


def _word(word: str) -> str:
    if word in _SPECIAL:
        return f"{{{_SPECIAL[word]}}}"
    if name := word if word in GREEK else (len(word) == 1 and greek_name(word)):
        return f"\\{name}"
    if word.isascii():
        return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"
    return rf"\text{{{latex_text(word)}}}"


def formula(expr: Expr) -> str:
    """An expression or an equation as LaTeX, on one line."""
    return _Printer().doprint(expr)


def displays(equation: Expr) -> list[str]:
    """An equation as displays that each fit a page: itself, and then any parts that it names."""
    roots = {root: root.evalf(_ROOT_DIGITS) for root in equation.atoms(sympy.CRootOf)}
    left = equation.lhs.xreplace(roots)
    right = equation.rhs.xreplace(roots)
    definitions = []
    while (lines := _broken(left, right)) is None:
        whole = sympy.Tuple(left, right)
        part = max(_nameable(whole), key=_width, default=None)
        if part is None:  # nothing more can be done, as for a number of a hundred digits
            lines = formula(sympy.Eq(left, right, evaluate=False))
            break
        name = _name_for(part, whole, len(definitions) + 1)
        definitions.append(_broken(name, part) or formula(sympy.Eq(name, part, evaluate=False)))
        left, right = whole.xreplace({part: name})
    return [lines, *reversed(definitions)]


def _width(expr: Expr) -> float:
    return math_width(formula(expr))


def _broken(left: Expr, right: Expr) -> str | None:
    """The equation on one line, or else broken between its terms. None if that is not enough."""
    whole = f"{formula(left)} = {formula(right)}"
    if math_width(whole) <= _ROOM:
        return whole
    right_pieces = _pieces(right)
    pieces = [*_pieces(left), f"= {right_pieces[0]}", *right_pieces[1:]]
    if max(map(math_width, pieces)) > _PART_ROOM + 15:
        return None
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if math_width(f"{lines[-1]} {piece}") <= _PART_ROOM + 15:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return "\\begin{aligned}\n&" + " \\\\\n&\\quad {}".join(lines) + "\n\\end{aligned}"


def _pieces(expr: Expr) -> list[str]:
    """The parts between which a line may break: a sum's terms, each with its sign."""
    first, *others = map(formula, expr.as_ordered_terms() if expr.is_Add else [expr])
    return [first, *(term if term.startswith("-") else f"+ {term}" for term in others)]


def _nameable(whole: Expr) -> Iterator[Expr]:
    """The parts that could stand in a display of their own."""
    for side in whole:
        for part in sympy.preorder_traversal(side):
            is_value = isinstance(part, Expr) and not part.is_Atom and part is not side
            fits = is_value and max(map(math_width, _pieces(part))) <= _PART_ROOM
            if fits and _width(part) > _SHORTEST_NAMED and not _is_name(part):
                yield part


def _is_name(part: Expr) -> bool:
    return isinstance(part, sympy.core.function.AppliedUndef)


def _name_for(part: Expr, whole: Expr, number: int) -> Expr:
    """X with a number, as a function of any variable of a sum or an integral that it lies in."""
    name = f"X_{number}"
    while any(symbol.name == name for symbol in whole.free_symbols):
        name += "0"
    bound = sorted(part.free_symbols - whole.free_symbols, key=str)
    return sympy.Function(name)(*bound) if bound else sympy.Symbol(name)
