"""The cells of a joint law of two fitnesses."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr

from ...models.numerics import NOTHING, Given, Nodes, Piece, Reach, profile
from ...models.text import X, to_float
from .cells import Cell, pieces_and_atoms, require_few_pairs
from .joint_law import JointLaw

_LOG_RANGE = 460  # keeps a fitness within 1e±200, so that a formula of it stays in range
# These factors move an end of a piece inwards by a float or two.
_JUST_ABOVE = 1 + 3e-16
_JUST_BELOW = 1 - 2e-16


class JointSample(NamedTuple):
    """Logarithms at some points: probability, both fitnesses, ζ, and its *drop* ζ* − ζ."""

    log_weight: np.ndarray
    log_first: np.ndarray
    log_second: np.ndarray
    log_zeta: np.ndarray
    log_drop: np.ndarray

    @property
    def log_eta(self) -> np.ndarray:
        """η is always the second fitness."""
        return self.log_second


class Along(Given):
    """The first fitness along a piece. Logarithms stay accurate right up to its ends."""

    def __init__(self, joint: JointLaw, piece: Piece, s: np.ndarray, log: np.ndarray) -> None:
        low = to_float(piece.low) * _JUST_ABOVE
        high = to_float(piece.high) * _JUST_BELOW
        values = np.exp(np.clip(log, -_LOG_RANGE, _LOG_RANGE))
        super().__init__(joint.symbol.name, np.clip(values, low, high))
        self._piece = piece
        self._s = s
        self._log = log

    def log(self, expr: Expr) -> np.ndarray | float:
        if not expr.free_symbols or expr.has(sympy.Integral):
            return super().log(expr)
        factor, rest = expr.as_coeff_Mul()
        if rest == self.symbol and factor > 0:
            return math.log(to_float(factor)) + self._log
        return profile(expr.xreplace({self.symbol: X}), self._piece.low, self._piece.high)(self._s)


class JointCell(Cell[JointSample]):
    """A piece of the first law with a piece of the second. Either may be `ATOMS`."""

    def __init__(self, joint: JointLaw, outer: Piece | None, inner: Piece | None) -> None:
        self.joint = joint
        self.outer = outer
        self.inner = inner
        super().__init__([self._outer_reach(), inner.reach if inner else None])

    def _outer_reach(self) -> Reach:
        """The first piece's reach, cut to where the second law's formulas can be followed."""
        piece = self.outer
        if piece is None:
            return None
        joint = self.joint
        formulas = []
        if joint.dependent:
            formulas += [atom.value for atom in joint.second.atoms]
        if joint.tied:
            formulas += [joint.top - high for high in joint.second.highs]

        low, high = piece.reach
        for formula in formulas:
            proportional = formula.as_coeff_Mul()[1] == joint.symbol
            if proportional or not formula.free_symbols or formula.has(sympy.Integral, sympy.oo):
                continue
            reach = profile(formula.xreplace({joint.symbol: X}), piece.low, piece.high).reach
            low = max(low, reach[0])
            high = min(high, reach[1])
        return low, high

    @cached_property
    def _first_atoms(self) -> Nodes:
        joint = self.joint
        log_weight, log = joint.first.atom_table()
        log_drop = log if joint.tied else joint.first.log_drops(joint.top)  # unused where tied
        return Nodes(*(values.reshape(1, -1, 1) for values in (log_weight, log, log_drop)))

    def _first(self, s: np.ndarray) -> tuple[Nodes, Given]:
        """The first fitness at s, with its drop from ζ*, and as a condition for the second."""
        joint = self.joint
        piece = self.outer
        if piece is None:
            return self._first_atoms, joint.given(np.exp(self._first_atoms.log))
        nodes = piece.nodes(s)
        if not joint.tied and piece.high != joint.top:
            log_drop = np.logaddexp(nodes.log_drop, NOTHING.log(joint.top - piece.high))
            nodes = nodes._replace(log_drop=log_drop)
        given = Along(joint, piece, s, nodes.log) if joint.dependent else NOTHING
        return nodes, given

    def _sample(self, s1: np.ndarray, s2: np.ndarray) -> JointSample:
        first, given = self._first(s1)
        if self.inner:
            log_weight, log_second, log_drop = self.inner.nodes(s2, given)
        else:
            log_weight, log_second = self.joint.second.mean_table(given)
            log_drop = -np.inf
        require_few_pairs(first.log.shape[1] * log_second.shape[-1])
        log_weight = first.log_weight + log_weight
        log_second = log_second + np.zeros((1, 1, 1))

        if self.joint.tied:
            log_zeta = log_second
            log_drop = np.logaddexp(log_drop, self._log_drop_of_highs(given))
        else:
            log_zeta = first.log
            log_drop = np.asarray(first.log_drop)
        return JointSample(log_weight, first.log, log_second, log_zeta, log_drop)

    def _log_drop_of_highs(self, given: Given) -> np.ndarray:
        """ln of how far below ζ* the second law's piece ends, or each of its atoms lies."""
        joint = self.joint
        highs = [self.inner.high] if self.inner else [atom.value for atom in joint.second.atoms]
        drops = [np.atleast_1d(given.log(joint.top - high)) for high in highs]
        joined = np.concatenate(np.broadcast_arrays(*drops), -1)
        return np.nan_to_num(joined, nan=-np.inf, neginf=-np.inf)


def joint_cells(joint: JointLaw) -> list[JointCell]:
    """The cells that a joint law is the sum of."""
    outers = pieces_and_atoms(joint.first, joint.pieces)
    inners = pieces_and_atoms(joint.second, joint.second.pieces)
    return [JointCell(joint, outer, inner) for outer in outers for inner in inners]
