"""Iterating a likelihood's state to its fixed point, with Anderson's acceleration."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .family import Evaluation, Tolerance

_MOST_PASSES = 15  # the optimiser's next evaluation carries on from wherever this one ends
_SECANTS_KEPT = 8
_DAMPING_DIVISOR = 3  # after a plain move that made things worse
_LEAST_DAMPING = 0.01  # so short a move is not worth a pass
_GREATEST_LOSS = 1  # in ln L, for a trial that does not lessen the error either
_GREATEST_CORRECTION = 1  # to a logarithm in the state, as the secants hold only nearby
# A ridge on the secants' Gram matrix, as they can be nearly parallel, or zero.
_RELATIVE_RIDGE = 1e-6
_ABSOLUTE_RIDGE = 1e-30


class Pass(NamedTuple):
    """One update of the state."""

    evaluation: Evaluation
    state: np.ndarray  # that it started from
    image: np.ndarray  # the state that it gave
    weights: np.ndarray  # how sharply ln L depends on each number in the state

    @property
    def residual(self) -> np.ndarray:
        """The move that it asks for, which is 0 at the fixed point."""
        return self.image - self.state


class _Secant(NamedTuple):
    """The differences between two passes."""

    residual: np.ndarray
    image: np.ndarray


class Settler:
    """Finds fixed points. Its secants outlast a search, as they change little between two."""

    def __init__(self) -> None:
        self._secants: deque[_Secant] = deque(maxlen=_SECANTS_KEPT)

    def settle(
        self, one_pass: Callable[[np.ndarray], Pass], state: np.ndarray, tolerance: Tolerance
    ) -> Pass:
        """Make passes from `state` until the error is within the tolerance, or will not fall."""
        best = one_pass(state)
        damping = 1.0
        for _ in range(_MOST_PASSES):
            if best.evaluation.error < tolerance(best.evaluation) or damping < _LEAST_DAMPING:
                break
            residual = best.residual
            if self._secants:
                trial = one_pass(self._accelerated(best, residual))
            else:
                trial = one_pass(best.state + damping * residual)

            if _is_progress(trial.evaluation, best.evaluation):
                self._secants.append(_Secant(trial.residual - residual, trial.image - best.image))
                best = trial
                damping = 1.0
            elif self._secants:
                self._secants.clear()
            else:
                damping /= _DAMPING_DIVISOR
        return best

    def _accelerated(self, last: Pass, residual: np.ndarray) -> np.ndarray:
        """The last image, less the mix of the secants that best cancels its weighted residual."""
        changes = np.array([(secant.residual * last.weights).ravel() for secant in self._secants])
        gram = np.einsum("ik,jk", changes, changes)
        overlaps = np.einsum("ik,k", changes, (residual * last.weights).ravel())
        ridge = np.diag(_RELATIVE_RIDGE * gram.diagonal() + _ABSOLUTE_RIDGE)
        mix = np.linalg.solve(gram + ridge, overlaps)
        pairs = zip(mix, self._secants, strict=True)
        correction = sum(part * secant.image for part, secant in pairs)
        return last.image - np.clip(correction, -_GREATEST_CORRECTION, _GREATEST_CORRECTION)


def _is_progress(trial: Evaluation, best: Evaluation) -> bool:
    rise = trial.log_likelihood + trial.error - best.log_likelihood - best.error
    return rise > -_GREATEST_LOSS or trial.error < best.error
