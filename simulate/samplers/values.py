"""The nodes' values: drawn from the model's laws, given by the user, or carried by a start."""

import numpy as np

from ...models import Law, Model
from ...models.laws import Fixed
from ...models.numerics import NOTHING, TINY, Given
from ...models.text import to_float
from ..streams import law_generator
from .contract import Plan

LARGEST_VALUE = 1e280  # so that a sum of rates over all nodes and links cannot overflow


def draw_values(model: Model, plan: Plan) -> dict[str, np.ndarray]:
    """Each node's value of each of the model's laws, each law from its own stream.

    The user's given values, and those that the nodes of a start carry, take the place of draws.

    Returns
    -------
    dict of ndarray
        By the law's name. A constant has one entry, which stands for all nodes.

    Examples
    --------
    >>> from netgrowth import models
    >>> from netgrowth.simulate import samplers
    >>> samplers.draw_values(models.Additive(eta=2), samplers.Plan(n=5, seed=1, given={}))
    {'eta': array([2.])}
    """
    values: dict[str, np.ndarray] = {}
    for name, law in model.laws.items():
        if name in plan.given:
            values[name] = plan.given[name]
            continue
        carried = _carried(plan, name)
        if isinstance(law, Fixed) and not law.names and (carried == to_float(law.value)).all():
            values[name] = np.array([to_float(law.value)])
            continue

        given = NOTHING
        if law.names:  # it depends on the model's first law
            first = next(iter(values))
            given = Given(first, np.broadcast_to(values[first], plan.n))
        rng = law_generator(plan.seed, name, beside=model.laws)
        drawn = _sample(name, law, rng, plan.n, given)
        drawn[: len(carried)] = carried
        values[name] = drawn.round().astype(np.int64) if name == "links" else drawn
    return values | plan.given


def _carried(plan: Plan, name: str) -> np.ndarray:
    """The values that the start's nodes bring, if any."""
    if plan.start and name in plan.start.values:
        return plan.start.value(name)
    return np.zeros(0)


def _sample(name: str, law: Law, rng: np.random.Generator, n: int, given: Given) -> np.ndarray:
    """n draws in a range that the loops can use."""
    drawn = np.require(law.sample(rng, n, given), float, ["C", "W"])
    least = drawn.min()
    most = drawn.max()
    if not (least >= 0 and most < LARGEST_VALUE):
        raise ValueError(
            f"{name} must lie between 0 and {LARGEST_VALUE:g}, but {law} gave "
            f"{most if least >= 0 else least:g}. Truncate the law."
        )
    if least < TINY and (law.names or not _has_atom_at_zero(law)):
        np.maximum(drawn, TINY, out=drawn)  # a positive draw has underflowed
    return drawn


def _has_atom_at_zero(law: Law) -> bool:
    atom_lows = len(law.lows) - len(law.pieces)  # `lows` lists the atoms' before the pieces'
    return 0 in law.lows[:atom_lows]


def mean_links(model: Model, plan: Plan) -> float:
    """The links that a node makes on average, in a model that has the field `links`."""
    if "links" in plan.given:
        return float(np.minimum(plan.given["links"], plan.n).mean())
    links = model.fields["links"]
    return float(links.mean) if isinstance(links, Law) else links
