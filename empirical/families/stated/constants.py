"""Where to seek a stated model's free constants, and where to start them.

The text says neither. So each constant is moved until the model stops making sense, which gives
its domain and suggests its scale.
"""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from ...inference import Asinh, Invalid, Log, Logit, Parameter, Part, Values
from .priors import Prior

_TRIALS = (0.5, 2.0, 0.1, 10.0, 0.0, -0.5, 1000.0, 1e-4)  # for a first valid model
_MOST_TRIALS = 2000
_APART = 0.03  # successive constants start this much apart, as equal ones can be a saddle
_LADDER = 4.0 ** np.arange(-15, 16)  # sizes to try. A constant is sought within their range.
_BISECTIONS = 24
_MARGIN = 1e-6  # of the way to an end at which the model fails, which the search keeps clear of
_SMALL_UNIT = 0.02  # beside the start, for a constant that may be 0 but no less
_FAR = 1e3  # an upper end beyond this is only where floats overflow
_MODERATE_RANGE = 10.0  # of a curve's logarithm at the start: from a steeper one, a climb is slow
_MODERATE_WIDTH = 0.6  # of ln(fitness) at the start
_LEAST_RATE = 1e-100


class Constants:
    """The free constants of a model, as parameters.

    Parameters
    ----------
    model : object
        For messages.
    curves : list of Part
        Its curves, at the points that the data reach.
    priors : list of Prior
    others : list of Part
        Anything else that has constants.

    Attributes
    ----------
    parameters : list of Parameter
    start : dict
    """

    def __init__(
        self,
        model: object,
        curves: Sequence[Part] = (),
        priors: Sequence[Prior] = (),
        others: Sequence[Part] = (),
    ) -> None:
        self._curves = curves
        self._priors = priors
        self._others = others
        names = sorted({name for each in (*curves, *priors, *others) for name in each.names})
        self.start = self._first_valid(model, names)
        for name in names:
            self.start[name] = self._moderate(name)
        ends = {name: (self._end(name, -1), self._end(name, 1)) for name in names}
        if any(low == high for low, high in ends.values()):  # as only k**0 is above 0 at k = 0
            raise _cannot_make(model)
        self.parameters = [self._parameter(name, *ends[name]) for name in names]

    def _is_valid(self, values: Values, changed: str | None = None) -> bool:
        def matters(each: Part | Prior) -> bool:
            return changed is None or changed in each.names

        try:
            for part in filter(matters, (*self._curves, *self._others)):
                part.at(values)
            for prior in filter(matters, self._priors):
                prior.check(values)
        except Invalid:
            return False
        return True

    def _allows(self, name: str, value: float) -> bool:
        return self._is_valid({**self.start, name: value}, name)

    def _first_valid(self, model: object, names: list[str]) -> dict[str, float]:
        """The first values that make a model, where the plainer trials come first."""
        for count in range(1, len(_TRIALS) + 1):
            combinations = itertools.product(_TRIALS[:count], repeat=len(names))
            for trial in itertools.islice(combinations, _MOST_TRIALS // len(_TRIALS)):
                spread = np.multiply(trial, 1 - _APART * np.arange(len(names)))
                values = dict(zip(names, spread.tolist(), strict=True))
                if self._is_valid(values):
                    return values
        raise _cannot_make(model)

    def _log_curves(self, name: str, value: float) -> list[np.ndarray]:
        values = {**self.start, name: value}
        curves = (curve.at(values) for curve in self._curves if name in curve.names)
        return [np.log(np.maximum(rates / rates.max(), _LEAST_RATE)) for rates in curves]

    def _moderate(self, name: str) -> float:
        """A start near the present one, at which no curve is steep and no law very wide."""
        present = self.start[name]
        priors = [prior for prior in self._priors if name in prior.names]

        def strain(value: float) -> float:
            if not self._allows(name, value):
                return math.inf
            ranges = [np.ptp(logs) for logs in self._log_curves(name, value)]
            try:
                widths = [prior.width({**self.start, name: value}) for prior in priors]
            except Invalid:
                return math.inf
            too_steep = sum(max(each - _MODERATE_RANGE, 0) for each in ranges)
            off_width = sum(abs(math.log(each / _MODERATE_WIDTH + 0.01)) for each in widths)
            return too_steep + round(off_width, 1)

        factors = _LADDER[np.argsort(abs(np.log(_LADDER)), kind="stable")]
        best = present
        least = math.inf
        for factor in factors[:3] if priors else factors:
            if (found := strain(present * factor)) < least:
                best, least = present * factor, found
            if least == 0:
                break
        return float(best)

    def _end(self, name: str, direction: int) -> float:
        """The last valid value in one direction from the start, or infinity if there is none."""
        valid = self.start[name]
        rungs = direction * np.concatenate([-_LADDER[::-1], [0], _LADDER])
        for rung in rungs[direction * rungs > direction * valid]:
            if not self._allows(name, rung):
                return _bisected(lambda value: self._allows(name, value), valid, float(rung))
            valid = float(rung)
        return direction * math.inf

    def _parameter(self, name: str, low: float, high: float) -> Parameter:
        least = max(low, -_LADDER[-1])
        most = min(high, _LADDER[-1])
        start = self.start[name]
        is_open = math.isfinite(low) and not self._allows(name, low)
        if low >= 0 and high <= 1:
            margin = _MARGIN * (high - low)
            bounds = low + margin, high - margin
            scale = Logit(low - margin * _FAR, high + margin * _FAR)
            return Parameter(name, bounds, scale=scale, domain=(low, high))
        most -= _MARGIN * abs(most)
        domain = low, high if high < _FAR else math.inf
        if low > 0 or (low == 0 and is_open):
            bounds = low + _MARGIN * min(start - low, 1), most
            return Parameter(name, bounds, stride=0.7, scale=Log(low), domain=domain)
        if low == 0:  # nearly a logarithm, on which a ridge of constant ratio is straight
            return Parameter(name, (0, most), 0.7, Asinh(start * _SMALL_UNIT or 1.0), domain)
        least += _MARGIN * abs(least)
        return Parameter(name, (least, most), 0.5, Asinh(self._unit(name)), domain)

    def _unit(self, name: str) -> float:
        """About the least size at which a constant that may be 0 bends a curve by a factor of e."""
        if not self._allows(name, 0.0):
            return abs(self.start[name])
        at_zero = self._log_curves(name, 0.0)
        for size in _LADDER[_LADDER < 1]:
            if self._allows(name, size):
                pairs = zip(self._log_curves(name, size), at_zero, strict=True)
                if any(np.ptp(logs - flat) > 1 for logs, flat in pairs):
                    return float(size)
        return 1.0


def _cannot_make(model: object) -> ValueError:
    return ValueError(
        f"No values were found for which {model} can make this network. Check that each curve is "
        "finite, and is above 0 wherever a link was made: a node with no links has k = 0, so "
        "write (k + c)**a rather than k**a."
    )


def _bisected(allows: Callable[[float], bool], valid: float, invalid: float) -> float:
    """Where the valid values end, as a round number if one is near."""
    if valid == 0 or invalid == 0:  # the other is the ladder's least size
        return 0.0
    for _ in range(_BISECTIONS):
        middle = (valid + invalid) / 2
        if allows(middle):
            valid = middle
        else:
            invalid = middle
    return float(f"{valid:.6g}")
