"""The two compiled stages of the marginal likelihood."""

import math
from functools import partial
from typing import Any

import numpy as np

from ..simulate.kernels.compiler import kernel

GRID = 64
_vector_kernel = partial(kernel, fastmath={"reassoc", "contract", "nsz"})


@_vector_kernel
def distinctness(
    chance: Any, starts: Any, rule_of: Any, nodes: Any, weights: Any, tau: Any
) -> float:
    """Σ ln C over the steps, with each step's τ, from each link's chance p.

    With g(x) = (1 − e^−x)/x, D = 1 − Σp and G(s) = Π g(p·s/D) for s ~ Gamma(ℓ + 1):
    C = E[G]/D^ℓ and τ = (E[sG]/E[G] − 1)/D.
    """
    total = 0.0
    for step in range(len(tau)):
        own, rule = chance[starts[step] : starts[step + 1]], rule_of[step]
        left = 1.0
        for p in own:
            left -= p
        left = max(left, 1e-9)
        # For small x, ln g = −x/2 + x²/24 − x⁴/2880, so those targets enter by their moments.
        small = 0.4 * left / nodes[rule, -1]
        first = second = fourth = 0.0
        for p in own:
            x = p / left if p < small else 0.0
            first, second, fourth = first + x, second + x * x, fourth + x * x * x * x
        mean = weighted = 0.0
        for i in range(nodes.shape[1]):
            s = nodes[rule, i]
            value = math.exp(s * (s * (second / 24 - s * s * fourth / 2880) - first / 2))
            for p in own:
                if p >= small:
                    value *= (1 - math.exp(-p * s / left)) * left / (p * s)
            mean, weighted = (
                mean + weights[rule, i] * value,
                weighted + weights[rule, i] * value * s,
            )
        mean = max(mean, 1e-300)
        total += math.log(mean) - len(own) * math.log(left)
        tau[step] = (weighted / mean - 1) / left
    return total


@_vector_kernel
def marginal(
    share: Any, starts: Any, exposure: Any, quality: Any, prior: Any, work: Any, posterior: Any
) -> float:
    """Σ ln E[exp(−exposure·q)·Π(1 − share + share·q)] over the nodes and the links to each.

    `share` is quality's part in a link's chance at q = 1. `posterior`, if it has rows, gets each
    node's weights over `quality`.
    """
    total, product, scale = 0.0, work[0], work[1]
    for node in range(len(exposure)):
        own = share[starts[node] : starts[node + 1]]
        for g in range(GRID):
            product[g], scale[g] = prior[g], -exposure[node] * quality[g]
        for index in range(len(own)):
            part = own[index]
            for g in range(GRID):
                product[g] *= (1 - part) + part * quality[g]
            if index % 32 == 31:  # move the powers of two out before they overflow
                bits = product.view(np.int64)
                for g in range(GRID):
                    power = (bits[g] >> 52) - 1023
                    bits[g] -= power << 52
                    scale[g] += power * math.log(2)
        peak = scale[0]
        for g in range(GRID if len(own) >= 32 else 0):
            peak = max(peak, scale[g])
        mass = 0.0
        for g in range(GRID):  # exp as 2^whole·e^x, written out so that it is vectorised
            y = max((scale[g] - peak) / math.log(2), -1000.0)
            shifted = y + 1024.5
            whole = np.int32(shifted)
            x = (y - (whole - 1024)) * math.log(2)
            tail = 1 / 24 + x * (
                1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * (1 / 40320 + x / 362880)))
            )
            series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * tail)))
            product[g] *= series * np.int64(np.int64(whole - 1) << 52).view(np.float64)
            mass += product[g]
        total += math.log(mass) + peak
        for g in range(GRID if len(posterior) else 0):
            posterior[node, g] = product[g] / mass
    return total
