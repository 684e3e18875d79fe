"""The names under which a store knows the parts of an experiment that text cannot express."""

import ast
import copy
import functools
import hashlib
import inspect
import math
import re
import warnings
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .identity import SCALARS, Unidentifiable, digest, given_name, library_name, nested_code, reads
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
        text = _determining_text(thing) if isinstance(thing, FunctionType) else None
        hashed = hashlib.sha256(text.encode()).hexdigest() if text else digest(thing)
    except Unidentifiable as error:
        raise ValueError(f"{refusal}, as it reads {error}. {remedy}") from None
    return f"{name}@{hashed[:_HASH_DIGITS]}"


def _determining_text(function: FunctionType) -> str | None:
    """A function's source and defaults, if they alone say what it does.

    Such text is preferred to a digest of the compiled code, which changes with Python's version.
    """
    defaults = function.__defaults__, function.__kwdefaults__
    if vars(function) or not _is_shown_whole(defaults):
        return None
    if not all(_is_plain_import(name, value) for name, value in reads(function).items()):
        return None
    source = _running_source(function)
    return source and source + repr(defaults)


def _is_shown_whole(value: object) -> bool:
    """Whether its repr is exact, and the same in every process."""
    if isinstance(value, dict) and type(value) is dict:
        return _is_shown_whole(list(value.items()))
    if isinstance(value, tuple | list) and type(value) in (tuple, list):
        return all(map(_is_shown_whole, value))
    if type(value) in (*SCALARS, range) or isinstance(value, np.number):
        return True
    return bool(library_name(value)) and " at 0x" not in repr(value)


def _is_plain_import(name: str, value: object) -> bool:
    """Whether a global is a library, or a library's thing under the name that it has there.

    ``STATISTIC = np.mean`` is not: it is a setting, which the function's source does not show.
    """
    if "." in name:  # an attribute of one of the user's modules
        return False
    if isinstance(value, float):
        return repr(value) == repr(getattr(math, name, None))  # such as pi or nan
    qualified = library_name(value)
    if qualified is None:
        return False
    usual_names = qualified.rpartition(".")[2], getattr(value, "__name__", None)
    return isinstance(value, ModuleType) or name in usual_names


def _running_source(function: FunctionType) -> str | None:
    """A function's source, unless it has none, or its file was edited after it was loaded."""
    running = function.__code__
    try:
        lines, _ = inspect.findsource(function)
        with warnings.catch_warnings(action="ignore"):  # they were shown when the file was loaded
            file = ast.parse("".join(lines))
            # A notebook compiles each statement alone, which gives slightly different code.
            alone = [
                ast.Module([statement], [])
                for statement in file.body
                if statement.lineno == running.co_firstlineno
            ]
            compiled = [compile(tree, "", "exec", dont_inherit=True) for tree in (file, *alone)]
    except (OSError, SyntaxError, ValueError):
        return None
    for code in (code for module in compiled for code in nested_code(module)):
        if code.co_firstlineno == running.co_firstlineno and digest(code) == digest(running):
            return inspect.getsource(function)
    return None
