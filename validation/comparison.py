"""The outcome of comparing some networks with a model."""

import math
from contextlib import suppress
from dataclasses import dataclass
from textwrap import fill
from typing import TYPE_CHECKING

from ..models import AccuracyError, Model
from ..models.output import Result, plain
from ..simulate import Seed
from ..theory import NoStationaryLaw, Pair, Solution
from .delta import DeltaFit
from .judge import LINE, check_lines
from .plots import COMPARISON_INCHES, draw_comparison
from .quantities import TailSeen
from .verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The outcome of `compare`.

    Attributes
    ----------
    verdict : str
        ``"agrees"``, ``"disagrees"`` or ``"inconclusive"``.
    reason : str
        Why, in a few sentences. Under an agreement they say what was not reached or not checked.
    checks : DataFrame
        A row for each `check`, with its own `verdict` and `reason`.
    exponent : float or Pair
        γ as measured from the total rate at this size. It is NaN where γ does not follow from the
        total rate, or the networks are not known to follow the rule.
    exponent_error : float or Pair
        Its standard error.
    table : DataFrame
        A row for each degree: the ccdf in `theory` at this size and as `simulated`, the standard
        `error` of their difference, the range from `low` to `high` in which the theory must lie,
        the ccdf in the `limit`, and whether the degree is `compared`. `theory` is NaN where it may
        err by over 10%.
    tallies : DataFrame
        Observed and expected counts over all the networks, as in `Audit.table`.
    approach : DataFrame
        At sizes `t`, the `ratio` of the measured moment to its limit, and its `error`.
    tails : list of TailSeen
        For each degree: the `xmin` of a power-law fit, the exponent `seen`, its `error`, and the
        one that is `expected` at this size.
    delta : DeltaFit or None
        The δ-fits of a ranking model in which quality varies.
    against : Model
        The model that the networks were held to.
    solution : Solution or None
        Its theory, if it has one.
    """

    model: Model
    against: Model
    seed: Seed
    n: int
    replicates: int
    solution: Solution | None
    verdict: Verdict
    reason: str
    checks: "pd.DataFrame"
    exponent: float | Pair[float]
    exponent_error: float | Pair[float]
    table: "pd.DataFrame"
    tallies: "pd.DataFrame"
    approach: "pd.DataFrame"
    tails: list[TailSeen]
    delta: DeltaFit | None

    _inches = COMPARISON_INCHES

    def _rows(self) -> "pd.DataFrame":
        compared = self.table[self.table.compared]
        return (compared if len(compared) else self.table).drop(columns="compared")

    def summary(self) -> str:
        networks = f"{self.replicates} networks of {self.n:,} nodes"
        if self.against != self.model:
            networks += f" from {self.model}"
        head = f"Verdict: {self.verdict}. {networks} against {self.against}, seed {self.seed}."
        tails = [fill(self._of_tail(tail), LINE) for tail in self.tails]
        notes = self.solution.notes() if self.solution and self.solution.remote else []
        return "\n".join([head, *check_lines(self.checks), *notes, *tails])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ccdfs, their difference and the moment's approach. Return the upper axes."""
        title = f"{plain(self.against)}\nn = {self.n:,}: {self.verdict}"
        return draw_comparison(self.table, self.approach, self.n * self.replicates, title, ax)

    def _of_tail(self, tail: TailSeen) -> str:
        text = (
            f"A power-law fit to the {tail.law}s from k = {tail.xmin:,} sees {tail.seen:.3f} ± "
            f"{tail.error:.3f}."
        )
        if not math.isnan(tail.expected):
            text += f" At this size it should see {tail.expected:.3f}."
        true = self._true_exponent(tail.law)
        if true == math.inf:
            return f"{text} The true tail is no power law."
        return text if math.isnan(true) else f"{text} The true exponent is {true:.3f}."

    def _true_exponent(self, law: str) -> float:
        with suppress(NoStationaryLaw, AccuracyError):
            if self.solution and law in self.solution.laws:
                exponent = self.solution.exponent
                by_side = exponent if isinstance(exponent, Pair) else [exponent]
                return float(by_side[list(self.solution.laws).index(law)])
        return math.nan
