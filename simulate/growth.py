"""`grow`, and the steps that every sampler shares."""

from functools import singledispatch
from typing import Any

import numpy as np

from ..models import Model
from ..models.checks import MAX_NODES, whole_number
from ..models.expressions import to_float
from ..models.laws import Fixed
from ..models.model import as_model
from ..models.parts import NOTHING, TINY, Given
from .network import Network
from .streams import Purpose, Seed, generator, seed_of

_LARGEST = 1e280


def require_memory(n: int, size: float) -> None:
    """Refuse at once a run that needs more bytes than are free."""
    if size > 2e8:
        import psutil

        free = psutil.virtual_memory().available
        if size > free:
            raise ValueError(
                f"n = {n:,} needs about {size / 1e9:,.1f} GB, but {free / 1e9:.1f} GB of memory is "
                f"free. Use n below about {n * free / size:.1e}, or fewer links."
            )


def draw_fitness(model: Model, n: int, seed: Seed) -> dict[str, np.ndarray]:
    """Each node's value of each of the model's laws. A constant has one entry, for all nodes."""
    drawn: dict[str, np.ndarray] = {}
    for (name, law), purpose in zip(model.laws.items(), Purpose, strict=False):
        first = next(iter(drawn), "")
        given = Given(first, np.broadcast_to(drawn[first], n)) if law.names else NOTHING
        if isinstance(law, Fixed) and not law.names:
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
        drawn[name] = values
    return drawn


@singledispatch
def sampler(model: Model, n: int, seed: Seed) -> Network:
    """Each model registers its sampler here."""
    raise TypeError(f"There is no sampler for {model.word}.")


def grow(model: Model | str, n: int, rng: Any = None) -> Network:
    """Grow one network, by exact draws from the model's process.

    Parameters
    ----------
    model : Model or str
    n : int
        The number of nodes.
    rng : int, SeedSequence or Generator, optional
        One seed gives one network. Without it a fresh seed is drawn, and kept as `Network.seed`.

    Examples
    --------
    >>> from netgrowth import models, simulate
    >>> network = simulate.grow(models.Additive(eta=2, links=2), 1000, rng=1)
    >>> network.edges.shape, int(network.degree.min())
    ((1997, 2), 2)
    """
    model = as_model(model)
    model.require_values()
    return sampler(model, whole_number("n", n, 1, MAX_NODES), seed_of(rng))
