"""A network of n nodes under ageing.

The clock's ticks are found interval by interval, so that the nodes' mean links add up to those that
have been made. Each node is then a birth process in its own clock, as in the limit.
"""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...models import Preferential, rounded_up, whole_number
from ..degrees import DegreeLaw
from ..errors import no_theory
from ..finite import (
    ACCURACY_NOTE,
    COMMON,
    ERROR,
    checked_arrivals,
    expected_largest,
    fitness_grades,
    time_steps,
    too_few_hubs,
)
from ..solution import Solution
from .births import Births, births_of, equation_of
from .fading import Clocks
from .law import AgeingLaw

_MOST_NODES = 10**7  # the ageing function is summed age by age
_TIME_STEP = 1 / 20
_NODE_RATIO = 1.08  # between the arrivals that are followed, and between their ages
_TOLERANCE = 1e-5  # on the links
_MOST_PASSES = 60
_LARGEST_LOG = 300  # of a node's mean links, so that their square is still a float
_SLOPE_STEP = 1e-3  # in the log of a tick, for Newton's slope
_LEAST_SLOPE = 1e-9  # the links may not yet respond to the tick
_LARGEST_MOVE = 2  # in the log of a tick, as a small slope would overshoot
# Over the grid of benchmarks/finite.py, the error is within these multiples of three signs of it:
# the mean chance of a link's node, young or old, and the share of links in the rarest hub.
_ERROR_PER_YOUNG_CHANCE = 3.2
_ERROR_PER_OLD_CHANCE = 0.12
_ERROR_PER_RARE_SHARE = 4.0


class _Clocks:
    """The ticks up to n nodes, and from them any node's time."""

    def __init__(self, model: Preferential, births: Births, n: int) -> None:
        self.births = births
        self.links = float(births.chances @ births.starts)
        self.first = rounded_up(self.links) + 1
        self.n = whole_number("n", n, self.first + 1, _MOST_NODES)
        self.weights, self.fitness = fitness_grades(model, n)
        self._ageing = model.ageing.at(np.arange(n), "ageing")
        self._younger = np.append(0, self._ageing.cumsum())  # the sum of the ageing below each age
        self._sizes = [self.first]
        self._ticks: list[float] = []
        for t, step in time_steps(self.first, n, _TIME_STEP):
            self._sizes.append(t + step)
            self._ticks.append(self._next_tick())

    def followed(self, t: int) -> tuple[np.ndarray, np.ndarray]:
        """Some of t nodes, dense at both ends, and how many each stands for."""
        steps = np.unique(_NODE_RATIO ** np.arange(math.log(t, _NODE_RATIO)) // 1).astype(int) - 1
        nodes = np.union1d(steps, t - 1 - steps)
        return nodes, np.diff(nodes, prepend=-1) / 2 + np.diff(nodes, append=t) / 2

    def exposures(self, nodes: np.ndarray) -> np.ndarray:
        """By node and interval so far: the sum of its ageing."""
        ages = np.maximum(np.array(self._sizes) - 1 - nodes[:, None], 0)
        return np.diff(self._younger[ages], axis=1)

    def times(self, nodes: np.ndarray) -> np.ndarray:
        """Their clocks at the end."""
        return (self.exposures(nodes) * self._ticks).sum(axis=1)

    def received(self, times: np.ndarray) -> np.ndarray:
        """The mean links, by time and fitness."""
        time = np.outer(times, self.fitness)
        logs = self.births.log_mean(time) + self.births.slope * time
        return np.exp(np.minimum(logs, _LARGEST_LOG))

    @property
    def error(self) -> float:
        """A bound on the relative error in the ccdf, as far as the degree that 100 nodes reach."""
        nodes, counts = self.followed(self.n)
        times = self.times(nodes)
        received = self.received(times)
        weights = np.outer(counts, self.weights)
        later = times + self._ticks[-1] * self._ageing[self.n - 1 - nodes]
        squares = weights * (self.received(later) - received) ** 2 / self.links
        is_old = nodes < COMMON

        # A young node's chance in a step matters for each e-fold by which the ccdf has fallen.
        depth = max(math.log(self.n / COMMON), 1)
        error = _ERROR_PER_YOUNG_CHANCE * depth * squares[~is_old].sum() / math.sqrt(self.links)
        error += _ERROR_PER_OLD_CHANCE * squares[is_old].sum()
        if np.ptp(self.fitness):  # the mean then counts on very fit nodes that most networks lack
            falling = np.argsort(-received, axis=None)
            rarest = np.diff(np.minimum(weights.ravel()[falling].cumsum(), 1), prepend=0)
            share = rarest @ received.ravel()[falling] / (self.links * self.n)
            error += _ERROR_PER_RARE_SHARE * share
        return float(error)

    def _next_tick(self) -> float:
        t = self._sizes[-1]
        nodes, counts = self.followed(t)
        exposures = self.exposures(nodes)
        so_far = (exposures[:, :-1] * self._ticks).sum(axis=1)
        log_links = math.log(self.links * (t - self.first))

        def excess(log_tick: float) -> float:
            received = self.received(so_far + math.exp(log_tick) * exposures[:, -1])
            return math.log((counts[:, None] * received * self.weights).sum() + 1e-300) - log_links

        fresh = counts @ exposures[:, -1] * (self.weights @ self.fitness)
        if not fresh > 0:
            raise no_theory("an ageing that leaves no node to link to")
        log_tick = math.log(self._ticks[-1] if self._ticks else self.links / fresh)
        for _ in range(_MOST_PASSES):  # Newton's method in the logarithm
            error = excess(log_tick)
            if abs(error) < _TOLERANCE:
                return math.exp(log_tick)
            slope = (excess(log_tick + _SLOPE_STEP) - error) / _SLOPE_STEP
            move = error / max(slope, _LEAST_SLOPE)
            log_tick -= float(np.clip(move, -_LARGEST_MOVE, _LARGEST_MOVE))
        raise too_few_hubs("this model", self.n)


class _Law(AgeingLaw):
    """The law among n nodes, with the mean degree of each."""

    def __init__(self, clocks: _Clocks, counted: bool) -> None:
        nodes, counts = clocks.followed(clocks.n)
        shares = Clocks(counts / clocks.n, clocks.times(nodes), step=math.inf)
        super().__init__(clocks.births, shares, clocks.weights, clocks.fitness, counted)
        self._finite = clocks
        self.n = clocks.n

    @property
    def mean(self) -> float:
        return super().mean - self.links * self._finite.first / self.n

    @cached_property
    def largest(self) -> float:
        """The expected largest degree."""
        last = min(self.known_until, self.n)
        k = np.unique(np.geomspace(self.least + 1, last, 60).round())
        k = np.append(self.least, k)
        return expected_largest(k, self.ccdf(k), self.n, self.links)

    def mean_by_age(self, n: float, arrival: ArrayLike) -> np.ndarray:
        """The mean degree of the node that arrived `arrival`-th (from 1), among this law's n."""
        arrival = checked_arrivals(arrival, n, self.n)
        clocks = self._finite
        times = clocks.times(arrival.ravel().round().astype(int) - 1)
        received = (clocks.received(times) @ clocks.weights).reshape(arrival.shape)
        return (self.least + self.extra_start + received)[()]


class FiniteAgeingSolution(Solution):
    """The degree law at n nodes under ageing. It is as good as a `FiniteSolution`, or is refused.

    Attributes
    ----------
    degree : DegreeLaw
        The law of the degree among the n nodes.

    Examples
    --------
    >>> from netgrowth import theory
    >>> solution = theory.solve("preferential(k, ageing=(1 + age)**-0.5)", n=10_000)
    >>> round(float(solution.degree.ccdf(2)), 2)
    0.42
    """

    scalars = ("largest_degree",)
    tolerance = ERROR

    def __init__(self, model: Preferential, n: int, limit: Callable[[], Solution]) -> None:
        """`limit` gives the solution for a large network, if it is asked for."""
        self.model = model
        self.n = n
        self._limit = limit
        self._clocks = _Clocks(model, births_of(model, equation_of(model)), n)
        self.degree = _Law(self._clocks, counted=True)
        if self._clocks.error > ERROR:
            raise too_few_hubs(model, n)

    @property
    def indegree(self) -> DegreeLaw:
        """The law of the links that a node has received."""
        return _Law(self._clocks, counted=False)

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        return {"degree": self.degree}

    @property
    def exponent(self) -> float:
        """γ in the limit of a large network."""
        return float(np.asarray(self._limit().exponent))

    @property
    def largest_degree(self) -> float:
        """The expected largest degree."""
        return self.degree.largest

    def notes(self) -> list[str]:
        return [ACCURACY_NOTE]
