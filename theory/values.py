"""The small values that solutions and derivations are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np
import sympy
from sympy import Expr

T_co = TypeVar("T_co", covariant=True)

#: Whether a share of all links goes to a vanishing set of the fittest nodes: no, nearly, or yes.
Phase = Literal["regular", "critical", "condensed"]


class Pair(NamedTuple, Generic[T_co]):
    """A result for each side of a directed model: the links to a node, and those from it.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.solve("directed(p=0.5, alpha=1, beta=1)").phase
    Pair(incoming='regular', outgoing='regular')
    """

    incoming: T_co
    outgoing: T_co


class Moment(NamedTuple):
    """The root of an implicit equation, and the exponent that goes with it.

    Attributes
    ----------
    mu : float
        The total rate of all nodes, for each link.
    reduced_moment : float
        The same for each step.
    exponent : float
        γ if it follows from μ, and else NaN. γ − 1 is then in proportion to μ.
    phase : str
    """

    mu: float
    reduced_moment: float
    exponent: float
    phase: Phase


def one_or_pair(by_side: Sequence[Any]) -> Any:
    """The result of the only side, or a `Pair` of them. The caller's class says which type."""
    return by_side[0] if len(by_side) == 1 else Pair(*by_side)


@dataclass(frozen=True)
class Tail(Generic[T_co]):
    r"""The large-k form :math:`n_k \sim C\,k^{-\gamma}/(\ln k)^p`.

    It holds floats in a solution, and SymPy expressions in a derivation.

    Attributes
    ----------
    exponent
        γ.
    log_power
        p, which is 0 for a pure power.
    constant
        C.

    Examples
    --------
    >>> from netgrowth import theory
    >>> theory.derive("additive(eta=1)").tail
    Tail(exponent=3, log_power=0, constant=4)
    """

    exponent: T_co
    log_power: T_co
    constant: T_co

    def local_slope(self, k: Any) -> float | np.ndarray | Expr:
        """γ + p/ln k, the slope of this form on log-log axes.

        The exact slope of a solved law is its own `local_slope`.
        """
        log_k = np.log(k) if isinstance(self.exponent, float) else sympy.log(k)
        return self.exponent + self.log_power / log_k


@dataclass(frozen=True)
class StretchedTail(Tail[T_co]):
    r"""A tail with :math:`\ln n_k \sim -\text{rate}\,k^\text{stretch}`, whose exponent is infinite.

    Examples
    --------
    >>> from netgrowth import theory
    >>> tail = theory.solve("preferential(sqrt(k))").tail
    >>> tail.stretch, round(tail.rate, 4)
    (0.5, 2.6545)
    """

    stretch: T_co
    rate: T_co
