"""The commands. Each imports only what it needs, so that it starts quickly."""

from .fitting import fit
from .growing import grow
from .reproducing import reproduce
from .scoring import scores
from .solving import derive, solve
from .sweeping import sweep
from .tails import tail
from .validating import audit, validate

__all__ = [
    "audit",
    "derive",
    "fit",
    "grow",
    "reproduce",
    "scores",
    "solve",
    "sweep",
    "tail",
    "validate",
]
