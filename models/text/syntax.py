"""Reading the text form. The text is walked as a syntax tree and is never run."""

import ast
import inspect
from collections.abc import Callable
from typing import Any

import sympy
from sympy import Expr

from ..checks import MAX_DEPTH, MAX_TEXT, suggest
from .expressions import FUNCTIONS, X, apply, checked, decimal, exact

CALLS: dict[str, Callable[..., object]] = {}  # models, laws and rankers, which enter themselves
# Names that have a meaning without a call. The built-in rankers add theirs.
WORDS: dict[str, Callable[[], object]] = {"pi": lambda: sympy.pi, "inf": lambda: sympy.oo}
# What makes a law of another law and an expression in x. The laws enter it, as they come later.
OF_LAW: list[Callable[[object, Expr], object]] = []
_OPERATORS: dict[type, Callable[[Expr, Expr], Expr]] = {
    ast.Add: lambda a, b: checked(a + b),
    ast.Sub: lambda a, b: checked(a - b),
    ast.Pow: lambda a, b: apply(sympy.Pow, a, b),
}


class Pairs(tuple[tuple[Any, Any], ...]):
    """The entries between braces. Unlike a dict, it keeps a key that is written twice."""


def read(source: str) -> object:
    """The model, law, ranker or expression that `source` spells."""
    if len(source) > MAX_TEXT:
        raise ValueError(
            f"Model text is limited to {MAX_TEXT:,} characters, but got {len(source):,}. "
            "Pass a long list of values as an array from Python."
        )
    source = " ".join(source.replace("−", "-").split())
    if "#" in source:
        raise ValueError(f"Model text cannot hold a comment, but {source[:60]!r} has a '#'.")
    try:
        tree = ast.parse(source, mode="eval")
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except (SyntaxError, ValueError) as error:
        raise ValueError(
            f"Cannot read {source[:80]!r}: {error.args[0]}. Write it like "
            "multiplicative(zeta=uniform(0, 1), eta=2*zeta)."
        ) from None
    return _Reader(source.encode()).whole(tree.body, 0)


def expression(value: Any) -> Expr:
    """An exact expression from a number, text or SymPy."""
    return exact(read(value) if isinstance(value, str) else value)


def _too_deep() -> ValueError:
    return ValueError(f"Model text is limited to {MAX_DEPTH} levels of nesting. Simplify it.")


class _Reader:
    """Evaluates the nodes of one syntax tree. The source is bytes, as a node's offsets are."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.laws: dict[Expr, object] = {}  # those within arithmetic, by the symbols that stand in

    def spelling(self, node: ast.expr) -> str:
        return self.source[node.col_offset : node.end_col_offset].decode()

    def whole(self, node: ast.expr, depth: int) -> object:
        """What an argument stands for. Arithmetic on a law gives the law of its result."""
        value: Any = self.value(node, depth)
        stand_ins = self.laws.keys() & getattr(value, "free_symbols", set())
        if not stand_ins:
            return value
        if len(stand_ins) > 1 or value.has(X):
            raise ValueError(
                f"Arithmetic takes one law, and no x, but got {self.spelling(node)[:60]}. Write "
                "the density(...) of the result."
            )
        (stand_in,) = stand_ins
        (of_law,) = OF_LAW
        return of_law(self.laws[stand_in], value.xreplace({stand_in: X}))

    def value(self, node: ast.expr, depth: int) -> object:
        """What a node stands for. `depth` counts the nodes above it."""
        if depth > MAX_DEPTH:
            raise _too_deep()
        depth += 1
        match node:
            case ast.Constant(value=None):
                return None
            case ast.Constant(value=float()):
                return decimal(self.spelling(node))
            case ast.Constant(value=int(number)) if not isinstance(number, bool):
                return exact(number)
            case ast.Name(id=name):
                return WORDS[name]() if name in WORDS else sympy.Symbol(name)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()) | ast.BinOp(op=ast.Mult() | ast.Div()):
                return checked(sympy.Mul(*self.factors(node, depth)))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self.number(left, depth), self.number(right, depth))
            case ast.BinOp(op=ast.BitXor()):
                raise ValueError(f"Write a power with **, not ^, in {self.spelling(node)}.")
            case ast.Dict(keys=keys, values=values) if all(keys):  # ** has no key
                return Pairs(
                    (self.whole(key, depth), self.weight(weight, depth))
                    for key, weight in zip(keys, values, strict=True)
                    if key
                )
            case ast.Call(func=ast.Name(id=name)):
                return self.call(name, node, depth)
        raise ValueError(
            f"{self.spelling(node)[:60]} is not allowed in a model. Use numbers, names, "
            "+ - * / **, braces and calls such as uniform(0, 1), without quotes."
        )

    def factors(self, node: ast.expr, depth: int) -> list[Expr]:
        """A product is built at once, or SymPy would change the form that was printed."""
        if depth > MAX_DEPTH:
            raise _too_deep()
        match node:
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                unit = sympy.Integer(-1 if isinstance(sign, ast.USub) else 1)
                return [unit, *self.factors(operand, depth + 1)]
            case ast.BinOp(left=left, op=ast.Mult() | ast.Div() as op, right=right):
                before = self.factors(left, depth + 1)
                after = self.factors(right, depth + 1)
                if isinstance(op, ast.Div):
                    after = [factor**-1 for factor in after]
                return before + after
            case ast.Constant(value=int(number)) if not isinstance(number, bool):
                return [sympy.Integer(number)]  # only the product must be in range, as in p/q
        return [self.number(node, depth)]

    def number(self, node: ast.expr, depth: int) -> Expr:
        value = self.value(node, depth)
        if isinstance(value, Expr):
            return value
        stand_in = sympy.Dummy()
        self.laws[stand_in] = value
        return stand_in

    def weight(self, node: ast.expr, depth: int) -> Expr:
        value = self.whole(node, depth)
        if not isinstance(value, Expr):
            raise ValueError(f"A probability must be a number, not {self.spelling(node)[:60]}.")
        return value

    def call(self, name: str, node: ast.Call, depth: int) -> object:
        word = name.lower()
        if word in FUNCTIONS:
            if len(node.args) != 1 or node.keywords:
                raise ValueError(f"{name} takes one argument, but got {self.spelling(node)[:60]}.")
            return apply(FUNCTIONS[word], self.number(node.args[0], depth))
        if word not in CALLS:
            raise ValueError(f"Unknown name {name!r}. {suggest(name, [*CALLS, *FUNCTIONS])}")
        return self.construct(CALLS[word], name, node, depth)

    def construct(
        self, build: Callable[..., object], name: str, node: ast.Call, depth: int
    ) -> object:
        """Make a model, a law or a ranker from the arguments of a call."""
        signature = inspect.signature(build)
        usage = f"{name}({', '.join(signature.parameters)})"
        args = [self.whole(arg, depth) for arg in node.args]
        keywords = {}
        for keyword in node.keywords:
            if keyword.arg not in signature.parameters:
                hint = suggest(keyword.arg or "", signature.parameters)
                raise ValueError(f"{usage} has no parameter {keyword.arg!r}. {hint}")
            if keyword.arg in keywords:
                raise ValueError(f"{name} got {keyword.arg} twice. Give it once.")
            keywords[keyword.arg] = self.whole(keyword.value, depth)
        try:
            signature.bind(*args, **keywords)
            return build(*args, **keywords)
        except TypeError as error:
            problem = str(error).rstrip(".")
            raise ValueError(f"In {self.spelling(node)[:60]}: {problem}. Write {usage}.") from None
