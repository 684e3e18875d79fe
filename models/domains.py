"""Domains: what each field of a model may hold, and the form in which it is stored.

Every domain lets a free constant through. The model is built again when the constant gets its
value, and the check is made then.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import sympy
from sympy import Expr

from .checks import whole_number
from .curves import Curve
from .laws import Fixed, Law, check_law, law, probes
from .numerics import NOTHING, Given
from .text import Number, expression, to_text

_MAX_COUNT = 1_000_000_000  # fits in 32 bits
_WHOLE_TOLERANCE = 1e-12  # a law's values are read back from their logarithms


@dataclass(frozen=True, kw_only=True)
class Domain(ABC):
    """The values that one field of a `Model` may take. A subclass defines `accept`.

    Parameters
    ----------
    optional : bool
        Whether the field may also be None.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Directed.domains["p"]
    Interval(low=0, high=1, ends='()')
    """

    optional: bool = field(default=False, repr=False)

    @abstractmethod
    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> object:
        """The form in which to store what the user gave, or an error that says what to change.

        `fields` holds all the model's fields. Those whose domains come earlier are in their stored
        form already.
        """


@dataclass(frozen=True)
class Interval(Domain):
    """A number between `low` and `high`, stored as a float that remembers its exact value.

    Parameters
    ----------
    low, high : float
    ends : {"()", "[)", "(]", "[]"}
        A square bracket includes that end.

    Examples
    --------
    >>> from netgrowth import models
    >>> 1 in models.Interval(0, 1, "[)")
    False
    """

    low: float
    high: float
    ends: Literal["()", "[)", "(]", "[]"] = "()"

    def __contains__(self, number: float) -> bool:
        opening, closing = self.ends
        above = number >= self.low if opening == "[" else number > self.low
        below = number <= self.high if closing == "]" else number < self.high
        return above and below

    def __str__(self) -> str:
        opening, closing = self.ends
        return f"{opening}{self.low:g}, {self.high:g}{closing}"

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> Number | Expr:
        expr = expression(value)
        if not expr.is_number:
            return expr
        number = Number(expr)
        if number not in self:
            raise ValueError(
                f"{name} must lie in {self}, but got {to_text(expr)}. Choose a value in that range."
            )
        return number


@dataclass(frozen=True)
class WholeNumbers(Domain):
    """A whole number of at least 1, stored as an int."""

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> int | Expr:
        return whole_or_symbol(name, value)


def whole_or_symbol(name: str, value: Any, least: int = 1, most: int = _MAX_COUNT) -> int | Expr:
    """A whole number from `least` to `most`, or an expression that stands for one."""
    expr = expression(value)
    return whole_number(name, Number(expr), least, most) if expr.is_number else expr


@dataclass(frozen=True, kw_only=True)
class Laws(Domain):
    """A `Law` on the positive numbers, from which each node draws a value.

    Parameters
    ----------
    zero : bool
        Whether a node's value may also be exactly 0.
    zero_with : str, optional
        Another field. The value may be 0 whenever that one is not None.
    depends_on : str, optional
        The field of the node's first fitness, which this law may use as a symbol. It is the
        model's `variable`, and its domain comes earlier.
    """

    zero: bool = False
    zero_with: str | None = None
    depends_on: str | None = None

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> Law:
        accepted = law(value)
        if self.depends_on:  # the user's own symbol of that name may carry assumptions
            accepted = accepted.bind({self.depends_on: sympy.Symbol(self.depends_on)})
        if not accepted.unknown:
            check_law(name, accepted, self._allows_zero(fields), self._given(accepted, fields))
        return accepted

    def _allows_zero(self, fields: Mapping[str, Any]) -> bool:
        return self.zero or (self.zero_with is not None and fields[self.zero_with] is not None)

    def _given(self, accepted: Law, fields: Mapping[str, Any]) -> Given:
        """Values of the first fitness at which to check a law that depends on it."""
        if self.depends_on is None or self.depends_on not in accepted.names:
            return NOTHING
        first = fields[self.depends_on]
        if first.names or first.unknown:
            return NOTHING
        return Given(self.depends_on, probes(first))


@dataclass(frozen=True)
class LinkCounts(Domain):
    """The links that a newcomer makes: a whole number, or a `Law` on 0, 1, 2, ..."""

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> int | Expr | Law:
        links = law(value)
        if isinstance(links, Fixed):
            return whole_or_symbol(name, links.value)
        if links.unknown:
            return links
        check_law(name, links, zero=True)
        if links.mean == sympy.oo:
            raise ValueError(f"A law of links needs a finite mean, but got {links}. Give it a top.")
        if not _counts_links(links):
            raise ValueError(
                f"A law of links must be on the whole numbers, but got {links}. Write it like "
                "{0: 0.2, 3: 0.8} or poisson(3), or give a discrete SciPy law."
            )
        return links


def _counts_links(links: Law) -> bool:
    """Whether its values are whole and not all 0, as far as can be told yet."""
    if links.pieces:
        return False
    if links.names:
        return True
    values = np.exp(links.atom_table().log_values)
    return np.allclose(values, values.round(), rtol=_WHOLE_TOLERANCE, atol=0) and links.mean != 0


@dataclass(frozen=True)
class Curves(Domain):
    """A function of one variable: text, a SymPy expression or a Python function.

    Parameters
    ----------
    argument : str
        The variable's name in text, such as ``"age"``.
    checked_at : tuple of int
        Points at which it is seen at once to be finite and at least 0.
    """

    argument: str
    checked_at: tuple[int, ...] = ()

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> Curve:
        curve = Curve(self.argument, value)
        if self.checked_at and not curve.names:
            curve.at(np.array(self.checked_at), name)
        return curve


# Every network has nodes of ages 0 and 1. Later ages are checked when its size is known.
AGEING = Curves("age", checked_at=(0, 1), optional=True)
