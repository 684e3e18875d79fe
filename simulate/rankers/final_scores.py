"""A ranker's scores on a network that has finished growing."""

from dataclasses import dataclass

import numpy as np

from ...models import Ranker
from ..network import Network
from .kinds import scoring_of
from .so_far import SoFar


@dataclass(frozen=True, eq=False)
class Scorer:
    """What a ranking network keeps as `Network.scorer`.

    Attributes
    ----------
    ranker : Ranker
    n : int
        The size to which the network grew.
    final : ndarray or None
        The active nodes' scores at that size, if the ranker has no fast path.
    """

    ranker: Ranker
    n: int
    final: np.ndarray | None = None

    def __call__(self, network: Network) -> np.ndarray:
        """The scores of the active nodes of that network, or of an earlier stage of it."""
        if self.final is not None and network.n == self.n:
            return self.final
        scoring = scoring_of(self.ranker, self.n, network.seed)
        if scoring.has_state:
            raise ValueError(
                f"The state of {scoring.ranker} at {network.n} nodes was not kept. Grow a network "
                "of that size."
            )
        return scoring.scores(SoFar(network.n, network.edges, network.indegree, network.active))


def scores(network: Network) -> np.ndarray:
    """The ranker's score for each node of a ranking network as it stands.

    Parameters
    ----------
    network : Network
        One grown from a `Ranking` model.

    Returns
    -------
    ndarray
        By node. NaN marks a removed one.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> simulate.scores(simulate.grow("ranking(1, 0.7, links=2)", 3, rng=1))
    array([2., 2., 0.])
    """
    if network.scorer is None:
        raise ValueError("Scores and metrics need a network that was grown from a Ranking model.")
    values = np.full(network.n, np.nan)
    values[network.active] = network.scorer(network)
    return values
