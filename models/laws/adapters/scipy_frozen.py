"""Looking inside a SciPy distribution.

SciPy has two interfaces. A *frozen* distribution, such as ``scipy.stats.beta(2, 2)``, keeps its
family in ``.dist``. The newer classes, such as ``scipy.stats.Normal()``, have none. They share no
base class, and users subclass both, so a distribution's type is `Any` here.
"""

from typing import Any


def family_of(distribution: Any) -> Any:
    """The family of a frozen distribution, and otherwise the distribution itself."""
    return getattr(distribution, "dist", distribution)


def is_frozen(distribution: Any) -> bool:
    """Whether it is a family with its parameters, in the older interface."""
    return hasattr(distribution, "dist")


def is_built_in(distribution: Any) -> bool:
    """Whether SciPy wrote this distribution, and not the user."""
    return type(family_of(distribution)).__module__.startswith("scipy")


def parameters(frozen: Any) -> dict[str, Any]:
    """A frozen distribution's arguments by name."""
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    positional = dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False))
    return {"loc": 0, "scale": 1, **positional, **frozen.kwds}
