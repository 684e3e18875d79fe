"""`checks`: all that the command `validate` runs."""

from typing import Any

from ..models import Law, Model, Ranking, as_model
from ..simulate import seed_of
from .comparison import Comparison, compare
from .delta import DeltaFit, as_ranking, delta_fit


def checks(
    model: Model | str,
    n: int | None = None,
    replicates: int | None = None,
    rng: Any = None,
    against: Model | str | None = None,
) -> list[Comparison | DeltaFit]:
    """Every check that applies to a model: `compare`, and `delta_fit` where quality matters.

    Examples
    --------
    >>> from netgrowth import validation
    >>> [type(result).__name__ for result in validation.checks("ranking(0.5, 0.7)", 1000, 5)]
    ['Comparison', 'DeltaFit']
    """
    model = as_model(model)
    seed = seed_of(rng)
    given = {"n": n, "replicates": replicates}  # each check has its own defaults for the rest
    sizes: dict[str, Any] = {name: size for name, size in given.items() if size is not None}
    if not (isinstance(model, Ranking) and not model.removal and _varies(model.quality)):
        return [compare(model, rng=seed, against=against, **sizes)]
    predicting = as_ranking(against or model)
    return [
        compare(model, rng=seed, against=predicting, **sizes),
        delta_fit(model, rng=seed, against=predicting, **sizes),
    ]


def _varies(quality: Law) -> bool:
    """Whether there is more than one positive quality."""
    positive = {end for end in (*quality.lows, *quality.highs) if end != 0}
    return len(positive) > 1 or bool(quality.pieces)
