"""The limit of a large network under ageing.

A node is a birth process in its own *clock*, x = Σ a(age)/M over the draws since it came. In the
limit the clocks have a law of their own, which depends only on how the ageing function fades.

fading      that, and the law of the clocks
births      what a node receives in a given time
law         the degree law
solution    the implicit equation, and all that follows
derivation  the same in symbols
finite      the clocks and the law at n nodes
"""

from .derivation import AgeingDerivation
from .finite import FiniteAgeingSolution
from .solution import AgeingSolution

__all__ = ["AgeingDerivation", "AgeingSolution", "FiniteAgeingSolution"]
