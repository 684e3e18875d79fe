"""The names under which a store knows the parts of an experiment that text cannot express."""

import copy
import functools
import hashlib
import re
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from .bytecode import Unidentifiable
from .digests import digest, given_name
from .libraries import library_name
from .sources import determining_text
from .values import Value

_HASH_DIGITS = 12
# The identity of a function or a class that has not been named, such as pagerank@0123456789ab.
AUTOMATIC_NAME = re.compile(rf"(\w+)@[0-9a-f]{{{_HASH_DIGITS}}}")


def named(name: str, thing: Any) -> Any:
    """Give a SciPy law, a ranker, a curve or a measure the name under which a store knows it.

    A plain ``def`` or ``class`` needs none. It is known by its code, its defaults, its attributes
    and the globals that it reads, so a store notices when any of those changes. A thing with a name
    is known by that alone: use a new name whenever it changes, or a store will mix old rows with
    new.

    To carry on with a store after an edit that changes no result, use the identity that the store
    holds, such as ``"hubs@0123456789ab"``, as the name.

    Examples
    --------
    >>> from netgrowth import models
    >>> youngest = models.named("youngest first", lambda so_far, rng: -so_far.age)
    >>> models.Ranking(1, 0.7, ranker=youngest).ranker
    <youngest first>
    """
    if not isinstance(name, str) or not name:
        raise TypeError(f"Write named(name, thing) with the name first, but got {name!r}.")
    # A model's text shows a function without its hash, and must match the text in the store.
    automatic = AUTOMATIC_NAME.fullmatch(name)
    names = {"netgrowth_name": automatic[1] if automatic else name, "netgrowth_identity": name}
    if isinstance(thing, type):
        return type(thing.__name__, (thing,), names)
    keeps_its_type = hasattr(thing, "support") or issubclass(type(thing), Value)
    labelled = copy.copy(thing) if keeps_its_type else functools.partial(thing)
    vars(labelled).update(names)
    return labelled


def identity(thing: object) -> str:
    """Text that tells a model or a function from any other, in this run or a later one."""
    return identities([thing])[0]


def identities(things: Iterable[object]) -> list[str]:
    """The `identity` of each. A function that many models share is examined once."""
    examined: dict[int, str] = {}
    found = []
    for thing in list(things):  # all are kept alive, so that no id is used twice
        parts = python_parts(thing)
        for part in parts:
            if id(part) not in examined:
                examined[id(part)] = _python_identity(part)
        text = [thing.text] if isinstance(thing, Value) else []
        found.append(" with ".join(text + [examined[id(part)] for part in parts]))
    return found


def python_parts(thing: object) -> list[object]:
    """The functions, laws and subclasses in a model that its text leaves open; or else itself."""
    if not isinstance(thing, Value):
        return [thing]
    objects = [part.unnamed for part in thing.walk() if part.unnamed is not None]
    subclasses = [type(part) for part in thing.walk() if not library_name(type(part))]
    return objects + subclasses


def _python_identity(thing: object) -> str:
    """The name that it was given, or else its own with a hash of what it does."""
    if name := given_name(thing):
        return name
    name = getattr(thing, "__name__", type(thing).__name__)
    refusal = f"A store cannot tell {name} from another like it"
    remedy = "Give it a name, as in models.named('my name', it)."
    is_plain_def = isinstance(thing, FunctionType) and not thing.__closure__ and "<" not in name
    if not (is_plain_def or isinstance(thing, type)):
        raise ValueError(f"{refusal}. {remedy}")
    if (library_name(thing) or "").startswith("netgrowth."):
        return name
    try:
        text = determining_text(thing) if isinstance(thing, FunctionType) else None
        hashed = hashlib.sha256(text.encode()).hexdigest() if text else digest(thing)
    except Unidentifiable as error:
        raise ValueError(f"{refusal}, as it reads {error}. {remedy}") from None
    return f"{name}@{hashed[:_HASH_DIGITS]}"
