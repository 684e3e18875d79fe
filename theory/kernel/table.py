"""A kernel's values, read once, and the cost of climbing through them.

A node of fitness ζ at degree k gains its next link in time with chance exp(−c), where
c = ln(1 + ratio/A(k)) is the *cost* of that degree and ratio = μ/ζ. So the chance of a climb is
exp(−the sum of its costs). The degrees are cut into *stretches*. A stretch is summed degree by
degree, unless the kernel has been checked to be smooth over it, when it is integrated.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
import sympy
from numpy.polynomial import legendre
from sympy import Expr

from ...models import Curve
from ...models.numerics import NODES, TO_LEGENDRE, WEIGHTS

BLOCK = 1500  # degrees summed at once. Above it the Euler–Maclaurin terms that we drop are gone.
# Each stretch ends at three times its start. The last ends near 1e30.
_EDGES = [BLOCK * 3**i for i in range(57)]
CHECKED_UNTIL = _EDGES[6]  # about a million. Below it every degree is checked, and above a sample.
_SAMPLE = np.linspace(-0.99, 0.99, 24)

_SMOOTH = 1e-9  # the most by which ln A may leave its interpolant
_STEEPEST = 8.0  # the range of ln A over a stretch beyond which the costs are not resolved
_IMPASSABLE = 800.0  # the cost of a degree at which the kernel is 0: exp(−800) is 0 in floats
_UNDERFLOWING = 1e-200  # a 0 that follows so small a value is not a true zero

_ANTIDERIVATIVE = legendre.legint(TO_LEGENDRE, lbnd=-1)
_DERIVATIVE = legendre.legder(TO_LEGENDRE)


def cost(ratio: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """ln(1 + ratio/A), with a row for each ratio and a column for each value of the kernel."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.minimum(np.log1p(ratio[:, None] / kernel), _IMPASSABLE)


class Summed:
    """The degrees from `start` up to `stop`, with the kernel's value at each."""

    def __init__(self, start: int, values: np.ndarray) -> None:
        self.start = start
        self.stop = start + len(values)
        self._values = values

    def kernel(self, degrees: np.ndarray) -> np.ndarray:
        """A at some of the stretch's degrees."""
        return self._values[(degrees - self.start).astype(int)]

    def _all_climbs(self, ratio: np.ndarray, steps: int) -> np.ndarray:
        climbs = np.zeros((len(ratio), steps + 1))
        np.cumsum(cost(ratio, self._values[:steps]), axis=1, out=climbs[:, 1:])
        return climbs

    def climb(self, ratio: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """The cost from `start` to each degree, for each ratio."""
        steps = (degrees - self.start).astype(int)
        return self._all_climbs(ratio, steps.max())[:, steps]

    def cross(self, ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a node at `start`: its chance to reach `stop`, and its mean links on the way."""
        chances = np.exp(-self._all_climbs(ratio, len(self._values))[:, 1:])
        return chances[:, -1], chances.sum(axis=1)


class Smooth:
    """The degrees from `start` up to `stop`, with ln A as a polynomial in ln k.

    A sum over whole degrees is the integral from half a degree below, with the first correction of
    Euler and Maclaurin. A *place* runs from −1 to 1 over that range of ln k.
    """

    def __init__(self, start: int, stop: int, kernel: Callable[[np.ndarray], np.ndarray]) -> None:
        self.start = start
        self.stop = stop
        self._half_width = math.log((stop - 0.5) / (start - 0.5)) / 2
        self._nodes = self._degree(NODES)
        whole = self._nodes.round()  # a user's function may be defined only there
        with np.errstate(all="ignore"):
            logs = np.log(kernel(whole))
            self._gentle = bool(np.ptp(logs) < _STEEPEST)
        powers = legendre.legvander(self._place(whole), len(NODES) - 1)
        series = np.linalg.solve(powers, logs if self._gentle else np.zeros(len(NODES)))
        self._series = legendre.legtrim(series, _SMOOTH / 1e4)

    def _degree(self, place: np.ndarray) -> np.ndarray:
        return (self.start - 0.5) * np.exp((place + 1) * self._half_width)

    def _place(self, degree: np.ndarray) -> np.ndarray:
        return np.log(degree / (self.start - 0.5)) / self._half_width - 1

    @property
    def sample(self) -> np.ndarray:
        """Some pairs of neighbouring degrees, between those that the polynomial was fitted at."""
        degrees = self._degree(_SAMPLE).round()
        return np.append(degrees, degrees + 1)

    def matches(self, degrees: np.ndarray, values: np.ndarray) -> bool:
        """Whether the polynomial stands for a kernel that has these values."""
        with np.errstate(all="ignore"):
            return self._gentle and bool(np.abs(values / self.kernel(degrees) - 1).max() < _SMOOTH)

    def kernel(self, degrees: np.ndarray) -> np.ndarray:
        """A at some of the stretch's degrees."""
        return np.exp(legendre.legval(self._place(degrees), self._series))

    def _summing(self, ends: np.ndarray) -> np.ndarray:
        """The matrix from costs at the nodes to their sum up to each end, k − ½."""
        ends = np.append(self.start - 0.5, ends)
        powers = legendre.legvander(self._place(ends), len(NODES))
        integral = powers @ _ANTIDERIVATIVE * self._nodes * self._half_width
        slope = powers[:, :-2] @ _DERIVATIVE / (ends[:, None] * self._half_width)
        corrected = integral - slope / 24
        return (corrected[1:] - corrected[0]).T

    @cached_property
    def _at_nodes(self) -> tuple[np.ndarray, np.ndarray]:
        return self.kernel(self._nodes), self._summing(self._nodes)

    def climb(self, ratio: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """The cost from `start` to each degree, for each ratio."""
        values, _ = self._at_nodes
        return np.maximum(cost(ratio, values) @ self._summing(degrees - 0.5), 0)

    def cross(self, ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a node at `start`: its chance to reach `stop`, and its mean links on the way."""
        values, summing = self._at_nodes
        costs = cost(ratio, values)
        chances = np.exp(-np.maximum(costs @ summing, 0))
        through = chances[:, -1]
        integral = chances @ (WEIGHTS * self._nodes) * self._half_width
        bend = (costs[:, 0] - costs[:, -1] * through) / 12
        return through, integral + (through - 1) / 2 + bend


Stretch = Summed | Smooth


class KernelTable:
    """A kernel from degree `least` on, as far as it can be summed or integrated.

    Parameters
    ----------
    least, latest : int
        The lowest and the highest degree with which a node arrives.
    most_summed : int
        The table ends where the kernel is not smooth beyond this degree.

    Attributes
    ----------
    opening : ndarray
        The kernel from `least` up to `latest`, where the `stretches` begin.
    capped : bool
        Whether the kernel has a zero beyond `latest`, which no node can pass.
    end : int
        The degree at which the table ends.
    complete : bool
        Whether that is 1e30.
    summed_until : int
        The degree from which all the stretches are smooth.
    """

    def __init__(self, kernel: Curve, least: int, latest: int, most_summed: int) -> None:
        self.least = least
        self.opening = kernel.at(np.arange(least, latest), "kernel")
        self.capped = False
        self.stretches = list(self._cut(kernel, latest, most_summed))
        self.end = self.stretches[-1].stop
        self.complete = self.end == _EDGES[-1]
        self.summed_until = max(s.stop for s in self.stretches if isinstance(s, Summed))

    @property
    def is_smooth_far_out(self) -> bool:
        """Whether it is smooth, or at an end, beyond its first stretches."""
        return self.summed_until <= _EDGES[1] and (self.complete or self.capped)

    def _cut(self, kernel: Curve, latest: int, most_summed: int) -> Iterator[Stretch]:
        # A climb that starts just before a smooth stretch could fall too fast to be integrated
        # there. So one stretch is summed after the arrivals, and one after any roughness.
        edges = [latest, *(edge for edge in _EDGES if edge >= 2 * latest)]
        plain = not kernel.unnamed and _is_plain(kernel.function)
        follows_smooth = True
        for start, stop in pairwise(edges):
            smooth = None if start == latest else _smooth(kernel, start, stop, plain)
            if smooth and follows_smooth:
                yield smooth
                continue
            follows_smooth = bool(smooth) or start == latest
            if stop > max(most_summed, edges[1]):
                checked = np.arange(min(start, CHECKED_UNTIL), CHECKED_UNTIL)
                self.capped = _has_zero(kernel.raw(checked))
                return
            values = _until_zero(kernel.raw(np.arange(start, stop)))
            kernel.check(np.arange(start, stop), values, "kernel")
            self.capped = _has_zero(values)
            for offset in range(0, len(values), BLOCK):
                yield Summed(start + offset, values[offset : offset + BLOCK])
            if values[-1] == 0:
                return

    def kernel(self, degrees: np.ndarray) -> np.ndarray:
        """A at some degrees. It is 0 past the end of the table."""
        values = np.zeros(len(degrees))
        for stretch in self._all_stretches:
            inside = (degrees >= stretch.start) & (degrees < stretch.stop)
            if inside.any():
                values[inside] = stretch.kernel(degrees[inside])
        return values

    @cached_property
    def _all_stretches(self) -> list[Stretch]:
        return [Summed(self.least, self.opening), *self.stretches]

    def climb(self, ratio: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """The cost from `least` to each of some sorted degrees, or to the end of the table."""
        costs = np.empty((len(ratio), len(degrees)))
        so_far = np.zeros((len(ratio), 1))
        done = 0
        for stretch in self._all_stretches:
            until = int(np.searchsorted(degrees, float(stretch.stop), "right"))
            last = until == len(degrees)
            wanted = degrees[done:] if last else np.append(degrees[done:until], float(stretch.stop))
            climbs = so_far + stretch.climb(ratio, wanted)
            costs[:, done:until] = climbs[:, : until - done]
            if last:
                return costs
            so_far = climbs[:, -1:]
            done = until
        costs[:, done:] = so_far
        return costs


def _smooth(kernel: Curve, start: int, stop: int, plain: bool) -> Smooth | None:
    """The stretch as a smooth one, if it is."""
    far = stop > CHECKED_UNTIL
    routes = [kernel.raw]
    if far and not kernel.unnamed:  # what looks rough in floats may be only cancellation
        routes.append(lambda points: np.array(kernel.precise(points), float))
    for values_at in routes:
        stretch = Smooth(start, stop, values_at)
        degrees = stretch.sample if plain or far else np.arange(start, stop)
        if stretch.matches(degrees, values_at(degrees)):
            return stretch
    return None


def _until_zero(values: np.ndarray) -> np.ndarray:
    """The values as far as their first zero. No node gets beyond that."""
    zeros = np.flatnonzero(values == 0)
    return values[: zeros[0] + 1] if len(zeros) else values


def _has_zero(values: np.ndarray) -> bool:
    """Whether the values have a true zero, and not one that they have underflowed to."""
    before = np.append(1.0, values[:-1])
    return bool(np.any((values == 0) & (before > _UNDERFLOWING)))


def _is_plain(expr: Expr) -> bool:
    """Whether no part of it can change sign, so that it has no zero or dip between samples."""
    terms = [term for total in expr.atoms(sympy.Add) for term in total.args]
    subtracts = any(term.could_extract_minus_sign() for term in terms)
    return not (subtracts or expr.has(sympy.log, sympy.sin, sympy.cos, sympy.Abs))
