"""The nodes' values and times, against the laws that they should have been drawn from."""

import numpy as np

from ...models import Law, Model
from ...models.laws import Fixed
from ..samplers import Plan, draw_values
from ..streams import Seed
from .tallies import Chances, Shadows, Tally, alone_and_above, classes_of

# Classes end at these quantiles of a law, which are taken from a sample that is always the same.
_QUANTILES = np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999])
_REFERENCE = Plan(n=2000, seed=0, given={})


def _varies(law: Law) -> bool:
    """Whether a law gives nodes different values."""
    return not isinstance(law, Fixed) or bool(law.names)


def class_edges(model: Model) -> dict[str, np.ndarray]:
    """The least value in each class, for each of the model's laws that varies."""
    edges = {}
    for name, sample in draw_values(model, _REFERENCE).items():
        if _varies(model.laws[name]):
            quantiles = np.quantile(sample, _QUANTILES, method="inverted_cdf")
            above_all = (
                quantiles[-1] + 1 if name == "links" else np.nextafter(quantiles[-1], np.inf)
            )
            edges[name] = np.unique([0, *quantiles, above_all])
    return edges


def tally_values(
    model: Model, values: dict[str, np.ndarray], name: str, edges: dict[str, np.ndarray], seed: Seed
) -> list[Tally]:
    """Some nodes' values of one law, against fresh draws for the same nodes.

    A law that depends on the first is tallied again on the nodes where that is high.
    """
    real = values[name]
    others = {other: column for other, column in values.items() if other != name}
    fresh = draw_values(model, Plan(len(real), seed, others))[name]
    classes = classes_of(np.array([real, np.broadcast_to(fresh, len(real))]), edges[name])
    tallies = [_two_samples("nodes", name, edges[name], classes)]

    first = next(iter(model.laws))
    if model.laws[name].names and first in edges:
        middle = edges[first][len(edges[first]) // 2]
        among_high = classes[:, values[first] >= middle]
        tallies.append(_two_samples(f"nodes of high {first}", name, edges[name], among_high))
    return tallies


def _two_samples(events: str, key: str, edges: np.ndarray, classes: np.ndarray) -> Tally:
    observed, expected = (np.bincount(row, minlength=len(edges)) for row in classes)
    size = classes.shape[1]
    both = alone_and_above(observed + expected)
    variance = both * (1 - both / max(2 * size, 1))
    return Shadows(events, key, edges, observed, expected, variance, size)


def tally_waits(
    events: str, key: str, waits: np.ndarray, has_ended: np.ndarray, chance: float
) -> Tally:
    """Waits for an event that has the same `chance` at each step, by the steps that had passed.

    A wait that has not ended was cut off after that many steps.
    """
    edges = np.zeros(1)
    if 0 < chance < 1:
        edges = np.unique(np.floor(np.append(0, np.log1p(-_QUANTILES) / np.log1p(-chance))))
    observed = np.bincount(classes_of(waits[has_ended], edges), minlength=len(edges))
    tries = waits + has_ended
    tries_from = np.array([np.maximum(tries - edge, 0).sum() for edge in edges])
    trials = -np.diff(tries_from, append=0)
    spread = alone_and_above(trials)
    return Chances(events, key, edges, observed, chance * trials, spread, float(observed.sum()))
