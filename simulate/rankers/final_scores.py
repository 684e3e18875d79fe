"""A ranker's scores on a network that has finished growing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...models import Ranker, Ranking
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


def as_ranker(value: Any) -> Ranker:
    """Anything that `Ranking` takes for a ranker, with a value for each of its parameters."""
    ranker: Ranker = Ranking(1, 1, ranker=value).ranker
    if ranker.names:
        raise ValueError(
            f"The ranker {ranker} needs a number for {', '.join(sorted(ranker.names))}."
        )
    return ranker


def scores(network: Network, ranker: Any = None) -> np.ndarray:
    r"""A ranker's score for each node of a network as it stands, whether grown or observed.

    The rescaled score is :math:`(k - \text{mean})/\text{sd}`, over the indegrees k in a window of
    nodes of similar age. Nodes of one date are simultaneous, so a window is made of whole dates:
    the node's own, then a newer and an older in turn, until it has `window` + 1 nodes.

    Parameters
    ----------
    network : Network
        A link without direction counts for its older end, or for both if they have one date.
    ranker : Ranker, str, function or class, optional
        Any that `models.Ranking` takes. By default it is the one that grew the network, or else
        ``"rescaled"``. Any other is called once, so a class has no earlier state. A promoted
        ranker has the scores of its base.

    Returns
    -------
    ndarray
        By node. NaN marks a removed one.

    Examples
    --------
    >>> from netgrowth import simulate
    >>> network = simulate.grow("ranking(1, 0.7, links=2)", 3, rng=1)
    >>> simulate.scores(network)
    array([2., 2., 0.])
    >>> simulate.scores(network, "rescaled").round(2)
    array([ 0.71,  0.71, -1.41])
    """
    if not isinstance(network, Network):
        raise TypeError(
            f"Expected a Network, but got {type(network).__name__}. Use empirical.read."
        )
    own = network.scorer
    chosen = as_ranker("rescaled" if ranker is None else ranker)
    values = np.full(network.n, np.nan)
    if own and (ranker is None or (isinstance(own, Scorer) and own.ranker == chosen)):
        values[network.active] = own(network)
    else:
        scoring = scoring_of(chosen, network.n, network.seed)
        values[network.active] = scoring.scores(_as_it_stands(network))
    return values


def _as_it_stands(network: Network) -> SoFar:
    edges, indegree, times = network.edges, network.indegree, network.node_times
    if times is not None and not network.directed:
        # Which end of these is the target is an accident of the nodes' names.
        sources, targets = edges.T
        within_date = (times[sources] == times[targets]) & (sources != targets)
        edges = np.concatenate([edges, edges[within_date, ::-1]])
        indegree = np.bincount(edges[:, 1], minlength=network.n)
    return SoFar(network.n, edges, indegree, network.active, times)
