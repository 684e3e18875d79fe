"""`grow`, and the steps that every sampler shares."""

from dataclasses import replace
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from ..models import MAX_NODES, Law, Model, as_model, suggest, whole_number
from ..models.laws import Fixed
from ..models.numerics import NOTHING, TINY, Given
from ..models.text import to_float
from .io import as_network
from .machine import free_memory
from .network import Network
from .streams import Purpose, Seed, generator, replicate_seed, seed_of

_LARGEST = 1e280
_ALWAYS_FREE = 2e8  # bytes. A smaller run is not worth asking the system about.


def require_memory(n: int, size: float) -> None:
    """Refuse at once a run that needs more bytes than are free."""
    if size > _ALWAYS_FREE:
        free = free_memory()
        if size > free:
            raise ValueError(
                f"n = {n:,} needs about {size / 1e9:,.1f} GB, but {free / 1e9:.1f} GB of memory is "
                f"free. Use n below about {n * free / size:.1e}, or fewer links."
            )


class Plan(NamedTuple):
    """What a sampler is asked for: the size, the seed, and per-node values to use for draws."""

    n: int
    seed: Seed
    given: dict[str, np.ndarray]
    start: Network | None = None

    @property
    def link_seed(self) -> Seed:
        """A network that is carried on with its own seed must not meet its old draws again."""
        return replicate_seed(self.seed, 2**31 + self.start.n) if self.start else self.seed


def _given(model: Model, n: int, nodes: Any) -> dict[str, np.ndarray]:
    """The user's table of per-node values, checked."""
    if nodes is None:
        return {}
    given, known = {}, set(model.complete(dict.fromkeys(model.laws, np.ones(1))))
    known |= model.fields.keys() & {"links"}
    for name in list(nodes):
        if name in ("links_before", "removed_at"):  # a network's own table can be passed as it is
            continue
        if name not in known:
            raise ValueError(
                f"{model.word} has no per-node value {name!r}. {suggest(str(name), known)}"
            )
        given[name] = _checked(name, nodes[name], n, "nodes")
    return given


def _checked(name: str, column: Any, n: int, origin: str) -> np.ndarray:
    """One value for each of n nodes, from the user's `origin`."""
    try:
        values = np.array(column, float)
    except (TypeError, ValueError):
        raise ValueError(f"In {origin}, {name} must be numbers. Mend or remove it.") from None
    if values.shape != (n,):
        raise ValueError(f"{origin} needs n = {n:,} values of {name}, but has {values.size:,}.")
    whole = name == "links"
    valid = (values >= 0) & (values < _LARGEST) & ((values == values.round()) | (not whole))
    if not valid.all():
        raise ValueError(
            f"In {origin}, {name} must be a {'whole' if whole else 'finite'} number of at least "
            f"0, but node {valid.argmin()} has {values[valid.argmin()]:g}. Mend that node."
        )
    return np.minimum(values, MAX_NODES).astype(np.int64) if whole else values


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
    carried = {
        name: _checked(name, columns[name], network.n, "the start")
        for name in model.laws
        if name in columns
    }
    return replace(network, values=carried)


def mean_links(model: Any, plan: Plan) -> float:
    """The links that a node makes on average."""
    if "links" in plan.given:
        return float(np.minimum(plan.given["links"], plan.n).mean())
    return float(model.links.mean) if isinstance(model.links, Law) else model.links


def draw_values(model: Model, plan: Plan) -> dict[str, np.ndarray]:
    """Each node's value of each of the model's laws. A constant has one entry, for all nodes."""
    n, seed, drawn = plan.n, plan.seed, {}
    for (name, law), purpose in zip(model.laws.items(), Purpose, strict=False):
        purpose = Purpose.LINKS if name == "links" else purpose
        carried = (
            plan.start.value(name) if plan.start and name in plan.start.values else np.zeros(0)
        )
        if name in plan.given:
            drawn[name] = plan.given[name]
            continue
        first = next(iter(drawn), "")
        given = Given(first, np.broadcast_to(drawn[first], n)) if law.names else NOTHING
        if isinstance(law, Fixed) and not law.names and (carried == to_float(law.value)).all():
            drawn[name] = np.array([to_float(law.value)])
            continue
        values = np.require(law.sample(generator(seed, purpose), n, given), float, ["C", "W"])
        least, most = values.min(), values.max()
        if not (least >= 0 and most < _LARGEST):
            raise ValueError(
                f"{name} must lie between 0 and {_LARGEST:g}, but {law} gave "
                f"{most if least >= 0 else least:g}. Truncate the law."
            )
        if least < TINY and (law.names or 0 not in law.lows[: len(law.lows) - len(law.pieces)]):
            np.maximum(values, TINY, out=values)  # a positive draw has underflowed
        values[: len(carried)] = carried
        drawn[name] = values.round().astype(np.int64) if name == "links" else values
    return drawn | plan.given


@singledispatch
def sampler(model: Model, plan: Plan) -> Network:
    """Each model registers its sampler here."""
    raise TypeError(f"There is no sampler for {model.word}.")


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
    return sampler(model, Plan(n, seed_of(rng), _given(model, n, nodes), _start(model, n, start)))
