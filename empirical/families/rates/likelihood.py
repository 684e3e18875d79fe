r"""The likelihood of a model of rates, with each node's hidden values integrated out.

A node's rate is a sum of one or two *terms* u·kernel·recency·ageing, each with a hidden value u. A
step chooses its set of targets with chance C·Π rate/total. The total and the correction C for
distinct targets tie the nodes together, so both are linearised in u about its posterior mean ū:

    ln L = Σ_t (ln C_t − m_t·ln total_t)(ū) + Σ_j ln E[exp(−e_j·(u − ū_j))·Π_{t→j} rate(u)]

Here m_t counts a step's links, and the *exposure* e_j is minus the first sum's derivative in u_j.
This is a frailty model with a free intensity at every step. As ū depends on itself, it is found by
iteration, whose state is ln ū. ln L is stationary in ū there, so its gradient takes ū as fixed.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from ....simulate import checkpoint
from ...compiled import Track, lives as loops
from ...inference import (
    Evaluation,
    Invalid,
    IteratedLikelihood,
    Linearised,
    Parameter,
    Part,
    Pass,
    State,
    Values,
    summed,
)
from ..growth import Hidden
from ..stated import Formula, Prior
from .hidden import Evidence, Table
from .lives import Counted, Lives

_LEAST_REST = 1e-12  # of the greatest total so far. A smaller one is lost in that one's rounding.
_FLAT = Part((), lambda _: np.ones(1))
_NO_AGEING = Linearised(np.array([0.0, 1.0, 0.0]), {})  # as in `AgeClasses.summary`


class Term(NamedTuple):
    """The known factors of one term of a rate, and the lives that it runs along.

    Attributes
    ----------
    lives : Lives
    kernel : Formula
    recency, ageing : Formula or None
    is_whole : bool
        Whether it is the whole rate. Otherwise it is ζr or η, and has no free constants.
    """

    lives: Lives
    kernel: Formula
    recency: Formula | None = None
    ageing: Formula | None = None
    is_whole: bool = True

    @property
    def curves(self) -> tuple[Part, Part, Part]:
        """The kernel, the recency and the ageing, at the points that the lives reach."""
        lives = self.lives
        kernel = self._tabulated(self.kernel, lives.degrees)
        recency = self._tabulated(self.recency, lives.recents) if self.recency else _FLAT
        if self.ageing is None or lives.classes is None:
            return kernel, recency, _FLAT
        ageing = partial(self.ageing.at, points=lives.classes.ages)
        return kernel, recency, Part(self.ageing.names, ageing)

    def _tabulated(self, formula: Formula, counted: Counted) -> Part:
        def at(values: Values) -> np.ndarray:
            rates = formula.at(values, counted.values)
            if self.is_whole and not rates[counted.links > 0].all():
                raise Invalid
            return rates

        return Part(formula.names, at)


class _Factors:
    """A term at some values of the constants.

    Attributes
    ----------
    weights : Weights
    at_links : float
        Σ ln(kernel·recency·ageing) over the links, where that comes out of the integral.
    """

    def __init__(self, term: Term, values: Values, parameters: Sequence[Parameter]) -> None:
        self.lives = lives = term.lives
        kernel, recency, ageing = term.curves
        self._counted = [
            (kernel.linearised(values, parameters), lives.degrees),
            (recency.linearised(values, parameters), lives.recents),
        ]
        self._ageing = _NO_AGEING
        if classes := lives.classes:
            summary = Part(ageing.names, lambda values: classes.summary(ageing.at(values)))
            self._ageing = summary.linearised(values, parameters)

        tables = [counted.spread(curve.array) for curve, counted in self._counted]
        self.weights = loops.Weights(*tables, *np.split(self._ageing.array[1:], 2))
        self.at_links = self._ageing.array[0]
        if term.is_whole:
            for curve, counted in self._counted:
                self.at_links += special.xlogy(counted.links, curve.array).sum()

    def gradient(self, exposed: loops.Weights) -> dict[str, float]:
        """That of `at_links` less Σ ū·e, given the derivatives of that sum in the weights."""
        gradients = [self._ageing.chain(np.concatenate([[1], -exposed.level, -exposed.slope]))]
        for (curve, counted), by_count in zip(self._counted, exposed[:2], strict=True):
            if curve.slopes:
                gained = counted.links / np.where(counted.links > 0, curve.array, 1)
                gradients.append(curve.chain(gained - by_count[counted.values]))
        return summed(gradients)


class _Setting(NamedTuple):
    """What the constants' values fix for all the passes of one evaluation."""

    factors: list[_Factors]
    at_links: float
    table: Table
    points: Linearised
    exposure: np.ndarray  # each pass overwrites it


class RateLikelihood(IteratedLikelihood[_Setting]):
    """ln L of one or two terms, whose hidden values share a prior."""

    def __init__(
        self, terms: Sequence[Term], prior: Prior, parameters: Sequence[Parameter]
    ) -> None:
        self._terms = terms
        self._prior = prior
        self._parameters = parameters
        self._sides = list(dict.fromkeys(term.lives for term in terms))
        if terms[0].is_whole:
            self._evidence = Evidence.of_factors(self._sides)
        else:
            self._evidence = Evidence.of_linear_rate(self._sides[0])
        self._shape = len(terms), len(self._evidence.kinds)
        self._track = Track.for_steps_of(max(np.diff(lives.starts).max() for lives in self._sides))
        super().__init__()

    def hidden(self, values: Values, state: State, names: Sequence[str | None]) -> Hidden:
        """What the links say of each node. A term's value is left out if it has no name."""
        setting, settled = self._at_fixed_point(values, state)
        means = np.exp(settled) * setting.table.units
        exposure = setting.exposure
        table = Table(self._evidence, self._prior, values, for_quantiles=True)
        points = table.part.at(values)

        def named(rows: np.ndarray) -> dict[str, np.ndarray]:
            return {name: row for name, row in zip(names, rows, strict=True) if name}

        return Hidden(named(means), lambda levels: named(table.quantiles(points, exposure, levels)))

    def _prepare(self, values: Values) -> _Setting:
        parameters = self._parameters
        factors = [_Factors(term, values, parameters) for term in self._terms]
        at_links = sum(each.at_links for each in factors)
        table = Table(self._evidence, self._prior, values)
        points = table.part.linearised(values, parameters)
        return _Setting(factors, at_links, table, points, np.empty(self._shape))

    def _start(self, setting: _Setting, state: State) -> np.ndarray:
        if state is None or state.shape != self._shape or setting.table.is_certain:
            return np.log(setting.table.start) + np.zeros(self._shape)
        return state

    def _pass(self, setting: _Setting, state: np.ndarray) -> Pass:
        """From ū to the exposures, and from those to a new ū."""
        checkpoint()
        means = np.exp(state)
        exposure = setting.exposure
        log_likelihood = setting.at_links
        gradients = []
        for lives in self._sides:
            rows = [row for row, each in enumerate(setting.factors) if each.lives is lives]
            of_steps, to_come, spared = self._race(lives, setting.factors, means, rows)
            log_likelihood += of_steps
            for row in rows:
                factors = setting.factors[row]
                exposed = _expose(factors, means[row], to_come, spared, exposure[row])
                gradients.append(factors.gradient(exposed))
        np.maximum(exposure, 0, out=exposure)

        integrals = setting.table.integrate(setting.points.array, exposure)
        gradients.append(setting.points.chain(integrals.slopes))
        expected = exposure * means
        log_likelihood += integrals.log_likelihood + expected.sum()
        if not np.isfinite(log_likelihood):
            raise Invalid

        image = np.log(integrals.means)
        weights = np.sqrt(np.maximum(expected, exposure * integrals.means))
        error = float(np.square((image - state) * weights).sum())
        evaluation = Evaluation(float(log_likelihood), summed(gradients), error, image)
        return Pass(evaluation, state, image, weights)

    def _race(
        self, lives: Lives, factors: list[_Factors], means: np.ndarray, rows: list[int]
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The first sum of ln L for one side, and the times that `loops.run_races` gives."""
        changes = np.zeros((len(lives.starts), 2))
        rates = np.zeros(len(lives.chosen))
        for row in rows:
            weights = tuple(factors[row].weights)
            pieces = tuple(lives.pieces), tuple(lives.of_pieces)
            loops.add_changes(*pieces, weights, means[row], changes)
            links = tuple(lives.of_links)
            loops.add_link_rates(links, weights, lives.chosen, lives.gaps, means[row], rates)
        heights, slopes = changes[:-1].cumsum(axis=0).T
        totals = heights + slopes * lives.step_ticks
        np.maximum(totals, _LEAST_REST * np.maximum.accumulate(totals), out=totals)

        counts = np.diff(lives.starts)
        totals[counts == 0] = 1  # it may be 0, and is not needed
        if not totals.min() > 0:
            raise Invalid
        spared = np.empty(len(rates))
        to_come = np.zeros_like(changes)
        log_correction = loops.run_races(
            lives.starts, lives.step_ticks, totals, rates, tuple(self._track), spared, to_come
        )
        return log_correction - (counts * np.log(totals)).sum(), to_come, spared


def _expose(
    factors: _Factors,
    means: np.ndarray,
    to_come: np.ndarray,
    spared: np.ndarray,
    exposure: np.ndarray,
) -> loops.Weights:
    """Fill in one term's exposures, and give the derivatives of Σ ū·e in its weights."""
    lives = factors.lives
    slopes = loops.Weights(*map(np.zeros_like, factors.weights))
    tables = tuple(factors.weights), tuple(slopes)
    pieces = tuple(lives.pieces), tuple(lives.of_pieces)
    loops.expose_lives(*pieces, *tables, means, to_come, exposure)
    links = tuple(lives.of_links)
    loops.spare_targets(links, *tables, lives.chosen, lives.gaps, means, spared, exposure)
    return slopes
