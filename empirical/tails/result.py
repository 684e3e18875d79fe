"""`TailFit`: what `tail` returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...models import Model
from ...models.output import CCDF, COLOURS, Result, new_axes, plain
from ...simulate import Seed, plot_ccdf
from ...simulate.power_laws import RELIABLE_SIZE, Estimate
from .lognormal import LognormalFit, fit_lognormal
from .resampling import Errors, Resampling

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RULED_OUT = 0.1  # their threshold for the p-value
_SIGNIFICANT = 0.05  # for the lognormal
_LEAST_SHOWN = 0.001  # of its p-value, whose χ² law is only approximate far out
_CURVE_POINTS = 100


@dataclass(frozen=True, eq=False, repr=False)
class TailFit(Result):
    """The outcome of `tail`. The errors and the tests are computed when they are first asked for.

    Attributes
    ----------
    kind : str
        What was fitted: ``"degree"``, ``"indegree"``, ``"outdegree"``, or ``"value"`` for an array.
    degrees : ndarray
        All the values, zeros included.

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth import empirical
    >>> found = empirical.tail(np.random.default_rng(1).zipf(2.5, 10_000), xmin=1, rng=1)
    >>> f"{found.exponent:.2f} ± {found.error:.2f}", found.size
    ('2.52 ± 0.02', 10000)
    """

    model: Model | None
    seed: Seed
    kind: str
    degrees: np.ndarray
    _found: Estimate
    _resampling: Resampling

    @property
    def exponent(self) -> float:
        """γ, in P(k) ∝ k^−γ."""
        return self._found.law.exponent

    @property
    def xmin(self) -> int:
        """The least value in the tail."""
        return int(self._found.law.xmin)

    @property
    def size(self) -> int:
        """The number of values in the tail."""
        return self._resampling.tally.at_least(self.xmin).size

    @property
    def distance(self) -> float:
        """The greatest gap between the tail's ccdf and the law's, at the values that occur."""
        return self._found.distance

    @cached_property
    def _errors(self) -> Errors:
        return self._resampling.errors()

    @property
    def error(self) -> float:
        """The standard error of the exponent, which includes the doubt about xmin."""
        return self._errors.exponent

    @property
    def xmin_error(self) -> float:
        """The standard error of xmin."""
        return self._errors.xmin

    @cached_property
    def p_value(self) -> float:
        """The chance that a true power law would be fitted as poorly. Under 0.1 rules one out."""
        return self._resampling.p_value(self._found)

    @cached_property
    def lognormal(self) -> LognormalFit:
        """The likeliest lognormal on the same tail, and whether it is better."""
        return fit_lognormal(self._resampling.tally.at_least(self.xmin), self._found.law)

    def row(self) -> dict[str, object]:
        """Every figure by name, for a table."""
        names = "kind", "exponent", "error", "xmin", "xmin_error", "size", "distance", "p_value"
        lognormal = {f"lognormal_{name}": value for name, value in self.lognormal._asdict().items()}
        power_law = {name: getattr(self, name) for name in names}
        return {**power_law, **lognormal, "seed": self.seed}

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the ccdf with the fitted law on log-log axes, and return the axes."""
        axes: Axes = ax or new_axes()
        plot_ccdf(axes, self.degrees, ".", color=COLOURS[0], label="data")
        k = np.unique(np.geomspace(self.xmin, self.degrees.max(), _CURVE_POINTS).round())
        share = self.size / len(self.degrees)
        label = f"γ = {self.exponent:.3f}, from k = {self.xmin:,}"
        axes.plot(k, share * self._found.law.ccdf(k), color=COLOURS[1], label=label)
        axes.set(xlabel=f"{self.kind} $k$", ylabel=CCDF, title=plain(self.model or ""))
        axes.legend()
        return axes

    def summary(self) -> str:
        is_given = self._resampling.given_xmin is not None
        doubt = "as given" if is_given else f"± {self.xmin_error:,.1f}"
        outcome = "ruled out" if self.p_value < _RULED_OUT else "not ruled out"
        lines = [
            f"For the {self.kind}s, a power law is {outcome}: p = {self.p_value:.3f}, from "
            f"{self._resampling.resamples:,} resamples with seed {self.seed}.",
            f"The nearest has the exponent {self.exponent:.4f} ± {self.error:.4f}.",
            f"It starts at {self.xmin:,} {doubt}, and covers {self.size:,} of the "
            f"{len(self.degrees):,}.",
            self._line_on_lognormal(),
        ]
        if self.size < RELIABLE_SIZE:
            lines.append(f"A tail of under {RELIABLE_SIZE} values is too small to rely on.")
        return "\n".join(lines)

    def _line_on_lognormal(self) -> str:
        gain, p_value, _, _ = self.lognormal
        outcome = "better" if p_value < _SIGNIFICANT else "not shown to be better"
        shown = f"= {p_value:.3f}" if p_value >= _LEAST_SHOWN else f"< {_LEAST_SHOWN}"
        return f"A lognormal is {outcome}: it gains {gain:,.1f} in ln L, p {shown}."
