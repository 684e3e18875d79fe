"""A digest of a Python object and of all that its code reads, the same in every process.

Stores hold these digests, so what goes into one, and in what order, must not change.
"""

import copyreg
import enum
import functools
import hashlib
import inspect
import random
from collections.abc import Iterator
from types import (
    CodeType,
    EllipsisType,
    FunctionType,
    MappingProxyType,
    ModuleType,
    NoneType,
    NotImplementedType,
)
from typing import TypeVar

import numpy as np

from .bytecode import UNDEFINED, Unidentifiable, reads
from .libraries import library_name
from .values import Value

SCALARS = (NoneType, EllipsisType, NotImplementedType, bool, int, float, complex, str, bytes)
_PICKLE_PROTOCOL = 4  # fixed, as Python's default changes
# What Python notes on a class or a module for itself. It varies with place, or as a program runs.
_BOOKKEEPING = {
    "__annotate_func__",
    "__annotations__",
    "__annotations_cache__",
    "__builtins__",
    "__cached__",
    "__dataclass_fields__",
    "__dataclass_params__",
    "__dict__",
    "__doc__",
    "__file__",
    "__firstlineno__",
    "__loader__",
    "__module__",
    "__path__",
    "__slotnames__",
    "__spec__",
    "__warningregistry__",
    "__weakref__",
    "_abc_impl",
}


def digest(thing: object) -> str:
    """A hash that changes with anything that `thing` holds or reads."""
    try:
        return _Digester({}).digest(thing)
    except RecursionError:
        raise Unidentifiable("data that is nested too deeply") from None


def given_name(thing: object) -> str | None:
    """The name that `named` gave to this very thing, not to one that it wraps or derives from."""
    attributes = getattr(thing, "__dict__", {})
    return None if "__wrapped__" in attributes else attributes.get("netgrowth_identity")


def _hash(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _attributes(thing: type | ModuleType) -> dict[str, object]:
    return {name: value for name, value in sorted(vars(thing).items()) if name not in _BOOKKEEPING}


class _Digester:
    """One walk through an object. It remembers what it has met, since things refer back."""

    def __init__(self, met: dict[int, tuple[object, str]]) -> None:
        self.met = met  # by id; the object is kept so that its id is not used again

    def digest(self, thing: object) -> str:
        kind = type(thing)
        if isinstance(thing, bytes) and kind is bytes:
            return hashlib.sha256(thing).hexdigest()
        if kind in SCALARS:
            return f"{thing:#x}" if kind is int else repr(thing)  # repr refuses a very long int
        if isinstance(thing, list | tuple) and kind in (list, tuple):
            return _hash(kind.__name__, *map(self.digest, thing))
        if isinstance(thing, dict | MappingProxyType) and kind in (dict, MappingProxyType):
            return _hash("dict", *map(self.digest, list(thing.items())))
        if isinstance(thing, set | frozenset):
            # A set's order differs between processes, so no member may see what another has met.
            members = sorted(_Digester(self.met.copy()).digest(member) for member in thing)
            return _hash("set", self.digest((kind, getattr(thing, "__dict__", None))), *members)
        if id(thing) not in self.met:
            # Anything inside that refers back to this thing finds its number.
            self.met[id(thing)] = thing, f"back to {len(self.met)}"
            self.met[id(thing)] = thing, _hash("object", self.digest(self._content(thing)))
        _, hashed = self.met[id(thing)]
        return hashed

    def _content(self, thing: object) -> object:
        """Simpler things that together determine `thing`."""
        if name := given_name(thing) or library_name(thing):
            return name
        match thing:
            case FunctionType():
                return self._function(thing)
            case CodeType():
                return _code(thing)
            case type():
                return thing.__name__, type(thing), thing.__bases__, _attributes(thing)
            case ModuleType():
                return _attributes(thing)
            case Value():
                return thing.text, [(type(part), part.unnamed) for part in thing.walk()]
            case TypeVar():
                return thing.__name__
            case enum.Enum():
                return type(thing), thing.name, thing.value
            case property():
                return type(thing), thing.fget, thing.fset, thing.fdel
            case functools.cached_property():
                return type(thing), thing.func
            case staticmethod() | classmethod():
                return type(thing), thing.__func__
            case np.random.Generator() | np.random.RandomState() | random.Random():
                raise Unidentifiable("a random generator, whose state changes as it is used")
        # A cache and Numba only make a function quicker.
        only_quickens = type(thing).__module__.startswith(("functools", "numba."))
        if only_quickens and (wrapped := getattr(thing, "__wrapped__", None)):
            return type(thing), wrapped
        return _pickled_form(thing)

    def _function(self, function: FunctionType) -> object:
        code = function.__code__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        inputs = reads(function)
        for name, cell in cells.items():
            try:
                inputs[f"captured {name}"] = cell.cell_contents
            except ValueError:  # the enclosing function never set it
                inputs[f"captured {name}"] = UNDEFINED
        digests = {}
        for name, value in sorted(inputs.items()):
            try:
                digests[name] = self.digest(value)
            except Unidentifiable as error:
                raise Unidentifiable(f"{name}, and so {error}") from None
        return code, function.__defaults__, function.__kwdefaults__, vars(function), digests


def _code(code: CodeType) -> object:
    """What code does, without the file and the lines at which it stands."""
    takes_any = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, takes_any
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    return code.co_code, code.co_exceptiontable, code.co_consts, arguments, names


def _pickled_form(thing: object) -> object:
    """The parts from which pickle would rebuild some data: an array, a table or an instance."""
    kind = type(thing)
    refusal = Unidentifiable(f"an object of type {kind.__name__}")
    try:
        reducer = copyreg.dispatch_table.get(kind)
        form = reducer(thing) if reducer else thing.__reduce_ex__(_PICKLE_PROTOCOL)
    except Exception:  # each class refuses in its own way
        raise refusal from None
    if isinstance(form, str):  # only a name, which says nothing of the content
        raise refusal
    build, arguments, state, *rest = (*form, None)  # the state may be left out
    if isinstance(state, dict):
        # A cached property appears at its first use, and follows from the other attributes.
        state = {
            name: value
            for name, value in state.items()
            if not isinstance(getattr(kind, str(name), None), functools.cached_property)
        }
    items = [list(part) for part in rest if isinstance(part, Iterator)]
    return kind, build, arguments, {} if state is None else state, items
