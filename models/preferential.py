"""Preferential attachment by any kernel, with fitness, recency and ageing."""

import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .base import Model
from .curves import MAX_RATE, Curve
from .domains import AGEING, Curves, Domain, Interval, Laws, LinkCounts
from .laws import Law

_DEGREES_CHECKED = 1000  # when the model is made; higher ones are checked as nodes reach them
_NEARLY_MAX_RATE = 1e100  # a kernel that passes MAX_RATE from below this has a pole


@dataclass(frozen=True)
class _Kernels(Domain):
    """A curve in ``k`` or in ``received``. One that names neither is taken to be in ``k``."""

    def accept(self, name: str, value: Any, fields: Mapping[str, Any]) -> Curve:
        in_degree = Curve("k", value)
        if in_degree.unnamed and _asks_for_received(value):
            raise ValueError(
                f"A Python function for {name} is always given the degree k, not received. Write "
                "the kernel as text, such as (received + 1)**0.6."
            )
        if "received" not in in_degree.names:
            return in_degree
        in_received = Curve("received", value)
        if "k" in in_received.names:
            raise ValueError(
                f"{name}={in_received} uses both k and received. Write it in one of them."
            )
        return in_received


def _asks_for_received(function: Any) -> bool:
    """Whether a Python function calls its argument that."""
    if isinstance(function, Curve):
        return function.argument == "received"
    try:
        return list(inspect.signature(function).parameters)[:1] == ["received"]
    except (TypeError, ValueError):  # a built-in function may have no signature
        return False


@dataclass(frozen=True, eq=False, repr=False)
class Preferential(Model, word="preferential"):
    r"""Attachment in proportion to fitness × kernel(k) × recency(recent) × ageing(age).

    Growth starts from a complete graph on ℓ + 1 nodes, and each newcomer links to ℓ distinct older
    nodes. The kernel ``"k"`` is the Bianconi–Barabási model.

    Parameters
    ----------
    kernel : str or function
        A function of the degree ``k``, which counts a node's own links. Text may use ``received``
        in its place, for the links from newer nodes alone.
    fitness : law
        The positive factor that each node draws when it arrives.
    ageing : str or function, optional
        A function of ``age``. The newest node has age 0.
    links : int or law
        The links that each newcomer makes.
    recency : str or function, optional
        A function of ``recent``, the links that a node received within the last `window`.
    window : float, optional
        A number of newcomers, or a span of time if `grow` is given times. It goes with `recency`.

    References
    ----------
    * P. L. Krapivsky and S. Redner, "Organization of growing random networks", Physical
      Review E 63, 066123 (2001).
    * G. Bianconi and A.-L. Barabási, "Competition and multiscaling in evolving networks",
      Europhysics Letters 54, 436–442 (2001).

    Examples
    --------
    >>> from netgrowth import models
    >>> models.Preferential("k**0.5", ageing="exp(-age/100)")
    preferential(kernel=sqrt(k), fitness=1, ageing=exp(-age/100), links=1)
    >>> models.Preferential("received + 1", recency="1 + recent", window=50).kernel.argument
    'received'
    """

    kernel: Any
    fitness: Any = 1
    ageing: Any = None
    links: Any = 1
    recency: Any = None
    window: Any = None

    domains: ClassVar = {
        "kernel": _Kernels(),
        "fitness": Laws(),
        "ageing": AGEING,
        "links": LinkCounts(),
        "recency": Curves("recent", checked_at=(0, 1), optional=True),
        "window": Interval(0, math.inf, optional=True),
    }

    def check(self) -> None:
        self._check_recency()
        self._check_kernel()

    def _check_recency(self) -> None:
        if (self.recency is None) != (self.window is None):
            raise ValueError(
                "recency and window go together. Give both, as in recency=1 + recent, window=100."
            )
        if self.recency and not self.recency.names and not self.recency.raw(np.zeros(1)).any():
            raise _never_linked("recency", self.recency, 0)

    def _check_kernel(self) -> None:
        links_vary = isinstance(self.links, Law)
        if self.names or (links_vary and self.links.unknown):
            return
        counts_own_links = self.kernel.argument == "k"
        least = 0
        if counts_own_links:
            least = int(min(self.links.lows)) if links_vary else self.links
        degrees = np.arange(least, least + _DEGREES_CHECKED)
        to_check = _before_overflow(self.kernel.raw(degrees))
        rates = self.kernel.at(degrees[to_check], "kernel")
        on_arrival = rates if links_vary and counts_own_links else rates[:1]
        if not on_arrival.any():
            raise _never_linked("kernel", self.kernel, least)


def _never_linked(name: str, curve: Curve, on_arrival: int) -> ValueError:
    """The error for a factor of the rate that is 0 for every new node."""
    return ValueError(
        f"{name}={curve} is 0 at {curve.argument} = {on_arrival}, where nodes start, so no node "
        "could be linked to. Add a positive constant to it."
    )


def _before_overflow(rates: np.ndarray) -> np.ndarray:
    """Which of a kernel's successive values to check at once.

    A kernel that grows out of range fails only if a node gets that far. One that jumps out of range
    has a pole, so that value is kept, to be refused.
    """
    in_range = np.cumsum(rates >= MAX_RATE) == 0
    follows_moderate = np.append(True, in_range[:-1] & (rates[:-1] < _NEARLY_MAX_RATE))
    return in_range | follows_moderate
