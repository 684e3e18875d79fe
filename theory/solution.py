"""`solve`, and what every solution offers."""

from abc import abstractmethod
from functools import singledispatch
from typing import Any

from ..models import MAX_DIGITS, MAX_NODES, AccuracyError, Model, as_model, whole_number
from ..models.output import Result
from .degrees import DegreeLaw
from .population import NoStationaryLaw, Pair

_REMOTE_SHORTFALL = 0.3
_REMOTE_RATIO = 0.8


class Solution(Result):
    """The theory of a model in numbers. Each model's solution adds its own attributes.

    Attributes
    ----------
    n : int or None
        The size that the laws are for, or None for the limit of a large network.
    tolerance : float
        The relative error of the ccdf, where the theory is an approximation.
    """

    seed = None
    n: int | None = None
    tolerance = 0.0
    digits: int | None = None
    scalars: tuple[str, ...] = ()

    @property
    @abstractmethod
    def laws(self) -> dict[str, DegreeLaw]:
        """The degree laws to check a network against, under the network's names for them."""

    def row(self) -> dict[str, Any]:
        """The scalar results by name, with ``_in`` and ``_out`` for the sides of a pair."""
        row = {}
        for name in self.scalars:
            value = getattr(self, name)
            pair = isinstance(value, Pair)
            row |= {f"{name}_in": value[0], f"{name}_out": value[1]} if pair else {name: value}
        return row

    def convergence(self, name: str, n: int) -> float:
        """The factor by which a law's finite-size error shrinks from n/10 to n nodes.

        It is 1 where the limit is remote, so that no extrapolation from n can be trusted.
        """
        if self.n is not None:
            return 0.0
        now, before = (self.laws[name].shortfall(size) for size in (n, n / 10))
        ratio = now / before if now > 1e-3 else 0.0
        return 1.0 if now > _REMOTE_SHORTFALL or (ratio > _REMOTE_RATIO and now > 0.02) else ratio

    @property
    def regular(self) -> bool:
        """Whether no links condense, or are on the point of it."""
        return True

    @property
    def remote(self) -> bool:
        """Whether even networks of 1e8 nodes stay far from these laws."""
        return any(self.convergence(name, 10**8) == 1 for name in self.laws)

    def mean_history(self, node: dict[str, Any], arrival: int, t: Any) -> Any:
        """The mean degree, at rising sizes t, of a node with these values. `arrival` is from 1."""
        raise NoStationaryLaw(f"There is no theory for one node's history under {self.model}.")

    def notes(self) -> list[str]:
        """What a reader should know before quoting these numbers."""
        if not self.remote:
            return []
        return ["This limit is remote: a network of any size that can be grown stays far from it."]

    def summary(self) -> str:
        lines = [str(self.model) + (f" at n = {self.n:,}" if self.n else "")]
        for name in self.scalars:
            try:
                shown = self._shown(getattr(self, name))
            except AccuracyError as error:
                shown = f"unknown. {error}"
            lines.append(f"  {name.replace('_', ' '):16}{shown}")
        return "\n".join([*lines, *self.notes()])

    def _shown(self, value: Any) -> str:
        if isinstance(value, Pair):
            return f"in {self._shown(value[0])}, out {self._shown(value[1])}"
        return f"{value:.11g}" if isinstance(value, float) else str(value)

    def plot(self, ax: Any = None, largest: float = 1e4) -> Any:
        """Draw the ccdf of each degree on log-log axes, and return the axes."""
        import numpy as np

        from ..models.output import COLOURS, new_axes, plain

        ax = ax or new_axes()
        for (name, law), colour in zip(self.laws.items(), COLOURS, strict=False):
            last = min(largest, self.n or largest, law.known_until)
            k = np.unique(np.geomspace(max(law.least, 1), last).round())
            ccdf = law.ccdf(k)
            ax.loglog(k[ccdf > 1e-12], ccdf[ccdf > 1e-12], color=colour, label=name)
        ax.set(xlabel="k", ylabel="P(K ≥ k)", title=plain(self.model))
        ax.legend()
        return ax


@singledispatch
def solution_of(model: Model, n: int | None, digits: int | None) -> Solution:
    """Each model registers its solution here. It is for `n` nodes where there is such a theory."""
    raise TypeError(f"There is no theory for {model.word}.")


def solve(model: Model | str, n: int | None = None, digits: int | None = None) -> Any:
    r"""Solve a model's theory in numbers.

    For the fitness models this finds the root :math:`\mu > \zeta^*` of
    :math:`E[\eta/(\mu-\zeta)] = \ell`, or finds that there is none and links condense.

    Parameters
    ----------
    model : Model or str
    n : int, optional
        The number of nodes, for the ranking model. The others have a theory only for the limit of
        a large network, and refuse it.
    digits : int, optional
        Give the scalar results to this many digits, up to 500, as SymPy Floats computed by mpmath.

    Returns
    -------
    Solution
        It has `reduced_moment`, `exponent`, `phase`, `condensate` and `tail`, and the laws `degree`
        and `indegree`. A directed model has `indegree`, `outdegree` and `joint_pmf`, and its
        scalars are pairs ``(incoming, outgoing)``.

    Raises
    ------
    NoStationaryLaw
        If the degrees tend to no limit.
    AccuracyError
        If the result cannot be had to 1e-10, or to `digits`.

    Examples
    --------
    >>> from netgrowth import models, theory
    >>> round(theory.solve(models.Multiplicative(zeta="uniform(0, 1)")).exponent, 10)
    2.2550009749
    """
    model = as_model(model)
    model.require_values()
    n = None if n is None else whole_number("n", n, 2, MAX_NODES)
    digits = None if digits is None else whole_number("digits", digits, 1, MAX_DIGITS)
    solution = solution_of(model, n, digits)
    if solution.n != n:
        raise ValueError(
            f"{model.word} has a theory only for the limit of a large network, not at n = {n:,}. "
            "Leave out n, or use sweep to simulate that size."
        )
    return solution
