"""The ccdf of one degree against its law.

A finite network differs from the limit law. That bias falls by some *ratio* each decade of n, so
the change from n/10 to n nodes gives the *drift* that is still to come.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...simulate import share_at_least
from ...theory import Solution
from ..judge import Check, Finding
from ..replicates import Replicate
from ..verdicts import Verdict, mean_and_error

if TYPE_CHECKING:
    import pandas as pd

_LEAST_NODES = 100  # at or above a degree, in each network, for that degree to be compared
_LINKS_PER_HUNDRED = 3  # with more links, the start graph shapes more than that many nodes
_DEGREE_STEP = 1.5  # the factor between the degrees that are compared
_LEAST_POINTS = 2
_COARSEST = 0.05  # the relative resolution that an agreement must have at its best degree
_COARSEST_IF_REMOTE = _COARSEST / 5
_LEAST_RATIO = 0.4  # a floor under the theory's estimate of the ratio
_REMEDY = "Use a larger n or more replicates."
_WHOLE_COUNTS = 5  # nodes, over all networks, by which whole counts may miss a smooth law


class Prediction(NamedTuple):
    """The law's ccdf at the check's degrees, and how far it can be trusted at this size.

    Attributes
    ----------
    ratio : float
        The factor on the bias in each decade. It is 0 where no drift is allowed for.
    remote : bool
        Whether the limit is too far off for any extrapolation.
    least_share : float
        Of nodes, for a degree to be compared.
    """

    ccdf: np.ndarray
    ratio: float
    remote: bool
    least_share: float
    regular: bool
    tolerance: float


class DegreeLawCheck(Check[Solution, Prediction, "pd.DataFrame"]):
    """P(K ≥ k) for the solution's law called `name`, in networks of n nodes."""

    def __init__(self, solution: Solution, name: str, n: int) -> None:
        self.name = name
        self.n = n
        self._drifts = solution.n is None
        law = solution.laws[name]
        steps = np.round(_DEGREE_STEP ** np.arange(np.log(n) / np.log(_DEGREE_STEP))).astype(int)
        degrees = law.least + np.union1d([0, 1, 2, 3, 4], steps)
        self.degrees = degrees[degrees <= law.known_until]

    def predict(self, theory: Solution) -> Prediction:
        law = theory.laws[self.name]
        ratio = theory.convergence(self.name, self.n)
        remote = ratio == 1
        least_nodes = _LEAST_NODES
        if self._drifts:
            least_nodes *= max(1, law.links / _LINKS_PER_HUNDRED)
        return Prediction(
            ccdf=law.ccdf(self.degrees),
            ratio=max(ratio, _LEAST_RATIO) if self._drifts and not remote else 0,
            remote=remote,
            least_share=least_nodes / self.n,
            regular=theory.regular,
            tolerance=theory.tolerance,
        )

    def measure(self, replicate: Replicate) -> np.ndarray:
        """The ccdf at n nodes, and under it that at n/10."""
        networks = replicate.network, replicate.smaller if self._drifts else replicate.network
        return np.array([share_at_least(getattr(g, self.name), self.degrees) for g in networks])

    def points(self, prediction: Prediction) -> int:
        above_least = prediction.ccdf[1:]  # the ccdf at the least degree is 1 whatever happens
        return int((above_least >= prediction.least_share).sum())

    def assess(
        self, prediction: Prediction, measured: np.ndarray, alarm: float
    ) -> Finding["pd.DataFrame"]:
        rows = self._rows(prediction, measured, alarm)
        verdict, reason = self._verdict(rows[rows.compared], prediction)
        return Finding(verdict, reason, rows.drop(columns=["close", "resolution"]))

    def _rows(self, prediction: Prediction, measured: np.ndarray, alarm: float) -> "pd.DataFrame":
        import pandas as pd

        predicted, ratio = prediction.ccdf, prediction.ratio
        now = measured[:, 0]
        before = measured[:, 1]
        mean, error = mean_and_error(now)
        limit, limit_error = mean_and_error(now + (now - before) * ratio / (1 - ratio))

        slack = prediction.tolerance * predicted + _WHOLE_COUNTS / (self.n * len(measured))
        margin = alarm * error + slack
        limit_margin = np.maximum(alarm * limit_error + slack, margin)
        low = np.minimum(mean - margin, limit - limit_margin)
        high = np.maximum(mean + margin, limit + limit_margin)
        # To agree, the theory must lie in a band whose margin is halfway between the two.
        half_band = np.abs(limit - mean) / 2 + (margin + limit_margin) / 2
        smaller_share = np.maximum(np.minimum(predicted, 1 - predicted), 1e-300)
        columns = {
            "law": self.name,
            "k": self.degrees,
            "theory": predicted,
            "simulated": mean,
            "error": error,
            "drift": limit - mean,
            "low": low,
            "high": high,
            "compared": np.maximum(predicted, mean) >= prediction.least_share,
            "close": np.abs(predicted - (mean + limit) / 2) <= half_band,
            "resolution": (high - low) / 2 / smaller_share,
        }
        return pd.DataFrame(columns)

    def _verdict(self, compared: "pd.DataFrame", prediction: Prediction) -> tuple[Verdict, str]:
        informative = compared[compared.theory < 1]
        best = informative.resolution.min()
        all_close = compared.close.all()
        matches_anyway = prediction.regular and all_close and best <= _COARSEST_IF_REMOTE
        if prediction.remote and not matches_anyway:
            return "inconclusive", (
                f"The theory says that the {self.name} law is still far from its limit at this "
                "size, so a simulation can neither confirm nor refute it."
            )
        outside = compared[(compared.theory < compared.low) | (compared.theory > compared.high)]
        if len(outside):
            misses = (outside.theory - outside.simulated).abs() / (outside.high - outside.low)
            row = outside.iloc[int(misses.argmax())]
            return "disagrees", (
                f"P({self.name} ≥ {row.k}) is {row.simulated:.5g} ± {row.error:.2g} against "
                f"{row.theory:.5g} in theory, which sampling error and finite size cannot explain."
            )
        if len(informative) < _LEAST_POINTS or not best <= _COARSEST:
            return "inconclusive", f"The run is too small to tell. {_REMEDY}"
        if not all_close:
            return "inconclusive", (
                f"The {self.name} law differs from theory by an amount that finite size may or may "
                f"not explain. {_REMEDY}"
            )
        return "agrees", (
            f"The {self.name} law matches up to k = {compared.k.max()}, at best to within "
            f"{best:.1%}."
        )
