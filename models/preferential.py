"""Preferential attachment by any kernel, with fitness and ageing."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .base import Model
from .curves import MAX_RATE
from .domains import AGEING, Curves, Laws, LinkCounts
from .laws import Law

_DEGREES_CHECKED = 1000  # when the model is made; higher ones are checked as nodes reach them
_NEARLY_MAX_RATE = 1e100  # a kernel that passes MAX_RATE from below this has a pole


@dataclass(frozen=True, eq=False, repr=False)
class Preferential(Model, word="preferential"):
    r"""Attachment in proportion to fitness × kernel(k) × ageing(age).

    Growth starts from a complete graph on ℓ + 1 nodes, and each newcomer links to ℓ distinct older
    nodes. The kernel ``"k"`` is the Bianconi–Barabási model.

    Parameters
    ----------
    kernel : str or function
        A function of the degree ``k``, which counts a node's own links.
    fitness : law
        The positive factor that each node draws when it arrives.
    ageing : str or function, optional
        A function of ``age``. The newest node has age 0.
    links : int or law
        The links that each newcomer makes.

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
    """

    kernel: Any
    fitness: Any = 1
    ageing: Any = None
    links: Any = 1

    domains: ClassVar = {
        "kernel": Curves("k"),
        "fitness": Laws(),
        "ageing": AGEING,
        "links": LinkCounts(),
    }

    def check(self) -> None:
        links_vary = isinstance(self.links, Law)
        if self.names or (links_vary and self.links.unknown):
            return
        least = int(min(self.links.lows)) if links_vary else self.links
        degrees = np.arange(least, least + _DEGREES_CHECKED)
        to_check = _before_overflow(self.kernel.raw(degrees))
        rates = self.kernel.at(degrees[to_check], "kernel")
        on_arrival = rates if links_vary else rates[:1]
        if not on_arrival.any():
            raise ValueError(
                f"kernel={self.kernel} is 0 at k = {least}, where nodes start, so no node "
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
