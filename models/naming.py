"""Identities for the parts of an experiment that text cannot express."""

import copy
import functools
import hashlib
import inspect
from typing import Any

from .values import Value


def named(name: str, thing: Any) -> Any:
    """Give a SciPy law, a ranker, a curve or a measure the name under which a store knows it.

    A plain ``def`` or ``class`` needs none, as it is known by its own name and source. Use a new
    name whenever the thing changes, or a store will mix old rows with new.

    Examples
    --------
    >>> from netgrowth import models
    >>> youngest = models.named("youngest first", lambda so_far, rng: -so_far.age)
    >>> models.Ranking(1, 0.7, ranker=youngest).ranker
    <youngest first>
    """
    if not isinstance(name, str) or not name:
        raise TypeError(f"Write named(name, thing) with the name first, but got {name!r}.")
    if isinstance(thing, type):
        return type(thing.__name__, (thing,), {"netgrowth_name": name})
    labelled: Any = copy.copy(thing) if hasattr(thing, "support") else functools.partial(thing)
    labelled.netgrowth_name = name
    return labelled


def identity(thing: Any) -> str:
    """Text that tells a model or a function from any other, in this run or a later one."""
    if isinstance(thing, Value):
        parts = [identity(part.unnamed) for part in thing.walk() if part.unnamed is not None]
        return " with ".join([thing.text, *parts])
    if name := getattr(thing, "__dict__", {}).get("netgrowth_name"):
        return name
    functions = vars(thing).values() if inspect.isclass(thing) else [thing]
    captured = {
        name for f in functions if inspect.isfunction(f) for name in f.__code__.co_freevars
    } - {"__class__"}
    if (
        not (inspect.isfunction(thing) or inspect.isclass(thing))
        or captured
        or "<" in thing.__name__
    ):
        raise ValueError(
            f"A store cannot tell {getattr(thing, '__name__', type(thing).__name__)} from another "
            "like it. Give it a name, as in models.named('my name', it)."
        )
    if thing.__module__.startswith("netgrowth."):
        return thing.__name__
    try:
        source = inspect.getsource(thing)
    except (OSError, TypeError):  # it was typed at a prompt
        source = ""
    source += repr((getattr(thing, "__defaults__", None), getattr(thing, "__kwdefaults__", None)))
    return f"{thing.__name__}@{hashlib.sha256(source.encode()).hexdigest()[:12]}"
