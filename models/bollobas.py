"""The directed scale-free graph of Bollobás, Borgs, Chayes and Riordan."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import sympy
from sympy import Expr

from .base import Model
from .domains import Interval
from .text import exact

_ROUNDING = 1e-15  # how far from 1 the sum of two floats can be, if it was meant to be 1


@dataclass(frozen=True, eq=False, repr=False)
class Bollobas(Model, word="bollobas"):
    r"""The directed scale-free graph of Bollobás, Borgs, Chayes and Riordan.

    Growth starts from a 3-cycle, and each step adds a link. With probability a it runs from a new
    node to an old one, with b between old ones, and with c = 1 − a − b from an old one to a new
    one. Old targets are drawn by indegree + `delta_in`, and sources by outdegree + `delta_out`.

    .. math:: \gamma_\text{in} = 1 + \frac{1 + \delta_\text{in}(a+c)}{a+b}, \qquad
        \gamma_\text{out} = 1 + \frac{1 + \delta_\text{out}(a+c)}{b+c}

    Parameters
    ----------
    a, b : float
        Probabilities, with b < 1 and a + b ≤ 1.
    delta_in, delta_out : float
        At least 0.

    References
    ----------
    * B. Bollobás, C. Borgs, J. Chayes and O. Riordan, "Directed scale-free graphs",
      Proceedings of the 14th ACM-SIAM Symposium on Discrete Algorithms, 132–139 (2003).

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Bollobas(a=0.41, b=0.54, delta_in=0.2, delta_out=0)
    bollobas(a=0.41, b=0.54, delta_in=0.2, delta_out=0)
    """

    a: Any
    b: Any
    delta_in: Any
    delta_out: Any

    directed = True
    repeats = True
    domains: ClassVar = {
        "a": Interval(0, 1, "[]"),
        "b": Interval(0, 1, "[)"),
        "delta_in": Interval(0, math.inf, "[)"),
        "delta_out": Interval(0, math.inf, "[)"),
    }

    def check(self) -> None:
        if self.c.is_negative:
            raise ValueError(
                f"a + b cannot exceed 1, but is {self.a + self.b:g}. Lower one of them."
            )

    @property
    def c(self) -> Expr:
        """1 − a − b, exactly. Floats such as 1/3 that were meant to sum to 1 give 0."""
        rest = 1 - exact(self.a) - exact(self.b)
        return sympy.S.Zero if rest.is_number and abs(rest) < _ROUNDING else rest
