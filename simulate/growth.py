"""`grow`: checking what the user asks for, and handing it to the model's sampler."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..models import MAX_NODES, Model, as_model, suggest, whole_number
from .conversion import as_network
from .network import Network
from .samplers import LARGEST_VALUE, Plan, sampler_of
from .streams import seed_of

# These are passed over, so that a network's own table of nodes can be given as it is.
_HISTORY_COLUMNS = ("links_before", "removed_at")


def grow(
    model: Model | str, n: int, rng: Any = None, nodes: Any = None, start: Any = None
) -> Network:
    """Grow one network, by exact draws from the model's process.

    Parameters
    ----------
    model : Model or str
    n : int
        The number of nodes.
    rng : int, SeedSequence or Generator, optional
        One seed gives one network. Without it a fresh seed is drawn, and kept as `Network.seed`.
    nodes : DataFrame or dict, optional
        Given values for each node, in place of draws: a column for any of the model's laws, and
        ``links`` for the outdegrees. With ``links`` there is no start graph, and a node that asks
        for more targets than there are nodes takes them all.
    start : Network, graph or array of (source, target) rows, optional
        Begin from this, in place of the model's start graph. Its nodes come first and count in n.
        They keep any values that they carry under the names of the model's laws.

    Returns
    -------
    Network

    Examples
    --------
    >>> from netgrowth import models, simulate
    >>> network = simulate.grow(models.Additive(eta=2, links=2), 1000, rng=1)
    >>> network.edges.shape, int(network.degree.min())
    ((1997, 2), 2)
    """
    model = as_model(model)
    model.require_values()
    n = whole_number("n", n, 1, MAX_NODES)
    plan = Plan(n, seed_of(rng), _given_values(model, n, nodes), _start(model, n, start))
    return sampler_of(model).grow(model, plan)


def _given_values(model: Model, n: int, nodes: Any) -> dict[str, np.ndarray]:
    """The user's table of per-node values, checked."""
    if nodes is None:
        return {}
    known = _value_names(model)
    given = {}
    for name in list(nodes):
        if name in _HISTORY_COLUMNS:
            continue
        if name not in known:
            raise ValueError(
                f"{model.word} has no per-node value {name!r}. {suggest(str(name), known)}"
            )
        given[name] = _checked_column(name, nodes[name], n, "nodes")
    return given


def _value_names(model: Model) -> set[str]:
    """The model's laws, the values that follow from them, and its links."""
    one_node = dict.fromkeys(model.laws, np.ones(1))
    names = set(model.complete(one_node))
    if "links" in model.fields:
        names.add("links")
    return names


def _checked_column(name: str, column: Any, n: int, where: str) -> np.ndarray:
    """One value for each of n nodes. `where` tells the user which argument held them."""
    try:
        values = np.array(column, float)
    except (TypeError, ValueError):
        raise ValueError(f"In {where}, {name} must be numbers. Mend or remove it.") from None
    if values.shape != (n,):
        raise ValueError(f"{where} needs n = {n:,} values of {name}, but has {values.size:,}.")

    is_count = name == "links"
    valid = (values >= 0) & (values < LARGEST_VALUE)
    if is_count:
        valid &= values == values.round()
    if not valid.all():
        node = valid.argmin()
        raise ValueError(
            f"In {where}, {name} must be a {'whole' if is_count else 'finite'} number of at least "
            f"0, but node {node} has {values[node]:g}. Mend that node."
        )
    if is_count:
        return np.minimum(values, MAX_NODES).astype(np.int64)
    return values


def _start(model: Model, n: int, start: Any) -> Network | None:
    """The user's start, with the values that its nodes carry for this model's laws."""
    if start is None:
        return None
    network = as_network(start, model.directed)
    if not 1 <= network.n <= n:
        raise ValueError(
            f"The start must have between 1 and n = {n:,} nodes, but has {network.n:,}. n counts "
            "the start's nodes too."
        )
    if "removal" not in model.fields and not network.active.all():
        raise ValueError(
            f"The start has removed nodes, which {model.word} would link to again. Use a ranking "
            "model, or take them out of the start."
        )
    columns = network.columns
    carried = {}
    for name in model.laws:
        if name in columns:
            carried[name] = _checked_column(name, columns[name], network.n, "the start")
    return replace(network, values=carried)
