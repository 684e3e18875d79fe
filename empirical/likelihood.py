"""The ranking model's likelihood, with each node's hidden quality integrated out."""

import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from ..models import Ranking
from ..simulate.parallel import checkpoint
from . import kernels
from .history import History

FIRST_STEP = 50  # earlier steps choose among too few nodes for the approximations
# α, β, the prior's spread (1/shape or σ), and ln(1 + n/θ) for ageing exp(−age/θ).
NAMES = ("alpha", "beta", "spread", "decay")
_LIMITS = {"pareto": (0.02, 1 / 1.1), "lognormal": (0.02, 3.0)}


class Candidate(NamedTuple):
    """A family of models. A `ranker` of None has β = 0."""

    ranker: str | None
    prior: str
    ageing: bool


class Estimate(NamedTuple):
    """The best model of a family, with its parameters in the order of `NAMES`."""

    candidate: Candidate
    values: np.ndarray
    log_likelihood: float

    def memory(self, n: int) -> float:
        """θ, in nodes."""
        return n / math.expm1(self.values[3]) if self.values[3] > 0 else math.inf

    def model(self, history: History) -> Ranking:
        """The model itself."""
        alpha, beta, spread = (float(f"{value:.4g}") for value in self.values[:3])
        pareto, memory = self.candidate.prior == "pareto", self.memory(history.n)
        quality = f"pareto({1 / spread:.4g})" if pareto else f"lognormal(0, {spread})"
        ageing = f"exp(-{1 / memory:.4g}*age)" if memory < math.inf else None
        ranker = self.candidate.ranker or "indegree"
        return Ranking(alpha, beta, history.links, ranker, quality, ageing=ageing)


@cache
def _laguerre(links: int) -> tuple[np.ndarray, np.ndarray]:
    """Eight-point Gauss for Gamma(links + 1), from its Jacobi matrix: SciPy's weights overflow."""
    i = np.arange(8)
    nodes, vectors = np.linalg.eigh(
        np.diag(2.0 * i + links + 1) + np.diag(np.sqrt(i * (i + links))[1:], -1)
    )
    return nodes, vectors[0] ** 2


def prior_grid(prior: str, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Qualities of mean 1, and their weights."""
    if prior == "pareto":
        u = np.linspace(-2.2, 15, kernels.GRID)
        rise = np.logaddexp(0, u - np.exp(-u))  # −ln P(Q > q), crowded towards its hard lower end
        weights = np.exp(-rise) * special.expit(u - np.exp(-u)) * (1 + np.exp(-u))
        return (1 - spread) * np.exp(spread * rise), weights / weights.sum()
    z = np.linspace(-4.5, 5.5, kernels.GRID)
    weights = np.exp(-(z**2) / 2)
    return np.exp(spread * z - spread**2 / 2), weights / weights.sum()


def _decayed_sums(values: np.ndarray, ratio: float) -> np.ndarray:
    """Σ_{t > i} values[t]·ratio^(t − 1 − i) for each i."""
    from scipy.linalg.lapack import dtbtrs

    bands = np.ones((2, len(values)), order="F")
    bands[0] = -ratio
    return dtbtrs(bands, np.append(values[1:], 0), uplo="U", diag="U")[0]


class Likelihood:
    """ln L of one history. Stages keep their results, as a gradient changes few of them."""

    def __init__(self, history: History) -> None:
        self.history, n = history, history.n
        self._first = history.starts[FIRST_STEP]
        self._t, targets = history.sources[self._first :], history.targets[self._first :]
        self._steps, counts = np.unique(self._t, return_counts=True)
        self._step_starts = np.append(0, counts.cumsum())
        sizes, self._rule_of = np.unique(counts, return_inverse=True)
        self._rules = tuple(map(np.array, zip(*map(_laguerre, sizes.tolist()), strict=True)))
        self._age, self._by_target = self._t - 1 - targets, np.argsort(targets, kind="stable")
        self._target_starts = np.append(0, np.bincount(targets, minlength=n).cumsum())
        self._log_places = np.log(np.arange(1, n + 1))
        for stage in ("_by_place", "_by_quality", "_steps_stage"):
            setattr(self, stage, lru_cache(maxsize=4)(getattr(self, stage)))

    def _by_place(self, ranker: str | None, alpha: float) -> Any:
        """φ, the mean share of the ranking's weight over each target's tied places."""
        if ranker is None:
            return 0.0
        low, high = self.history.ties(ranker)[:, self._first :]
        tails = np.append(np.exp(-alpha * self._log_places[::-1]).cumsum()[::-1], 0)
        return (tails.take(low) - tails.take(high)) / (
            (high - low) * (tails[0] - tails).take(self._t)
        )

    def _by_quality(self, decay: float) -> tuple[np.ndarray, np.ndarray, float]:
        """Each target's share of the total at q = 1, that total by time, and a step's ageing."""
        rate = math.expm1(decay) / self.history.n
        ageing = np.exp(-np.minimum(rate * np.arange(self.history.n), 600))
        totals = np.append(1, ageing.cumsum())
        return ageing.take(self._age) / totals.take(self._t), totals, math.exp(-rate)

    def _steps_stage(self, ranker: str | None, alpha: float, beta: float, decay: float) -> Any:
        """The terms that do not depend on the prior, with each link's share and node's exposure."""
        shares, totals, ratio = self._by_quality(decay)
        by_quality = (1 - beta) * shares
        chance = beta * self._by_place(ranker, alpha) + by_quality
        tau, pressure = np.empty(len(self._steps)), np.zeros(self.history.n)
        total = kernels.distinctness(chance, self._step_starts, self._rule_of, *self._rules, tau)
        total += (1 - beta) * tau.sum() + np.log(chance).sum()
        pressure[self._steps] = (1 - beta) * tau / totals[self._steps]
        return total, (by_quality / chance).take(self._by_target), _decayed_sums(pressure, ratio)

    def __call__(
        self, candidate: Candidate, values: Any, posterior: np.ndarray | None = None
    ) -> float:
        checkpoint()
        alpha, beta, spread, decay = map(float, values)
        total, share, exposure = self._steps_stage(candidate.ranker, alpha, beta, decay)
        work, grid = np.empty((2, kernels.GRID)), prior_grid(candidate.prior, spread)
        out = work[:0] if posterior is None else posterior
        return total + kernels.marginal(share, self._target_starts, exposure, *grid, work, out)

    def _space(self, candidate: Candidate) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which parameters are free, their bounds, and a unit near each one's standard error."""
        ranked, n = candidate.ranker is not None, self.history.n
        bounds = np.array([(0, 6), (0, 0.999), _LIMITS[candidate.prior], (0, math.log(n / 2))])
        units = np.array([2.0, 1.5, 2.5, 4.0]) / math.sqrt(len(self._t))
        return np.array([ranked, ranked, True, candidate.ageing]), bounds, units

    def maximise(self, candidate: Candidate, start: Any, precision: float = 0.01) -> Estimate:
        """Climb from `start` until a step gains less than `precision`."""
        free, bounds, units = self._space(candidate)
        values, unit = np.where(free, np.clip(start, *bounds.T), [1, 0, 0, 0]), units[free]

        def loss(point: np.ndarray) -> float:
            values[free] = point * unit
            return -self(candidate, values)

        ftol = precision / (len(self._t) * math.log(self.history.n))  # relative to about ln L
        options = {"ftol": ftol, "gtol": math.sqrt(precision) / 3, "eps": 2e-3, "maxfun": 600}
        limits = bounds[free] / unit[:, None]
        found = optimize.minimize(
            loss, values[free] / unit, method="L-BFGS-B", bounds=limits, options=options
        )
        values[free] = found.x * unit
        return Estimate(candidate, values, -float(found.fun))

    def _slope(self, candidate: Candidate, values: np.ndarray) -> tuple[float, np.ndarray]:
        free, _, units = self._space(candidate)
        here, nudges = self(candidate, values), np.diag(2e-3 * units)[free]
        return here, np.array(
            [(self(candidate, values + d) - here) / d.sum() for d in nudges[::-1]]
        )[::-1]

    def curvature(self, estimate: Estimate) -> np.ndarray:
        """Minus the Hessian in the free parameters."""
        (free, _, units), (candidate, values, _) = self._space(estimate.candidate), estimate
        steps = np.diag(np.where(values > 0.9, -0.1, 0.1) * units)[free]
        slope = self._slope(candidate, values)[1]
        rows = np.array([(slope - self._slope(candidate, values + d)[1]) / d.sum() for d in steps])
        return (rows + rows.T) / 2

    def refit(self, near: Estimate, curvature: np.ndarray) -> Estimate:
        """The maximum for data like those that gave `near`, by Newton's method."""
        (free, bounds, _), values, last = self._space(near.candidate), near.values.copy(), -np.inf
        for _ in range(5 if np.linalg.eigvalsh(curvature).min() > 0 else 0):
            height, slope = self._slope(near.candidate, values)
            step = np.linalg.solve(curvature, slope)
            if height < last:
                break
            values[free], last = values[free] + step, height
            if np.any((values < bounds[:, 0]) | (values > bounds[:, 1])):
                break
            if step @ slope < 0.5:  # what is left is a small part of a standard error
                return Estimate(near.candidate, values, height + float(step @ slope) / 2)
        return self.maximise(near.candidate, near.values, 0.05)
