"""The sampler of attachment by any kernel."""

import numpy as np

from ..models import Preferential
from .growth import Plan, draw_values, mean_links, require_memory, sampler
from .network import Network
from .parallel import slices
from .schedule import complete_graph, lay_links, own_links, possible_links
from .streams import Purpose, kernel_state


def _kernel_values(model: Preferential, least: int, needed: int) -> np.ndarray:
    """The kernel by degree, through `needed` and on as far as it is valid, up to twice that."""
    values = model.kernel.raw(np.arange(least, 2 * needed + 64))
    values = values[np.cumsum(~((values >= 0) & (values < 1e150))) == 0]
    if least + len(values) <= needed:
        model.kernel.at(np.array([least + len(values)]), "kernel")  # says what is wrong there
    return np.append(np.zeros(least), values)


@sampler.register
def _grow(model: Preferential, plan: Plan) -> Network:
    from .kernels import preferential as kernels
    from .kernels.tree import new_tree, plant

    n = plan.n
    require_memory(n, n * (90 + 12.0 * mean_links(model, plan)))
    opening, values = complete_graph(model, plan), draw_values(model, plan)
    first, fitness = opening.nodes, np.broadcast_to(values["fitness"], n).copy()
    degree = own_links(model, plan, opening, values).astype(np.int32)
    degree[:first] = opening.degree if plan.start else degree[:first]
    least = int(degree.min())
    table = _kernel_values(model, least, int(degree.max()) + 1)
    if fitness.max() > 1e140:
        raise ValueError("A fitness above 1e140 would overflow the rates. Truncate the law.")
    weight = fitness * table[degree]
    counts = possible_links(degree, weight > 0, opening, plan)
    ends, starts = lay_links(opening, n, counts)

    tree = new_tree(
        weight, model.ageing.at(np.arange(n), "ageing") if model.ageing else np.zeros(0)
    )
    plant(tuple(tree), first)
    states = np.zeros(1, kernels.STATE)
    states[0] = kernel_state(plan.link_seed, Purpose.TARGETS), first, degree.max()
    for stop in slices(first, n, 1 + int(500_000 / (1 + mean_links(model, plan)))):
        while status := kernels.run(
            tuple(tree), (fitness, degree), table, ends[1], starts, states, stop
        ):
            t, largest = states[0]["t"], int(states[0]["largest"])
            if status == kernels.NO_TARGET:
                raise ValueError(
                    f"At {t} nodes, too few can be linked to: the rate is 0 for the others, at "
                    f"degrees k = {np.unique(degree[:t])[:8].tolist()}. Keep the kernel and ageing "
                    "positive."
                )
            table = _kernel_values(model, least, largest + 1)
    return opening.grown(model, plan, ends, values)
