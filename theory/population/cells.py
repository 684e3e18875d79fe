"""Means over a law of one or two fitnesses, in floating point and in logarithms.

A law is a sum of parts: *atoms*, which are single values, and *pieces*, which have a density. A
*cell* is a share of a law that one quadrature can cover: for each fitness, either one piece or all
the atoms. A *sample* is a named tuple of logarithms at that quadrature's points, of which the first
is the probability. Its arrays have the axes (function, first fitness, second fitness).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np

from ...models import AccuracyError, Law
from ...models.numerics import Piece, Reach, first_boxes, quadrature

ATOMS = None  # in place of a piece: all the atoms of a law

_MOST_PAIRS = 30_000_000  # of values in one sample, which bounds the memory
_IMPOSSIBLE = -1e280  # a log weight that stands for ln 0, at which a function may be NaN
_NO_FLOOR = -1e5  # a logarithm below that of any mean of interest
_LINE_TOLERANCE = 1e-10
_PLANE_TOLERANCE = 1e-8  # the true error is near the square of this on our smooth functions


class _Sample(Protocol):
    @property
    def log_weight(self) -> np.ndarray: ...

    def __iter__(self) -> Iterator[np.ndarray]: ...


Sample = TypeVar("Sample", bound=_Sample)


class Cell(ABC, Generic[Sample]):
    """A share of a law. `reaches` has each fitness's range of quadrature, or None for atoms."""

    def __init__(self, reaches: list[Reach]) -> None:
        self.reaches = reaches
        self._last: tuple[bytes, Sample] | None = None

    @abstractmethod
    def _sample(self, s1: np.ndarray, s2: np.ndarray) -> Sample:
        """The law at the points s1 of the first fitness and s2 of the second."""

    def sample(self, s1: np.ndarray, s2: np.ndarray) -> Sample:
        """The law at the given points. A root search asks for the same ones again."""
        key = s1.tobytes() + s2.tobytes()
        last = self._last  # read once, as threads may share a cell
        if last is None or last[0] != key:
            last = (key, self._sample(s1, s2))
            self._last = last
        return last[1]

    def integrate(
        self,
        function: Callable[[Sample], np.ndarray],
        floor: float = _NO_FLOOR,
        boxes: np.ndarray | None = None,
    ) -> quadrature.Integral:
        """The logarithms of this cell's share of some means. See `log_mean`."""

        def integrand(s1: np.ndarray, s2: np.ndarray) -> np.ndarray:
            sample = self.sample(s1, s2)
            weight = sample.log_weight
            logs = np.where(weight < _IMPOSSIBLE, -np.inf, function(sample) + weight)
            return logs if logs.shape[1] == len(s1) else logs.repeat(len(s1), axis=1)

        tolerance = _LINE_TOLERANCE if None in self.reaches else _PLANE_TOLERANCE
        return quadrature.integrate(integrand, self.reaches, tolerance, floor, boxes)

    def rule(self, boxes: np.ndarray) -> Sample:
        """The points in the boxes as flat arrays, with the weights of the quadrature."""
        s1, s2, log_volume, log_rule_weight = quadrature.points(boxes, self.reaches)
        with np.errstate(all="ignore"):
            sample = self.sample(s1, s2)
        log_weight, *values = sample
        columns = np.broadcast_arrays(log_weight + log_volume + log_rule_weight, *values)
        possible = columns[0] > _IMPOSSIBLE
        return type(sample)(*(column[possible] for column in columns))


def pieces_and_atoms(law: Law, pieces: Sequence[Piece]) -> list[Piece | None]:
    """What one fitness can be in a cell: each of these pieces of its law, and then `ATOMS`."""
    return [*pieces, ATOMS] if law.has_atoms else list(pieces)


def require_few_pairs(count: int) -> None:
    """Refuse a sample that would not fit in memory."""
    if count > _MOST_PAIRS:
        raise AccuracyError(
            f"The two laws have over {_MOST_PAIRS:,} pairs of values. Round the arrays."
        )


def starting_boxes(cells: Sequence[Cell[Sample]]) -> list[np.ndarray]:
    """Each cell's boxes of quadrature, before any is split."""
    return [first_boxes(*map(bool, cell.reaches)) for cell in cells]


def joined_rule(cells: Sequence[Cell[Sample]], boxes: Sequence[np.ndarray]) -> Sample:
    """One flat rule for a whole law, from each cell's boxes."""
    rules = [cell.rule(cell_boxes) for cell, cell_boxes in zip(cells, boxes, strict=True)]
    columns = zip(*rules, strict=True)
    return type(rules[0])(*map(np.concatenate, columns))


def log_mean(
    cells: Sequence[Cell[Sample]],
    function: Callable[[Sample], np.ndarray],
    floor: float = _NO_FLOOR,
) -> np.ndarray:
    """The logarithms of the means of some positive functions.

    `function` gives their logarithms at a sample, along a new first axis. A mean whose logarithm
    is below `floor` need not be accurate.
    """

    def with_mass(sample: Sample) -> np.ndarray:
        logs = function(sample)
        return np.concatenate([logs, np.zeros_like(logs[:1])])

    logs = np.logaddexp.reduce([cell.integrate(with_mass, floor).log for cell in cells])
    check_mass(logs[-1])
    return logs[:-1]


def check_mass(log_mass: float, tolerance: float = 2e-9) -> None:
    """A rule that has missed part of the law gives it the wrong mass."""
    if not abs(log_mass) < tolerance:
        raise AccuracyError(
            f"The law's probabilities integrate to {np.exp(log_mass):.13g}, not 1: it is too "
            "narrow or too singular for floating point. Use milder parameters."
        )


def column(values: np.ndarray) -> np.ndarray:
    """Values along the new first axis of a function that `log_mean` takes."""
    return np.reshape(values, (-1, 1, 1, 1))
