"""The ccdf that one network should have, from the best source that there is for it."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...models import AccuracyError, Model, law
from ...simulate import share_at_least
from ...simulate.replay import Clock, Hidden
from ...theory import NoStationaryLaw, Solution, solution_of
from ...theory.clock import kernel_ccdf, linear_ccdf
from ..replicates import Replicate

_SAFETY = 2  # on the error of a limit law
_NUMERICAL_ERROR = 2e-4  # in the rates, from thinning the nodes
_HUB_ERROR = 0.2  # beyond which a node's error is no longer of first order
_LEAST_NODES_FOR_LIMIT = 100  # above a degree, for a limit law to hold there


class Expected(NamedTuple):
    """A ccdf, the relative error that it may have at each degree, and its source in words."""

    ccdf: np.ndarray
    allowance: np.ndarray
    source: str


class Stated(NamedTuple):
    """A solution's own ccdf at some degrees, and whether it is for the networks' size."""

    expected: Expected
    is_limit: bool


def theory_at(model: Model, n: int) -> tuple[Solution | None, str]:
    """A model's solution, at n nodes if it has such a theory, or else why there is none."""
    try:
        return solution_of(model, n, None), ""
    except (NoStationaryLaw, AccuracyError) as error:
        return None, str(error).removesuffix(" Use sweep to simulate it.")


def expected_degrees(
    replicate: Replicate, name: str, k: np.ndarray, stated: Stated | None
) -> Expected | None:
    """The law of the degree called `name`, at the degrees `k`. None if there is no source."""
    with suppress(Hidden):
        clock = replicate.replay.clocks.get(name)
        if clock and not replicate.replay.faults:  # with faults, its history is not the model's
            return _on_clock(clock, k)
    if stated and not stated.is_limit and np.isfinite(stated.expected.allowance).any():
        return stated.expected
    if replicate.network.model != replicate.model:
        # The difference of two networks of one model is symmetric, whatever the phase.
        ccdf = share_at_least(getattr(replicate.twin, name), k)
        return Expected(ccdf, np.zeros(len(k)), "networks grown here")
    return stated.expected if stated else None


def stated_law(solution: Solution, name: str, n: int, k: np.ndarray) -> Stated:
    """What a solution says of networks of n nodes. It is NaN at degrees that it does not reach."""
    degree_law = solution.laws[name]
    ccdf = np.full(len(k), np.nan)
    known = k <= degree_law.known_until
    ccdf[known] = degree_law.ccdf(k[known])
    if solution.n:
        allowance = np.full(len(k), np.inf if solution.remote else solution.tolerance)
        source = "the theory at this size"
        if solution.tolerance:
            # A mean field smooths over whole nodes, which matters where few are left.
            allowance += 1 / (n * np.maximum(ccdf, 1e-30))
            source += f" (allowed {solution.tolerance:.0%} and one node)"
        return Stated(Expected(ccdf, allowance, source), is_limit=False)

    # The links that the law gives to degrees too rare to occur must go to the other nodes.
    allowance = _SAFETY * degree_law.shortfall(n) * (1 + _depth(ccdf))
    holds = solution.regular & (n * ccdf >= _LEAST_NODES_FOR_LIMIT)
    return Stated(Expected(ccdf, np.where(holds, allowance, np.inf), "the limit law"), True)


def start_allowance(replicate: Replicate) -> int:
    """The nodes by which another generator's start graph may move a count."""
    if replicate.network.start_size is not None:
        return 0
    links = law(replicate.model.fields.get("links", 1))
    return replicate.start or 2 * math.ceil(float(links.mean)) + 1


def _on_clock(clock: Clock, k: np.ndarray) -> Expected:
    """The rate equation's solution, with only the total rate taken from the network."""
    ccdf = _birth_processes(clock, k, slice(None))
    errors = _growth_errors(clock)
    degree = clock.rates.degree + clock.choices.received

    # An error in the links that nodes receive moves the ccdf by its slope on log-log axes.
    above_least = np.maximum(k - k[0], 0.5)
    slope = np.diff(_depth(ccdf)) / np.diff(np.log(above_least))
    slope = np.maximum(np.append(0, slope), np.append(slope, 0))
    error = _mean_near(k, degree, errors) + clock.roughness + _NUMERICAL_ERROR
    allowance = (1 + slope) * error

    # For a hub the process may be wrong outright, even about degrees far below its own.
    (hubs,) = np.nonzero(errors > _HUB_ERROR)
    if len(hubs):
        missed = abs(_birth_processes(clock, k, hubs) - share_at_least(degree[hubs], k))
        allowance += missed * len(hubs) / len(degree) / np.maximum(ccdf, 1e-30)
    return Expected(ccdf, allowance, "the rate equation")


def _birth_processes(clock: Clock, k: np.ndarray, nodes: np.ndarray | slice) -> np.ndarray:
    """The ccdf among some nodes."""
    degree, zeta, eta, kernel, _ = clock.rates
    time = clock.times[nodes]
    if eta is not None:
        return linear_ccdf(k, degree[nodes], zeta[nodes], eta[nodes], time)
    assert kernel is not None
    with np.errstate(over="ignore"):
        return kernel_ccdf(k, degree[nodes], kernel, zeta[nodes] * time)


def _growth_errors(clock: Clock) -> np.ndarray:
    """By node: the relative error of a birth process, in its links.

    The process lets a node be drawn twice in a step, which errs by half its chance in that step.
    Twice that is allowed. It counts once as a share of the node's links, and again as far as the
    link changed the node's rate. In a step of one link, that second error is of second order.
    """
    choices = clock.choices
    changes = clock.changes
    chance = abs(clock.shares)  # an unscored link was forced
    larger = np.maximum(np.maximum(changes.before, changes.after), np.finfo(float).tiny)
    change_of_rate = abs(changes.after - changes.before) / larger
    later_error = np.where(choices.counts[choices.step] > 1, change_of_rate, change_of_rate**2)
    as_share = np.bincount(choices.chosen, chance, choices.n) / np.maximum(choices.received, 1)
    return as_share + np.bincount(choices.chosen, chance * later_error, choices.n)


def _mean_near(k: np.ndarray, degree: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """For each k: the mean error of the nodes whose degree is from there to the next."""
    reached = np.searchsorted(k, np.arange(degree.max() + 1), side="right")[degree]
    sums = np.bincount(reached, errors, len(k) + 1)
    counts = np.bincount(reached, minlength=len(k) + 1)
    # Past the nodes that there are, the error is at least that of the last of them.
    return np.maximum.accumulate(sums / np.maximum(counts, 1))[1:]


def _depth(ccdf: np.ndarray) -> np.ndarray:
    """−ln ccdf, kept finite."""
    return -np.log(np.maximum(ccdf, 1e-30))
