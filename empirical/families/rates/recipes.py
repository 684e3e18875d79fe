"""The kernel models that a fit compares: a *recipe* names the form of each mechanism."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ....models import Preferential
from ...histories import Citations
from ...inference import Asinh, Log, Logit, Parameter, Values
from ..growth import NONE
from ..stated import FreeLaw
from .newcomers import Rate, RateFamily

KERNELS = {
    NONE: "1",
    "k": "k**exponent",
    "k + offset": "(k + offset)**exponent",
    "received + offset": "(received + offset)**exponent",
}
AGEINGS = {
    NONE: None,
    "exponential": "exp(-age/memory)",
    "power": "(1 + age/scale)**-power",
    "delayed": "(1 - dip*exp(-age/onset))*(1 + age/scale)**-power",
}
RECENCY = "1 + boost*recent**curve"

_LEAST_SIZE = 1e-4  # of a constant that must be positive, beside its natural unit
_GREATEST_SIZE = 1e4
_POWER_LIKE_EXPONENTIAL = 3.0  # at which to start, from an exponential that fits


class Recipe(NamedTuple):
    """The key of a kernel, the parts in the law of fitness, the key of an ageing, and a window."""

    kernel: str
    parts: int
    ageing: str
    window: float | None = None


class FamilyMaker:
    """Makes the family of any recipe for one history.

    Attributes
    ----------
    kernels : list of str
        The keys of those that can make the history and that differ on it, the simplest first.
    """

    def __init__(self, history: Citations) -> None:
        self._history = history
        calendar = history.calendar
        self._least_degree = history.least_degree
        outdegrees_vary = np.ptp(history.outdegree[history.side.usable]) > 0
        self.kernels = [NONE, "k", "k + offset", "received + offset"]
        if not self._least_degree:
            self.kernels.remove("k")
        if not outdegrees_vary:
            self.kernels.remove("received + offset")

        gaps = calendar.ticks[history.sources] - calendar.ticks[history.targets]
        self._usual_age = max(float(calendar.ages[gaps].mean()), calendar.tick)

    def family(self, recipe: Recipe, law: FreeLaw | None, near: Values) -> RateFamily:
        """With a `law` of the recipe's parts. It starts as near to some other values as it can."""
        has_window = recipe.window is not None
        model, rate = _stated(recipe.kernel, recipe.ageing, has_window, self._history.links)
        if law:
            rate = rate._replace(prior=law, hidden=("fitness",))
        known = self._parameters(recipe, near)
        constants = [parameter for parameter, _ in known if parameter.name in model.names]
        start = {parameter.name: at for parameter, at in known if parameter in constants}
        forms = {
            "kernel": recipe.kernel,
            "prior": {0: NONE, 1: "lognormal"}.get(recipe.parts, f"{recipe.parts} lognormals"),
            "fading": recipe.ageing,
            "recency": "window" if has_window else NONE,
        }
        interval = (0, np.inf) if has_window else None
        return RateFamily(
            self._history, model, rate, constants, start, recipe.window, interval, forms
        )

    def _parameters(self, recipe: Recipe, near: Values) -> list[tuple[Parameter, float]]:
        """Every constant that a recipe can have, with its start."""

        def positive(name: str, least: float, most: float, floor: float = 0) -> Parameter:
            bounds = floor + least * _LEAST_SIZE, most * _GREATEST_SIZE
            return Parameter(name, bounds, 0.7, Log(floor), (floor, np.inf))

        tick = self._history.calendar.tick
        span = self._history.calendar.ages[-1]
        memory = near.get("memory", 2 * self._usual_age)
        power = _POWER_LIKE_EXPONENTIAL if "memory" in near else 1.0
        lowest_offset = -self._least_degree if recipe.kernel == "k + offset" else 0
        return [
            (Parameter("exponent", (-2, 4), 0.25, domain=(-np.inf, np.inf)), 0.5),
            (positive("offset", 1, 1, lowest_offset), 1.0),
            (positive("memory", 100 * tick, span), memory),
            (positive("scale", tick, span), memory * power if "memory" in near else memory / 10),
            (Parameter("power", (-4, 50), 0.5, Asinh(0.5), (-np.inf, np.inf)), power),
            (Parameter("dip", (0, 0.999), scale=Logit(-0.1, 1.01), domain=(0, 1)), 0.3),
            (positive("onset", 100 * tick, span), self._usual_age / 8),
            (Parameter("boost", (0, 1e4), 0.5, Asinh(0.2), (0, np.inf)), 0.1),
            (Parameter("curve", (0.1, 3), 0.5, domain=(0, np.inf)), 1.0),
        ]


@cache
def _stated(kernel: str, ageing: str, has_window: bool, links: int) -> tuple[Preferential, Rate]:
    recent = (RECENCY, "window") if has_window else (None, None)
    model = Preferential(KERNELS[kernel], 1, AGEINGS[ageing], links, *recent)
    return model, Rate.of(model)
