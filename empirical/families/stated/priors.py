"""Laws of hidden values that have free constants, as points and weights to integrate over.

*Points* are an array with a column for each: a row of ln(weight), and a row for each hidden value.
A node with more links has a sharper posterior and needs more points, so a *rule* gives a set of
points for each of several counts of links. It keeps its grid as the constants are nudged.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import sympy

from ....models import AccuracyError, Law
from ....models.laws import Mixture
from ....models.numerics import NOTHING, TINY, Given, Piece, integrate_piece
from ...inference import Invalid, Values
from .formulas import number
from .grids import NEAR_KNEE, Grid, Survey

Rule = Callable[[Values], list[np.ndarray]]

_LEAST_LOG_WEIGHT = -700.0  # so that the difference of two is never ∞ − ∞
_SECOND_POINTS = 12  # of a second law. Links say little of η once ζ is free too.
_ANCHORS = 9  # values of the first law, at which a second one that depends on it is surveyed


class Prior(ABC):
    """The law of a node's hidden values.

    Attributes
    ----------
    names : frozenset of str
        Its free constants.
    """

    names: frozenset[str]

    @abstractmethod
    def rule(self, values: Values, links: Sequence[int], fineness: float = 1) -> Rule:
        """A rule for nodes with up to each count of `links`, which holds near these values."""

    @abstractmethod
    def check(self, values: Values) -> None:
        """Raise `Invalid` if these values make no law."""

    def width(self, values: Values) -> float:
        """The standard deviation of the logarithm of the hidden value that varies most."""
        (points,) = self.rule(values, [0])(values)
        weights = np.exp(points[0])
        logs = np.log(points[1:])
        deviations = logs - (logs * weights).sum(axis=1, keepdims=True)
        return float(np.sqrt((deviations**2 * weights).sum(axis=1)).max())


def normalised(log_weights: np.ndarray) -> np.ndarray:
    """Logarithms of weights that add up to 1 along the last axis."""
    shifted = np.maximum(log_weights - log_weights.max(axis=-1, keepdims=True), _LEAST_LOG_WEIGHT)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


@contextmanager
def _as_invalid() -> Iterator[None]:
    """Take a law's failure to work out, at some trial values, to mean that they are invalid."""
    try:
        with np.errstate(all="ignore"):
            yield
    except (ValueError, ArithmeticError, AccuracyError) as error:
        raise Invalid from error


class StatedPrior(Prior):
    """One law of a model. `variable` is the name of any first fitness that it depends on."""

    def __init__(self, law: Law, variable: str | None = None) -> None:
        self.law = law
        self.names = law.names - {variable}
        # A mixture's components are bound one by one, as it would merge and reorder them.
        pairs = law.components if isinstance(law, Mixture) else [(law, 1)]
        self._components = [(component, number(weight)) for component, weight in pairs]

    def check(self, values: Values) -> None:
        self._bound(values)

    def rule(self, values: Values, links: Sequence[int], fineness: float = 1) -> Rule:
        with _as_invalid():
            surveys = [Survey(piece) for piece in self.pieces(values)]
        by_piece = [[survey.grid(count, fineness) for count in links] for survey in surveys]
        joined = [Grid(*np.hstack(grids)) for grids in by_piece]
        cuts = [np.cumsum([len(grid.places) for grid in grids])[:-1] for grids in by_piece]

        def at(values: Values) -> list[np.ndarray]:
            atoms, pieces = self.points(values, joined)
            by_count = [[atoms] for _ in links]
            for (log_mass, points), piece_cuts in zip(pieces, cuts, strict=True):
                for parts, part in zip(by_count, np.hsplit(points, piece_cuts), strict=True):
                    part[0] = normalised(part[0]) + log_mass
                    parts.append(part)
            return [np.hstack(parts) for parts in by_count]

        return at

    def pieces(self, values: Values) -> list[Piece]:
        """Its continuous parts."""
        return [piece for law, _ in self._bound(values) for piece in law.pieces]

    def points(
        self, values: Values, grids: Sequence[Grid], given: Given = NOTHING
    ) -> tuple[np.ndarray, list[tuple[np.ndarray, np.ndarray]]]:
        """The atoms' points, and each piece's ln(mass) with its points, not yet normalised.

        With a column of `given` values, the points have a middle axis for those.
        """
        shape = given.values.shape[:1]
        atoms = [np.zeros((2, *shape, 0))]
        pieces = []
        remaining = iter(grids)
        with _as_invalid():
            for law, log_share in self._bound(values):
                if law.has_atoms:
                    log_weights, logs = law.atom_table(given)
                    rows = np.broadcast_arrays(log_weights + log_share, logs, np.ones((*shape, 1)))
                    atoms.append(_as_points(rows[0], rows[1]))
                for piece in law.pieces:
                    grid = next(remaining)
                    nodes = piece.nodes(grid.places, given)
                    points = _as_points(nodes.log_weight + grid.log_widths, nodes.log)
                    is_whole = len(law.pieces) == 1 and not law.has_atoms
                    log_mass = 0.0 if is_whole else integrate_piece(piece, given).log
                    column = np.reshape(log_mass, (-1, 1)) if shape else log_mass
                    pieces.append((log_share + column, points))
        return np.concatenate(atoms, axis=-1), pieces

    def _bound(self, values: Values) -> list[tuple[Law, float]]:
        """Each component with these values, and the logarithm of its share."""
        numbers = {name: sympy.Rational(repr(float(values[name]))) for name in self.names}
        bound = []
        with _as_invalid():
            for component, weight in self._components:
                law = component.bind(numbers)
                share = float(weight.at(values))
                rules = [rule.positive for rule in law.rules() if rule.positive.is_number]
                signs = [low.is_negative for low in law.lows]
                if share <= 0 or any(signs) or not all(rule.is_positive for rule in rules):
                    raise Invalid
                bound.append((law, np.log(share)))
        return bound


def _as_points(log_weights: np.ndarray, logs: np.ndarray) -> np.ndarray:
    points = np.array(np.broadcast_arrays(log_weights, np.maximum(np.exp(logs), TINY)))
    if np.isnan(points).any() or np.isinf(points[1]).any():
        raise Invalid
    return points


class JointPrior(Prior):
    """Two laws of a model, of which the second may depend on the first through `variable`."""

    def __init__(self, first: Law, second: Law, variable: str) -> None:
        self._first = StatedPrior(first)
        self._second = StatedPrior(second, variable)
        self._variable = variable
        self.names = self._first.names | self._second.names

    def check(self, values: Values) -> None:
        self._first.check(values)
        self._second.check(values)

    def rule(self, values: Values, links: Sequence[int], fineness: float = 1) -> Rule:
        first_rule = self._first.rule(values, links, fineness)
        firsts = first_rule(values)
        cuts = np.cumsum([points.shape[1] for points in firsts])[:-1]
        grids = self._second_grids(values, np.hstack(firsts)[1])

        def at(values: Values) -> list[np.ndarray]:
            first = np.hstack(first_rule(values))[:, :, None]
            atoms, pieces = self._second.points(values, grids, Given(self._variable, first[1]))
            for log_mass, points in pieces:
                points[0] = normalised(points[0]) + log_mass
            second = np.concatenate([atoms, *(points for _, points in pieces)], axis=-1)
            joint = np.array(np.broadcast_arrays(first[0] + second[0], first[1], second[1]))
            return [part.reshape(3, -1) for part in np.split(joint, cuts, axis=1)]

        return at

    def _second_grids(self, values: Values, first: np.ndarray) -> list[Grid]:
        """For each piece of the second law, a grid with a row for each value of the first."""
        logs = np.log(first)
        depends = self._variable in self._second.law.names
        anchors = np.linspace(logs.min(), logs.max(), _ANCHORS if depends else 1)
        # Each row is a blend of the anchors' grids, by straight lines between them.
        blend = np.array([np.interp(logs, anchors, row) for row in np.eye(len(anchors))]).T
        grids = []
        with _as_invalid():
            for piece in self._second.pieces(values):
                surveys = [
                    Survey(piece, Given(self._variable, at), NEAR_KNEE) for at in np.exp(anchors)
                ]
                anchored = np.array([survey.grid(0, count=_SECOND_POINTS) for survey in surveys])
                grids.append(Grid(blend @ anchored[:, 0], blend @ anchored[:, 1]))
        return grids


class Beside(Prior):
    """A law for the second of two hidden values, where the first is the same for every node."""

    def __init__(self, first: Law, second: Law) -> None:
        self._first = StatedPrior(first)
        self._second = StatedPrior(second)
        self.names = self._first.names | self._second.names

    def check(self, values: Values) -> None:
        self._first.check(values)
        self._second.check(values)

    def rule(self, values: Values, links: Sequence[int], fineness: float = 1) -> Rule:
        second_rule = self._second.rule(values, links, fineness)

        def at(values: Values) -> list[np.ndarray]:
            atoms, _ = self._first.points(values, [])
            return [np.insert(points, 1, atoms[1, 0], axis=0) for points in second_rule(values)]

        return at
