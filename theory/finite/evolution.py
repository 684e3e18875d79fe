"""The expected counts of nodes under attachment by rates.

A step draws d distinct nodes, and chooses one of rate w with the chance 1 − (1 − xw)^d. The x that
makes those chances add up to d is found afresh at each step. That is exact for one link where the
total rate is certain, and keeps a hub to one link a step.

Low degrees are followed one by one. Past them a node's growth is nearly certain, so the nodes that
get there in one step go on together as a *parcel*. Bins would blur the hubs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .bins import Group, arrivals, climb, time_steps
from .grades import Grades

_EXACT_DEGREES = 128  # and this many more for each link, as a degree is then sharp for its age
_EXACT_PER_LINK = 10
_MOST_EXACT = 1500
_TIME_STEP = 1 / 30
_LINKS_TOLERANCE = 1e-5
_MOST_PASSES = 200  # each at least frees the hubs that are sure of their link


class Schedule(NamedTuple):
    """How a model's links come.

    Attributes
    ----------
    first : int
        The nodes that growth starts from.
    links : float
        That are drawn for each newcomer.
    together : float
        The d of the step that a link is in, on average. It is 0 if there are several steps for each
        newcomer, which can all choose one node.
    """

    first: int
    links: float
    together: float


class Counts(NamedTuple):
    """Expected nodes by group, grade and column, and the links that each column has received."""

    nodes: np.ndarray
    received: np.ndarray


class Evolution:
    """The counts at n nodes.

    With a `cut`, that many nodes with the highest rates are held to the rate of the next. Rare
    networks have a hub that outweighs the rest, and this shows how far those sway the mean.
    """

    def __init__(self, grades: Grades, schedule: Schedule, n: int, cut: float = 0) -> None:
        self.grades = grades
        self.schedule = schedule
        self.n = n
        self.cut = cut
        exact = min(_EXACT_DEGREES + round(_EXACT_PER_LINK * schedule.links), _MOST_EXACT)
        self._received = np.arange(exact + 1.0)  # the last is where nodes leave for a parcel
        self._rates = grades.rates(self._received)
        # The last node has a step of its own, so that the means by age reach it.
        self._steps = [*time_steps(schedule.first, n - 1, _TIME_STEP), (n - 1, 1)]
        self._draws: list[float] = []  # x at each step
        self.hub_chances: list[float] = []  # and the mean chance that a link's node had in it
        self.everyone = self.of_groups([(1, n)])

    def of_groups(self, groups: Sequence[Group]) -> Counts:
        """The counts at n for some groups of arrivals. The first call must be for all the nodes."""
        shape = len(groups), len(self.grades.weights)
        exact = np.zeros((*shape, len(self._received)))
        exact[:, :, 0] = arrivals(groups, 0, self.schedule.first)[:, None]
        parcels = np.zeros((*shape, len(self._steps)))
        places = np.full(parcels.shape[1:], self._received[-1])
        change = np.zeros(exact.shape[1:])
        speed = np.zeros(places.shape)

        for number, (t, step) in enumerate(self._steps):
            lag = (step - 1) / 2  # chances are taken at the middle of the step
            made = slice(number)
            parcel_rates = self.grades.rates(places[:, made] + lag * speed[:, made])
            if number == len(self._draws):
                nodes = np.hstack([np.maximum(exact[0] + lag * change, 0), parcels[0, :, made]])
                rates = np.hstack([self._rates, parcel_rates])
                self._settle(nodes * self.grades.weights[:, None], rates)
            x = self._draws[number]

            speed[:, made] = self._chances(parcel_rates, x)
            chances = self._chances(self._rates, x)
            speed[:, number] = chances[:, -1]
            places[:, made] += step * speed[:, made]
            places[:, number] += lag * speed[:, number]
            chances[:, -1] = 0
            before = exact[0]
            exact = climb(exact, chances, step, arrivals(groups, t, t + step))
            change = (exact[0] - before) / step
            parcels[:, :, number] = exact[:, :, -1]
            exact[:, :, -1] = 0

        nodes = np.concatenate([exact, parcels], axis=2) * self.grades.weights[:, None]
        return Counts(
            nodes, np.hstack([np.broadcast_to(self._received, self._rates.shape), places])
        )

    def groups_around(self, arrival: np.ndarray) -> list[Group]:
        """The groups that came in one step each, between whose middles some arrivals lie."""
        first = self.schedule.first
        groups = [(1, 1), (first, first), *((t + 1, t + step) for t, step in self._steps)]
        above = np.searchsorted(np.mean(groups, axis=1), arrival.ravel())
        wanted = np.unique(np.clip([above - 1, above], 0, len(groups) - 1))
        return [groups[index] for index in wanted]

    def _chances(self, rates: np.ndarray, x: float) -> np.ndarray:
        """The links that a node of each rate gets with one newcomer."""
        _, links, together = self.schedule
        share = np.minimum(x * rates, 1)
        if together <= 1:
            return links * share
        with np.errstate(divide="ignore"):
            return -links / together * np.expm1(together * np.log1p(-share))

    def _settle(self, nodes: np.ndarray, rates: np.ndarray) -> None:
        """Find the next x: that at which these nodes get the links of one newcomer."""
        present = nodes > 1e-14
        rates = rates[present]
        nodes = nodes[present]
        if self.cut:
            falling = np.argsort(-rates)
            below_cut = np.searchsorted(np.cumsum(nodes[falling]), self.cut)
            rates = np.minimum(rates, rates[falling[min(below_cut, len(rates) - 1)]])

        def total(values: np.ndarray) -> float:
            return float(np.einsum("i,i", nodes, values))  # BLAS would start threads for this

        # The sum is concave in x, so Newton's method rises to the root from any x below it.
        _, links, together = self.schedule
        x = 1 / max(total(rates), 1e-300)
        chances = rates
        for _ in range(_MOST_PASSES):
            chances = self._chances(rates, x)
            lacking = links - total(chances)
            free = np.maximum(1 - x * rates, 0)
            slope = links * total(rates * (free ** (together - 1) if together > 1 else free > 0))
            if lacking < _LINKS_TOLERANCE * links or not slope > 0:
                break
            x += lacking / slope
        self._draws.append(x)
        self.hub_chances.append(total(chances**2) * max(together, 1) / links**2)
