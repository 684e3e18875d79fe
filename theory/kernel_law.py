"""The limit law under any attachment kernel (Krapivsky and Redner).

With C(k) = Σ_{j<k} ln(1 + μ/(ζ·A(j))), a node that arrives with ℓ links reaches degree k with
probability exp(C(ℓ) − C(k)). C is summed as far as some thousands and integrated beyond.
"""

import copy
import math
from functools import cached_property

import numpy as np

from ..models import AccuracyError, Preferential
from ..models.functions import Curve
from ..models.laws import law
from . import tails
from .degrees import DegreeLaw
from .quality import Quality
from .sides import NoStationaryLaw

_FAR = 1e30


def growth(kernel: Curve) -> tuple[float, float]:
    """The power ν of the kernel at large k, and the limit of A(k)/k where ν is 1."""
    near, far = kernel.raw(np.array([1e13, 1e15])).tolist()
    power = math.log(far / near, 100) if 0 < near < math.inf and far > 0 else -math.inf
    if not (far < math.inf and power <= 1 + 1e-5):
        raise NoStationaryLaw(
            f"kernel={kernel} is superlinear, so a few nodes take nearly all the links and there "
            "is no stationary law. Use a kernel that grows no faster than k; grow still works."
        )
    return (1.0, far / 1e15) if power > 1 - 1e-9 else (power, 0.0)


class KernelLaw(DegreeLaw):
    """The law of the degree. `indegree` gives that of the links received."""

    def __init__(self, model: Preferential, summed: int = 2000, mu: float | None = None) -> None:
        self.model, self.received = model, False
        self.fitness = Quality(model.fitness)
        self.chances, self.starts = (np.exp(column) for column in law(model.links).atom_table())
        self.starts = self.starts.round().astype(int)
        self.least = self._lowest = int(self.starts.min())
        self.links = float(self.chances @ self.starts)
        self.power, self.slope = growth(model.kernel)
        self._summed = summed + int(self.starts.max())
        self._log_k = np.arange(math.log(self._summed - 0.5), math.log(_FAR), 0.03)
        weights, zeta = self.fitness.rule(halvings=1)
        self._weights, self._zeta = (
            weights[weights > 1e-45],
            zeta[weights > 1e-45, None] * self.fitness.mean,
        )
        self._head = model.kernel.at(np.arange(self.least, self._summed + 1), "kernel")
        self._beyond = model.kernel.at(np.exp(self._log_k), "kernel")
        self.mu = mu or self._root()

    @property
    def indegree(self) -> "KernelLaw":
        """The same solution, counting only the links received."""
        other = copy.copy(self)
        other.least, other.received = 0, True
        return other

    @property
    def mean(self) -> float:
        return self.links * (1 if self.received else 2)

    def _costs(self, mu: float, kernel: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore", over="ignore"):
            return np.minimum(np.log1p(mu / (self._zeta * kernel)), 690)

    def _cumulative(self, mu: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """C at whole degrees, then C − C(last of those) and k·dC/dk on the grid of ln(k − ½)."""
        from scipy.integrate import cumulative_simpson

        head, k = self._costs(mu, self._head), np.exp(self._log_k)
        rate = self._costs(mu, self._beyond) * k
        bend = np.gradient(rate / k, 0.03, axis=1, edge_order=2) / k / 24  # Euler–Maclaurin
        beyond = cumulative_simpson(rate, dx=0.03, initial=0) - bend + bend[:, :1]
        return np.cumsum(head, axis=1) - head, beyond, rate

    def load(self, mu: float) -> tuple[float, float]:
        """The mean of the links received over ℓ, and the part of it that is extrapolated."""
        from scipy.integrate import simpson

        head, beyond, rate = self._cumulative(mu)
        k, reach = np.exp(self._log_k), np.exp(-np.clip(beyond, 0, 700)) * (beyond < 700)
        last = reach[:, -1] * k[-1] / np.maximum(rate[:, -1] - 1, 1e-30)
        tail = simpson(reach * k, dx=0.03) + last - 0.5 + rate[:, 0] / k[0] / 12
        total = guessed = 0.0
        for chance, start in zip(self.chances, self.starts - self.least, strict=True):
            reached = np.exp(head[:, start, None] - head[:, start + 1 :])
            total += chance * self._weights @ (reached.sum(axis=1) + reached[:, -1] * tail)
            guessed += chance * self._weights @ (reached[:, -1] * last)
        return total / self.links, guessed / self.links

    def _root(self) -> float:
        from scipy.optimize import brentq

        top = float(max(self.model.fitness.highs, key=float))
        if (self.slope and top == math.inf) or tails.eta_tail(self.fitness.side).power * (
            1 - self.power
        ) <= 1:
            raise NoStationaryLaw(
                f"fitness={self.model.fitness} has too heavy a tail for this kernel, so there is "
                "no stationary law. Truncate it; grow still works."
            )
        floor = self.slope and self.slope * top
        scale = self.fitness.mean * float(self._head[:50].max())

        def excess(log_gap: float) -> float:
            return math.log(self.load(floor + math.exp(log_gap))[0] + 1e-300)

        high = low = math.log(scale / self.links)
        while excess(high) > 0:
            low, high = high, high + 2
        while excess(low) < 0:
            high, low = low, low - 2
            if low < (math.log(floor) - 8 if floor else math.log(scale) - 60):
                raise NoStationaryLaw(
                    "The nodes cannot take all the links in a stationary way: the kernel falls "
                    "to 0, or links condense or nearly do. A kernel written as a*k + b is "
                    "solved in full."
                )
        mu = floor + math.exp(brentq(excess, low, high, xtol=1e-12))
        check, guessed = KernelLaw(self.model, 3 * self._summed, mu).load(mu)
        if not abs(check - 1) < 1e-7 or (guessed > 1e-9 and not self.slope):
            raise AccuracyError(
                "The sum over degrees does not settle: the kernel is not smooth at large k, or the "
                "fitness has too heavy a tail. Smooth the one or truncate the other."
            )
        return mu

    @cached_property
    def _solved(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._cumulative(self.mu)

    def _log_reach(self, k: np.ndarray) -> np.ndarray:
        """C at any degrees."""
        from scipy.interpolate import CubicSpline

        head, beyond, _ = self._solved
        costs, far = (
            head[:, np.minimum(k, self._summed).astype(int) - self._lowest],
            k > self._summed,
        )
        if far.any():
            costs[:, far] += CubicSpline(self._log_k, beyond, axis=1)(np.log(k[far] - 0.5))
        return costs

    def _values(self, k: np.ndarray, cumulative: bool) -> np.ndarray:
        total = np.zeros(len(k))
        for chance, start in zip(self.chances, self.starts, strict=True):
            for chunk in np.array_split(np.arange(len(k)), len(k) // 20_000 + 1):
                own = k[chunk] + start * self.received
                degree = np.maximum(own, start)
                shares = np.exp(self._log_reach(np.array([start])) - self._log_reach(degree))
                if not cumulative:
                    shares *= -np.expm1(
                        -self._costs(self.mu, self.model.kernel.at(degree, "kernel"))
                    ) * (own >= start)
                total[chunk] += chance * self._weights @ shares
        return total

    def mean_after(self, fitness: float, start: int, ages: np.ndarray) -> np.ndarray:
        """One node's mean degree after each age ln(t/arrival), from its master equation."""
        from scipy.integrate import solve_ivp

        for size in (256, 1024, 4096, 16_384):
            rate = fitness * self.model.kernel.at(start + np.arange(size), "kernel") / self.mu
            rate[-1] = 0

            def flow(_: float, chance: np.ndarray, rate: np.ndarray = rate) -> np.ndarray:
                return -np.diff(rate * chance, prepend=0)

            span, first = (0, ages.max() + 1e-9), np.eye(1, size)[0]
            chances = solve_ivp(
                flow, span, first, "LSODA", ages, lband=1, uband=0, rtol=1e-7, atol=1e-12
            ).y
            if chances[-1].max() < 1e-7:
                return start + np.arange(size) @ chances
        raise AccuracyError("This node's degree spreads too far to follow. Choose a later node.")
