"""What the links say of each node's hidden values, in a model of rates.

Nodes whose links were made at the same rates are of one *kind*, and differ only in their exposure.
So the part of the integrand that comes from the links is worked out once for each kind.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import interpolate, sparse

from ....models.numerics import TINY
from ...compiled import mixtures
from ...inference import Part, Values
from ..stated import Prior
from .lives import Lives

# ln(ζr + η) is interpolated in ln r, between counts this far apart. It is then good to 1e-7.
_KNOT_RATIO = 1.4
_SPLINE_DEGREE = 5
_POSTERIOR_FINENESS = 6  # a quantile needs closer points than an integral does
_NEARLY_ZERO = 1e-200  # what stands in for a value of 0 is below this
_NO_WEIGHT = -1e3  # the logarithm of a point's weight that only fills a block


class Evidence(NamedTuple):
    """For a node of kind c with the values u, Σ ln(rate) over its links is counts[c]·ln(design·u).

    Attributes
    ----------
    kinds : ndarray
        By node. They are numbered in order of their links.
    counts : ndarray
        A row for each kind.
    design : ndarray
        A column for each hidden value.
    """

    kinds: np.ndarray
    counts: np.ndarray
    design: np.ndarray

    @classmethod
    def of_factors(cls, sides: Sequence[Lives]) -> "Evidence":
        """Where each side's rate has one hidden factor."""
        n = len(sides[0].pieces.ticks)
        counts = np.array([np.bincount(lives.chosen, minlength=n) for lives in sides])
        labels = np.array(np.ravel_multi_index(tuple(counts), counts.max(axis=1) + 1))
        kinds, examples = _kinds(labels, counts.sum(axis=0))
        return cls(kinds, counts.T[examples].astype(float), np.eye(len(sides)))

    @classmethod
    def of_linear_rate(cls, lives: Lives) -> "Evidence":
        """Where the rate is ζr + η, and the lives' degrees are r."""
        n = len(lives.pieces.ticks)
        received = lives.of_links.degree
        most = int(received.max())
        knots, basis = _interpolation(most)
        # A sum of random numbers, one for each r, tells the nodes' sets of r apart.
        marks = np.random.default_rng(0).integers(2**32, size=most + 1)
        labels = np.bincount(lives.chosen, marks[received], n)
        kinds, examples = _kinds(labels, np.bincount(lives.chosen, minlength=n))
        links = sparse.csr_array((np.ones(len(received)), (lives.chosen, received)), (n, most + 1))
        return cls(kinds, links[examples] @ basis, np.column_stack([knots, np.ones(len(knots))]))


def _kinds(labels: np.ndarray, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's kind, and a node of each kind, from labels that are equal within one."""
    by_links = np.argsort(links, kind="stable")
    pairs = labels[by_links] + 1j * links[by_links]  # as one number each, which can be hashed
    codes, _ = pd.factorize(pairs)
    kinds = np.empty(len(labels), np.int32)
    kinds[by_links] = codes
    examples = np.empty(codes.max() + 1, int)
    examples[codes] = by_links
    return kinds, examples


def _interpolation(most: int) -> tuple[np.ndarray, np.ndarray]:
    """Some counts, and for each r up to `most` the weights that give a function from those."""
    knots = [1]
    while knots[-1] < most or len(knots) <= _SPLINE_DEGREE:
        knots.append(max(round(knots[-1] * _KNOT_RATIO), knots[-1] + 1))
    spline = interpolate.make_interp_spline(np.log(knots), np.eye(len(knots)), _SPLINE_DEGREE)
    basis = np.zeros((most + 1, len(knots) + 1))
    basis[0, 0] = 1
    basis[1:, 1:] = spline(np.log(np.arange(1, most + 1)))
    return np.array([0, *knots]), basis


class Integrals(NamedTuple):
    """The outcome of integrating every node's values out."""

    log_likelihood: float
    means: np.ndarray  # a row for each hidden value, by node
    slopes: np.ndarray  # of ln L, in the table


class Table:
    """The integrand's points for every kind of node, near some values of the constants.

    Attributes
    ----------
    part : Part
        The table that `mixtures.integrate` reads. No network shows the scale of its rates, so the
        hidden values are divided by their `units`. A constant that only scales them then does
        nothing at all.
    units : ndarray
        A column with one for each hidden value.
    start : ndarray
        A column with the geometric mean of each, in those units.
    is_certain : bool
        Whether the prior has only one point.
    """

    def __init__(
        self, evidence: Evidence, prior: Prior, values: Values, for_quantiles: bool = False
    ) -> None:
        self._evidence = evidence
        # Kinds share a rule if their links have as many binary digits.
        _, digits = np.frexp(np.rint(evidence.counts.sum(axis=1)))
        levels, self._sharing = np.unique(np.maximum(digits, 1), return_counts=True)
        fineness = _POSTERIOR_FINENESS if for_quantiles else 1
        self._rule = prior.rule(values, (2**levels - 1).tolist(), fineness)
        self._is_sorted = for_quantiles
        self.part = Part(prior.names, self._at)

        by_level = self._rule(values)
        sizes = np.array([points.shape[1] for points in by_level])
        padded = sizes + -sizes % mixtures.BLOCK
        self._bounds = np.append(0, np.repeat(padded, self._sharing).cumsum())
        self._longest = padded.max()
        self.is_certain = sizes[0] == 1
        self.units = self._units(by_level[0])
        self.start = _geometric_means(by_level[0][0], by_level[0][1:]) / self.units

    def integrate(self, table: np.ndarray, exposure: np.ndarray) -> Integrals:
        """Σ ln E[exp(−exposure·u)·Π rate] over the nodes, given the array of `part`."""
        means = np.empty_like(exposure)
        slopes = np.zeros_like(table)
        kinds = self._evidence.kinds
        scratch = np.empty(self._longest)
        total = mixtures.integrate(table, self._bounds, kinds, exposure, means, slopes, scratch)
        return Integrals(total, means, slopes)

    def quantiles(self, table: np.ndarray, exposure: np.ndarray, levels: np.ndarray) -> np.ndarray:
        """A row for each hidden value, by node: the point at which its posterior passes a level."""
        points = np.empty(len(levels), np.int64)
        kinds = self._evidence.kinds
        scratch = np.empty(self._longest)
        mixtures.find_quantiles(table, self._bounds, kinds, exposure, levels, points, scratch)
        return table[1:, points] * self.units

    def _units(self, points: np.ndarray) -> np.ndarray:
        """Values that are added together in one rate must share a unit."""
        hidden = points[1:]
        are_added = self._evidence.design[-1].sum() > 1
        return _geometric_means(
            points[0], hidden.sum(axis=0, keepdims=True) if are_added else hidden
        )

    def _at(self, values: Values) -> np.ndarray:
        _, counts, design = self._evidence
        table = np.empty((1 + design.shape[1], self._bounds[-1]))
        first = 0
        by_level = self._rule(values)
        units = self._units(by_level[0])
        for points, sharing in zip(by_level, self._sharing, strict=True):
            points = np.vstack([points[0], points[1:] / units])
            if self._is_sorted:
                points = points[:, np.lexsort(points[:0:-1])]
            padding = np.repeat(points[:, -1:], -points.shape[1] % mixtures.BLOCK, axis=1)
            padding[0] = _NO_WEIGHT
            points = np.hstack([points, padding])
            columns = slice(self._bounds[first], self._bounds[first + sharing])
            block = table[:, columns].reshape(len(table), sharing, -1)
            block[:] = points[:, None]
            block[0] += counts[first : first + sharing] @ np.log(design @ points[1:])
            first += sharing
        return table


def _geometric_means(log_weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A column with each row's, over its values above 0."""
    weights = np.exp(log_weights) * (rows > _NEARLY_ZERO) + TINY
    return np.exp(np.average(np.log(rows), axis=1, weights=weights, keepdims=True))
