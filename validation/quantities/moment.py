"""The total rate of all nodes, against the root of the implicit equation.

The total for each link tends to μ, and where the exponent follows from μ that measures it, with no
fit to a tail. This is the one check of a limit, which a finite network may not have reached.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...models import Model, Ranking
from ...simulate.replay import Hidden
from ...theory import Solution
from ..judge import Check, Finding
from ..replicates import Replicate
from ..verdicts import MORE_DATA, Verdict, critical_t, mean_and_error

if TYPE_CHECKING:
    import pandas as pd

_SIZES = 31  # at which the approach is followed
_WINDOW = 1000  # the factor between the first of them and n
_REACHED = 0.005  # a relative gap in μ, beyond sampling error, that counts as none
_COARSEST = 0.05  # the relative margin beyond which an agreement says nothing
_SAFETY = 2  # on the bound for what finite size can explain
_FIRST_ORDER = 0.5  # that bound is one of first order, and says nothing once it is this large


class _Measure(NamedTuple):
    mu: np.ndarray  # at each size
    old_share: float  # of the final total rate, held by the nodes from before the window


class Approach(NamedTuple):
    """μ at each size, and the exponent at the last. That is NaN where μ does not set it."""

    table: "pd.DataFrame"
    exponent: float
    error: float


def no_approach() -> Approach:
    """What stands for one that was not measured."""
    import pandas as pd

    table = pd.DataFrame({"law": [""], "t": 0, "ratio": 0.0, "error": 0.0})
    return Approach(table[:0], math.nan, math.nan)


def moment_checks(
    model: Model,
    solution: Solution | None,
    no_theory: str,
    n: int,
    rests_on: Sequence[Check[Any, Any]],
) -> list[Check[Any, Approach]]:
    """One for each implicit equation, or one that says why there is none."""
    if solution:
        return [_MomentCheck(solution, name, n, rests_on) for name in solution.moments]
    return [] if isinstance(model, Ranking) else [_NoLimit(no_theory)]


class _NoLimit(Check[None, Approach]):
    name = "limit"

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def measure(self, replicate: Replicate) -> None:
        return None

    def assess(self, measured: list[None], false_alarm: float) -> Finding[Approach]:
        return Finding("inconclusive", f"Not checked. {self.reason}")


class _MomentCheck(Check[_Measure, Approach]):
    """The implicit equation behind the degree called `law`, in networks of n nodes."""

    confirms = False

    def __init__(
        self, solution: Solution, law: str, n: int, rests_on: Sequence[Check[Any, Any]]
    ) -> None:
        self.rests_on = rests_on
        self.law = law
        self.moment = solution.moments[law]
        self.shortfall = solution.laws[law].shortfall(n)
        subject = "moment" if math.isnan(self.moment.exponent) else "exponent"
        self.name = subject if law == "degree" else f"{law} {subject}"
        self.sizes = np.unique(np.geomspace(max(n // _WINDOW, 1), n, _SIZES).round().astype(int))

    def measure(self, replicate: Replicate) -> _Measure:
        clock = replicate.replay.clocks.get(self.law)
        if clock is None:
            raise Hidden(f"The replay of {type(replicate.model).__name__} has no rates.")
        choices = clock.choices
        if not len(choices.chosen):
            return _Measure(np.full(len(self.sizes), np.nan), math.nan)
        start = replicate.replay.start
        steps = np.minimum(choices.joins[self.sizes - 1], choices.steps - 1)
        before_start = start * len(choices.chosen) / max(choices.n - start, 1)
        mu = clock.totals[steps] / (before_start + choices.starts[steps])
        final_rates = clock.rates.at(choices.received)
        old = max(self.sizes[0], start)
        old_share = final_rates[:old].sum() / max(final_rates.sum(), np.finfo(float).tiny)
        return _Measure(np.where(self.sizes >= start, mu, np.nan), old_share)

    def assess(self, measured: list[_Measure], false_alarm: float) -> Finding[Approach]:
        import pandas as pd

        ratios, errors = mean_and_error(np.array([m.mu for m in measured]) / self.moment.mu)
        columns = {"law": self.law, "t": self.sizes, "ratio": ratios, "error": errors}
        ratio = float(ratios[-1])
        error = float(errors[-1])
        power = self.moment.exponent - 1
        approach = Approach(pd.DataFrame(columns).dropna(), 1 + power * ratio, power * error)
        if math.isnan(ratio):
            return Finding("inconclusive", f"The run is too small to tell. {MORE_DATA}", approach)

        # Had μ been steady through the window, the equation would hold for the nodes that came in
        # it. So the gap is bounded by μ's range there, by the share of the older nodes, and by the
        # share that the limit law gives to such nodes.
        old_share = np.mean([measure.old_share for measure in measured])
        finite_size = _SAFETY * (np.ptp(approach.table.ratio) + old_share + self.shortfall)
        margin = critical_t(false_alarm, 1, len(measured)) * error + _REACHED
        verdict, remark = self._verdict(abs(math.log(ratio or 1e-300)), margin, finite_size)
        return Finding(verdict, f"{self._figures(ratio, error)} {remark}".rstrip(), approach)

    def _verdict(self, gap: float, margin: float, finite_size: float) -> tuple[Verdict, str]:
        phase = self.moment.phase
        is_bounded = phase == "regular" and finite_size < _FIRST_ORDER
        if is_bounded and gap > margin + finite_size:
            return "disagrees", "Finite size cannot explain the gap."
        if gap > margin:
            slow = "" if phase == "regular" else f", as is usual in the {phase} phase"
            return "inconclusive", f"The limit is not reached at this size{slow}."
        if margin > _COARSEST:
            return "inconclusive", "The networks differ too much to tell if the limit is reached."
        return "agrees", ""

    def _figures(self, ratio: float, error: float) -> str:
        m = self.moment.reduced_moment
        power = self.moment.exponent - 1
        if math.isnan(power):
            return f"Measured m = {ratio * m:.4g} ± {error * m:.1g}, against {m:.4g}."
        gamma = f"γ = {1 + power * ratio:.3f} ± {power * error:.3f}"
        return f"Measured {gamma} and m = {ratio * m:.4g}, against {1 + power:.3f} and {m:.4g}."
