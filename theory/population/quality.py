"""A law of quality or fitness, in units of its mean."""

import math

import numpy as np
import sympy

from ...models import Law
from ...models.laws import Fixed
from ...models.numerics import NOTHING, quadrature
from .means import Sample, cells, column
from .sides import NoStationaryLaw, Side


class Quality:
    """The law of quality in units of its mean. Where all qualities are 0, they are all alike."""

    def __init__(self, law: Law, name: str = "quality") -> None:
        self.mean = float(NOTHING.value(law.mean))
        if not self.mean < math.inf:
            raise NoStationaryLaw(
                f"{name}={law} has an infinite mean, so there is no theory. Truncate it, or use "
                "sweep to simulate it."
            )
        self.law = law if self.mean else Fixed(1)
        self.side = Side(Fixed(1), self.law, ("_one", name), sympy.S.One)
        self.cells, self.log_mean = cells(self.side), math.log(self.mean or 1)

    def relative(self, at: Sample) -> np.ndarray:
        """q/⟨q⟩ at the nodes of a rule."""
        return np.exp(np.minimum(at.eta - self.log_mean, 300))

    def rule(self, halvings: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Weights and q/⟨q⟩, on nodes that resolve the law's part in every degree."""

        def logs(at: Sample) -> np.ndarray:
            q = self.relative(at) + 1e-300
            return np.concatenate(
                [np.log(q)[None], -column(8.0 ** np.arange(-1, 8)) * np.log1p(1 / q)]
            )

        rules = []
        for cell in self.cells:
            boxes = cell.integrate(logs, -600).boxes
            for _ in range(halvings if cell.inner else 0):
                boxes = quadrature.halve(boxes, 1)
            rules.append(cell.rule(boxes))
        nodes = Sample(*map(np.concatenate, zip(*rules, strict=True)))
        weights, q = np.exp(nodes.weight), self.relative(nodes)
        return weights[weights > 1e-280], q[weights > 1e-280]
