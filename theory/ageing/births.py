"""What a node receives at the rate A(k), in a time s that includes its fitness."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np
import sympy

from ...models import AccuracyError, Preferential
from ..clock import kernel_ccdf, kernel_mean, negative_binomial_ccdf
from ..errors import NoLimit, no_theory
from ..kernel import KernelEquation
from ..linear import has_linear_kernel

_MOST_STARTS = 60  # values of ℓ under a kernel that is not linear, each of which needs a table
# The mean is tabulated over these logarithms of s·A, for A on arrival.
_LOG_TIMES = np.arange(-12, 12, 0.1)
_MOST_GROWTH = 24  # s times a linear kernel's slope, beyond which the mean only grows as e^that


class Births(ABC):
    """The nodes of a model, which arrive with the degrees `starts` at their `chances`.

    Attributes
    ----------
    slope : float
        The limit of A(k)/k.
    """

    slope: float

    def __init__(self, starts: np.ndarray, chances: np.ndarray) -> None:
        self.starts = starts
        self.chances = chances

    @abstractmethod
    def log_mean(self, time: np.ndarray) -> np.ndarray:
        """ln of the mean links that are received, less `slope` times the time."""

    @abstractmethod
    def ccdf(
        self, k: np.ndarray, time: np.ndarray, weights: np.ndarray, counted: bool
    ) -> np.ndarray:
        """P(K ≥ k) over some weighted times. K has the links on arrival if they are `counted`."""


class LinearBirths(Births):
    """The rate slope·(k + shift), under which the links are negative binomial."""

    def __init__(self, starts: np.ndarray, chances: np.ndarray, slope: float, shift: float) -> None:
        super().__init__(starts, chances)
        self.slope = slope
        self._shapes = starts + shift

    def log_mean(self, time: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.chances @ self._shapes * -np.expm1(-self.slope * time))

    def ccdf(
        self, k: np.ndarray, time: np.ndarray, weights: np.ndarray, counted: bool
    ) -> np.ndarray:
        total = np.zeros(len(k))
        for start, chance, shape in zip(self.starts, self.chances, self._shapes, strict=True):
            for index, needed in enumerate(k - start * counted):
                reached = negative_binomial_ccdf(needed, shape, self.slope * time)
                total[index] += chance * (weights @ reached)
        return total


class KernelBirths(Births):
    """Any other rate, by Laplace transforms."""

    def __init__(self, equation: KernelEquation) -> None:
        super().__init__(equation.starts, equation.chances)
        self._table = equation.table
        self.slope = equation.growth.slope
        if not self._table.is_smooth_far_out or (self.slope and not equation.growth.exact):
            raise no_theory("ageing under a kernel that is not smooth at large k")
        if len(self.starts) > _MOST_STARTS:
            raise AccuracyError(
                f"Under ageing and this kernel, links is limited to {_MOST_STARTS} values. "
                "Truncate its law."
            )

    @cached_property
    def _tabulated(self) -> tuple[np.ndarray, np.ndarray]:
        """Some ln s, and `log_mean` there."""
        times = np.exp(_LOG_TIMES) / self._table.kernel(self.starts + 0.0).max()
        times = times[self.slope * times < _MOST_GROWTH]
        kernel = self._table.kernel
        means = [kernel_mean(int(start), kernel, self.slope, times) for start in self.starts]
        return np.log(times), np.log(self.chances @ means) - self.slope * times

    def log_mean(self, time: np.ndarray) -> np.ndarray:
        from scipy.interpolate import CubicSpline

        knots, values = self._tabulated
        spline = CubicSpline(knots, values)
        log_time = np.log(np.maximum(time, 1e-300))
        inside = np.clip(log_time, knots[0], knots[-1])
        # Beyond the table the mean goes on as a power of the time.
        last_power = 0 if self.slope else max(float(spline(knots[-1], 1)), 0)
        return spline(inside) + (log_time - inside) * np.where(log_time < inside, 1, last_power)

    def ccdf(
        self, k: np.ndarray, time: np.ndarray, weights: np.ndarray, counted: bool
    ) -> np.ndarray:
        total = np.zeros(len(k))
        for start, chance in zip(self.starts, self.chances, strict=True):
            degrees = (k + start * (not counted)).astype(int)
            kernel = self._table.kernel(np.arange(max(degrees.max(), start) + 1.0))
            total += chance * kernel_ccdf(degrees, np.full(len(time), start), kernel, time, weights)
        return total * math.fsum(weights)


def equation_of(model: Preferential) -> KernelEquation:
    """The model's kernel and laws, as they are read without ageing."""
    try:
        return KernelEquation(model)
    except NoLimit:  # ageing may tame what has no limit without it
        raise no_theory(f"ageing with kernel={model.kernel} and this fitness") from None


def births_of(model: Preferential, equation: KernelEquation) -> Births:
    """In closed form if the kernel is linear."""
    if not has_linear_kernel(replace(model, ageing=None)):
        return KernelBirths(equation)
    slope, intercept = sympy.Poly(model.kernel.function).all_coeffs()
    return LinearBirths(equation.starts, equation.chances, float(slope), float(intercept / slope))
