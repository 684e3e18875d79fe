"""The algebra of curvatures: learning one from moves, and choosing the moves that measure it."""

import math

import numpy as np

_LEAST_MEASURED_CURVATURE = 0.1  # so that a flat direction still has a standard error
_WIDEST_DIFFERENCE = 0.3  # in strides, for a direction that is nearly flat
_CONFIRMED = 3  # moves that were within this factor of a standard error are good enough


def standard_moves(curvature: np.ndarray) -> np.ndarray:
    """A column for each axis of the curvature, one standard error long if that is not too far."""
    sizes, axes = np.linalg.eigh(curvature)
    return axes / np.sqrt(np.maximum(sizes, _WIDEST_DIFFERENCE**-2))


def curvature_from(moves: np.ndarray, falls: np.ndarray) -> np.ndarray:
    """The curvature under which the slope falls by each row of `falls` over that of `moves`.

    It is made symmetric in the moves' own terms, in which the noise is alike for all entries.
    """
    bends = moves @ falls.T
    inverse = np.linalg.pinv(moves)
    measured = inverse @ (bends + bends.T) / 2 @ inverse.T
    sizes, axes = np.linalg.eigh(measured)
    return (axes * np.maximum(abs(sizes), _LEAST_MEASURED_CURVATURE)) @ axes.T


def bfgs_update(curvature: np.ndarray, move: np.ndarray, fall: np.ndarray) -> np.ndarray:
    """The curvature, corrected for a move over which the slope fell by `fall`."""
    foreseen_fall = curvature @ move
    foreseen_bend = move @ foreseen_fall
    bend = move @ fall
    if bend < foreseen_bend / 10:
        # Powell's damping keeps a tenth of the bend, so that the curvature stays positive.
        fall = foreseen_fall + (fall - foreseen_fall) * 0.9 * foreseen_bend / (foreseen_bend - bend)
    learnt = np.outer(fall, fall) / (move @ fall)
    forgotten = np.outer(foreseen_fall, foreseen_fall) / foreseen_bend
    return curvature + learnt - forgotten


def agree(guess: np.ndarray, measured: np.ndarray) -> bool:
    """Whether the moves along a guess were about a standard error long in every direction."""
    growth = np.linalg.solve(standard_moves(guess), standard_moves(measured))
    return bool((abs(np.log(np.linalg.svd(growth)[1])) < math.log(_CONFIRMED)).all())
