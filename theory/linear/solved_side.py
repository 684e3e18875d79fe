"""One side with the root of its implicit equation, and all that follows from that."""

import math
from dataclasses import dataclass
from functools import cached_property

from ...models.text import to_float
from ..population import second_tail
from ..solution import LARGEST_NETWORK
from ..values import Moment
from .law import LinearLaw, degree_law
from .moment import Equation, Root
from .precise import Scalars
from .side import Side
from .tail import exponent_of, power_of_fittest

_REMOTE_SHORTFALL = 0.1  # the share of links that the largest network may still lack


@dataclass
class SolvedSide:
    """The results on one side. Those in `precise` take the place of the floats."""

    side: Side
    root: Root
    precise: Scalars | None = None

    @property
    def mu(self) -> float:
        """μ, the reduced moment per link."""
        return to_float(self.side.scale) * self.root.mu

    @property
    def reduced_moment(self) -> float:
        """m, the growth of the total rate in a step."""
        if self.precise:
            return self.precise.reduced_moment
        return to_float(self.side.flux * self.side.scale) * self.root.mu

    @property
    def exponent(self) -> float:
        """γ."""
        return self.precise.exponent if self.precise else exponent_of(self.side, self.root.mu)

    @property
    def moment(self) -> Moment:
        """The root, with γ unless the law of η or of the links sets that."""
        exponent = 1 + power_of_fittest(self.side, self.root.mu)
        follows = exponent == exponent_of(self.side, self.root.mu) < math.inf
        reduced_moment = float(self.reduced_moment)
        return Moment(self.mu, reduced_moment, exponent if follows else math.nan, self.root.phase)

    @property
    def condensate(self) -> float:
        """The share of links that condense."""
        return self.precise.condensate if self.precise else self.root.condensate

    @cached_property
    def law(self) -> LinearLaw:
        """The law of the degree, with the links that a node arrives with."""
        return degree_law(self.side, self.root, counted=True)

    @cached_property
    def received_law(self) -> LinearLaw:
        """The law of the links that a node has received since it arrived."""
        return degree_law(self.side, self.root, counted=False)

    @property
    def remote(self) -> bool:
        """Whether the fittest nodes, or the largest η, lack much of their share at any size."""
        n = float(LARGEST_NETWORK)
        missing_eta = n ** (1 / second_tail(self.side).power - 1)  # of ⟨η⟩, beyond n draws' reach
        return max(Equation(self.side).shortfall(self.root, n), missing_eta) > _REMOTE_SHORTFALL
