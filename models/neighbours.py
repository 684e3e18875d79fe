"""The growth models that other libraries offer: any attachment kernel, and Bollobás' digraph."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .base import Model
from .curves import Curve
from .text import exact


@dataclass(frozen=True, eq=False, repr=False)
class Preferential(Model, word="preferential"):
    r"""Attachment in proportion to fitness × kernel(k) × ageing(age).

    Growth starts from a complete graph on ℓ + 1 nodes, and each newcomer links to ℓ distinct older
    nodes. The kernel ``"k"`` is the Bianconi–Barabási model.

    Parameters
    ----------
    kernel : str or function
        A function of the degree ``k``, which counts a node's own links.
    fitness : law
    ageing : str or function, optional
        A function of ``age``. The newest node has age 0.
    links : int or law
        The links that each newcomer makes.

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Preferential("k**0.5", ageing="exp(-age/100)")
    preferential(kernel=sqrt(k), fitness=1, ageing=exp(-age/100), links=1)
    """

    kernel: Any
    fitness: Any = 1
    ageing: Any = None
    links: Any = 1

    def __post_init__(self) -> None:
        self._set(kernel=Curve("k", self.kernel))
        self._law("fitness")
        self._ageing()
        self._links()
        self._check_names()
        if not self.names and not getattr(self.links, "unknown", False):
            least = int(min(getattr(self.links, "lows", [self.links])))
            degrees = np.arange(least, least + 1000)
            values = self.kernel.raw(degrees)
            # A kernel that grows out of range fails only if a node gets that far.
            within = np.cumsum(values >= 1e150) == 0
            within |= np.append(True, values[:-1] < 1e100) & np.append(True, within[:-1])
            if not self.kernel.at(degrees[within], "kernel")[
                : 1 if self.links == least else None
            ].any():
                raise ValueError(
                    f"kernel={self.kernel} is 0 at k = {least}, where nodes start, so no node "
                    "could be linked to. Add a positive constant to it."
                )


@dataclass(frozen=True, eq=False, repr=False)
class Bollobas(Model, word="bollobas"):
    r"""The directed scale-free graph of Bollobás, Borgs, Chayes and Riordan.

    Growth starts from a 3-cycle, and each step adds a link. With probability a it runs from a new
    node to an old one, with b between old ones, and with c = 1 − a − b from an old one to a new
    one. Old targets are drawn by indegree + `delta_in`, and sources by outdegree + `delta_out`.

    .. math:: \gamma_\text{in} = 1 + \frac{1 + \delta_\text{in}(a+c)}{a+b}, \qquad
        \gamma_\text{out} = 1 + \frac{1 + \delta_\text{out}(a+c)}{b+c}

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Bollobas(a=0.41, b=0.54, delta_in=0.2, delta_out=0)
    bollobas(a=0.41, b=0.54, delta_in=0.2, delta_out=0)
    """

    directed = repeats = True
    a: Any
    b: Any
    delta_in: Any
    delta_out: Any

    def __post_init__(self) -> None:
        self._number("a", 0, 1, "[]")
        self._number("b", 0, 1, "[)")
        for name in ("delta_in", "delta_out"):
            self._number(name, 0, np.inf, "[)")
        self._check_names()
        if self.c.is_negative:
            raise ValueError(
                f"a + b cannot exceed 1, but is {self.a + self.b:g}. Lower one of them."
            )

    @property
    def c(self) -> Any:
        """1 − a − b, exactly. Floats such as 1/3 that were meant to sum to 1 give 0."""
        rest = 1 - exact(self.a) - exact(self.b)
        return rest * 0 if rest.is_number and abs(rest) < 1e-15 else rest
