"""The solution at n nodes of a model that attaches by rates."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...models import AccuracyError, Bollobas, Model, Preferential, rounded_up, whole_number
from ...models.laws import law
from ...models.text import to_float
from ..degrees import DegreeLaw
from ..errors import no_theory
from ..linear import sides
from ..solution import Solution
from ..values import Pair, one_or_pair
from .bins import BinnedLaw, sums_from
from .evolution import Counts, Evolution, Schedule
from .grades import Grades, kernel_grades, linear_grades

ERROR = 0.03  # in the ccdf, as far as the degree that this many nodes reach
COMMON = 100
ACCURACY_NOTE = f"The ccdf is good to 3% as far as the degree that {COMMON} nodes reach."
_CUT = 0.3  # nodes. Half of all networks have no node as rare as the top 0.7.
# Over the grid of benchmarks/finite.py, the error is within these multiples of two signs of it: the
# sway between the ccdfs with and without that cut, and the mean chance of a link's node.
_ERROR_PER_SWAY = 0.65
_ERROR_PER_HUB_CHANCE = 0.12
_ERROR_PER_FIT_HUB_CHANCE = 0.35  # where ζ varies, the total rate hangs on the hubs' own
_TAKEOVER = 0.15  # a rise in that chance which shows that one hub has run away from the rest
_RING = 3  # the nodes from which Bollobás' model starts


class FiniteDegreeLaw(BinnedLaw):
    """A degree's law among n nodes: the mean of some evolutions.

    The first has no cut. It alone keeps the number of links, so it gives the means.
    The links that a node arrives with are in the degree if they are `counted`.
    """

    def __init__(self, evolutions: list[Evolution], counted: bool) -> None:
        self._evolutions = evolutions
        self._whole = evolutions[0]
        grades = self._whole.grades
        self._starts = grades.starts * counted
        self.n = self._whole.n
        self.links = self._whole.schedule.links
        self.least = int(self._starts.min())
        self.extra_start = float(grades.weights @ self._starts) - self.least
        self.most = max(self._degrees(one.everyone).max() for one in evolutions) + 1

    @property
    def mean(self) -> float:
        counts = self._whole.everyone
        return float((counts.nodes * self._degrees(counts)).sum()) / self.n

    @property
    def largest(self) -> float:
        """The expected largest degree, to about 25%."""
        return expected_largest(*self._knots(), self.n, self.links)

    def mean_by_age(self, n: float, arrival: ArrayLike) -> np.ndarray:
        """The mean degree of the node that arrived `arrival`-th (from 1), among this law's n."""
        arrival = checked_arrivals(arrival, n, self.n)
        groups = self._whole.groups_around(arrival)
        counts = self._whole.of_groups(groups)
        sizes = np.array([last - first + 1 for first, last in groups])
        means = (counts.nodes * self._degrees(counts)).sum(axis=(1, 2)) / sizes
        return np.interp(arrival, np.mean(groups, axis=1), means)[()]

    def _degrees(self, counts: Counts) -> np.ndarray:
        return counts.received + self._starts[:, None]

    @cached_property
    def by_evolution(self) -> tuple[np.ndarray, np.ndarray]:
        """Some degrees, and a row of the ccdf there for each evolution."""
        whole = np.arange(self.least, min(self.most, self.least + 2000))
        k = np.union1d(whole, np.geomspace(whole[-1] + 1, self.most + 1, 800).round())
        rows = []
        for evolution in self._evolutions:
            (nodes,) = evolution.everyone.nodes
            degrees = self._degrees(evolution.everyone)[nodes > 0]
            order = np.argsort(degrees)
            rows.append(_at_least(degrees[order], nodes[nodes > 0][order], k) / self.n)
        return k, np.array(rows)

    def _knots(self) -> tuple[np.ndarray, np.ndarray]:
        k, rows = self.by_evolution
        return k, rows.mean(axis=0)


def expected_largest(k: np.ndarray, ccdf: np.ndarray, n: int, links: float) -> float:
    """The mean largest degree among n nodes, from the ccdf at some degrees from the least up."""
    # The nodes that reach a degree are taken as binomial, among as many as have room to.
    room = np.maximum(n * links / np.maximum(k - k[0], 1), 1)
    some_reach = 1 - np.maximum(1 - n * ccdf / room, 0) ** room
    return float(round(k[0] + np.diff(k) @ some_reach[1:]))  # too rough for a fraction


def checked_arrivals(arrival: ArrayLike, n: float, solved_n: int) -> np.ndarray:
    """The places of arrival, which must be among the nodes that a law was solved for."""
    arrival = np.asarray(arrival, float)
    if n != solved_n or not np.all((arrival >= 1) & (arrival <= n)):
        raise ValueError(f"n must be {solved_n}, and arrival must lie between 1 and that.")
    return arrival


def too_few_hubs(model: object, n: int) -> AccuracyError:
    """The refusal of a mean that says too little."""
    return AccuracyError(
        f"At n = {n:,}, the links of {model} hang on a few hubs at a time. Its networks differ too "
        "much for their mean to be found to 3%. Use sweep to simulate it."
    )


def _at_least(degrees: np.ndarray, nodes: np.ndarray, k: np.ndarray) -> np.ndarray:
    """The nodes at or above each k. A parcel between two degrees is shared between them."""
    first_at = np.searchsorted(degrees, [k - 1, k])
    counts, totals = (np.append(sums_from(part), 0)[first_at] for part in (nodes, nodes * degrees))
    partly = (totals[0] - totals[1]) - (k - 1) * (counts[0] - counts[1])
    return counts[1] + np.maximum(partly, 0)


class FiniteSolution(Solution):
    """The degree laws at n nodes, for a model that attaches by rates, in any phase.

    They come from the rate equation itself, evolved in time, and are within 3% of simulation as far
    as the degree that 100 nodes reach. Where networks differ too much for that, `solve` refuses.

    Attributes
    ----------
    largest_degree : float or Pair
        The expected largest degree, to about 25%.

    Examples
    --------
    >>> from netgrowth import theory
    >>> price = theory.solve("additive(eta=6.38, links=23)", n=2407)
    >>> round(float(price.indegree.mean_by_age(2407, 50)), -1)
    230.0
    """

    scalars = ("largest_degree",)
    tolerance = ERROR

    def __init__(self, model: Model, n: int, limit: Callable[[], Solution]) -> None:
        """`limit` gives the solution for a large network, if it is asked for."""
        self.model = model
        self._limit = limit
        self.n = n
        self._by_side = [
            [Evolution(grades, schedule, n, cut) for cut in (0, _CUT)]
            for grades, schedule in _sides_of(model, n)
        ]
        self._laws = [FiniteDegreeLaw(side, counted=True) for side in self._by_side]
        for side, degree_law in zip(self._by_side, self._laws, strict=True):
            self._require_typical(side[0], degree_law)

    @property
    def laws(self) -> dict[str, DegreeLaw]:
        names = ["indegree", "outdegree"] if self.model.directed else ["degree"]
        return dict(zip(names, self._laws, strict=True))

    @property
    def degree(self) -> FiniteDegreeLaw:
        """The law of the degree, in an undirected model."""
        if self.model.directed:
            raise no_theory("the sum of indegree and outdegree")
        return self._laws[0]

    @property
    def indegree(self) -> FiniteDegreeLaw:
        """The law of the links to a node."""
        return FiniteDegreeLaw(self._by_side[0], counted=self.model.directed)

    @property
    def outdegree(self) -> FiniteDegreeLaw:
        """The law of the links from a node, in a directed model."""
        if not self.model.directed:
            raise no_theory("the outdegree of an undirected model")
        return self._laws[1]

    @property
    def exponent(self) -> float | Pair[float]:
        """γ in the limit of a large network."""
        return self._limit().exponent

    @property
    def largest_degree(self) -> float | Pair[float]:
        """The expected largest degree."""
        return one_or_pair([degree_law.largest for degree_law in self._laws])

    def notes(self) -> list[str]:
        return [ACCURACY_NOTE]

    def _require_typical(self, evolution: Evolution, degree_law: FiniteDegreeLaw) -> None:
        _, (whole, cut) = degree_law.by_evolution
        common = np.maximum(whole, cut) * degree_law.n >= COMMON
        sway = abs(cut[common] / whole[common] - 1).max(initial=0)
        chances = np.array(evolution.hub_chances)
        varies = evolution.grades.zeta_varies
        per_chance = _ERROR_PER_FIT_HUB_CHANCE if varies else _ERROR_PER_HUB_CHANCE
        error = _ERROR_PER_SWAY * sway + per_chance * chances[-1]
        rise = (chances - np.minimum.accumulate(chances)).max()
        if error > ERROR or rise > _TAKEOVER:
            raise too_few_hubs(self.model, degree_law.n)


def _sides_of(model: Model, n: int) -> list[tuple[Grades, Schedule]]:
    if model.directed:
        first = _RING if isinstance(model, Bollobas) else 1
        whole_number("n", n, first + 1)
        return [
            (linear_grades(side, n), Schedule(first, to_float(side.links), together=0))
            for side in sides(model)
        ]
    if isinstance(model, Preferential):
        grades = kernel_grades(model, n)
    else:
        (side,) = sides(model)
        grades = linear_grades(side, n)
    links = float(law(model.fields["links"]).mean)
    first = rounded_up(links) + 1
    whole_number("n", n, first + 1)
    return [(grades, Schedule(first, links, float(grades.weights @ grades.starts**2) / links))]
