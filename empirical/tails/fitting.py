"""`tail`: from what the user gives to a fitted power law."""

from typing import Any, Literal, get_args

import numpy as np

from ...models import suggest, whole_number
from ...simulate import Network, as_network, seed_of
from ...simulate.io import graph_parts
from ...simulate.power_laws import LEAST_DISTINCT, RELIABLE_SIZE, estimate, tally_of
from .resampling import Resampling
from .result import TailFit

Kind = Literal["degree", "indegree", "outdegree"]

_LARGEST = 10**15  # floats hold every whole number to nine times this
_LEAST_RESAMPLES = 100  # with fewer, p is too coarse to set against 0.1
_MOST_RESAMPLES = 10**6


def tail(
    degrees: Any,
    *,
    kind: Kind | None = None,
    xmin: int | None = None,
    resamples: int = 1000,
    rng: Any = None,
) -> TailFit:
    """Fit a discrete power law to the tail of some degrees, and test it.

    The law is P(k) = k^−γ/ζ(γ, xmin) for k ≥ xmin. For each xmin, γ maximises the likelihood. The
    xmin that is kept is the one whose law has the least Kolmogorov–Smirnov distance from the data.

    This γ is the slope over the degrees that occur. That can be far from a model's exponent, which
    is the slope as k → ∞.

    Parameters
    ----------
    degrees : Network, graph or array
        A network, from here or from networkx, igraph or NetworKit; or any whole numbers.
    kind : {"degree", "indegree", "outdegree"}, optional
        Which of a network's degrees to fit: by default indegree if it is directed, and else degree.
    xmin : int, optional
        Where the tail starts, if it is not to be chosen.
    resamples : int
        For the errors, and as many for the p-value, which is then good to 0.5/√resamples.
    rng : int, SeedSequence or Generator, optional
        For the resamples. The exponent and xmin do not depend on it.

    References
    ----------
    * A. Clauset, C. R. Shalizi and M. E. J. Newman, "Power-law distributions in empirical data",
      SIAM Review 51, 661–703 (2009).

    Examples
    --------
    >>> from netgrowth import empirical, simulate
    >>> found = empirical.tail(simulate.grow("additive(eta=1)", 100_000, rng=1), rng=1)
    >>> found.kind, round(found.exponent, 1)
    ('degree', 2.9)
    """
    resamples = whole_number("resamples", resamples, _LEAST_RESAMPLES, _MOST_RESAMPLES)
    if xmin is not None:
        xmin = whole_number("xmin", xmin, 1, _LARGEST)
    seed = seed_of(rng)

    if isinstance(degrees, Network) or graph_parts(degrees):
        network = as_network(degrees, directed=False)
        model = network.model
        name = _kind_in(network, kind)
        numbers = getattr(network, name)
    elif kind is not None:
        raise ValueError("kind chooses among a network's degrees. Leave it out for plain numbers.")
    else:
        model = None
        name = "value"
        numbers = _whole_numbers(degrees)

    tally = tally_of(numbers)
    if tally.size < RELIABLE_SIZE:
        raise ValueError(
            f"A tail needs at least {RELIABLE_SIZE} positive {name}s, but there are {tally.size}. "
            "Give more data."
        )
    found = estimate(tally, xmin)
    if found is None:
        remedy = "Lower xmin." if xmin and xmin > 1 else "These have no tail to fit."
        raise ValueError(
            f"A tail needs {LEAST_DISTINCT} different {name}s from {xmin or 1} up. {remedy}"
        )
    return TailFit(model, seed, name, numbers, found, Resampling(tally, xmin, resamples, seed))


def _kind_in(network: Network, kind: str | None) -> str:
    if kind is None:
        return "indegree" if network.directed else "degree"
    if kind not in get_args(Kind):
        raise ValueError(f"There is no kind {kind!r}. {suggest(str(kind), get_args(Kind))}")
    if kind != "degree" and not network.directed:
        raise ValueError(f"This network is not directed, so it has no {kind}. Use kind='degree'.")
    return kind


def _whole_numbers(given: Any) -> np.ndarray:
    """A copy of the user's values, as integers."""
    numbers = np.ma.filled(given.astype(float), np.nan) if np.ma.is_masked(given) else given
    numbers = np.asarray(numbers)
    if numbers.ndim != 1 or numbers.dtype.kind not in "iuf":
        raise TypeError(
            "Give a network, or a list with one number for each node, not "
            f"{repr(given)[:50]}. A file or a table of links needs empirical.read first."
        )
    is_valid = (numbers >= 0) & (numbers <= _LARGEST)
    if numbers.dtype.kind == "f":
        is_valid &= numbers == np.floor(numbers)
    if not is_valid.all():
        place = int(is_valid.argmin())
        raise ValueError(
            f"Degrees must be whole numbers from 0 to {_LARGEST:.0e}, but number {place + 1:,} is "
            f"{numbers[place]}. Remove missing values; a continuous quantity needs another fit."
        )
    return numbers.astype(np.int64)
