"""`grow`: checking what the user asks for, and handing it to the model's sampler."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from ..models import MAX_NODES, Model, as_model, suggest, whole_number
from .conversion import as_network
from .dates import Calendar
from .network import Network
from .samplers import LARGEST_VALUE, Plan, sampler_of
from .streams import seed_of

# These are passed over, so that a network's own table of nodes can be given as it is.
_HISTORY_COLUMNS = ("links_before", "removed_at")
_DATES_AND_SPANS = (date, timedelta, np.datetime64, np.timedelta64)  # pandas' are of the first two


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

        ``time`` gives the nodes' dates, as numbers that never fall. Nodes of one date are then
        simultaneous: they link only to earlier dates, and their links count from the next date on.
        Ages and a `window` are in the unit of the times, and there is no start graph.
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
    >>> years = [2001, 2001, 2002, 2002, 2002, 2004]
    >>> simulate.grow("additive(eta=1, links=3)", 6, nodes={"time": years}).outdegree.tolist()
    [0, 0, 2, 2, 2, 3]
    """
    model = as_model(model)
    model.require_values()
    n = whole_number("n", n, 1, MAX_NODES)
    given = _given_values(model, n, nodes)
    dates = Calendar.of_times(given["time"]) if "time" in given else None
    plan = Plan(n, seed_of(rng), given, _start(model, n, start), dates)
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
        if name == "time" and name not in known:
            raise ValueError(
                f"{model.word} cannot be grown with given times. Leave out time, or use a model "
                "in which every link comes with a newcomer: additive, multiplicative, preferential "
                "or ranking."
            )
        if name not in known:
            raise ValueError(
                f"{model.word} has no per-node value {name!r}. {suggest(str(name), known)}"
            )
        if name == "time":
            given[name] = _checked_times(nodes[name], n)
        else:
            given[name] = _checked_column(name, nodes[name], n, "nodes")
    return given


def _value_names(model: Model) -> set[str]:
    """The model's laws, the values that follow from them, its links and the times."""
    one_node = dict.fromkeys(model.laws, np.ones(1))
    names = set(model.complete(one_node))
    if "links" in model.fields:
        names.add("links")
    if sampler_of(model).follows_dates:
        names.add("time")
    return names


def _numbers(name: str, column: Any, n: int, where: str) -> np.ndarray:
    """One number for each of n nodes. `where` tells the user which argument held them."""
    try:
        values = np.array(column, float)
    except (TypeError, ValueError):
        raise ValueError(f"In {where}, {name} must be numbers. Mend or remove it.") from None
    if values.shape != (n,):
        raise ValueError(f"{where} needs n = {n:,} values of {name}, but has {values.size:,}.")
    return values


def _checked_times(column: Any, n: int) -> np.ndarray:
    """A time for each of n nodes, in order."""
    # NumPy would turn these into numbers in a unit of its own, such as nanoseconds.
    if isinstance(column, Iterable) and isinstance(next(iter(column), None), _DATES_AND_SPANS):
        raise ValueError(
            "In nodes, time must be plain numbers. Convert it to the unit that the model's ages "
            "are in, such as years."
        )
    times = _numbers("time", column, n, "nodes")
    valid = abs(times) < LARGEST_VALUE
    if not valid.all():
        node = valid.argmin()
        raise ValueError(
            f"In nodes, time must be a finite number, but node {node} has {times[node]:g}. Mend "
            "that node."
        )
    falls = np.flatnonzero(np.diff(times) < 0)
    if len(falls):
        node = falls[0] + 1
        raise ValueError(
            f"In nodes, time must never fall, but node {node} has {times[node]:.12g} after "
            f"{times[node - 1]:.12g}. Sort the nodes by time."
        )
    return times


def _checked_column(name: str, column: Any, n: int, where: str) -> np.ndarray:
    """A rate or a count for each of n nodes."""
    values = _numbers(name, column, n, where)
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
