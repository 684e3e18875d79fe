"""Means over a side's joint law of (η, ζ), in floating point."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ...models import AccuracyError
from ...models.numerics import NOTHING, Given, Nodes, Piece, Reach, profile, quadrature
from ...models.text import X, to_float
from .sides import Side

_MOST_PAIRS = 30_000_000


class Sample(NamedTuple):
    """Logarithms at the nodes of a rule: probability, both fitnesses, ζ, and ζ* − ζ."""

    weight: np.ndarray
    first: np.ndarray
    eta: np.ndarray
    zeta: np.ndarray
    drop: np.ndarray


# From a sample to the logarithms of some functions, along a new first axis.
Function = Callable[[Sample], np.ndarray]


class Along(Given):
    """The first fitness along a piece. Logarithms stay accurate right up to its ends."""

    def __init__(self, name: str, piece: Piece, s: np.ndarray, log: np.ndarray) -> None:
        low, high = to_float(piece.low) * (1 + 3e-16), to_float(piece.high) * (1 - 2e-16)
        super().__init__(name, np.clip(np.exp(np.clip(log, -460, 460)), low, high))
        self._piece, self._s, self._log = piece, s, log

    def log(self, expr: Expr) -> np.ndarray | float:
        if not expr.free_symbols or expr.has(sympy.Integral):
            return super().log(expr)
        factor, rest = expr.as_coeff_Mul()
        if rest == self.symbol and factor > 0:
            return math.log(to_float(factor)) + self._log
        return profile(expr.xreplace({self.symbol: X}), self._piece.low, self._piece.high)(self._s)


class Cell:
    """One part of the first law with one part of the second. None stands for all the atoms."""

    def __init__(self, side: Side, outer: Piece | None, inner: Piece | None) -> None:
        self.side, self.outer, self.inner = side, outer, inner
        self.reaches: list[Reach] = [self._outer_reach(), inner.reach if inner else None]
        self._last: tuple[bytes, Sample] | None = None

    def _outer_reach(self) -> Reach:
        piece, side = self.outer, self.side
        if piece is None:
            return None
        low, high = piece.reach
        used = [atom.value for atom in side.second.atoms] if side.dependent else []
        for expr in used + ([side.top - high for high in side.second.highs] if side.tied else []):
            plain = expr.as_coeff_Mul()[1] == side.symbol or expr.has(sympy.Integral, sympy.oo)
            if expr.free_symbols and not plain:
                reach = profile(expr.xreplace({side.symbol: X}), piece.low, piece.high).reach
                low, high = max(low, reach[0]), min(high, reach[1])
        return low, high

    @cached_property
    def _first_atoms(self) -> Nodes:
        weight, log = self.side.first.atom_table()
        drop = log if self.side.tied else self.side.first.log_drops(self.side.top)
        return Nodes(*(column.reshape(1, -1, 1) for column in (weight, log, drop)))

    def first(self, s: np.ndarray) -> tuple[Nodes, Given]:
        """The first fitness at s, with its drop from ζ*, and as a condition for the second."""
        side, piece = self.side, self.outer
        if piece is None:
            return self._first_atoms, Given(side.names[0], np.exp(self._first_atoms.log))
        nodes = piece.nodes(s)
        if not side.tied and piece.high != side.top:
            drop = np.logaddexp(nodes.log_drop, NOTHING.log(side.top - piece.high))
            nodes = nodes._replace(log_drop=drop)
        return nodes, Along(side.names[0], piece, s, nodes.log) if side.dependent else NOTHING

    def sample(self, s1: np.ndarray, s2: np.ndarray) -> Sample:
        """The joint law at the given points. A root search asks for the same ones again."""
        key, last = s1.tobytes() + s2.tobytes(), self._last
        if last is None or last[0] != key:
            last = self._last = key, self._sample(s1, s2)
        return last[1]

    def _sample(self, s1: np.ndarray, s2: np.ndarray) -> Sample:
        side = self.side
        first, given = self.first(s1)
        if self.inner:
            weight, second, drop = self.inner.nodes(s2, given)
        else:
            (weight, second), drop = side.second.mean_table(given), -np.inf
        if first.log.shape[1] * second.shape[-1] > _MOST_PAIRS:
            raise AccuracyError(
                f"The two laws have over {_MOST_PAIRS:,} pairs of values. Round the arrays."
            )
        weight, second = first.log_weight + weight, second + np.zeros((1, 1, 1))
        if not side.tied:
            return Sample(weight, first.log, second, first.log, np.asarray(first.log_drop))
        highs = [self.inner.high] if self.inner else [atom.value for atom in side.second.atoms]
        below = np.broadcast_arrays(*(np.atleast_1d(given.log(side.top - high)) for high in highs))
        below = np.nan_to_num(np.concatenate(below, -1), nan=-np.inf, neginf=-np.inf)
        return Sample(weight, first.log, second, second, np.logaddexp(drop, below))

    def integrate(
        self, function: Function, floor: float = -1e5, boxes: np.ndarray | None = None
    ) -> quadrature.Integral:
        """The logarithms of this cell's share of some means."""

        def integrand(s1: np.ndarray, s2: np.ndarray) -> np.ndarray:
            sample = self.sample(s1, s2)
            logs = np.where(sample.weight < -1e280, -np.inf, function(sample) + sample.weight)
            return logs if logs.shape[1] == len(s1) else logs.repeat(len(s1), axis=1)

        # The rule's true error is near the square of this on the smooth functions met in the plane.
        tolerance = 1e-10 if None in self.reaches else 1e-8
        return quadrature.integrate(integrand, self.reaches, tolerance, floor, boxes)

    def rule(self, boxes: np.ndarray) -> Sample:
        """The nodes in the boxes as flat arrays, with the weights of the rule."""
        s1, s2, log_volume, log_weight = quadrature.points(boxes, self.reaches)
        with np.errstate(all="ignore"):
            sample = self.sample(s1, s2)
        columns = np.broadcast_arrays(sample.weight + log_volume + log_weight, *sample[1:])
        kept = columns[0] > -1e280
        return Sample(*(column[kept] for column in columns))


def cells(side: Side) -> list[Cell]:
    """The cells that a side's joint law is the sum of."""
    outers = [*side.pieces, *[None][: side.first.has_atoms]]
    inners = [*side.second.pieces, *[None][: side.second.has_atoms]]
    return [Cell(side, outer, inner) for outer in outers for inner in inners]


def log_mean(parts: list[Cell], function: Function, floor: float = -1e5) -> np.ndarray:
    """The logarithms of the means of some positive functions."""

    def with_mass(sample: Sample) -> np.ndarray:
        logs = function(sample)
        return np.concatenate([logs, np.zeros_like(logs[:1])])

    logs = np.logaddexp.reduce([cell.integrate(with_mass, floor).log for cell in parts])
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
    """Values along the axis that a `Function` adds."""
    return np.reshape(values, (-1, 1, 1, 1))
