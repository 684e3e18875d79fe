"""Which kind of history a network has, and whether a model can be fitted to it."""

import numpy as np
import pandas as pd

from ...models import Bollobas, Directed, Model
from ...simulate import Network
from .citations import Citations
from .history import FIRST_STEP, History
from .messages import Messages

_LEAST_LINKS = 200  # fewer say next to nothing about five parameters
# Citations have a few links that point forward. With more, that is how the data grow.
_MOST_STRAY_SHARE = 0.15
_FEW_STRAY_SHARE = 0.05
_MOST_SIMULTANEOUS_SHARE = 0.5  # of the links. With more, the dates hide most of the growth.


def history_of(network: Network, model: Model | None = None) -> History:
    """The history that a model would have made, or else the one that suits the network."""
    if not isinstance(network, Network):
        raise TypeError(
            f"Expected a Network, but got {type(network).__name__}. Use empirical.read."
        )
    if not network.active.all():
        raise ValueError("fit does not model removal. Fit a network in which all nodes stay.")
    share = _share_between_old_nodes(network)
    are_messages = share > _MOST_STRAY_SHARE
    is_two_sided = isinstance(model, Directed | Bollobas)
    if is_two_sided or (are_messages and model is None):
        history = _messages(network, are_messages, isinstance(model, Bollobas))
    elif are_messages:
        raise ValueError(
            f"{share:.0%} of the links did not come with a newcomer, to an earlier node, as all do "
            "in this model. Fit directed(p, alpha, beta) or bollobas(a, b, delta_in, delta_out), "
            "or leave the model out."
        )
    else:
        history = _citations(network)

    if history.usable_count < _LEAST_LINKS:
        raise ValueError(
            f"A fit needs {_LEAST_LINKS} links to earlier nodes after the first {FIRST_STEP} "
            "nodes, from nodes that link to at most half of those before them, but has "
            f"{history.usable_count}. Check the direction of the links, or use a larger network."
        )
    return history


def _share_between_old_nodes(network: Network) -> float:
    """The share of links that point forward in time, or that came after their source did."""
    sources, targets = network.edges.T
    times = network.node_times
    is_stray = targets > sources if times is None else times[targets] > times[sources]
    if network.link_times is not None and times is not None:
        is_stray |= network.link_times > times[sources]
    elif network.timing is not None:
        _, links_after = network.link_counts
        is_stray |= np.arange(len(sources)) >= links_after[sources]
    if is_stray.sum() > _FEW_STRAY_SHARE * len(sources):
        # Then a repeat is another message, and not a row that was listed twice.
        codes = sources.astype(np.int64) * network.n + targets
        is_stray |= pd.Series(codes).duplicated().to_numpy() | (sources == targets)
    return float(is_stray.sum() / max(len(sources), 1))


def _messages(network: Network, are_messages: bool, hide_arrivals: bool) -> Messages:
    if not network.directed:
        raise ValueError(
            "The models whose links join old nodes are directed, but this network is not. Read "
            "its links with their direction, or keep only each newcomer's own."
        )
    if are_messages and network.timing is None:
        raise ValueError(
            "Many links point to a later node, so they did not come with their source, and the "
            "network does not say when they did. Give each link a time, or else check the nodes' "
            "times and the direction of the links."
        )
    return Messages(network, hide_arrivals)


def _citations(network: Network) -> Citations:
    history = Citations(network)
    share = history.simultaneous_share
    if share > _MOST_SIMULTANEOUS_SHARE:
        raise ValueError(
            f"{share:.0%} of the links join nodes of one date, so the dates are too coarse. Give "
            "finer ones, or read with time=False (--time none) if the ids or rows are in order."
        )
    return history
