"""The joint law of indegree and outdegree in the directed model.

A node's age T is exponential with mean 1. Given T and its fitnesses, its two degrees are
independent and geometric, with means exp(λT) − 1.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import sympy

from ...models import AccuracyError, Directed
from ...models.laws import Fixed
from ...models.numerics import quadrature
from ..population import Cell, Sample, Side, cells, column, log_mean
from .law import LinearLaw


def _pairs(model: Directed) -> Side:
    """The joint law, with α in a sample's `first` and β in its `eta`."""
    return Side(model.alpha, model.beta, ("alpha", "beta"), sympy.S.One)


def _log_geometric(log_rate: np.ndarray, age: Any, degree: Any) -> np.ndarray:
    exposure = np.exp(np.maximum(log_rate, -600)) * age
    return degree * np.log(-np.expm1(-exposure)) - exposure


def joint_pmf(model: Directed, mu: tuple[float, float], i: Any, j: Any) -> Any:
    """n_ij, by the trapezoid rule in the logarithm of age, halved until it settles."""
    i, j = np.broadcast_arrays(np.asarray(i, float), np.asarray(j, float))
    valid = (i >= 0) & (j >= 0) & (i == np.round(i)) & (j == np.round(j))
    result = np.zeros(i.shape)
    if not valid.any():
        return result[()]
    (ins, rows), (outs, columns) = (np.unique(k[valid], return_inverse=True) for k in (i, j))
    joint, step = _pairs(model), 0.1

    def total(u: np.ndarray) -> np.ndarray:
        age = np.exp(u - np.exp(-u))  # crowds the points at small ages, where little happens
        weight = np.exp(-age) * age * (1 + np.exp(-u))
        if joint.dependent:
            return _dependent(cells(joint), mu, age, weight, ins, outs)[rows, columns]
        incoming, outgoing = (
            _given_age(cells(replace(joint, first=law, second=Fixed(1))), own, age, degrees)
            for law, own, degrees in ((model.alpha, mu[0], ins), (model.beta, mu[1], outs))
        )
        return (incoming * weight @ outgoing.T)[rows, columns]

    value = step * total(np.arange(-3.4, 6.6, step))
    for _ in range(6):
        finer = (value + step * total(np.arange(-3.4, 6.6, step) + step / 2)) / 2
        if np.all(np.abs(finer - value) <= 1e-6 * finer + 1e-250):  # the error squares each time
            result[valid] = finer
            return result[()]
        value, step = finer, step / 2
    raise AccuracyError("The joint law does not settle at these degrees. Ask for smaller ones.")


def _given_age(parts: list[Cell], mu: float, age: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """P(degree | age), by degree and age."""

    def row(degree: float) -> np.ndarray:
        def logs(at: Sample) -> np.ndarray:
            return _log_geometric(at.first - math.log(mu), column(age), degree) - column(age)

        peak = max(cell.integrate(lambda at: logs(at).max(axis=0)[None]).log[0] for cell in parts)
        return np.exp(log_mean(parts, logs, max(peak - 60, -760)) + age)

    return np.array([row(degree) for degree in degrees])


def _dependent(
    parts: list[Cell],
    mu: tuple[float, float],
    age: np.ndarray,
    weight: np.ndarray,
    ins: np.ndarray,
    outs: np.ndarray,
) -> np.ndarray:
    """The sum over ages for every (i, j), on a rule that is fitted at a spread of those pairs."""
    some = [k[np.unique(np.linspace(0, len(k) - 1, 3).astype(int))] for k in (ins, outs)]
    i, j = (column(k) for k in np.meshgrid(*some))

    def logs(at: Sample) -> np.ndarray:
        first, second = at.first - math.log(mu[0]), at.eta - math.log(mu[1])
        terms = [
            _log_geometric(first, t, i) + _log_geometric(second, t, j) + math.log(w + 1e-320)
            for t, w in zip(age, weight, strict=True)
        ]
        return quadrature.log_sum(np.array(terms), axis=0)

    table = np.zeros((len(ins), len(outs)))
    for cell in parts:
        nodes = cell.rule(cell.integrate(logs, -760).boxes)
        nodes = Sample(*(values[nodes.weight > -700] for values in nodes))
        for t, w in zip(age, weight, strict=True):
            incoming = _log_geometric(nodes.first - math.log(mu[0]), t, ins[:, None]) + nodes.weight
            outgoing = _log_geometric(nodes.eta - math.log(mu[1]), t, outs[:, None])
            table += w * np.exp(incoming) @ np.exp(outgoing).T
    return table


def _log_product_mean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """ln E[(exp(λ₁T) − 1)(exp(λ₂T) − 1)], from ln λ₁ and ln λ₂."""
    a, b = np.exp(first), np.exp(second)
    return (first + second + np.log((2 - a - b) / ((1 - a) * (1 - b) * (1 - a - b))))[None]


def correlation(model: Directed, incoming: LinearLaw, outgoing: LinearLaw) -> float:
    """Pearson's correlation of the two degrees."""
    variances = []
    for law in (incoming, outgoing):
        if not 2 * float(law.side.top) < law.mu * (1 - 1e-9):
            raise ValueError(
                "A degree with an exponent of 3 or less has no variance, so the correlation is "
                "undefined. Use joint_pmf, or a larger p."
            )

        def square(at: Sample, mu: float = law.mu) -> np.ndarray:
            return _log_product_mean(at.zeta - math.log(mu), at.zeta - math.log(mu))

        # A geometric variable with mean x has second moment 2x² + x.
        variances.append(
            2 * math.exp(log_mean(law.cells, square)[0]) + (mean := law.mean) - mean**2
        )

    def product(at: Sample) -> np.ndarray:
        return _log_product_mean(at.first - math.log(incoming.mu), at.eta - math.log(outgoing.mu))

    covariance = (
        math.exp(log_mean(cells(_pairs(model)), product)[0]) - incoming.mean * outgoing.mean
    )
    return covariance / math.sqrt(variances[0] * variances[1])
