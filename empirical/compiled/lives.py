"""The loops over the pieces of the nodes' lives, which `families.rates.lives` describes."""

from typing import NamedTuple

import numpy as np

from ...simulate.compiled.bits import U, signed
from ...simulate.compiled.compiler import loop, vector_helper, vector_loop
from ...simulate.compiled.records import Fields
from .races import Track, race


class States(NamedTuple):
    """What a node's rate depends on, at each of some pieces or links."""

    degree: np.ndarray
    recent: np.ndarray  # or empty, if there is no window
    age_class: np.ndarray


class Pieces(NamedTuple):
    """Node j's life begins at step ``joins[j]``, and has the pieces from ``firsts[j]`` on."""

    joins: np.ndarray
    ticks: np.ndarray  # by node
    firsts: np.ndarray
    ends: np.ndarray  # by piece: the step after its last


class Weights(NamedTuple):
    """A rate of kernel[degree]·recency[recent]·(level + slope·gap), or the derivatives in those."""

    kernel: np.ndarray
    recency: np.ndarray
    level: np.ndarray  # by class of age
    slope: np.ndarray


@loop
def cut(
    pieces_fields: Fields,
    of_pieces_fields: Fields,
    of_links_fields: Fields,
    degree: np.ndarray,
    slots: np.ndarray,
    links: np.ndarray,
    link_steps: np.ndarray,
    step_ticks: np.ndarray,
    counts_from: np.ndarray,
    stale_from: np.ndarray,
    class_ends: np.ndarray,
    leaves_class: np.ndarray,
) -> None:
    """Cut each life wherever the node gains a link, a link goes stale, or its class of age ends.

    Parameters
    ----------
    pieces_fields : Pieces
        Its `firsts` and `ends` are filled in.
    of_pieces_fields, of_links_fields : States
        Filled in. A link has the state in which its node was chosen.
    degree : ndarray
        By node, before any link.
    slots, links, link_steps : ndarray
        Node j received ``links[slots[j] : slots[j + 1]]``, in order, at those steps.
    step_ticks, counts_from, stale_from : ndarray
        By step: its tick, the step from which its links count, and that from which they are stale.
    class_ends : ndarray
        By class of age: the least gap beyond it.
    leaves_class : ndarray
        Zeros by class, for the step at which the node in hand leaves each. It only ever moves on.
    """
    joins, ticks, firsts, ends = Pieces(*pieces_fields)
    of_pieces = States(*of_pieces_fields)
    of_links = States(*of_links_fields)
    steps = len(step_ticks)
    piece = 0
    for node in range(len(degree)):
        firsts[node] = piece
        made = counted = stale = slots[node]  # the next of its links to be each of these
        last = slots[node + 1]
        age_class = 0
        step = joins[node]
        while step < steps:
            while step_ticks[step] - ticks[node] >= class_ends[age_class]:
                age_class += 1
            end = leaves_class[age_class]
            while end < steps and step_ticks[end] - ticks[node] < class_ends[age_class]:
                end += 1
            leaves_class[age_class] = end
            while counted < last and counts_from[link_steps[counted]] <= step:
                counted += 1
            while stale < counted and stale_from[link_steps[stale]] <= step:
                stale += 1
            if counted < last:
                end = min(end, counts_from[link_steps[counted]])
            if stale < counted:
                end = min(end, stale_from[link_steps[stale]])

            degree_now = degree[node] + counted - slots[node]
            _note(of_pieces, piece, degree_now, counted - stale, age_class)
            while made < last and link_steps[made] < end:
                _note(of_links, signed(links[made]), degree_now, counted - stale, age_class)
                made += 1
            ends[piece] = end
            piece += 1
            step = end
    firsts[len(degree)] = piece


@vector_helper
def _note(states: States, index: int, degree: int, recent: int, age_class: int) -> None:
    states.degree[index] = degree
    states.age_class[index] = age_class
    if len(states.recent):
        states.recent[index] = recent


@vector_helper
def _unaged(weights: Weights, states: States, index: int) -> float:
    rate = weights.kernel[U(states.degree[U(index)])]
    if len(states.recent):
        rate *= weights.recency[U(states.recent[U(index)])]
    return rate


@vector_loop
def add_changes(
    pieces_fields: Fields,
    states_fields: Fields,
    weights_fields: Fields,
    values: np.ndarray,
    changes: np.ndarray,
) -> None:
    """Add up how the total rate changes, where each node's rate is multiplied by its value.

    Between changes the total is a straight line in the step's tick. `changes` has a row for each
    step and one more, with the change in that line's height at tick 0 and in its slope.
    """
    joins, ticks, firsts, ends = Pieces(*pieces_fields)
    states = States(*states_fields)
    weights = Weights(*weights_fields)
    for node in range(len(values)):
        value = values[node]
        born = float(ticks[node])
        step = joins[node]
        height = slope = 0.0
        for piece in range(firsts[node], firsts[node + 1]):
            age_class = U(states.age_class[U(piece)])
            rate = value * _unaged(weights, states, piece)
            new_slope = rate * weights.slope[age_class]
            new_height = rate * weights.level[age_class] - new_slope * born
            changes[U(step), 0] += new_height - height
            changes[U(step), 1] += new_slope - slope
            height = new_height
            slope = new_slope
            step = ends[U(piece)]


@vector_loop
def add_link_rates(
    states_fields: Fields,
    weights_fields: Fields,
    chosen: np.ndarray,
    gaps: np.ndarray,
    values: np.ndarray,
    rates: np.ndarray,
) -> None:
    """Add to `rates` each link's: that of its `chosen` node, times the node's value."""
    states = States(*states_fields)
    weights = Weights(*weights_fields)
    for link in range(len(chosen)):
        age_class = U(states.age_class[link])
        aged = weights.level[age_class] + weights.slope[age_class] * gaps[link]
        rates[link] += values[U(chosen[link])] * _unaged(weights, states, link) * max(aged, 0.0)


@vector_loop
def run_races(
    starts: np.ndarray,
    step_ticks: np.ndarray,
    totals: np.ndarray,
    rates: np.ndarray,
    track_fields: Fields,
    spared: np.ndarray,
    to_come: np.ndarray,
) -> float:
    """Σ ln C over the steps, and how far each moves the clock. `race` defines C and τ.

    Parameters
    ----------
    starts, step_ticks, totals : ndarray
        By step: where its links start, its tick, and its total rate.
    rates : ndarray
        By link.
    track_fields : Track
    spared : ndarray
        By link, it gets the part of its step's time for which the target was already taken.
    to_come : ndarray
        Zeros for each step and one more. They get the sums from that step on of the time that a
        step takes, τ/total, and of that time multiplied by its tick.
    """
    track = Track(*track_fields)
    log_correction = 0.0
    for step in range(len(totals) - 1, -1, -1):
        first = starts[step]
        end = starts[step + 1]
        per_total = 1 / totals[step]
        time = 0.0
        if end > first:
            for link in range(first, end):
                track.odds[link - first] = rates[link] * per_total
            of_step, tau = race(track, spared[first:end])
            log_correction += of_step
            time = tau * per_total
            for link in range(first, end):
                spared[link] = time - spared[link] * per_total
        to_come[step, 0] = to_come[step + 1, 0] + time
        to_come[step, 1] = to_come[step + 1, 1] + time * step_ticks[step]
    return log_correction


@vector_helper
def _expose(
    weights: Weights,
    slopes: Weights,
    states: States,
    index: int,
    value: float,
    time: float,
    time_by_gap: float,
) -> float:
    """The exposure of some time in one state. Its derivatives, times `value`, join the `slopes`."""
    age_class = U(states.age_class[U(index)])
    degree = U(states.degree[U(index)])
    aged_time = weights.level[age_class] * time + weights.slope[age_class] * time_by_gap
    rate = weights.kernel[degree]
    recency = 1.0
    if len(states.recent):
        recent = U(states.recent[U(index)])
        recency = weights.recency[recent]
        slopes.recency[recent] += value * rate * aged_time
    slopes.kernel[degree] += value * recency * aged_time
    rate *= recency
    slopes.level[age_class] += value * rate * time
    slopes.slope[age_class] += value * rate * time_by_gap
    return rate * aged_time


@vector_loop
def expose_lives(
    pieces_fields: Fields,
    states_fields: Fields,
    weights_fields: Fields,
    slopes_fields: Fields,
    values: np.ndarray,
    to_come: np.ndarray,
    exposure: np.ndarray,
) -> None:
    """Fill in each node's exposure, the sum over the steps of time × rate.

    The derivatives of Σ value·exposure are added to the slopes, which are `Weights`.
    """
    joins, ticks, firsts, ends = Pieces(*pieces_fields)
    states = States(*states_fields)
    weights = Weights(*weights_fields)
    slopes = Weights(*slopes_fields)
    for node in range(len(values)):
        value = values[node]
        born = float(ticks[node])
        step = U(joins[node])
        exposed = 0.0
        for piece in range(firsts[node], firsts[node + 1]):
            end = U(ends[U(piece)])
            time = to_come[step, 0] - to_come[end, 0]
            time_by_gap = to_come[step, 1] - to_come[end, 1] - born * time
            exposed += _expose(weights, slopes, states, piece, value, time, time_by_gap)
            step = end
        exposure[node] = exposed


@vector_loop
def spare_targets(
    states_fields: Fields,
    weights_fields: Fields,
    slopes_fields: Fields,
    chosen: np.ndarray,
    gaps: np.ndarray,
    values: np.ndarray,
    spared: np.ndarray,
    exposure: np.ndarray,
) -> None:
    """Take the time that each link's target was `spared` out of what `expose_lives` gave."""
    states = States(*states_fields)
    weights = Weights(*weights_fields)
    slopes = Weights(*slopes_fields)
    for link in range(len(chosen)):
        node = U(chosen[link])
        time = -spared[link]
        by_gap = time * gaps[link]
        exposure[node] += _expose(weights, slopes, states, link, values[node], time, by_gap)
