"""The sampler of attachment by any kernel."""

from typing import Any

import numpy as np

from ...models import Preferential
from ..growth import Plan, draw_values, mean_links, require_memory, sampler
from ..network import Network
from ..parallel import slices
from ..streams import Purpose, kernel_state
from .openings import complete_graph, demand, lay_links, own_links
from .urns import Rates, attach


def _kernel_values(model: Preferential, least: int, needed: int, wanted: int) -> np.ndarray:
    """The kernel by degree, through `needed` and on to `wanted` as far as it is valid."""
    values = model.kernel.raw(np.arange(least, wanted + 1))
    valid = (values >= 0) & (values < 1e150)
    values = values if valid.all() else values[: valid.argmin()]
    if least + len(values) <= needed:
        model.kernel.at(np.array([least + len(values)]), "kernel")  # says what is wrong there
    return np.append(np.zeros(least), values)


def _by_tree(
    model: Preferential,
    ends: np.ndarray,
    starts: np.ndarray,
    first: int,
    rates: Rates,
    floor: float,
    random: Any,
) -> None:
    """Draw the targets where a rate can fall, through ageing or the kernel."""
    from ..compiled import preferential as kernels
    from ..compiled.tree import new_tree, plant

    n, degree, table = len(rates.degree), rates.degree, rates.kernel
    fitness, least = np.broadcast_to(rates.zeta, n).copy(), int(degree.min())
    weight = fitness * table[degree]
    tree = new_tree(
        weight, model.ageing.at(np.arange(n), "ageing") if model.ageing else np.zeros(0)
    )
    plant(tuple(tree), first)
    states = np.zeros(1, kernels.STATE)
    states[0] = random, first, degree.max()
    for stop in slices(first, n, 1 + 500_000 * n // (n + ends.shape[1])):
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
            table = np.maximum(_kernel_values(model, least, largest + 1, 2 * largest + 64), floor)


@sampler.register
def _grow(model: Preferential, plan: Plan) -> Network:
    n, random = plan.n, kernel_state(plan.link_seed, Purpose.TARGETS)
    require_memory(n, n * (90 + 32.0 * mean_links(model, plan)))
    opening, values = complete_graph(model, plan), draw_values(model, plan)
    degree, fitness = own_links(model, plan, opening, values).astype(np.int32), values["fitness"]
    if plan.start:
        degree[: opening.nodes] = opening.degree
    if fitness.max() > 1e140:
        raise ValueError("A fitness above 1e140 would overflow the rates. Truncate the law.")
    least, most = int(degree.min()), int(degree.max())
    table = _kernel_values(model, least, most + 1, most + 64 if model.ageing else most + n)
    counts, floor = demand(model, plan, opening, degree, fitness * table[degree], fitness)
    table = np.maximum(table, floor)
    rates = Rates(fitness, kernel=table, degree=degree)
    if not model.ageing and len(table) > most + n and (table[1:] >= table[:-1]).all():
        return opening.grown(model, plan, attach(opening, n, counts, rates, random), values)
    ends, starts = lay_links(opening, n, counts)
    _by_tree(model, ends, starts, opening.nodes, rates, floor, random)
    return opening.grown(model, plan, ends, values)
