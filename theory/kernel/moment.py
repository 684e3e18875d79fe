"""The implicit equation under any kernel (Krapivsky and Redner).

The chances of reaching each further degree add up to the mean of the links that a node receives.
Over all fitnesses and degrees of arrival that must be ℓ, which fixes μ.
"""

import math

import numpy as np

from ...models import AccuracyError, Curve, Law, Preferential
from ...models.laws import law
from ...models.numerics import log_sum
from ..errors import NoLimit
from ..population import (
    LawSample,
    ScaledLaw,
    check_mass,
    heavier,
    joined_rule,
    log_mean,
    power_tail,
    starting_boxes,
)
from ..scope import require_degree_kernel
from .growth import Growth, growth
from .table import BLOCK, CHECKED_UNTIL, KernelTable, cost

TOLERANCE = 1e-8  # on the links per node
ENTRIES_AT_ONCE = 2_000_000  # fitnesses × degrees in one array, which bounds the memory
_FEW_FITNESSES = 20
_SUMMED_FOR_MANY = 40_500  # degrees of a rough kernel that can be summed for each of many fitnesses
_NEGLIGIBLE = 1e-45  # a chance that adds nothing even over 1e30 degrees
_LOG_RANGE = 690.0  # of μ/ζ, within that of floats
_LOG_LEAST_GAP = -8.0  # of μ above its floor, below which the table is too short to show the sum
_LOG_LEAST_MU = -600.0
_SLOWEST_FALL = 0.1  # a ccdf that is negligible by the end of the table falls faster than k^−1.1


class KernelEquation:
    """E[Σ_{k>ℓ} P(K ≥ k)] = ℓ for a `Preferential` model.

    Attributes
    ----------
    starts, chances : ndarray
        The degrees with which nodes arrive, in order, and their probabilities.
    growth : Growth
        Of the kernel. One with a zero has the power −∞, as no node gets past that.
    """

    def __init__(self, model: Preferential) -> None:
        require_degree_kernel(model)
        self.model = model
        self.fitness = ScaledLaw(model.fitness, "fitness")
        self.starts, self.chances = arrival_degrees(law(model.links))
        self.links = float(self.chances @ self.starts)

        self.atoms = len(model.fitness.mean_table()[0]) if model.fitness.has_atoms else 0
        few = self.atoms <= _FEW_FITNESSES and not model.fitness.pieces
        self.table, self.growth = read_kernel(model.kernel, self.starts, few)

    @property
    def least_mu(self) -> float:
        """cζ*, where A(k)/k tends to c. At this μ the sum for the fittest nodes diverges."""
        slope = self.growth.slope
        return slope * float(max(self.model.fitness.highs, key=float)) if slope else 0.0

    def ratio(self, at: LawSample, mu: float) -> np.ndarray:
        """μ/ζ at the nodes of a rule, as a flat array."""
        return np.exp(np.clip(math.log(mu) - at.log_value, -_LOG_RANGE, _LOG_RANGE)).ravel()

    def root(self) -> float:
        """μ. It is solved on a fixed rule, which is refined until it holds the root too."""
        self.require_light_tail()
        cells = self.fitness.cells
        boxes = starting_boxes(cells)
        mu = math.nan
        for _ in range(10):
            mu = self._root_on(joined_rule(cells, boxes), mu)

            def logs(at: LawSample, mu: float = mu) -> np.ndarray:
                received = self._log_received(at, mu)[0]
                return np.stack([received, np.zeros_like(received)])

            done = [cell.integrate(logs, boxes=b) for cell, b in zip(cells, boxes, strict=True)]
            received, mass = np.logaddexp.reduce([integral.log for integral in done])
            check_mass(mass)
            if abs(received - math.log(self.links)) < TOLERANCE / 10:
                self._require_whole_sum(mu)
                return mu
            boxes = [integral.boxes for integral in done]
        raise AccuracyError("The implicit equation does not settle. Use a smoother law of fitness.")

    def power_from_fitness(self) -> float:
        """The power with which the ccdf of the links received falls, under a sublinear kernel."""
        fitness_tail = power_tail(self.model.fitness)
        if fitness_tail.power == math.inf or self.table.capped:
            return math.inf
        self.require_exact_growth()
        return heavier(math.inf, fitness_tail, "fitness") * (1 - self.growth.power)

    def require_exact_growth(self) -> None:
        """Refuse an exponent that rests on an estimate."""
        if not self.growth.exact:
            raise AccuracyError(
                f"kernel={self.model.kernel} does not settle to a power of k, so the exponent is "
                "not known. Write it as text, or use local_slope on the degree law."
            )

    def require_light_tail(self) -> None:
        """A node of fitness ζ gets about ζ^(1/(1 − ν)) links, which must have a mean."""
        fitness, kernel = self.model.fitness, self.growth
        power = power_tail(fitness).power
        if kernel.power == 1 and max(fitness.highs, key=float).is_finite:
            return
        if kernel.power == 1 and not kernel.slope and power == math.inf:
            raise AccuracyError(
                "Under a kernel that is linear but for a logarithm, the tail of an unbounded "
                "fitness decides whether there is a stationary law. Truncate the fitness."
            )
        if kernel.power == 1 or power * (1 - kernel.power) <= 1:
            raise NoLimit(
                f"fitness={fitness} has too heavy a tail for this kernel, so there is no "
                "stationary law. Truncate it; grow still works."
            )

    def _root_on(self, nodes: LawSample, guess: float) -> float:
        """Search in ln(μ − `least_mu`), on a fixed rule."""
        from scipy.optimize import brentq

        floor = self.least_mu
        lowest = math.log(floor) + _LOG_LEAST_GAP if floor else _LOG_LEAST_MU

        def excess(log_gap: float) -> float:
            received = self._log_received(nodes, floor + math.exp(log_gap))[0]
            return max(float(log_sum(nodes.log_weight + received)), -_LOG_RANGE) - math.log(
                self.links
            )

        if self.table.capped and excess(lowest) < TOLERANCE:  # even if every node is filled up
            raise self._no_root()
        if math.isnan(guess):
            typical = self.table.kernel(self.starts + 0.0).max() * self.fitness.mean
            guess = floor + typical / self.links
        low = high = max(math.log(guess - floor), lowest)
        step = 0.5
        while excess(high) > 0:
            low, high = high, high + step
            step *= 2
        while excess(low) < 0:
            if low == lowest:
                raise self._no_root()
            high, low = low, max(low - step, lowest)
            step *= 2
        return floor + math.exp(brentq(excess, low, high, xtol=1e-12) if low < high else low)

    def _no_root(self) -> ValueError:
        if self.growth.slope:
            return AccuracyError(
                "Links condense on the fittest nodes, or nearly do, which is solved only for a "
                "kernel that is written as a*k + b."
            )
        return NoLimit(
            "The kernel falls to 0 before the nodes have taken all the links, so there is no "
            "stationary law. Keep it positive, or use fewer links."
        )

    def _require_whole_sum(self, mu: float) -> None:
        log_allowed = math.log(TOLERANCE * self.links)
        # Only the size of the doubt matters, and a high floor keeps its integral rough.
        floor = log_allowed - math.log(1e-8)
        doubt = log_mean(self.fitness.cells, lambda at: self._log_received(at, mu)[1:], floor)
        if doubt[0] < log_allowed:
            return
        if not self.table.complete:
            raise AccuracyError(
                f"kernel={self.model.kernel} is not smooth beyond k = {self.table.end:,}, and too "
                "many nodes get that far for the sum over degrees to end there. Smooth it."
            )
        raise AccuracyError(
            "The sum over degrees has not settled by k = 1e30: the fitness has too heavy a tail, "
            "or the kernel nears its limit too slowly. Truncate the fitness."
        )

    def _log_received(self, at: LawSample, mu: float) -> np.ndarray:
        """ln of the mean links that a node of each fitness receives, and of the doubt in that."""
        ratio = self.ratio(at, mu)
        rows = max(ENTRIES_AT_ONCE // max(len(self.table.opening), BLOCK), 1)
        parts = [self._received(ratio[i : i + rows]) for i in range(0, len(ratio), rows)]
        with np.errstate(divide="ignore"):
            return np.log(np.concatenate(parts, axis=1)).reshape(2, *at.log_value.shape)

    def _received(self, ratio: np.ndarray) -> np.ndarray:
        reached, received = self._through_arrivals(ratio)
        for stretch in self.table.stretches:
            reached[reached < _NEGLIGIBLE] = 0
            climbing = np.flatnonzero(reached)
            if not len(climbing):
                break
            through, links = stretch.cross(ratio[climbing])
            received[climbing] += reached[climbing] * links
            reached[climbing] *= through

        end = float(self.table.end)
        if not (self.growth.slope and self.table.complete):
            return np.stack([received, reached * end / _SLOWEST_FALL])
        # Under a linear kernel the ccdf goes on as k^−power, and the rest of the sum is known.
        power = ratio / self.growth.slope
        rest = reached * end / (power - 1)
        slope_here = self.table.kernel(np.array([end / 2]))[0] / (end / 2)
        drift = abs(slope_here / self.growth.slope - 1)
        return np.stack([received + rest, rest * drift * power / (power - 1)])

    def _through_arrivals(self, ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The share of nodes that reach the highest degree of arrival, and their links by then."""
        table = self.table
        if not len(table.opening):
            return np.ones(len(ratio)), np.zeros(len(ratio))
        arriving = np.bincount(self.starts - table.least, self.chances)
        costs = cost(ratio, table.opening)
        climbs = np.cumsum(costs, axis=1)
        with np.errstate(divide="ignore"):
            joined = np.logaddexp.accumulate(np.log(arriving[:-1]) + (climbs - costs), axis=1)
        climbed = np.exp(joined - climbs)  # the share that gets to each next degree by a link
        return climbed[:, -1] + arriving[-1], climbed.sum(axis=1)


def arrival_degrees(links: Law) -> tuple[np.ndarray, np.ndarray]:
    """The values of a law of links in order, and their probabilities."""
    log_chances, log_starts = links.atom_table()
    if not math.isclose(np.exp(log_chances + log_starts).sum(), float(links.mean), rel_tol=1e-9):
        raise AccuracyError(f"links={links} has too long a tail to sum over. Give it a top.")
    order = np.argsort(log_starts)
    return np.exp(log_starts[order]).round().astype(int), np.exp(log_chances[order])


def read_kernel(
    kernel: Curve, starts: np.ndarray, few_fitnesses: bool
) -> tuple[KernelTable, Growth]:
    """The kernel's table, and its growth as the nodes meet it."""
    most_summed = CHECKED_UNTIL if few_fitnesses else _SUMMED_FOR_MANY
    least, latest = starts[[0, -1]].tolist()
    try:
        table = KernelTable(kernel, least, latest, most_summed)
    except ValueError:
        growth(kernel)  # if it has overflowed, being superlinear is the better reason
        raise
    if table.capped:
        return table, Growth(-math.inf, 0.0, exact=True)
    found = growth(kernel)
    # Probes say little of a function that is rough.
    trusted = table.complete or not kernel.unnamed
    return table, found._replace(exact=found.exact and trusted)
