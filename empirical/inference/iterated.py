"""The contract of a likelihood that is found by iteration."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from .chain import Invalid
from .family import IMPOSSIBLE, Evaluation, State, Tolerance
from .parameters import Values
from .settling import Pass, Settler

_FINE_ERROR = 1e-5  # in ln L: far below any difference that matters

SettingT = TypeVar("SettingT")


def finely(_: Evaluation) -> float:
    """The `Tolerance` for an evaluation that no climb asked for."""
    return _FINE_ERROR


class IteratedLikelihood(ABC, Generic[SettingT]):
    """A `LogLikelihood` whose state is a fixed point. It reuses arrays, so threads need one each.

    A *setting* is what the parameters' values fix for all the passes of one evaluation.
    """

    def __init__(self) -> None:
        self._settler = Settler()

    def __call__(
        self, values: Values, state: State = None, tolerance: Tolerance = finely
    ) -> Evaluation:
        """The passes start from `state` if they can, and end at the error that is tolerated."""
        try:
            return self._settle(self._prepare(values), state, tolerance).evaluation
        except Invalid:
            return IMPOSSIBLE

    @abstractmethod
    def _prepare(self, values: Values) -> SettingT:
        """The setting at some values. It may raise `Invalid`."""

    @abstractmethod
    def _start(self, setting: SettingT, state: State) -> np.ndarray:
        """A state from nearby if it suits, and otherwise a cold start."""

    @abstractmethod
    def _pass(self, setting: SettingT, state: np.ndarray) -> Pass:
        """One update of the state."""

    def _at_fixed_point(self, values: Values, state: State) -> tuple[SettingT, np.ndarray]:
        """A setting whose arrays are those of the fixed point, and the state there."""
        setting = self._prepare(values)
        settled = self._settle(setting, state, finely)
        # The arrays may hold a trial that was rejected, so one more pass fills them.
        return setting, self._pass(setting, settled.image).image

    def _settle(self, setting: SettingT, state: State, tolerance: Tolerance) -> Pass:
        start = self._start(setting, state)
        return self._settler.settle(partial(self._pass, setting), start, tolerance)
