"""The ageing that a fit can find, and sums over the nodes that are weighted by it."""

import math

import numpy as np
from scipy import fft

LEAST_BEND = 1e-9


class Ageing:
    """a = (1 + bend·age/θ)^(−1/bend), where decay = ln(1 + n/θ). Unbent, it is exp(−age/θ).

    Attributes
    ----------
    by_age : ndarray
    log_slopes : ndarray
        Rows of the derivatives of ln a in the decay and in the bend.
    """

    def __init__(self, n: int, decay: float, bend: float, fitted: bool) -> None:
        self.by_age, self.log_slopes, self._spectra = np.ones(n), np.zeros((2, n)), None
        if not fitted:
            return
        share, bend = np.arange(n) / n, max(bend, LEAST_BEND)
        scaled = math.expm1(decay) * share
        x = bend * scaled
        self.by_age = np.exp(-np.minimum(np.log1p(x) / bend, 150))
        safe = np.maximum(x, 1e-5)
        self.log_slopes[0] = -math.exp(decay) * share / (1 + x)
        self.log_slopes[1] = (np.log1p(safe) - safe / (1 + safe)) * (scaled / safe) ** 2
        self._size = fft.next_fast_len(2 * n, real=True)
        rows = np.vstack([self.by_age, self.by_age * self.log_slopes])
        self._spectra = np.asarray(fft.rfft(rows, self._size))

    def before(self, values: np.ndarray, slopes: bool = False) -> np.ndarray:
        """Σ_{i < t} values[i]·a(t − 1 − i) for each t, and with `slopes` its two derivatives."""
        n = len(self.by_age)
        sums = np.zeros((3, n) if slopes else values.shape)
        if self._spectra is None:
            (sums[0] if slopes else sums)[..., 1:] = values.cumsum(axis=-1)[..., :-1]
        else:
            product = fft.rfft(values, self._size) * self._spectra[slice(3) if slopes else 0]
            sums[..., 1:] = np.asarray(fft.irfft(product, self._size))[..., : n - 1]
        return sums

    def after(self, values: np.ndarray) -> np.ndarray:
        """Σ_{t > i} values[t]·a(t − 1 − i) for each i, in each row."""
        return self.before(values[:, ::-1])[:, ::-1]
