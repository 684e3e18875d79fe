"""Maximising the likelihood over one family of models."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize

from ...models import Ranking
from ..families.ranking import SPREADS, Candidate, Evaluation, Likelihood
from ..history import History

_BETAS = 1e-6, 1 - 1e-6  # at either end, one kind of link would be impossible
_LOW, _HIGH = -0.01, 1.05  # ln L is nearer a quadratic in ln((β − low)/(high − β)) than in β
_STRIDES = np.array([0.5, 1.0, 0.25, 1.0, 0.4])  # the longest step in each parameter


class Estimate(NamedTuple):
    """The best model of a family. Its `values` are those that `Likelihood` takes."""

    candidate: Candidate
    values: np.ndarray
    log_likelihood: float
    state: np.ndarray  # where to start the likelihood's iteration nearby

    def memory(self, n: int) -> float:
        """θ, in nodes."""
        return n / math.expm1(self.values[3]) if self.values[3] > 0 else math.inf

    @property
    def power(self) -> float:
        """γ in the ageing (1 + age/(γθ))^−γ, which is infinite for exp(−age/θ)."""
        return 1 / self.values[4] if self.values[4] > 1e-3 else math.inf

    def model(self, history: History) -> Ranking:
        """The model itself."""
        alpha, beta, spread = (float(f"{round(value, 5):.4g}") for value in self.values[:3])
        pareto, memory = self.candidate.prior == "pareto", self.memory(history.n)
        quality = f"pareto({1 / spread:.4g})" if pareto else f"lognormal(0, {spread})"
        ageing = f"exp(-{1 / memory:.4g}*age)" if memory < math.inf else None
        if ageing and self.power < math.inf:
            ageing = f"(1 + {self.values[4] / memory:.4g}*age)**-{self.power:.4g}"
        ranker = self.candidate.ranker or "indegree"
        return Ranking(alpha, beta, history.links, ranker, quality, ageing=ageing)


def _stretched(values: Any) -> np.ndarray:
    alpha, beta, *rest = values
    return np.array([alpha, math.log((beta - _LOW) / (_HIGH - beta)), *rest]) / _STRIDES


class Surface:
    """ln L over a family's free parameters.

    Without `spread`, the qualities are as near equal as the prior allows.

    It is climbed by BFGS steps in a trust region. SciPy's optimisers cannot take values that are
    rough far from the top, and their long trial steps can carry q̄ to another solution.
    """

    def __init__(self, likelihood: Likelihood, candidate: Candidate, spread: bool = True) -> None:
        self.likelihood, self.candidate = likelihood, candidate
        ranked, ageing = candidate.ranker is not None, candidate.ageing
        self._free = np.array([ranked, True, spread, ageing > 0, ageing > 1])
        decays = 0, math.log(10 * likelihood.history.n)
        self._bounds = np.array([(0, 6), _BETAS, SPREADS[candidate.prior], decays, (0, 4)]).T
        self._low, self._high = map(self._point, self._bounds)

    def _point(self, values: Any) -> np.ndarray:
        return _stretched(np.clip(values, *self._bounds))[self._free]

    def _values(self, point: np.ndarray) -> np.ndarray:
        values = self._bounds[0].copy()
        values[self._free] = point * _STRIDES[self._free]
        values[1] = _HIGH - (_HIGH - _LOW) / (1 + math.exp(values[1]))
        return np.clip(values, *self._bounds)

    def _slope(self, point: np.ndarray, found: Evaluation) -> np.ndarray:
        beta = self._values(point)[1]
        stretch = [1, (beta - _LOW) * (_HIGH - beta) / (_HIGH - _LOW), 1, 1, 1]
        return (found.gradient * _STRIDES * stretch)[self._free]

    def _step(self, point: Any, slope: Any, curvature: Any, radius: float) -> tuple[Any, float]:
        """The best step on a quadratic within the bounds and the radius, and what it would gain."""
        sizes, axes = np.linalg.eigh(curvature)
        roots = np.sqrt(np.maximum(sizes, 1e-3))
        box = np.maximum(self._low - point, -radius), np.minimum(self._high - point, radius)
        step = optimize.lsq_linear((axes * roots).T, slope @ axes / roots, box, "bvls").x
        return step, float(step @ slope - np.square(step @ axes * roots).sum() / 2)

    def maximise(self, start: Any, state: Any, precision: float, curvature: Any = None) -> Estimate:
        """Climb from the values `start` until less than about `precision` is left to gain."""
        # A guessed curvature must foresee a small gain twice running to be believed.
        point, radius, trust = self._point(start), 1.0, int(curvature is not None)
        if curvature is None:
            curvature = np.eye(len(point)) * self.likelihood.links / 200

        def at(point: np.ndarray, state: Any) -> tuple[Evaluation, np.ndarray]:
            def tolerance(found: Evaluation) -> float:
                gain = self._step(point, self._slope(point, found), curvature, 1)[1]
                return max(precision, gain) / 30

            found = self.likelihood(self.candidate, self._values(point), state, tolerance)
            return found, self._slope(point, found)

        here, slope = at(point, state)
        for _ in range(50):
            step, expected = self._step(point, slope, curvature, radius)
            trust = trust + 1 if expected < precision else 0
            if trust > 1 or expected < precision / 100:
                height = here.log_likelihood + expected
                return Estimate(self.candidate, self._values(point + step), height, here.state)
            there, new_slope = at(point + step, here.state)
            curvature = _updated(curvature, step, slope - new_slope)
            gain = there.log_likelihood - here.log_likelihood
            if gain > -precision / 3:
                point, here, slope = point + step, there, new_slope
            foreseen = gain > expected / 10 - precision / 3
            radius = min(2 * radius, 1) if foreseen else abs(step).max() / 2
        return Estimate(self.candidate, self._values(point), here.log_likelihood, here.state)

    def curvature(self, estimate: Estimate) -> np.ndarray:
        """Minus the Hessian, made positive."""
        point, size = self._point(estimate.values), 10 / math.sqrt(self.likelihood.links)

        def slope(point: np.ndarray) -> np.ndarray:
            values = self._values(point)
            found = self.likelihood(self.candidate, values, estimate.state, lambda _: 3e-3)
            return self._slope(point, found)

        steps = size * np.eye(len(point))
        lows, highs = np.maximum(point - steps, self._low), np.minimum(point + steps, self._high)
        falls = np.array([slope(low) - slope(high) for low, high in zip(lows, highs, strict=True)])
        rows = falls / (highs - lows).sum(axis=1, keepdims=True)
        sizes, axes = np.linalg.eigh((rows + rows.T) / 2)
        return axes * np.maximum(abs(sizes), 0.1) @ axes.T

    def reach(self, values: np.ndarray, curvature: np.ndarray) -> np.ndarray:
        """Rows of the values 1.96 standard errors below and above, by the curvature."""
        point, half = self._point(values), 1.96 * np.sqrt(np.linalg.inv(curvature).diagonal())
        return np.array([self._values(point - half), self._values(point + half)])


def _updated(curvature: np.ndarray, step: np.ndarray, change: np.ndarray) -> np.ndarray:
    """BFGS's update for a fall in slope of `change`, with Powell's damping."""
    foreseen = curvature @ step
    old, new = step @ foreseen, step @ change
    if new < old / 10:
        change = foreseen + (change - foreseen) * 0.9 * old / (old - new)
    learnt = np.outer(change, change) / (step @ change)
    return curvature + learnt - np.outer(foreseen, foreseen) / old
