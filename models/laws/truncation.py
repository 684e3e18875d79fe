"""A law that is cut down to a range."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy
from sympy import Expr

from ..numerics import Atom, Piece
from ..text import expression
from .base import Law, Rule
from .conversion import law
from .densities import Normalised, smooth_pieces


@dataclass(frozen=True, eq=False, repr=False)
class Truncated(Normalised, word="truncate"):
    """A law restricted to low ≤ x ≤ high.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Truncated("uniform(0, 4)", 1, 2).mean
    3/2
    """

    law: Law
    low: Expr
    high: Expr

    def __post_init__(self) -> None:
        self._set(law=law(self.law), low=expression(self.low), high=expression(self.high))
        if any(part.unnamed is not None for part in self.law.walk()):
            raise TypeError("truncate needs a law in the text form. Use scipy.stats.truncate.")
        if self.law.tail_decay and self.high == sympy.oo:
            raise ValueError("A discrete law with no top can be truncated only at a finite high.")

    def rules(self) -> Iterator[Rule]:
        wording = "the range must overlap the law"
        parts = self._raw_parts()
        if not parts:
            yield Rule(sympy.S.Zero, wording)
        for part in parts:
            if isinstance(part, Piece) and (width := part.high - part.low) != sympy.oo:
                yield Rule(width, wording)

    def _raw_parts(self) -> list[Atom | Piece]:
        kept: list[Atom | Piece] = []
        for part in self.law.parts:
            if isinstance(part, Piece):
                low = _larger(part.low, self.low)
                high = _smaller(part.high, self.high)
                if not (high - low).is_nonpositive:
                    kept += smooth_pieces(part.weight, part.pdf, low, high)
            elif sympy.Tuple(part.value, self.low, self.high).free_symbols:
                raise ValueError(f"{self} cuts through single values, so it needs numbers.")
            elif self.low <= part.value <= self.high:
                kept.append(part)
        return kept


def _larger(a: Expr, b: Expr) -> Expr:
    """The larger, where a free constant or a fitness is taken to be positive."""
    if a == b:
        return a
    difference, _ = sympy.posify(a - b)
    if difference.is_extended_nonnegative:
        return a
    if difference.is_extended_negative:
        return b
    return (a + b + abs(a - b)) / 2


def _smaller(a: Expr, b: Expr) -> Expr:
    return -_larger(-a, -b)
