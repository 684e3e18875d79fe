"""The steps in symbols that all derivations share."""

from .chain import Chain
from .closed_forms import average, expectation, load

__all__ = ["Chain", "average", "expectation", "load"]
