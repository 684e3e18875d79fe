"""The degree law on a given clock, under the rate ζr + η."""

import numpy as np

from .thinning import cell_width, thinned

# Beyond these logarithms a node's law is at its limit already.
_LEAST_LOG_MEAN = -30
_LARGEST_LOG_MEAN = 300
_LEAST_LOG_SHAPE = -300
_LARGEST_LOG_SHAPE = 25  # a Poisson law, as where ζ = 0
_SAMPLED = 1000  # nodes, for a rough median
_SHAPE_CELL = 0.5  # at a given mean, the law depends only gently on ln(η/ζ)
_HUB_GROWTH = 8  # above it, 1 − e^−growth keeps too few digits of its complement


def linear_ccdf(
    k: np.ndarray, degree: np.ndarray, zeta: np.ndarray, eta: np.ndarray, time: np.ndarray
) -> np.ndarray:
    r"""P(K ≥ k) among some nodes, each of which starts from its `degree` and runs for its `time`.

    The links R that a node receives in a time x are negative binomial:

    .. math:: P(R \ge r) = I_{1 - e^{-\zeta x}}(r, \eta/\zeta)

    Examples
    --------
    >>> import numpy as np
    >>> from netgrowth.theory.clock import linear_ccdf
    >>> ones = np.ones(1000, int)
    >>> time = np.log(1000 / np.arange(0.5, 1000)) / 2  # as under Barabási and Albert's rule
    >>> linear_ccdf(np.array([1, 2, 3]), ones, ones, ones, time).round(3)
    array([1.   , 0.333, 0.167])
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        growth = np.clip(zeta * time, 1e-300, _LARGEST_LOG_MEAN)
        mean = eta * time * (np.expm1(growth) / growth)
        log_mean = np.clip(np.log(mean), _LEAST_LOG_MEAN, _LARGEST_LOG_MEAN)
        log_shape = np.fmax(np.minimum(np.log(eta / zeta), _LARGEST_LOG_SHAPE), _LEAST_LOG_SHAPE)

    typical_links = np.exp(np.median(log_mean[:: 1 + len(mean) // _SAMPLED]))
    widths = [cell_width(typical_links), _SHAPE_CELL]
    nodes = thinned(degree, np.array([log_mean, log_shape]), widths)
    mean, shape = np.exp(nodes.coordinates)[:, :, None]
    needed = k - nodes.degree[:, None]
    return nodes.share @ negative_binomial_ccdf(needed, shape, np.log1p(mean / shape))


def negative_binomial_ccdf(
    needed: np.ndarray | float, shape: np.ndarray | float, growth: np.ndarray
) -> np.ndarray:
    """P(R ≥ needed), for the shape η/ζ and the growth ζx. The arguments broadcast."""
    from scipy.special import betainc, betaincc

    r, shape, growth = np.broadcast_arrays(np.maximum(needed, 1), shape, growth)
    reached = betainc(r, shape, -np.expm1(-growth))
    is_hub = growth > _HUB_GROWTH
    reached[is_hub] = betaincc(shape[is_hub], r[is_hub], np.exp(-growth[is_hub]))
    return np.where(np.greater(needed, 0), reached, 1)
