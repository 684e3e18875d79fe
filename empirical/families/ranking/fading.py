"""The ageing of the ranking models that a fit compares.

It is a = (1 + age/(γθ))^−γ, which tends to exp(−age/θ) as the *power* γ grows. θ is the *memory*.
Both can be infinite, so the parameters that are fitted are the *decay*, ln(1 + span/θ), and the
*bend*, 1/γ. Values with no ``decay`` have no ageing, and those with no ``bend`` an exponential.
"""

import math

import numpy as np

from ....simulate import Calendar
from ...inference import Part, Values
from .ageing import GREATEST_FADING

_LEAST_BEND = 1e-12  # it stands in for 0, by which the formula cannot divide
_LEAST_REPORTED_BEND = 1e-3  # with less, the ageing is called exponential


def greatest_decay(calendar: Calendar) -> float:
    """The decay at which the memory is about a tenth of a tick, and only the newest are seen."""
    return math.log(10 * len(calendar.ages))


def memory(values: Values, calendar: Calendar) -> float:
    """θ, in the calendar's unit."""
    decay = values.get("decay", 0.0)
    return _span(calendar) / math.expm1(decay) if decay > 0 else math.inf


def power(values: Values) -> float:
    """γ, which is infinite for exp(−age/θ)."""
    bend = values.get("bend", 0.0)
    return 1 / bend if bend > _LEAST_REPORTED_BEND else math.inf


def ageing_text(values: Values, calendar: Calendar) -> str | None:
    """The ageing as a model's text has it, or None if there is none."""
    theta = memory(values, calendar)
    gamma = power(values)
    if theta == math.inf:
        return None
    if gamma == math.inf:
        return f"exp(-{1 / theta:.4g}*age)"
    return f"(1 + {values['bend'] / theta:.4g}*age)**-{gamma:.4g}"


def log_ageing(calendar: Calendar) -> Part:
    """ln a by gap."""
    relative_age = calendar.ages / _span(calendar)

    def at(values: Values) -> np.ndarray:
        if "decay" not in values:
            return np.zeros(0)
        bend = max(values.get("bend", 0.0), _LEAST_BEND)
        bent_age = bend * math.expm1(values["decay"]) * relative_age
        return -np.minimum(np.log1p(bent_age) / bend, GREATEST_FADING)

    return Part({"decay", "bend"}, at)


def _span(calendar: Calendar) -> float:
    return len(calendar.ages) * calendar.tick
