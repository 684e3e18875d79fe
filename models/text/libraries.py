"""Telling a library's things from the user's.

A library is the standard library, an installed package or netgrowth. Its things are known by name.
All else is the user's, may be edited between two runs, and is known by its content.
"""

import functools
import importlib.util
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

import numpy as np

_HEAP_TYPE = 1 << 9  # the flag of a class that was made at run time, not compiled into a program


def library_name(thing: object) -> str | None:
    """The qualified name under which a library offers `thing`, if one does."""
    if isinstance(thing, ModuleType):
        return thing.__name__ if is_library(thing.__name__) else None
    if isinstance(thing, np.ufunc) and thing.__name__.isidentifier():
        return f"ufunc.{thing.__name__}"  # it does not say which module it is from
    if isinstance(thing, type) and not thing.__flags__ & _HEAP_TYPE:
        return f"{thing.__module__}.{thing.__qualname__}"
    if not callable(thing):
        return None
    # A library may offer an instance or its method, as in scipy.stats.norm and random.random.
    instance = getattr(thing, "__self__", thing)
    for home in (getattr(thing, "__module__", None), type(instance).__module__):
        if home in sys.modules and is_library(home):
            offered = vars(sys.modules[home]).copy()
            offered.pop("_", None)  # the prompt keeps its last result among the builtins
            if names := [name for name, value in offered.items() if value is thing]:
                return stored_name(home, min(names))
    return None


def stored_name(module: str, name: str) -> str:
    """A qualified name. Ours leave out the file, so that moving one closes nobody's store."""
    library, *path = module.split(".")
    is_ours = library == __name__.partition(".")[0]
    return ".".join([library, *path[:1], name]) if is_ours else f"{module}.{name}"


def is_library(module_name: str) -> bool:
    """Whether a module is a library's. This does not import it."""
    package = module_name.partition(".")[0]
    if package == __name__.partition(".")[0]:
        return True
    if package == "__main__":
        return False
    if package in sys.modules:
        spec = getattr(sys.modules[package], "__spec__", None)
    else:
        spec = importlib.util.find_spec(package)
    if spec is None:
        return False
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    return bool(places) and all(map(_is_installed, places))


@functools.cache
def _is_installed(place: str) -> bool:
    return (
        place in ("built-in", "frozen")
        or not {"site-packages", "dist-packages"}.isdisjoint(Path(place).parts)
        or Path(place).is_relative_to(sysconfig.get_path("stdlib"))
    )
