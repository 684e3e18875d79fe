"""An exponential that is written out, so that a loop over it can use vector instructions."""

import math

import numpy as np

from ...simulate.compiled.compiler import vector_helper

# A float64 is 2^(exponent − bias) times a mantissa, whose bits lie below the exponent's.
MANTISSA_BITS = 52
EXPONENT_BIAS = 1023
_LEAST_POWER = -1000.0  # of two, which a float64 can still hold


@vector_helper
def two_to(y: float) -> float:
    """2^y for y ≤ 0, to nine digits, as 2^whole·e^x with |x| ≤ ln(2)/2."""
    y = max(y, _LEAST_POWER)
    raised = np.int32(y + 1024.5)  # whole + 1024, which is positive and so rounds down
    x = (y - (raised - 1024)) * math.log(2)
    tail = 1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x / 40320)))
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * tail)))
    return series * np.int64(np.int64(raised - 1) << MANTISSA_BITS).view(np.float64)
