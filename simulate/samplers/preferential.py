"""The sampler of attachment by any kernel."""

import numpy as np

from ...models import Preferential
from ..machine import require_memory
from ..network import Network
from ..parallel import slices
from ..streams import Purpose
from .contract import Plan, register_sampler
from .openings import TARGETS, Opening, complete_graph
from .schedules import Outdegrees, lay_links, possible_outdegrees, wanted_links
from .urns import Rates, attach
from .values import draw_values, mean_links

_BYTES_PER_NODE = 90  # its fitness, degree and schedule, and its entries in the kernel and the tree
_BYTES_PER_LINK = 32.0  # its two ends, and room for three slots of the urn

# Their product, summed over all nodes, must not overflow.
_LARGEST_KERNEL = 1e150
_LARGEST_FITNESS = 1e140

_DEGREES_AHEAD = 64  # the kernel is worked out this far past the need, so that is seldom redone
_WORK_PER_CALL = 500_000  # nodes and links, few enough for Ctrl-C to be prompt
_DEGREES_SHOWN = 8  # in a message


@register_sampler(Preferential, stream_version=1)
def grow_preferential(model: Preferential, plan: Plan) -> Network:
    """Draw from the urn if no rate can ever fall, and otherwise from the slower tree."""
    n = plan.n
    require_memory(n, n * (_BYTES_PER_NODE + _BYTES_PER_LINK * mean_links(model, plan)))
    opening = complete_graph(model, plan)
    values = draw_values(model, plan)
    degree = wanted_links(model, plan, opening, values).astype(np.int32)
    if plan.start:
        degree[: opening.nodes] = opening.degree
    fitness = values["fitness"]
    if fitness.max() > _LARGEST_FITNESS:
        raise ValueError("A fitness above 1e140 would overflow the rates. Truncate the law.")

    largest = int(degree.max())
    highest_possible = largest + n
    wanted = largest + _DEGREES_AHEAD if model.ageing else highest_possible
    kernel = _kernel_values(model, int(degree.min()), largest + 1, wanted)
    outdegrees = possible_outdegrees(
        model, plan, opening, degree, fitness * kernel[degree], fitness
    )
    kernel = np.maximum(kernel, outdegrees.floor)
    rates = Rates(fitness, kernel=kernel, degree=degree)

    random = plan.loop_state(Purpose.TARGETS)
    is_complete = len(kernel) > highest_possible
    if not model.ageing and is_complete and (kernel[1:] >= kernel[:-1]).all():
        ends = attach(opening, n, outdegrees.counts, rates, random)
    else:
        ends = _attach_by_tree(model, opening, outdegrees, rates, random)
    return opening.grown(model, plan, ends, values)


def _kernel_values(model: Preferential, least: int, needed: int, wanted: int) -> np.ndarray:
    """The kernel by degree: 0 below `least`, through `needed`, and on to `wanted` while valid."""
    values = model.kernel.raw(np.arange(least, wanted + 1))
    valid = (values >= 0) & (values < _LARGEST_KERNEL)
    if not valid.all():
        values = values[: valid.argmin()]
    first_missing = least + len(values)
    if first_missing <= needed:
        model.kernel.at(np.array([first_missing]), "kernel")  # raises, saying what is wrong there
    return np.append(np.zeros(least), values)


def _attach_by_tree(
    model: Preferential, opening: Opening, outdegrees: Outdegrees, rates: Rates, random: np.uint64
) -> np.ndarray:
    """The ends of all the links, where a rate can fall through ageing or the kernel."""
    from ..compiled import preferential as loops
    from ..compiled.tree import new_tree, plant

    degree = rates.degree
    kernel = rates.kernel
    n = len(degree)
    least = int(degree.min())
    fitness = np.broadcast_to(rates.zeta, n).copy()
    ends, starts = lay_links(opening, n, outdegrees.counts)

    ageing = model.ageing.at(np.arange(n), "ageing") if model.ageing else np.zeros(0)
    tree = tuple(new_tree(fitness * kernel[degree], ageing))
    plant(tree, opening.nodes)
    states = np.zeros(1, loops.STATE)
    state = states[0]
    state["random"] = random
    state["t"] = opening.nodes
    state["largest"] = degree.max()

    targets = ends[TARGETS]
    nodes_per_call = 1 + _WORK_PER_CALL * n // (n + len(targets))
    for stop in slices(opening.nodes, n, nodes_per_call):
        while True:
            status = loops.add_nodes(tree, fitness, degree, kernel, targets, starts, states, stop)
            if status == loops.DONE:
                break
            if status == loops.NO_TARGET:
                raise _too_few_targets(degree[: state["t"]])
            largest = int(state["largest"])
            kernel = _kernel_values(model, least, largest + 1, 2 * largest + _DEGREES_AHEAD)
            kernel = np.maximum(kernel, outdegrees.floor)
    return ends


def _too_few_targets(degree: np.ndarray) -> ValueError:
    """The error for a step that cannot be finished, given the degrees of the nodes so far."""
    shown = np.unique(degree)[:_DEGREES_SHOWN].tolist()
    return ValueError(
        f"At {len(degree)} nodes, too few can be linked to: the rate is 0 for the others, at "
        f"degrees k = {shown}. Keep the kernel and ageing positive."
    )
