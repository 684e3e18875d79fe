"""The joint law of indegree and outdegree in the directed models.

A node's age T is exponential with mean 1. Given T and its fitnesses, its two degrees are
independent. Under `Directed` they are geometric, with means exp(λT) − 1, where λ is α/μ₁ for one
and β/μ₂ for the other.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...models import AccuracyError, Bollobas, Directed, Law
from ...models.laws import Fixed
from ...models.numerics import log_sum
from ..interpolation import UNDERFLOW
from ..population import JointCell, JointLaw, JointSample, column, joint_cells, log_mean
from ..values import Pair
from .law import LinearLaw

# The trapezoid rule runs over u, with T = exp(u − exp(−u)). These ends are ages of 3e-15 and 700.
_U_RANGE = (-3.4, 6.6)
_FIRST_STEP = 0.1
_MOST_HALVINGS = 6
_SETTLED = 1e-6  # the change at a halving. The error that is left is near its square.
_NEGLIGIBLE_SHARE = 1e-250
_LOG_LEAST_RATE = -600
_LOG_LEAST_WEIGHT = -700
_LOG_BELOW_PEAK = 60  # an age that adds this much less than the best one needs no accuracy


class _Ages(NamedTuple):
    """The points of a rule over a node's age, and their weights."""

    ages: np.ndarray
    weights: np.ndarray


def _ages_at(u: np.ndarray) -> _Ages:
    ages = np.exp(u - np.exp(-u))  # passes quickly through small ages, where little happens
    return _Ages(ages, np.exp(-ages) * ages * (1 + np.exp(-u)))


def _fitnesses(model: Directed) -> JointLaw:
    return JointLaw(model.alpha, model.beta, "alpha", "beta")


def _log_rates(at: JointSample, mu: Pair[float]) -> Pair[np.ndarray]:
    """ln λ on each side, at a sample of `_fitnesses`."""
    return Pair(at.log_first - math.log(mu.incoming), at.log_second - math.log(mu.outgoing))


def _log_geometric(
    log_rate: np.ndarray, age: float | np.ndarray, degree: float | np.ndarray
) -> np.ndarray:
    exposure = np.exp(np.maximum(log_rate, _LOG_LEAST_RATE)) * age
    return degree * np.log(-np.expm1(-exposure)) - exposure


def joint_pmf(model: Directed, mu: Pair[float], i: ArrayLike, j: ArrayLike) -> float | np.ndarray:
    """n_ij in the directed model."""
    fitnesses = _fitnesses(model)
    table_of = _dependent_table if fitnesses.dependent else _independent_table
    return _over_ages(partial(table_of, fitnesses, mu), i, j)


def bollobas_joint_pmf(
    model: Bollobas, mu: Pair[float], i: ArrayLike, j: ArrayLike
) -> float | np.ndarray:
    """n_ij where a node arrives with one link, and then gains negative binomial numbers."""
    source_share = model.a / (model.a + float(model.c))

    def table(rule: _Ages, degrees: Pair[np.ndarray]) -> np.ndarray:
        total = np.zeros((len(degrees.incoming), len(degrees.outgoing)))
        for share, is_target in ((source_share, 0), (1 - source_share, 1)):
            growths = Pair(rule.ages / mu.incoming, rule.ages / mu.outgoing)
            incoming = _gained(degrees.incoming, is_target, model.delta_in, growths.incoming)
            outgoing = _gained(degrees.outgoing, 1 - is_target, model.delta_out, growths.outgoing)
            total += share * incoming * rule.weights @ outgoing.T
        return total

    return _over_ages(table, i, j)


def _gained(degrees: np.ndarray, start: int, delta: float, growth: np.ndarray) -> np.ndarray:
    """By degree and growth: the chance of that degree, from `start` at the rate k + δ."""
    from scipy.special import betaln

    shape = start + delta
    r = degrees[:, None] - start
    if not shape:
        return (r == 0) * np.ones(len(growth))
    steps = np.maximum(r, 0)
    log_ways = -betaln(shape, steps + 1) - np.log(shape + steps)
    return (r >= 0) * np.exp(log_ways + steps * np.log(-np.expm1(-growth)) - shape * growth)


def _over_ages(
    table_of: Callable[[_Ages, Pair[np.ndarray]], np.ndarray], i: ArrayLike, j: ArrayLike
) -> float | np.ndarray:
    """n_ij, by the trapezoid rule in the logarithm of age, halved until it settles."""
    i, j = np.broadcast_arrays(np.asarray(i, float), np.asarray(j, float))
    valid = (i >= 0) & (j >= 0) & (i == np.round(i)) & (j == np.round(j))
    result = np.zeros(i.shape)
    if not valid.any():
        return result[()]
    indegrees, rows = np.unique(i[valid], return_inverse=True)
    outdegrees, columns = np.unique(j[valid], return_inverse=True)

    def total(u: np.ndarray) -> np.ndarray:
        return table_of(_ages_at(u), Pair(indegrees, outdegrees))[rows, columns]

    step = _FIRST_STEP
    shares = step * total(np.arange(*_U_RANGE, step))
    for _ in range(_MOST_HALVINGS):
        midpoints = np.arange(*_U_RANGE, step) + step / 2
        finer = (shares + step * total(midpoints)) / 2
        if np.all(np.abs(finer - shares) <= _SETTLED * finer + _NEGLIGIBLE_SHARE):
            result[valid] = finer
            return result[()]
        shares = finer
        step /= 2
    raise AccuracyError("The joint law does not settle at these degrees. Ask for smaller ones.")


def _independent_table(
    fitnesses: JointLaw, mu: Pair[float], rule: _Ages, degrees: Pair[np.ndarray]
) -> np.ndarray:
    """The sum over ages for every (i, j), where each side can be averaged by itself."""
    incoming = _given_age(fitnesses.first, mu.incoming, rule.ages, degrees.incoming)
    outgoing = _given_age(fitnesses.second, mu.outgoing, rule.ages, degrees.outgoing)
    return incoming * rule.weights @ outgoing.T


def _given_age(fitness: Law, mu: float, ages: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """P(degree | age), by degree and age."""
    cells = joint_cells(JointLaw(fitness, Fixed(1)))

    def row(degree: float) -> np.ndarray:
        def logs(at: JointSample) -> np.ndarray:
            """With the age's own density, so that the ages which matter stand out."""
            return _log_geometric(at.log_first - math.log(mu), column(ages), degree) - column(ages)

        def largest(at: JointSample) -> np.ndarray:
            return logs(at).max(axis=0)[None]

        peak = max(cell.integrate(largest).log[0] for cell in cells)
        floor = max(peak - _LOG_BELOW_PEAK, UNDERFLOW)
        return np.exp(log_mean(cells, logs, floor) + ages)

    return np.array([row(degree) for degree in degrees])


def _dependent_table(
    fitnesses: JointLaw, mu: Pair[float], rule: _Ages, degrees: Pair[np.ndarray]
) -> np.ndarray:
    """The sum over ages for every (i, j), where β depends on α."""
    table = np.zeros((len(degrees.incoming), len(degrees.outgoing)))
    for cell in joint_cells(fitnesses):
        points = _fitted_rule(cell, mu, rule, degrees)
        log_rates = _log_rates(points, mu)
        for age, weight in zip(rule.ages, rule.weights, strict=True):
            incoming = _log_geometric(log_rates.incoming, age, degrees.incoming[:, None])
            outgoing = _log_geometric(log_rates.outgoing, age, degrees.outgoing[:, None])
            table += weight * np.exp(incoming + points.log_weight) @ np.exp(outgoing).T
    return table


def _fitted_rule(
    cell: JointCell, mu: Pair[float], rule: _Ages, degrees: Pair[np.ndarray]
) -> JointSample:
    """A rule over the cell that is fitted at the first, middle and last degree of each side."""
    spread = [k[np.unique(np.linspace(0, len(k) - 1, 3).astype(int))] for k in degrees]
    i, j = map(column, np.meshgrid(*spread))

    def logs(at: JointSample) -> np.ndarray:
        log_rates = _log_rates(at, mu)
        terms = [
            _log_geometric(log_rates.incoming, age, i)
            + _log_geometric(log_rates.outgoing, age, j)
            + math.log(weight + 1e-320)
            for age, weight in zip(rule.ages, rule.weights, strict=True)
        ]
        return log_sum(np.array(terms), axis=0)

    points = cell.rule(cell.integrate(logs, UNDERFLOW).boxes)
    kept = points.log_weight > _LOG_LEAST_WEIGHT
    return JointSample(*(values[kept] for values in points))


def _log_product_mean(log_a: np.ndarray, log_b: np.ndarray) -> np.ndarray:
    """ln E[(exp(aT) − 1)(exp(bT) − 1)], over the age T."""
    a, b = np.exp(log_a), np.exp(log_b)
    return (log_a + log_b + np.log((2 - a - b) / ((1 - a) * (1 - b) * (1 - a - b))))[None]


def _variance(law: LinearLaw) -> float:
    if not 2 * float(law.side.top) < law.mu * (1 - 1e-9):
        raise ValueError(
            "A degree with an exponent of 3 or less has no variance, so the correlation is "
            "undefined. Use joint_pmf, or a larger p."
        )

    def log_square(at: JointSample) -> np.ndarray:
        log_rate = at.log_zeta - math.log(law.mu)
        return _log_product_mean(log_rate, log_rate)

    # A geometric variable with mean x has second moment 2x² + x.
    mean_square = math.exp(log_mean(joint_cells(law.side), log_square)[0])
    mean = law.mean
    return 2 * mean_square + mean - mean**2


def correlation(model: Directed, incoming: LinearLaw, outgoing: LinearLaw) -> float:
    """Pearson's correlation of the two degrees."""
    spread = math.sqrt(_variance(incoming) * _variance(outgoing))

    def log_product(at: JointSample) -> np.ndarray:
        log_rates = _log_rates(at, Pair(incoming.mu, outgoing.mu))
        return _log_product_mean(log_rates.incoming, log_rates.outgoing)

    mean_product = math.exp(log_mean(joint_cells(_fitnesses(model)), log_product)[0])
    return (mean_product - incoming.mean * outgoing.mean) / spread
