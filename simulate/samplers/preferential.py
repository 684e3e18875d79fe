"""The sampler of attachment by any kernel."""

from functools import partial

import numpy as np

from ...models import Curve, Preferential
from ..machine import require_memory
from ..network import Network
from ..streams import Purpose
from .contract import Plan, register_sampler
from .openings import Opening, complete_graph
from .schedules import possible_outdegrees, wanted_links
from .trees import DATED_BYTES_PER_NODE, Recency, TreeRates, attach_by_tree
from .urns import Rates, attach
from .values import draw_values, mean_links

_BYTES_PER_NODE = 90  # its fitness, degree and schedule, and its entries in the kernel and the tree
_BYTES_PER_LINK = 32.0  # its two ends, and room for three slots of the urn

# Their product, summed over all nodes, must not overflow.
_LARGEST_KERNEL = 1e150
_LARGEST_FITNESS = 1e140

_COUNTS_AHEAD = 64  # a table is worked out this far past the need, so that is seldom redone


@register_sampler(Preferential, stream_version=1, follows_dates=True)
def grow_preferential(model: Preferential, plan: Plan) -> Network:
    """Draw from the urn if no rate can ever fall or wait, and otherwise from the slower tree."""
    n = plan.n
    node_bytes = DATED_BYTES_PER_NODE if plan.dates else _BYTES_PER_NODE
    require_memory(n, n * (node_bytes + _BYTES_PER_LINK * mean_links(model, plan)))
    opening = complete_graph(model, plan)
    values = draw_values(model, plan)
    links = wanted_links(model, plan, opening, values)
    degree = _first_degrees(model, plan, opening, links)
    fitness = values["fitness"]
    if fitness.max() > _LARGEST_FITNESS:
        raise ValueError("A fitness above 1e140 would overflow the rates. Truncate the law.")

    least = int(degree.min())
    largest = int(degree.max())
    highest_possible = largest + n
    needs_tree = bool(model.ageing or model.recency or plan.dates)
    wanted = largest + 1 if needs_tree else highest_possible
    kernel = _values(model.kernel, "kernel", least, largest + 1, wanted)
    first_rates = fitness * kernel[degree]
    counts, floor = possible_outdegrees(model, plan, opening, links, first_rates, fitness)
    kernel = np.maximum(kernel, floor)

    random = plan.loop_state(Purpose.TARGETS)
    is_complete = len(kernel) > highest_possible
    if not needs_tree and is_complete and (kernel[1:] >= kernel[:-1]).all():
        ends = attach(opening, n, counts, Rates(fitness, kernel=kernel, degree=degree), random)
        return opening.grown(model, plan, ends, values)

    recency = None
    if model.recency:
        recency = Recency(partial(_table, model.recency, "recency"), model.window)
    table = partial(_table, model.kernel, "kernel", least=least, floor=floor)
    rates = TreeRates(fitness, degree, table, recency=recency, ageing=model.ageing)
    ends = attach_by_tree(opening, plan.calendar, counts, rates, random)
    return opening.grown(model, plan, ends, values)


def _first_degrees(
    model: Preferential, plan: Plan, opening: Opening, links: np.ndarray
) -> np.ndarray:
    """By node: the kernel's argument when it can first be linked to, or when growth starts."""
    old = slice(opening.nodes)
    if model.kernel.argument == "received":
        degree = np.zeros(plan.n, np.int32)
        degree[old] = opening.received - opening.waiting(plan)
        return degree
    degree = links.astype(np.int32)
    if plan.start:
        degree[old] = opening.degree - opening.waiting(plan)
    return degree


def _table(curve: Curve, name: str, needed: int, least: int = 0, floor: float = 0) -> np.ndarray:
    """A curve by count, through `needed` and some way beyond, with no value below `floor`."""
    return np.maximum(_values(curve, name, least, needed, 2 * needed + _COUNTS_AHEAD), floor)


def _values(curve: Curve, name: str, least: int, needed: int, wanted: int) -> np.ndarray:
    """A curve by count: 0 below `least`, through `needed`, and on to `wanted` while valid."""
    values = curve.raw(np.arange(least, wanted + 1))
    valid = (values >= 0) & (values < _LARGEST_KERNEL)
    if not valid.all():
        values = values[: valid.argmin()]
    first_missing = least + len(values)
    if first_missing <= needed:
        curve.at(np.array([first_missing]), name)  # raises, saying what is wrong there
    return np.append(np.zeros(least), values)
