"""Means over one law, such as that of a quality or of a kernel's fitness."""

import math
from typing import NamedTuple

import numpy as np

from ...models import Law
from ...models.laws import Fixed
from ...models.numerics import NOTHING, Piece, quadrature
from ..errors import NoTheory
from .cells import Cell, column, joined_rule, pieces_and_atoms, require_few_pairs

_LOG_LARGEST = 300  # of a relative value, which leaves room to multiply two
_TEST_DEGREES = 8.0 ** np.arange(-1, 8)
_LOG_FLOOR = -600  # of a share of nodes that needs no accuracy
_LEAST_WEIGHT = 1e-280


class LawSample(NamedTuple):
    """Logarithms at some points: probability, and the value."""

    log_weight: np.ndarray
    log_value: np.ndarray


class LawCell(Cell[LawSample]):
    """One piece of a law, or its `ATOMS`. The values lie along a sample's last axis."""

    def __init__(self, law: Law, piece: Piece | None) -> None:
        super().__init__([None, piece.reach if piece else None])
        self.law = law
        self.piece = piece

    def _sample(self, s1: np.ndarray, s2: np.ndarray) -> LawSample:
        if self.piece:
            log_weight, log_value, _ = self.piece.nodes(s2)
        else:
            log_weight, log_value = self.law.mean_table()
        require_few_pairs(log_value.shape[-1])
        three_axes = np.zeros((1, 1, 1))
        return LawSample(log_weight + three_axes, log_value + three_axes)


class ScaledLaw:
    """A law of q, with its cells and its values in units of its mean ⟨q⟩.

    Where all values are 0, they are all alike. `name` is what messages call the law.
    """

    def __init__(self, law: Law, name: str) -> None:
        self.mean = float(NOTHING.value(law.mean))
        if not self.mean < math.inf:
            raise NoTheory(
                f"{name}={law} has an infinite mean, so there is no theory. Truncate it, or use "
                "sweep to simulate it."
            )
        self.law = law if self.mean else Fixed(1)
        self.cells = [
            LawCell(self.law, piece) for piece in pieces_and_atoms(self.law, self.law.pieces)
        ]
        self._log_mean = math.log(self.mean or 1)

    def relative(self, at: LawSample) -> np.ndarray:
        """q/⟨q⟩ at the points of a sample."""
        return np.exp(np.minimum(at.log_value - self._log_mean, _LOG_LARGEST))

    def rule(self, halvings: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Weights and q/⟨q⟩, on points that resolve the law's part in every degree."""

        def test_functions(at: LawSample) -> np.ndarray:
            """ln of q, and of the chance (q/(1 + q))^k of reaching each test degree."""
            q = self.relative(at) + 1e-300
            return np.concatenate([np.log(q)[None], -column(_TEST_DEGREES) * np.log1p(1 / q)])

        boxes = []
        for cell in self.cells:
            cell_boxes = cell.integrate(test_functions, _LOG_FLOOR).boxes
            if cell.piece:
                for _ in range(halvings):
                    cell_boxes = quadrature.halve(cell_boxes, 1)
            boxes.append(cell_boxes)
        points = joined_rule(self.cells, boxes)
        weights = np.exp(points.log_weight)
        kept = weights > _LEAST_WEIGHT
        return weights[kept], self.relative(points)[kept]
