"""Measuring many networks of each of some models, on all cores."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from netgrowth import simulate

NODES = 10_000
ROUND = 10  # networks of each model, so that a run which is stopped has some of all


def replicated(measure, models, networks, store=None):
    """A table for each model. With a `store`, the run can be stopped and carried on."""
    networks = int(networks)
    counts = sorted({*range(ROUND, networks, ROUND), networks}) if store else [networks]
    tables = {}
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for count in counts:
            for seed, model in enumerate(models):
                path = store and f"{store}-{measure.__name__}-{seed}.db"
                tables[model] = simulate.sweep(
                    model, NODES, None, count, seed, measure, None, pool, path
                )
    return tables
