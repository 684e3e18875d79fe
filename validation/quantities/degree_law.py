"""The ccdf of one degree, against what each network should have at its size."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...models import Model, law
from ...simulate import share_at_least
from ...simulate.power_laws import PowerLaw
from ...theory import Solution
from ..judge import Check, Finding
from ..replicates import Replicate
from ..verdicts import MORE_DATA, Verdict, critical_t, mean_and_error
from .expected_degrees import Expected, expected_degrees, start_allowance, stated_law
from .tail_fit import TailSeen, fitted_tail, tail_seen

if TYPE_CHECKING:
    import pandas as pd

_ROUND_NUMBERS = np.outer(10 ** np.arange(9), [1, 1.5, 2, 3, 5, 7]).astype(int)
_FIRST_DEGREES = np.arange(5)  # above the least, all of which are compared
_LEAST_NODES = 5  # at or above a degree, in each network, for a mean over few to be near normal
_WHOLE_COUNTS = 5  # nodes, over all networks, by which whole counts may miss a smooth law
_MOST_ALLOWANCE = 0.1  # a theory that may err by more is neither compared nor shown
_LEAST_POINTS = 2
_LOOSEST = 0.5  # a relative margin beyond which a degree is not worth a mention
_COARSEST = 0.05  # the relative margin that an agreement must have at its best degree


class _Measure(NamedTuple):
    ccdf: np.ndarray
    expected: Expected | None
    start_allowance: int
    tail: PowerLaw | None


class Degrees(NamedTuple):
    """A row for each degree, and what a power-law fit sees."""

    table: "pd.DataFrame"
    tail: TailSeen | None


class DegreeLawCheck(Check[_Measure, Degrees]):
    """P(K ≥ k) for the degree called `law`, in networks of n nodes."""

    def __init__(self, model: Model, solution: Solution | None, law: str, n: int) -> None:
        self.name = f"{law.replace('_', ' ')} law"
        self.law = law
        self.n = n
        least = _least_degree(model, law)
        degrees = np.union1d(least + _FIRST_DEGREES, _ROUND_NUMBERS)
        self.degrees = degrees[(degrees >= least) & (degrees <= least + max(n, 4))]
        self.stated = None
        if solution and law in solution.laws:
            self.stated = stated_law(solution, law, n, self.degrees)

    def measure(self, replicate: Replicate) -> _Measure:
        degrees = getattr(replicate.network, self.law)
        expected = expected_degrees(replicate, self.law, self.degrees, self.stated)
        tail = fitted_tail(degrees) if self.law.endswith("degree") else None
        ccdf = share_at_least(degrees, self.degrees)
        return _Measure(ccdf, expected, start_allowance(replicate), tail)

    def assess(self, measured: list[_Measure], false_alarm: float) -> Finding[Degrees]:
        table = self._table(measured, false_alarm)
        verdict, reason = self._verdict(table, measured[0].expected)
        fits = [measure.tail for measure in measured]
        holds_until = table.k[table.holds].to_numpy().max(initial=0)
        if verdict == "disagrees":  # the clocks of such networks foretell nothing of a fit
            holds_until = 0
        tail = tail_seen(self.law, fits, self.degrees, table.theory.to_numpy(), holds_until)
        table["theory"] = table.theory.where(table.holds)
        shown = table[table.compared | (table.simulated > 0)].drop(columns="holds")
        return Finding(verdict, reason, Degrees(shown, tail))

    def _table(self, measured: list[_Measure], false_alarm: float) -> "pd.DataFrame":
        import pandas as pd

        unknown = np.full(len(self.degrees), np.nan)
        nothing = Expected(unknown, unknown, "")
        ccdfs = np.array([measure.ccdf for measure in measured])
        expected = np.array([(measure.expected or nothing).ccdf for measure in measured])
        allowance = np.mean([(measure.expected or nothing).allowance for measure in measured], 0)
        simulated = ccdfs.mean(axis=0)
        theory = expected.mean(axis=0)
        _, error = mean_and_error(ccdfs - np.nan_to_num(expected))  # each against its own

        is_common = self.n * np.maximum(theory, simulated) >= _LEAST_NODES
        holds = allowance <= _MOST_ALLOWANCE
        compared = is_common & holds
        alarm = critical_t(false_alarm, compared.sum(), len(measured))
        spare_nodes = _WHOLE_COUNTS / len(measured) + measured[0].start_allowance
        margin = alarm * error + np.where(compared, allowance, 0) * theory + spare_nodes / self.n
        is_limit = self.stated and self.stated.is_limit
        columns = {
            "law": self.law,
            "k": self.degrees,
            "theory": theory,
            "simulated": simulated,
            "error": error,
            "low": simulated - margin,
            "high": simulated + margin,
            "limit": self.stated.expected.ccdf if self.stated and is_limit else unknown,
            "compared": compared,
            "holds": holds,
        }
        return pd.DataFrame(columns)

    def _verdict(self, table: "pd.DataFrame", expected: Expected | None) -> tuple[Verdict, str]:
        if expected is None:
            return "inconclusive", "Not checked. There is no theory for it."
        compared = table[table.compared]
        margin = (compared.high - compared.low) / 2
        miss = (compared.simulated - compared.theory).abs()
        if (miss > margin).any():
            row = compared.iloc[int((miss / margin).argmax())]
            return "disagrees", (
                f"P({self.law} ≥ {row.k}) is {row.simulated:.5g} ± {row.error:.2g}, against "
                f"{row.theory:.5g} from {expected.source}."
            )

        telling = compared[(compared.theory > 0) & (compared.theory < 1 - 1 / self.n)]
        smaller_share = np.minimum(telling.theory, 1 - telling.theory)
        if len(telling) < _LEAST_POINTS or (margin / smaller_share).min() > _COARSEST:
            if not table.holds.iloc[: 1 + _LEAST_POINTS].all():
                return "inconclusive", (
                    f"Not checked. A few nodes weigh too much here for {expected.source} to hold."
                )
            return "inconclusive", f"The run is too small to tell. {MORE_DATA}"

        relative = (margin / telling.theory).dropna()
        last = relative.index[relative <= max(_LOOSEST, relative.min())][-1]
        return "agrees", (
            f"It matches {expected.source}, with a margin from {relative.iloc[0]:.1%} at k = "
            f"{telling.k.iloc[0]} to {relative[last]:.0%} at k = {telling.k[last]:,}."
        )


def _least_degree(model: Model, name: str) -> int:
    """The degree with which the poorest newcomer arrives."""
    return int(min(law(model.fields.get("links", 0)).lows)) if name == "degree" else 0
