"""What every solution offers."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..models import AccuracyError
from ..models.output import CCDF, COLOURS, Result, new_axes, plain
from .degrees import DegreeLaw
from .errors import NoTheory, no_theory
from .values import Moment, Pair

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LARGEST_NETWORK = 10**8  # about the most nodes that can be grown

# A limit is remote where a network lacks a large share of its law's links, or lacks a noticeable
# share that ten times the nodes hardly reduces.
_LARGE_SHORTFALL = 0.3
_NOTICEABLE_SHORTFALL = 0.02
_SLOW_RATIO = 0.8
_NEGLIGIBLE_SHORTFALL = 1e-3  # within the error of `shortfall` itself
_LEAST_DRAWN = 1e-12


class Solution(Result):
    """The theory of a model in numbers: what `solve` returns.

    A subclass sets `model` and `scalars`, supplies `laws`, and overrides whatever else its theory
    gives. A result that it has no theory for raises `NoTheory`.

    Attributes
    ----------
    model : Model
    n : int or None
        The size that the laws are for, or None for the limit of a large network.
    digits : int or None
        If given, the scalar results are SymPy Floats with this many digits.
    tolerance : float
        The relative error of the ccdf, where the theory is an approximation.
    scalars : tuple of str
        The attributes that are printed, and that make a row of a table.

    See Also
    --------
    FitnessSolution, TwoSidedSolution, DirectedSolution, KernelSolution, RankingSolution,
    RemovalSolution

    Examples
    --------
    >>> from netgrowth import theory
    >>> solution = theory.solve("additive(eta=1)")
    >>> solution.exponent, list(solution.laws)
    (3.0, ['degree'])
    """

    seed = None
    _usual_digits = 10
    n: int | None = None
    digits: int | None = None
    tolerance: float = 0.0
    scalars: tuple[str, ...] = ()

    @property
    @abstractmethod
    def laws(self) -> dict[str, DegreeLaw]:
        """The degree laws to check a network against, under the network's names for them."""

    @property
    def exponent(self) -> float | Pair[float]:
        """γ in n_k ~ k^−γ, up to a power of ln k."""
        raise no_theory(f"the exponent of {self.model}")

    @property
    def indegree(self) -> DegreeLaw:
        """The law of the links that a node has received."""
        raise no_theory(f"the indegree of {self.model}")

    @property
    def moments(self) -> dict[str, Moment]:
        """The root of the implicit equation behind each of the `laws` that has one."""
        return {}

    @property
    def regular(self) -> bool:
        """Whether links neither condense nor are on the point of it."""
        return True

    @property
    def remote(self) -> bool:
        """Whether even networks of 1e8 nodes stay far from these laws."""
        return any(self.convergence(name, LARGEST_NETWORK) == 1 for name in self.laws)

    def convergence(self, name: str, n: int) -> float:
        """The factor by which a law's finite-size error shrinks from n/10 to n nodes.

        It is 1 where the limit is remote.
        """
        if self.n is not None:
            return 0.0
        law = self.laws[name]
        shortfall = law.shortfall(n)
        if shortfall > _LARGE_SHORTFALL:
            return 1.0
        if shortfall > _NEGLIGIBLE_SHORTFALL:
            ratio = shortfall / law.shortfall(n / 10)
            stalled = ratio > _SLOW_RATIO and shortfall > _NOTICEABLE_SHORTFALL
            return 1.0 if stalled else ratio
        return 0.0

    def mean_history(self, node: Mapping[str, float], arrival: int, t: np.ndarray) -> np.ndarray:
        """The mean degree, at rising sizes t, of a node with these values. `arrival` is from 1."""
        raise NoTheory(f"There is no theory for one node's history under {self.model}.")

    def row(self) -> dict[str, float | str]:
        """The scalar results by name, with ``_in`` and ``_out`` for the sides of a pair."""
        row = {}
        for name in self.scalars:
            value = getattr(self, name)
            if isinstance(value, Pair):
                row[f"{name}_in"] = value.incoming
                row[f"{name}_out"] = value.outgoing
            else:
                row[name] = value
        return row

    def notes(self) -> list[str]:
        """What a reader should know before quoting these numbers."""
        if not self.remote:
            return []
        return ["This limit is remote: a network of any size that can be grown stays far from it."]

    def summary(self) -> str:
        lines = [f"{self.model} at n = {self.n:,}" if self.n else str(self.model)]
        for name in self.scalars:
            try:
                shown = _shown(getattr(self, name))
            except AccuracyError as error:
                shown = f"unknown. {error}"
            lines.append(f"  {name.replace('_', ' '):16}{shown}")
        return "\n".join([*lines, *self.notes()])

    def plot(self, ax: "Axes | None" = None, largest: float = 1e4) -> "Axes":
        """Draw the ccdf of each degree on log-log axes, and return the axes."""
        if not self.laws:
            raise no_theory(f"the degree law of {self.model}")
        axes: Axes = ax or new_axes()
        for (name, law), colour in zip(self.laws.items(), COLOURS, strict=False):
            last = min(largest, self.n or largest, law.known_until)
            k = np.unique(np.geomspace(max(law.least, 1), last).round())
            ccdf = law.ccdf(k)
            drawn = ccdf > _LEAST_DRAWN
            axes.loglog(k[drawn], ccdf[drawn], color=colour, label=name)
        axes.set(xlabel="$k$", ylabel=CCDF, title=plain(self.model))
        axes.legend()
        return axes


def _shown(value: object) -> str:
    if isinstance(value, Pair):
        return f"in {_shown(value.incoming)}, out {_shown(value.outgoing)}"
    return f"{value:.11g}" if isinstance(value, float) else str(value)
