"""The ageing that a fit can find, and sums over the nodes that are weighted by it.

It is a = (1 + age/(γθ))^−γ, which tends to exp(−age/θ) as the *power* γ grows. θ is the *memory*,
in nodes. Both can be infinite, so the parameters that are fitted are the *decay*, ln(1 + n/θ), and
the *bend*, 1/γ. Values with no ``decay`` have no ageing, and those with no ``bend`` an exponential.
"""

import math

import numpy as np
from scipy import fft

from ...inference import Values

_LEAST_BEND = 1e-9  # it stands in for 0, by which the formula cannot divide
_LEAST_REPORTED_BEND = 1e-3  # with less, the ageing is called exponential
_LEAST_BENT_AGE = 1e-5  # below it, the derivative in the bend is lost to cancellation
_GREATEST_FADING = 150  # of −ln a, so that no node's chance underflows


def greatest_decay(n: int) -> float:
    """The decay at which the memory is about a tenth of a node, and only the newest is seen."""
    return math.log(10 * n)


def memory(values: Values, n: int) -> float:
    """θ, in nodes."""
    decay = values.get("decay", 0.0)
    return n / math.expm1(decay) if decay > 0 else math.inf


def power(values: Values) -> float:
    """γ, which is infinite for exp(−age/θ)."""
    bend = values.get("bend", 0.0)
    return 1 / bend if bend > _LEAST_REPORTED_BEND else math.inf


def ageing_text(values: Values, n: int) -> str | None:
    """The ageing as a model's text has it, or None if there is none."""
    theta = memory(values, n)
    gamma = power(values)
    if theta == math.inf:
        return None
    if gamma == math.inf:
        return f"exp(-{1 / theta:.4g}*age)"
    return f"(1 + {values['bend'] / theta:.4g}*age)**-{gamma:.4g}"


class Ageing:
    """The ageing a at some values, in a network of n nodes. At step t, node i has age t − 1 − i.

    Attributes
    ----------
    by_age : ndarray
        a itself.
    log_slopes : ndarray
        Two rows, by age: the derivatives of ln a in the decay and in the bend.
    """

    def __init__(self, values: Values, n: int) -> None:
        self._n = n
        self._spectra: np.ndarray | None = None  # of a and of its two derivatives
        if "decay" not in values:
            self.by_age = np.ones(n)
            self.log_slopes = np.zeros((2, n))
            return
        bend = max(values.get("bend", 0.0), _LEAST_BEND)
        self.by_age, self.log_slopes = _curve(n, values["decay"], bend)
        self._padded = fft.next_fast_len(2 * n, real=True)  # so that no sum wraps round
        curves = np.vstack([self.by_age, self.by_age * self.log_slopes])
        self._spectra = fft.rfft(curves, self._padded)

    def totals(self, quality: np.ndarray) -> np.ndarray:
        """Each step's total aged quality, Q_t = Σ_{i < t} quality[i]·a(t − 1 − i)."""
        return self._floored(self._sums_before(quality), quality)

    def totals_and_slopes(self, quality: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `totals`, and two rows of their derivatives in the decay and in the bend."""
        if self._spectra is None:
            return self.totals(quality), np.zeros((2, self._n))
        sums = self._convolved(quality, self._spectra)
        return self._floored(sums[0], quality), sums[1:]

    def sums_after(self, rows: np.ndarray) -> np.ndarray:
        """Σ_{t > i} row[t]·a(t − 1 − i) for each node i, in each row."""
        backwards = np.flip(rows, axis=-1)
        return np.flip(self._sums_before(backwards), axis=-1)

    @staticmethod
    def _floored(totals: np.ndarray, quality: np.ndarray) -> np.ndarray:
        """No total is under the newest node's quality, though a transform's rounding may say so."""
        newest = np.roll(quality, 1)
        return np.maximum(totals, newest)

    def _sums_before(self, rows: np.ndarray) -> np.ndarray:
        """Σ_{i < t} row[i]·a(t − 1 − i) for each step t, in each row."""
        if self._spectra is None:
            return _delayed(rows.cumsum(axis=-1))
        return self._convolved(rows, self._spectra[0])

    def _convolved(self, rows: np.ndarray, spectra: np.ndarray) -> np.ndarray:
        product = fft.rfft(rows, self._padded) * spectra
        return _delayed(fft.irfft(product, self._padded)[..., : self._n])


def _curve(n: int, decay: float, bend: float) -> tuple[np.ndarray, np.ndarray]:
    """a at each age, and rows of the derivatives of ln a in the decay and in the bend."""
    relative_age = np.arange(n) / n
    scaled_age = math.expm1(decay) * relative_age  # age/θ
    bent_age = bend * scaled_age
    by_age = np.exp(-np.minimum(np.log1p(bent_age) / bend, _GREATEST_FADING))
    by_decay = -math.exp(decay) * relative_age / (1 + bent_age)
    safe = np.maximum(bent_age, _LEAST_BENT_AGE)
    by_bend = (np.log1p(safe) - safe / (1 + safe)) * (scaled_age / safe) ** 2
    return by_age, np.array([by_decay, by_bend])


def _delayed(sums: np.ndarray) -> np.ndarray:
    """Sums over the nodes up to each one, as sums over the nodes before it."""
    delayed = np.zeros(sums.shape)
    delayed[..., 1:] = sums[..., :-1]
    return delayed
