"""The limit law under any attachment kernel (Krapivsky and Redner)."""

import math
from functools import partial

import numpy as np

from ...models import AccuracyError
from ..degrees import DegreeLaw
from ..interpolation import UNDERFLOW, interpolated
from ..population import LawSample, log_mean
from .moment import ENTRIES_AT_ONCE, KernelEquation
from .table import BLOCK, cost

_USUAL_NODES = 1000  # of a rule over a continuous fitness


class KernelLaw(DegreeLaw):
    r"""The law of the degree, or if `counted` is false of the links received.

    .. math:: P(K \ge k) = E\prod_{j=\ell}^{k-1} \frac{\zeta A(j)}{\zeta A(j)+\mu}
    """

    def __init__(self, equation: KernelEquation, mu: float, counted: bool) -> None:
        self._equation = equation
        self._counted = counted
        self.mu = mu
        self.links = equation.links
        self.least = int(equation.starts[0]) if counted else 0
        self.extra_start = self.links - self.least if counted else 0.0
        table = equation.table
        self.known_until = table.end - 1 - (0 if counted else int(equation.starts[-1]))

    @property
    def mean(self) -> float:
        return self.links * (2 if self._counted else 1)

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        known = k[k <= self.known_until]
        beyond = np.array([self.known_until + 1.0])
        if len(known) < len(k) and np.exp(self._log_values(beyond, cumulative=True)[0]):
            raise AccuracyError(
                f"kernel={self._equation.model.kernel} is not smooth at large k, so its law is "
                f"summed degree by degree, and only as far as k = {self.known_until:,}."
            )
        # An interpolated block reaches up to a factor of 4 either way from its degrees.
        table = self._equation.table
        smooth = (known >= 4 * table.summed_until) & table.complete
        logs = np.full(len(k), -np.inf)
        logs[np.flatnonzero(~smooth)] = self._log_values(known[~smooth], cumulative)
        if smooth.any():
            logs[np.flatnonzero(smooth)] = interpolated(
                lambda degrees: self._log_values(degrees, cumulative), known[smooth]
            )
        return np.exp(logs)

    def _log_values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        """ln of the mean over fitness, on rules that are fitted to these degrees."""
        equation = self._equation

        def logs(at: LawSample, degrees: np.ndarray) -> np.ndarray:
            ratio = equation.ratio(at, self.mu)
            rows = ENTRIES_AT_ONCE // BLOCK
            parts = [
                self._log_shares(ratio[first : first + rows], degrees, cumulative)
                for first in range(0, len(ratio), rows)
            ]
            return np.concatenate(parts).T.reshape(len(degrees), *at.log_value.shape)

        nodes = equation.atoms + (_USUAL_NODES if equation.model.fitness.pieces else 0)
        entries_per_degree = nodes if self._counted else nodes * len(equation.starts)
        size = max(ENTRIES_AT_ONCE // entries_per_degree, 1)
        values = np.empty(len(k))
        for first in range(0, len(k), size):
            some = slice(first, first + size)
            function = partial(logs, degrees=k[some])
            values[some] = log_mean(equation.fitness.cells, function, UNDERFLOW)
        return values

    def _log_shares(self, ratio: np.ndarray, k: np.ndarray, cumulative: bool) -> np.ndarray:
        """ln of the ccdf or pmf, with a row for each fitness and a column for each degree."""
        table, starts = self._equation.table, self._equation.starts
        reached = np.maximum(k, starts[0]) if self._counted else starts[:, None] + k
        degrees = np.union1d(reached, starts)
        climbs = table.climb(ratio, degrees)
        ends = -climbs
        if not cumulative:
            with np.errstate(divide="ignore"):
                ends += np.log(-np.expm1(-cost(ratio, table.kernel(degrees))))

        total = np.full((len(ratio), len(k)), -np.inf)
        for chance, start in zip(self._equation.chances, starts, strict=True):
            wanted = k if self._counted else k + start
            climbed = climbs[:, np.searchsorted(degrees, [start])]
            shares = climbed + ends[:, np.searchsorted(degrees, np.maximum(wanted, start))]
            if not cumulative:
                shares[:, wanted < start] = -np.inf
            total = np.logaddexp(total, shares + math.log(chance))
        return total

    def mean_after(self, fitness: float, start: int, ages: np.ndarray) -> np.ndarray:
        """One node's mean degree after each age ln(t/arrival), from its master equation."""
        from scipy.integrate import solve_ivp

        for size in (256, 1024, 4096, 16_384):
            rate = fitness * self._equation.table.kernel(start + np.arange(size)) / self.mu
            rate[-1] = 0

            def flow(_: float, chance: np.ndarray, rate: np.ndarray = rate) -> np.ndarray:
                return -np.diff(rate * chance, prepend=0)

            span = (0, ages.max() + 1e-9)
            first = np.eye(1, size)[0]
            chances = solve_ivp(
                flow, span, first, "LSODA", ages, lband=1, uband=0, rtol=1e-7, atol=1e-12
            ).y
            if chances[-1].max() < 1e-7:
                return start + np.arange(size) @ chances
        raise AccuracyError("This node's degree spreads too far to follow. Choose a later node.")
